"""The Explore page."""

from functools import partial

from PySide6.QtCore import QVariantAnimation
from PySide6.QtWidgets import QCheckBox, QInputDialog, QLabel, QMenu

from explorer.gui.pages.live import ButtonRule, LivePage
from explorer.gui.runner import Runner
from explorer.gui.store import Store
from explorer.gui.widgets import Choice, button, describe
from explorer.sections.explore.film import FILMED
from explorer.sections.explore.many_runs import explore, section_of
from explorer.sections.explore.summaries import pin_names
from explorer.sections.paper.algorithms.section import offered_walks
from explorer.sections.view import View
from explorer.workspace.inquiry import MOST_PAIRS
from explorer.workspace.pins import renamed, with_every_method
from explorer.workspace.settings import INSIDE, MANY_RUNS, STEP_BY_STEP, SWEEPS, TWO_LABS, WHAT_IF

FILM_MS = 3200  # for one pair or for ten
DRAWS = {1: "Draw one pair", 10: "Draw 10", 1000: "Draw 1,000"}


class ExplorePage(LivePage):
    name = "explore"
    button_titles = (
        ("hold_seed", "Hold seed"),
        ("sweep", "Sweep"),
        ("pinned", "Pins"),
        ("pause", "Pause, Step and Reset"),
    )

    def __init__(self, store: Store, runner: Runner) -> None:
        super().__init__(store, runner)
        tip = "Let more pairs of labs sample the source and test it."
        self.draws = {count: button(text, tip, partial(self.draw, count)) for count, text in DRAWS.items()}
        self.reset_button = button("Reset", "Start again, from the first pair of labs.", self.reset)
        self.hold = QCheckBox("Hold seed")
        tip = "Give every pair of labs this seed's threshold, and not a fresh one."
        describe(self.hold, "Hold seed", tip)
        self.hold.clicked.connect(lambda checked: store.edit(hold_seed=checked))
        self.sweep = Choice("Sweep", "What the two lower plots vary.", lambda value: store.edit(sweep=value))
        self._sweep_label = QLabel("  Sweep")
        self.earlier = button("◂ Step back", "The step before.", partial(self.move_step, -1))
        self.later = button("Step on ▸", "The next step of the algorithm.", partial(self.move_step, 1))
        tip = "Algorithm 2 calls Algorithm 1 many times. Follow the whole, or one such run."
        self.algorithm = Choice("Algorithm to follow", tip, lambda name: store.edit(algorithm=name, step=0))
        self.add_buttons(self.earlier, self.later, self.algorithm)
        self.add_buttons(*self.draws.values(), self.step_button, self.reset_button, self.hold)
        self.add_buttons(self._sweep_label, self.sweep)
        self._add_pin_buttons()
        self.film = QVariantAnimation(self)
        self.film.setDuration(FILM_MS)
        self.film.valueChanged.connect(self._play)
        self._played: int | None = None  # the pairs that were on show when more were asked for
        self.headline.setToolTip("A bracket holds the simulation's 95% interval.")
        self.refused.connect(lambda: self.pin.setEnabled(False))
        self.shown.connect(lambda: self.pin.setEnabled(True))

    def _add_pin_buttons(self) -> None:
        store = self.store
        tip = "Pin the other methods, each with the rows that it needs for this ε and ρ."
        self.compare = button("Compare methods", tip, self._compare)
        self.pin = button(
            "Pin", "Keep these curves to compare with.", lambda: store.set(store.experiment.pin())
        )
        self.rename = button("Name a pin", "Choose what pinned curves are called.")
        self.rename.setMenu(menu := QMenu(self.rename))
        menu.aboutToShow.connect(lambda: self._list_pins(menu))
        self.unpin = button("Unpin", "Remove the pinned curves.", lambda: store.edit(pinned=()))
        for widget in (self.compare, self.pin, self.rename, self.unpin):
            self.top_row.addWidget(widget)

    @property
    def favourite(self) -> int | None:
        return {MANY_RUNS: 2, INSIDE: 2}.get(section_of(self.store.experiment))

    @property
    def is_stepping(self) -> bool:
        return self.is_current and self.store.experiment.section == STEP_BY_STEP

    def refresh(self, gesture: bool = False) -> None:
        experiment = self.store.experiment
        self.film.stop()
        self.hold.setChecked(experiment.hold_seed)
        self.algorithm.offer({name: name for name in offered_walks(experiment)}, self.store.inquiry.algorithm)
        self.sweep.offer(SWEEPS, experiment.sweep)
        for draw in self.draws.values():
            draw.setEnabled(self.store.inquiry.pairs < MOST_PAIRS)
        super().refresh(gesture)

    def draw(self, count: int) -> None:
        drawn = self.store.inquiry.pairs
        self._played = drawn if count <= FILMED else None
        self.store.edit(pairs=min(drawn + count, MOST_PAIRS))

    def single_step(self) -> None:
        steps = {TWO_LABS: self.draw, STEP_BY_STEP: self.move_step}
        if step := steps.get(section_of(self.store.experiment)):
            step(1)
        else:
            super().single_step()

    def move_step(self, change: int) -> bool:
        """Whether Step by step is on show, and had a step to go to."""
        if not (self.is_stepping and self.view):
            return False
        last = int(self.view.limits.get("step", 0))
        step = min(self.store.inquiry.step, last) + change
        return 0 <= step <= last and self.store.edit(step=step)

    def reset(self) -> None:
        if section_of(self.store.experiment) == TWO_LABS:
            self.store.edit(pairs=0)
        else:
            self.step = 1
            self._start(partial(explore, afresh=True))

    def _button_rules(self) -> list[ButtonRule]:
        experiment = self.store.experiment
        section, runs = section_of(experiment), (MANY_RUNS, INSIDE)
        return [
            ([*self.draws.values()], "", section == TWO_LABS),
            ([self.earlier, self.later], "", section == STEP_BY_STEP),
            ([self.algorithm], "", section == STEP_BY_STEP and len(offered_walks(experiment)) > 1),
            ([self.pause], "pause", section in (*runs, WHAT_IF)),
            ([self.step_button], "pause", section in runs),
            ([self.reset_button], "" if section == TWO_LABS else "pause", section in (*runs, TWO_LABS)),
            ([self.hold], "hold_seed", section in (*runs, TWO_LABS)),
            ([self._sweep_label, self.sweep], "sweep", section == MANY_RUNS),
            ([self.compare, self.pin], "pinned", section == MANY_RUNS),
            ([self.rename, self.unpin], "pinned", section == MANY_RUNS and bool(experiment.pinned)),
        ]

    def _show(self, view: View) -> None:
        start, end = self._played, self.store.inquiry.pairs
        if start is None or not view.film or not 0 < end - start <= FILMED:
            self._played = None
            super()._show(view)
        elif view.progress == 1:
            self._played = None
            super()._show(view)
            self.film.setStartValue(start + 1e-6)
            self.film.setEndValue(float(end))
            self.film.start()
            self._play(start + 1e-6)

    def _play(self, position: float) -> None:
        if self.film.state() == QVariantAnimation.State.Running and self.view and self.view.film:
            headline, charts = self.view.film(position)
            self.headline.setText(headline)
            self.grid.set_charts(charts)

    def _compare(self) -> None:
        if self.view:
            self.store.set(with_every_method(self.store.experiment, self.view.solved))

    def _list_pins(self, menu: QMenu) -> None:
        menu.clear()
        for index, name in enumerate(pin_names(self.store.experiment)):
            menu.addAction(name.replace("&", "&&"), partial(self._ask_for_name, index, name))

    def _ask_for_name(self, index: int, old: str) -> None:
        name, is_given = QInputDialog.getText(self, "Name a pin", "What its curves are called:", text=old)
        if is_given:
            self.store.set(renamed(self.store.experiment, index, name))
