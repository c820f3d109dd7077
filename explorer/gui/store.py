"""Holds the current experiment and its history."""

from dataclasses import replace
from typing import Any

from PySide6.QtCore import QObject, Signal

from explorer.workspace.experiment import Experiment

MOST_STEPS = 500


class Store(QObject):
    changed = Signal(bool)  # whether a drag goes on
    history_changed = Signal()

    def __init__(self, experiment: Experiment) -> None:
        super().__init__()
        self.experiment = self._committed = experiment
        self.past: list[Experiment] = []
        self.future: list[Experiment] = []

    def edit(self, **changes: Any) -> bool:
        """Whether it changed anything."""
        return self.set(self.experiment.edited(**changes))

    def drag(self, **changes: Any) -> None:
        """An edit within a gesture, all of which becomes one undo step at `commit`."""
        self._show(self.experiment.edited(**changes), gesture=True)

    def set(self, experiment: Experiment) -> bool:
        is_new = self._show(experiment)
        self.commit()
        return is_new

    def commit(self) -> None:
        if self.experiment != self._committed:
            self.past, self.future = [*self.past[-MOST_STEPS:], self._committed], []
        self._committed = self.experiment
        self.history_changed.emit()

    def reset(self, experiment: Experiment) -> None:
        self.past, self.future, self._committed, self.experiment = [], [], experiment, experiment
        self.changed.emit(False)
        self.history_changed.emit()

    def undo(self) -> None:
        self._travel(self.past, self.future)

    def redo(self) -> None:
        self._travel(self.future, self.past)

    def _travel(self, source: list[Experiment], sink: list[Experiment]) -> None:
        if source:
            sink.append(self.experiment)
            page, section = self.experiment.page, self.experiment.section
            self._committed = replace(source.pop(), page=page, section=section)
            self.set(self._committed)

    def _show(self, experiment: Experiment, gesture: bool = False) -> bool:
        old, self.experiment = self.experiment, experiment
        is_new = (old, old.page, old.section) != (experiment, experiment.page, experiment.section)
        if is_new:
            self.changed.emit(gesture)
        return is_new
