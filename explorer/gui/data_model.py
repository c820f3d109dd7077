"""The user's own data: which files are open, under which protocol, and what came of them."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, Signal

from explorer.analysis.protocol import FROM_FILE, Protocol
from explorer.common import InputError
from explorer.gui.runner import Runner
from explorer.gui.store import Store
from explorer.tables import ReadOptions, Source, read_reference
from explorer.testers import PROPERTIES, Property
from explorer.views.data.page import Outcome, judge
from explorer.workspace.data_settings import DataSettings
from explorer.workspace.experiment import Experiment
from explorer.workspace.resources import ExampleData


class DataModel(QObject):
    opened = Signal()
    started = Signal()
    changed = Signal()

    def __init__(self, store: Store) -> None:
        super().__init__()
        self.runner = Runner()  # its own, so that a long read goes on behind other pages
        self.outcome = Outcome()
        self.protocol_file: Path | None = None
        self._store = store
        self.runner.frame.connect(self._arrived)
        self.runner.refused.connect(lambda error: self._arrived(Outcome(progress=1, error=error)))

    @property
    def settings(self) -> DataSettings:
        return self._store.data

    @property
    def kind(self) -> Property:
        return self.settings.kind(self._store.experiment)

    def shown(self) -> Experiment:
        """The settings that are in force on this page."""
        return self.settings.applied(self._store.experiment, self.outcome.cells)

    def add(self, *sources: Source) -> None:
        """One more file joins a first that lacks its partner; otherwise they start afresh."""
        waits = self.kind.data_sets == 2 and len(self.settings.sources) == len(sources) == 1
        waits = waits and self.outcome.dataset is None and sources != self.settings.sources
        self.open([*self.settings.sources[:waits], *sources])

    def open(self, sources: Sequence[Source], **changes: Any) -> None:
        if len(sources) == 2 and not self.settings.protocol:
            changes["property"] = next(name for name, kind in PROPERTIES.items() if kind.data_sets == 2)
        self.outcome = Outcome()
        self.opened.emit()
        self.correct(replace(self.settings, sources=tuple(sources), options=ReadOptions(), n=()), **changes)

    def open_example(self, sample: ExampleData) -> None:
        self.clear()
        changes: dict[str, Any] = {"property": sample.property, "epsilon": sample.epsilon}
        if sample.reference:
            changes |= {"reference": FROM_FILE, "reference_file": read_reference(Source(sample.reference))}
        self.open([Source(path) for path in sample.files], **changes)

    def use_protocol(self, protocol: Protocol | None, path: Path | None = None) -> None:
        self.protocol_file = path
        self.correct(replace(self.settings, protocol=protocol))

    def correct(self, settings: DataSettings, **changes: Any) -> None:
        """Brings the page to the front, which starts the work unless that changes nothing."""
        if not self._store.edit(settings, page="data", **changes):
            self.refresh()

    def clear(self) -> None:
        self.runner.close()
        self.protocol_file = None
        self._store.edit(DataSettings())
        self._arrived(Outcome())

    def cancel(self) -> None:
        self.runner.close()
        self._store.edit(replace(self.settings, sources=()))
        self._arrived(Outcome(progress=1, error=InputError("The reading was cancelled.")))

    def refresh(self, gesture: bool = False) -> None:
        if self.settings.sources:
            self.runner.start(judge, self.settings, self._store.experiment, gesture=gesture)
            self.started.emit()
        else:
            self.runner.cancel()
            self._arrived(Outcome())

    def _arrived(self, outcome: Outcome) -> None:
        self.outcome = outcome
        self.changed.emit()
