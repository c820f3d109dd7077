"""The Plan page."""

from collections.abc import Callable

from PySide6.QtWidgets import QLabel

from explorer.gui.pages.live import LivePage
from explorer.gui.runner import Runner
from explorer.gui.store import Store
from explorer.gui.widgets import Choice, button
from explorer.workspace.settings import PLAN_AXES


class PlanPage(LivePage):
    name = "plan"

    def __init__(self, store: Store, runner: Runner, save_protocol: Callable[[], None]) -> None:
        super().__init__(store, runner)
        tip = "What the curves vary."
        self.axis = Choice("Curves against", tip, lambda value: store.edit(plan_axis=value, section=0))
        self.axis.setMinimumContentsLength(13)
        self.save = button("Save protocol…", "Write this plan and seed for other labs to use.", save_protocol)
        self.add_buttons(QLabel("  Curves against"), self.axis, self.save)

    def refresh(self, gesture: bool = False) -> None:
        self.axis.offer(PLAN_AXES, self.store.experiment.plan_axis)
        super().refresh(gesture)
