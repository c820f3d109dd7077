"""What the pages that draw the experiment itself have in common, and the plainest of them."""

from collections.abc import Callable, Collection
from functools import partial

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QWidget

from explorer.common import InputError
from explorer.gui.pages.page import Page
from explorer.gui.runner import Runner
from explorer.gui.store import Store
from explorer.gui.widgets import button
from explorer.sections.pages import JOBS
from explorer.sections.view import Job, View
from explorer.workspace.settings import INFORMATION, INSTANCE, WALK

STEP_MS = 330
# Buttons, the name by which a scene asks for them (none: always), and whether they act on the section.
ButtonRule = tuple[list[QWidget], str, bool]


class LivePage(Page):
    """The pages share one runner, which works for the one in front."""

    name = ""

    def __init__(self, store: Store, runner: Runner) -> None:
        super().__init__(store, runner)
        self.pause = button("Pause", "Stop simulating and animating, or go on.", self.toggle_pause)
        tip = "Pause, and show one more pair of labs or one more step."
        self.step_button = button("Step", tip, self.single_step)
        self.is_paused = False
        self._clock = QTimer(self, interval=STEP_MS)
        self._clock.timeout.connect(self._advance)
        self._clock.start()
        self.add_buttons(self.pause)
        self.section_chosen.connect(self._choose_section)
        runner.frame.connect(self._show)
        runner.refused.connect(self._refuse)

    @property
    def is_current(self) -> bool:
        return self.store.experiment.page == self.name

    def refresh(self, gesture: bool = False) -> None:
        self._offer_buttons()
        self._start(JOBS[self.name], gesture)

    def restrict(self, fields: Collection[str] | None) -> None:
        super().restrict(fields)
        self._offer_buttons()

    def _button_rules(self) -> list[ButtonRule]:
        return []

    def _offer_buttons(self) -> None:
        for widgets, field, applies in self._button_rules():
            for widget in widgets:
                widget.setVisible(applies and (self.fields is None or not field or field in self.fields))
        if self.is_current and self.is_paused and self.pause.isHidden():  # or nothing in view could end it
            self.toggle_pause()

    def _choose_section(self, section: int) -> None:
        self.grid.enlarge(None)
        self.store.edit(section=section)

    def _start(self, job: Callable[..., Job], gesture: bool = False) -> None:
        self.runner.start(partial(job, inquiry=self.store.inquiry), self.store.experiment, gesture=gesture)
        if not self.stale.isActive():
            self.stale.start()

    def toggle_pause(self) -> None:
        self.is_paused = not self.is_paused
        self.pause.setText("Resume" if self.is_paused else "Pause")
        self.pause.setAccessibleName(self.pause.text())
        self.runner.set_paused(self.is_paused and bool(self.view) and not self.stale.isActive())

    def single_step(self) -> None:
        if not self.is_paused:
            self.toggle_pause()
        self._advance(by_hand=True)

    def _advance(self, by_hand: bool = False) -> None:
        if self.view and self.is_current and (by_hand or not self.is_paused):
            self.step += 1
            for view, chart in zip(self.grid.views, self.view.charts, strict=False):
                if callable(chart) and not view.item.is_dimmed:
                    view.set_chart(chart(self.step))

    def _show(self, view: View) -> None:
        if not self.is_current:
            return
        self.view = view
        self.headline.setEnabled(True)
        self.headline.setText(view.headline)
        self.detail.setText(view.detail)
        self.show_sections(view.sections, view.experiment.section)
        self.show_offers(view.offers)
        self.show_progress(view.status, view.progress)
        if view.charts:
            self.stale.stop()
            self.caption.setText(view.caption)
            self.grid.set_charts(view.still(self.step))
            self.table.setVisible(view.table is not None)
            if view.table:
                self.table.set_table(view.table, stretched=len(view.table.columns) > 4)
                self.table.fit_height(7)
        if self.is_paused and not view.predicted:
            self.runner.set_paused(True)
        self.shown.emit(view)

    def _refuse(self, error: InputError) -> None:
        if self.is_current:
            self.show_progress("Last good plots" if self.view else "", 0)
            self.headline.setEnabled(not self.view)
            if not self.view:
                self.headline.setText(str(error))
            self.refused.emit(error)


class BoundsPage(LivePage):
    name = "bounds"
    button_titles = (("pause", "Pause and Step"),)

    def __init__(self, store: Store, runner: Runner) -> None:
        super().__init__(store, runner)
        self.add_buttons(self.step_button)

    def _button_rules(self) -> list[ButtonRule]:
        section = self.store.experiment.section
        return [
            ([self.pause], "pause", section not in (INSTANCE, INFORMATION)),
            ([self.step_button], "pause", section == WALK),
        ]
