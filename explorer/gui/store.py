"""Holds the current experiment and the data's settings, and their history."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from PySide6.QtCore import QObject, Signal

from explorer.workspace.data_settings import OWN_FIELDS, DataSettings
from explorer.workspace.experiment import Experiment
from explorer.workspace.inquiry import FIELDS, Inquiry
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
    def inquiry(self) -> Inquiry:
        return self.state.inquiry

    def edit(self, data: DataSettings | None = None, /, **changes: Any) -> bool:
        """Whether it changed anything."""
        is_new = self._show(self._edited(data or self.data, changes))
        self.commit()
        return is_new

    def drag(self, **changes: Any) -> None:
        """An edit within a gesture, all of which becomes one undo step at `commit`."""
        self._show(self._edited(self.data, changes), gesture=True)

    def set(self, experiment: Experiment) -> None:
        self._show(self.state._replace(experiment=experiment))
        self.commit()

    def replace_data(self, data: DataSettings) -> None:
        """For what is no setting, and so no step of the history."""
        self.state = self._committed = self.state._replace(data=data)

    def commit(self) -> None:
        if self.state != self._committed:
            self.past, self.future = [*self.past[-MOST_STEPS:], self._committed], []
        self._committed = self.state
        self.history_changed.emit()

    def reset(self, work: Work, past: Sequence[Work] = (), future: Sequence[Work] = ()) -> None:
        self.past, self.future = list(past), list(future)
        self.state = self._committed = work._replace(data=work.data or self.data)
        self.changed.emit(False)
        self.history_changed.emit()

    def undo(self) -> None:
        self._travel(self.past, self.future)

    def redo(self) -> None:
        self._travel(self.future, self.past)

    def _edited(self, data: DataSettings, changes: dict[str, Any]) -> Work:
        if changes.get("page", self.experiment.page) == "data":
            data = replace(data, **{name: changes.pop(name) for name in OWN_FIELDS if name in changes})
        asked = {name: changes.pop(name) for name in FIELDS if name in changes}
        experiment = self.experiment.edited(**changes)
        if experiment != self.experiment:  # a tally is of one setting
            asked.setdefault("pairs", min(self.inquiry.pairs, 1))
        return Work(experiment, data, replace(self.inquiry, **asked))

    def _travel(self, source: list[Work], sink: list[Work]) -> None:
        if source:
            sink.append(self.state)
            experiment, data, inquiry = source.pop()
            page, section = self.experiment.page, self.experiment.section
            self._committed = Work(replace(experiment, page=page, section=section), data, inquiry)
            self._show(self._committed)
            self.commit()

    def _show(self, state: Work, gesture: bool = False) -> bool:
        old, self.state = self.state, state
        places = [(each.experiment.page, each.experiment.section) for each in (old, state)]
        is_new = old != state or places[0] != places[1]
        if is_new:
            self.changed.emit(gesture)
        return is_new
