"""The Explore page."""

from functools import partial

from PySide6.QtWidgets import QCheckBox, QLabel

from explorer.gui.pages.live import LivePage
from explorer.gui.runner import Runner
from explorer.gui.store import Store
from explorer.gui.widgets import Choice, button, describe
from explorer.views.explore.page import explore
from explorer.workspace.settings import INSIDE, SWEEPS


class ExplorePage(LivePage):
    name = "explore"
    favourite = 2

    def __init__(self, store: Store, runner: Runner) -> None:
        super().__init__(store, runner)
        self.reset_button = button("Reset", "Start the runs again, from the first pair of labs.", self.reset)
        self.hold = QCheckBox("Hold seed")
        tip = "Give every pair of labs this seed's threshold, and not a fresh one."
        describe(self.hold, "Hold seed", tip)
        self.hold.clicked.connect(lambda checked: store.edit(hold_seed=checked))
        self.sweep = Choice("Sweep", "What the two lower plots vary.", lambda value: store.edit(sweep=value))
        tip = "Keep these curves to compare with."
        self.pin = button("Pin", tip, lambda: store.set(store.experiment.pin()))
        self.unpin = button("Unpin", "Remove the pinned curves.", lambda: store.edit(pinned=()))
        self.add_buttons(self.step_button, self.reset_button, self.hold)
        self.add_buttons(QLabel("  Sweep"), self.sweep, self.pin, self.unpin)
        self.headline.setToolTip("The bracket holds the simulation's 95% interval.")
        self.refused.connect(lambda: self.pin.setEnabled(False))
        self.shown.connect(lambda: self.pin.setEnabled(True))

    def refresh(self, gesture: bool = False) -> None:
        experiment = self.store.experiment
        self.hold.setChecked(experiment.hold_seed)
        self.sweep.offer(SWEEPS, experiment.sweep)
        self.unpin.setEnabled(bool(experiment.pinned))
        self.sweep.setEnabled(not (experiment.section == INSIDE and experiment.procedure.inside))
        super().refresh(gesture)

    def reset(self) -> None:
        self.step = 1
        self._start(partial(explore, afresh=True))
