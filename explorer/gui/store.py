"""Holds the present work, and its history."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from PySide6.QtCore import QObject, Signal

from explorer.sections import registry
from explorer.sections.editing import edited
from explorer.sections.section import Section
from explorer.workspace.data_settings import DataSettings
from explorer.workspace.experiment import Experiment
from explorer.workspace.work import Work

MOST_STEPS = 500


class Store(QObject):
    changed = Signal(bool)  # whether a drag goes on
    history_changed = Signal()

    def __init__(self, experiment: Experiment) -> None:
        super().__init__()
        self.state = self._committed = Work(experiment, DataSettings())
        self.past: list[Work] = []
        self.future: list[Work] = []

    @property
    def experiment(self) -> Experiment:
        return self.state.experiment

    @property
    def data(self) -> DataSettings:
        assert self.state.data
        return self.state.data

    @property
    def section(self) -> Section:
        return registry.in_front(self.state)

    def edit(self, data: DataSettings | None = None, /, **changes: Any) -> bool:
        """Whether it changed anything. Besides settings it takes a `section`, or a `page` for its first."""
        is_new = self._show(edited(self.state, changes, data))
        self.commit()
        return is_new

    def drag(self, **changes: Any) -> None:
        """An edit within a gesture, all of which becomes one undo step at `commit`."""
        self._show(edited(self.state, changes), gesture=True)

    def set(self, experiment: Experiment, section: str = "") -> None:
        self._show(replace(self.state, experiment=experiment, section=section or self.state.section))
        self.commit()

    def replace_data(self, data: DataSettings) -> None:
        """For what is no setting, and so no step of the history."""
        self.state = self._committed = replace(self.state, data=data)

    def commit(self) -> None:
        if self.state != self._committed:
            self.past, self.future = [*self.past[-MOST_STEPS:], self._committed], []
        self._committed = self.state
        self.history_changed.emit()

    def reset(self, work: Work, past: Sequence[Work] = (), future: Sequence[Work] = ()) -> None:
        self.past, self.future = list(past), list(future)
        self.state = self._committed = replace(work, data=work.data or self.data)
        self.changed.emit(False)
        self.history_changed.emit()

    def undo(self) -> None:
        self._travel(self.past, self.future)

    def redo(self) -> None:
        self._travel(self.future, self.past)

    def _travel(self, source: list[Work], sink: list[Work]) -> None:
        if source:
            sink.append(self.state)
            self._committed = replace(source.pop(), section=self.state.section)
            self._show(self._committed)
            self.commit()

    def _show(self, state: Work, gesture: bool = False) -> bool:
        old, self.state = self.state, state
        is_new = old != state or old.section != state.section
        if is_new:
            self.changed.emit(gesture)
        return is_new
