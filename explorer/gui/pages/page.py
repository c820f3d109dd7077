"""A page shows the view of its section in front: a sentence, charts, perhaps tables, and buttons."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import Qt, QTimer, QVariantAnimation, Signal
from PySide6.QtWidgets import QHBoxLayout, QLabel, QProgressBar, QPushButton, QVBoxLayout, QWidget

from explorer.common import InputError
from explorer.gui.panels.table import TableView
from explorer.gui.plots.chart_grid import ChartGrid
from explorer.gui.runner import Runner
from explorer.gui.store import Store
from explorer.gui.widgets import Steady, Tabs, Text, button, key, rename, row, tab_as_laid_out
from explorer.sections import registry
from explorer.sections.explore.film import FILMED
from explorer.sections.section import Button
from explorer.sections.view import FIRST_STEP, Job, View
from explorer.simulation import Cache
from explorer.workspace.work import Work

DIM_AFTER_MS = 250  # sooner would flicker during a drag
SAY_MS = 6000
STEP_MS = 330
FILM_MS = 3200  # for one pair or for ten
LEAST_WIDTH = 640
BUTTON_KEYS = {
    "pause": "Ctrl+P",
    "step": "Ctrl+.",
    "later": "Ctrl+.",
    "reset": "Ctrl+R",
    "pin": "Ctrl+I",
    "unpin": "Ctrl+Shift+I",
}

Actions = Mapping[str, Callable[[], Any]]  # by the names of buttons


def _afresh(job: Callable[[Work, Cache], Job], work: Work, cache: Cache) -> Job:
    cache.clear()
    yield from job(work, cache)


class Page(QWidget):
    shown = Signal(object)  # a View
    refused = Signal(object)  # an InputError

    def __init__(self, name: str, store: Store, runner: Runner, actions: Actions) -> None:
        super().__init__()
        self.name, self.store, self.runner = name, store, runner
        self.view: View | None = None
        self.fields: Collection[str] | None = None
        self.step, self.is_paused = FIRST_STEP, False
        self._actions = {
            "pause": self._pause,
            "step": self._single_step,
            "reset": self._reset,
            "stop": self._stop,
            **actions,
        }
        self._valid: View | None = None  # the view, while it is one of the present section and settings
        self.section = registry.offered(name, store.experiment)[0]  # the one in front, or the last that was
        self._offered: Sequence[tuple[str, dict[str, Any]]] = ()
        self._buttons: dict[Button, QPushButton] = {}
        self._film_start: int | None = None  # what was on show when a button was pressed
        self._status = ""
        self._has_answer = False  # a frame has come since the last job began
        self._lay_out()
        self.stale = QTimer(self, singleShot=True, interval=DIM_AFTER_MS)
        self.stale.timeout.connect(self._dim)
        self._saying = QTimer(self, singleShot=True, interval=SAY_MS)
        self._saying.timeout.connect(lambda: self.status.setText(self._status))
        self._clock = QTimer(self, interval=STEP_MS)
        self._clock.timeout.connect(self._advance)
        self._clock.start()
        self.film = QVariantAnimation(self)
        self.film.setDuration(FILM_MS)
        self.film.valueChanged.connect(self._play)
        self.table.clicked.connect(self._pick_row)
        self.table.activated.connect(self._pick_row)
        runner.frame.connect(self._arrived)
        runner.refused.connect(self._refuse)

    def _lay_out(self) -> None:
        self.headline, self.detail, self.caption, self.footnote = map(
            Text, ("headline", "muted", "", "muted")
        )
        self.sections = Tabs("Sections", self._choose_section)
        self.parts = Tabs("Parts of the section", lambda part: self.store.edit(**{self.section.tabs: part}))
        self.grid, self.table = ChartGrid(self.store), TableView("Results")
        self.second_table = TableView("Earlier looks, or each pair of groups")
        self.status, self.progress = QLabel(), QProgressBar(maximum=1000, textVisible=False)
        self._offers, self._upper_buttons, self._lower_buttons = QHBoxLayout(), QHBoxLayout(), QHBoxLayout()
        self.setMinimumWidth(LEAST_WIDTH)  # or large type would push the window off a small screen
        self.status.setProperty("look", "muted")
        self.status.setTextFormat(Qt.TextFormat.PlainText)
        self.status.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.status.setWordWrap(True)
        self.progress.setFixedWidth(70)
        policy = self.progress.sizePolicy()
        policy.setRetainSizeWhenHidden(True)
        self.progress.setSizePolicy(policy)
        self.progress.setAccessibleName("Progress")
        self.top_row, self._tables = row(self.sections, None), row(self.table, self.second_table)
        self.top_row.addLayout(self._offers)
        self.top_row.addLayout(self._upper_buttons)
        for table in (self.table, self.second_table):
            self._tables.setAlignment(table, Qt.AlignmentFlag.AlignTop)
            table.hide()
        self._detail_holder, self.body = Steady(self.detail), QHBoxLayout()
        self.figures = QVBoxLayout()
        self.figures.addWidget(self.grid, 1)
        self.figures.addLayout(self._tables)
        self.figures.addWidget(self.footnote)
        self.body.addLayout(self.figures, 1)
        bar = row(Steady(self.status), self.progress)
        bar.setStretch(0, 1)
        bar.insertLayout(0, self._lower_buttons)
        self.column = QVBoxLayout(self)
        self.column.setContentsMargins(10, 8, 10, 8)
        self.column.setSpacing(5)
        self.column.addLayout(self.top_row)
        self._headline_holder = Steady(self.headline)
        for widget in (self.parts, self._headline_holder, self._detail_holder, self.caption):
            self.column.addWidget(widget)
        self.column.addLayout(self.body, 1)
        self.column.addLayout(bar)

    @property
    def is_current(self) -> bool:
        return self.store.section.page == self.name

    def refresh(self, gesture: bool = False) -> None:
        """Starts the work for the present settings."""
        if self.section is not self.store.section or not self._buttons:
            self.section, self._valid = self.store.section, None
            self._make_buttons()
        self.film.stop()
        self._arrange()
        self._start(self.section.job, gesture)

    def restrict(self, fields: Collection[str] | None) -> None:
        """For a scene that shows only these fields' controls. Its own text stands in for the detail."""
        self.fields = fields
        self.hide_headline(False)
        self._arrange()

    def hide_headline(self, is_hidden: bool) -> None:
        has_detail = self.fields is None or self.section.data is not None
        self._headline_holder.setVisible(not is_hidden)
        self._detail_holder.setVisible(has_detail and not is_hidden)

    def button(self, name: str) -> QPushButton | None:
        return next((made for declared, made in self._buttons.items() if declared.name == name), None)

    def press(self, name: str) -> bool:
        """Whether the section has such a button, and it was ready."""
        made = self.button(name)
        if made is None or not made.isEnabled():
            return False
        made.click()
        return True

    def say(self, text: str) -> None:
        """Stands in for the status for a few seconds."""
        self.status.setText(text)
        self._saying.start()

    def _start(self, job: Callable[[Work, Cache], Job], gesture: bool = False) -> None:
        self.runner.start(job, replace(self.store.state, data=None), gesture=gesture)
        self._has_answer = False
        if not self.stale.isActive():
            self.stale.start()

    def _choose_section(self, name: str) -> None:
        self.grid.enlarge(None)
        self.store.edit(section=name)

    def _pick_row(self) -> None:
        if self.view and self.view.row_picks and (rows := self.table.selected_rows()):
            self.store.edit(**{self.view.row_picks: rows[0][0]})

    def _make_buttons(self) -> None:
        _empty(self._upper_buttons, self._lower_buttons)
        self._buttons = {}
        for declared in self.section.buttons:
            text = "" if callable(declared.text) else declared.text
            keys = BUTTON_KEYS.get(declared.name)
            tip = f"{declared.tip} ({key(keys)})" if keys else declared.tip
            self._buttons[declared] = made = button(text, tip, partial(self._act, declared))
            (self._upper_buttons if declared.is_on_top else self._lower_buttons).addWidget(made)
        tab_as_laid_out(self.column)

    def _act(self, declared: Button) -> None:
        if declared.edit is None:
            self._actions[declared.name]()
        else:
            self._film_start = self._valid.moment if self._valid else None
            self.store.edit(**declared.edit(self.store.state, self._valid))

    def _arrange(self) -> None:
        """The tabs and the buttons."""
        work, section, fields = self.store.state, self.section, self.fields
        titles = {each.name: each.title for each in registry.offered(self.name, work.experiment)}
        self.sections.offer(titles if fields is None else {}, section.name)
        if section.tabs and fields is None:
            parts = registry.SETTINGS[section.tabs].titles(work.experiment)
            self.parts.offer(parts if len(parts) > 1 else {}, registry.value_of(section.tabs, work))
        else:
            self.parts.offer({}, None)
        for declared, made in self._buttons.items():
            is_in_scene = fields is None or declared.in_scenes in ("", *fields)
            applies = bool(declared.is_shown(work, self._valid))
            if callable(declared.text):
                rename(made, declared.text(work, self._valid))
            made.setVisible(is_in_scene and applies)
            made.setEnabled(applies and bool(declared.is_enabled(work, self._valid)))
        pause = self.button("pause")
        if self.is_current and self.is_paused and (pause is None or pause.isHidden()):
            self._pause()  # or nothing in view could end it
        elif pause:
            rename(pause, "Resume" if self.is_paused else "Pause")

    def _pause(self) -> None:
        self.is_paused = not self.is_paused
        self.runner.set_paused(self.is_paused and bool(self.view) and not self.stale.isActive())
        self._arrange()

    def _single_step(self) -> None:
        if not self.is_paused:
            self._pause()
        self._advance(by_hand=True)

    def _stop(self) -> None:
        self.runner.cancel()
        self._show_progress(f"Cancelled at {self._status}", 1)

    def _dim(self) -> None:
        """What is on show is of earlier settings."""
        self.grid.dim()
        if self.runner.is_busy and not self._has_answer:
            self._enable_numbers(False)
            self._show_progress("Working…", None)

    def _enable_numbers(self, is_enabled: bool) -> None:
        for widget in (self.headline, self.detail, self.caption, self.table):
            widget.setEnabled(is_enabled)

    def _reset(self) -> None:
        self.step = 1
        self._start(partial(_afresh, self.section.job))

    def _advance(self, by_hand: bool = False) -> None:
        if self.view and self.is_current and (by_hand or not self.is_paused):
            self.step += 1
            for view, chart in zip(self.grid.views, self.view.charts, strict=False):
                if callable(chart) and not view.item.is_dimmed:
                    view.set_chart(chart(self.step))

    def _arrived(self, view: View) -> None:
        """What a button has added to a film is played, once all of it is there."""
        if not self.is_current:
            return
        start = self._film_start
        is_played = start is not None and view.film and 0 < view.moment - start <= FILMED
        if is_played and view.progress < 1:
            return
        self._film_start = None
        self._show(view)
        if is_played and start is not None:
            self.film.setStartValue(start + 1e-6)
            self.film.setEndValue(float(view.moment))
            self.film.start()
            self._play(start + 1e-6)

    def _play(self, position: float) -> None:
        if self.film.state() == QVariantAnimation.State.Running and self.view and self.view.film:
            headline, charts = self.view.film(position)
            self.headline.setText(headline)
            self.grid.set_charts(charts)

    def _show(self, view: View) -> None:
        self.view = self._valid = view
        self._has_answer = True
        self._enable_numbers(True)
        self.headline.setText(view.headline)
        self.detail.setText(view.detail)
        self._show_offers(view.offers)
        self._show_progress(view.status, view.progress)
        if view.charts or view.progress == 1:  # until then, the old ones stay, dimmed
            self.stale.stop()
            self._show_figures(view)
        if self.is_paused and not view.predicted:
            self.runner.set_paused(True)
        self._arrange()
        self.shown.emit(view)

    def _show_figures(self, view: View) -> None:
        self.caption.setText(view.caption)
        self.footnote.setText(view.footnote)
        self.grid.set_charts(view.still(self.step))
        for place, (widget, table) in enumerate(
            ((self.table, view.table), (self.second_table, view.second_table))
        ):
            widget.setVisible(table is not None)
            if table:
                widget.set_table(table, view.stretched)
                widget.fit_height(view.table_rows)
                self._tables.setStretch(place, min(len(table.columns), 6))

    def _refuse(self, error: InputError) -> None:
        if self.is_current:
            self._valid = None
            self._show_progress("Last good plots" if self.view else "", 0)
            self.headline.setEnabled(not self.view)
            if not self.view:
                self.headline.setText(str(error))
            self._arrange()
            self.refused.emit(error)

    def _show_progress(self, status: str, fraction: float | None) -> None:
        """Without a fraction, the bar only shows that work goes on."""
        self._status = status
        if not self._saying.isActive():
            self.status.setText(status)
        self.progress.setMaximum(0 if fraction is None else 1000)
        self.progress.setValue(int(1000 * (fraction or 0)))
        self.progress.setVisible(fraction != 1)

    def _show_offers(self, offers: Sequence[tuple[str, dict[str, Any]]]) -> None:
        if offers != self._offered:
            self._offered = offers
            _empty(self._offers)
            for text, changes in offers:
                self._offers.addWidget(button(text, text, partial(self.store.edit, **changes)))
            tab_as_laid_out(self.column)


def _empty(*layouts: QHBoxLayout) -> None:
    for layout in layouts:
        while item := layout.takeAt(0):
            if widget := item.widget():
                widget.hide()
                widget.deleteLater()
