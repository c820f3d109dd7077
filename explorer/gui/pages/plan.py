"""The Plan page."""

from collections.abc import Callable

from PySide6.QtWidgets import QLabel

from explorer.gui.pages.live import LivePage
from explorer.gui.runner import Runner
from explorer.gui.store import Store
from explorer.gui.widgets import Choice, button
from explorer.views.plan.rows_map import offered_maps
from explorer.workspace.settings import COSTS, MAP, PLAN_AXES


class PlanPage(LivePage):
    name = "plan"

    def __init__(self, store: Store, runner: Runner, save_protocol: Callable[[], None]) -> None:
        super().__init__(store, runner)
        tip = "What the curves vary."
        self.axis = Choice("Curves against", tip, lambda value: store.edit(plan_axis=value, section=COSTS))
        self.axis.setMinimumContentsLength(13)
        self.map_axes = Choice("Map over", "What the map varies.", lambda value: store.edit(map_axes=value))
        self._label = QLabel()
        self.save = button("Save protocol…", "Write this plan and seed for other labs to use.", save_protocol)
        self.add_buttons(self._label, self.axis, self.map_axes, self.save)

    def refresh(self, gesture: bool = False) -> None:
        experiment = self.store.experiment
        is_map = experiment.section == MAP
        self.axis.offer(PLAN_AXES, experiment.plan_axis)
        self.map_axes.offer(offered_maps(experiment), self.store.inquiry.map_axes)
        self._label.setText("  Map over" if is_map else "  Curves against")
        self.axis.setVisible(not is_map)
        self.map_axes.setVisible(is_map)
        super().refresh(gesture)
