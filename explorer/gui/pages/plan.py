"""The Plan page."""

from collections.abc import Callable

from PySide6.QtWidgets import QLabel

from explorer.gui.pages.live import ButtonRule, LivePage
from explorer.gui.runner import Runner
from explorer.gui.store import Store
from explorer.gui.widgets import Choice, button
from explorer.sections.plan.rows_map import offered_maps
from explorer.workspace.settings import CHECK, COSTS, MAP, PLAN_AXES


class PlanPage(LivePage):
    name = "plan"
    button_titles = (("axes", "Choice of axes"), ("pause", "Pause"), ("save", "Save protocol"))

    def __init__(self, store: Store, runner: Runner, save_protocol: Callable[[], None]) -> None:
        super().__init__(store, runner)
        tip = "What the curves vary."
        self.axis = Choice("Curves against", tip, lambda value: store.edit(plan_axis=value))
        self.axis.setMinimumContentsLength(13)
        self.map_axes = Choice("Map over", "What the map varies.", lambda value: store.edit(map_axes=value))
        self._label = QLabel()
        self.save = button("Save protocol…", "Write this plan and seed for other labs to use.", save_protocol)
        self.add_buttons(self._label, self.axis, self.map_axes, self.save)

    def refresh(self, gesture: bool = False) -> None:
        experiment = self.store.experiment
        self.axis.offer(PLAN_AXES, experiment.plan_axis)
        self.map_axes.offer(offered_maps(experiment), self.store.inquiry.map_axes)
        self._label.setText("  Map over" if experiment.section == MAP else "  Curves against")
        super().refresh(gesture)

    def _button_rules(self) -> list[ButtonRule]:
        section = self.store.experiment.section
        return [
            ([self.pause], "pause", section == CHECK),
            ([self._label], "axes", section != CHECK),
            ([self.axis], "axes", section == COSTS),
            ([self.map_axes], "axes", section == MAP),
            ([self.save], "save", True),
        ]
