"""The user's own data: which files are open, under which protocol, and what came of them."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, Signal

from explorer.analysis.comparison import Comparison
from explorer.analysis.labs import LabResult
from explorer.analysis.protocol import Protocol
from explorer.common import InputError
from explorer.gui.runner import Runner
from explorer.gui.store import Store
from explorer.tables import ReadOptions, Source
from explorer.testers import PROPERTIES, Property
from explorer.testers.randomness import new_seed
from explorer.views.data.page import Outcome, judge
from explorer.workspace.data_settings import Attempt, DataSettings, compares_columns
from explorer.workspace.experiment import Experiment


class DataModel(QObject):
    opened = Signal()
    started = Signal()
    changed = Signal()
    labs_added = Signal()
    lab_refused = Signal(object)  # an InputError

    def __init__(self, store: Store) -> None:
        super().__init__()
        self.runner = Runner()  # its own, so that a long read goes on behind other pages
        self.outcome = Outcome()
        self.comparison: Comparison | None = None  # that All columns shows
        self.protocol_file: Path | None = None
        self._store, self._has_inherited = store, False
        self._attempts: dict[Attempt, None] = {}  # not in the store: what has been seen cannot be undone
        self.runner.frame.connect(self._arrived)
        self.runner.refused.connect(lambda error: self._arrived(Outcome(progress=1, error=error)))

    @property
    def settings(self) -> DataSettings:
        return self._store.data

    @property
    def kind(self) -> Property:
        return self.settings.kind(self._store.experiment)

    def in_force(self) -> Experiment:
        """The settings that the page in front goes by. On Your data they are not all the experiment's."""
        experiment = self._store.experiment
        if compares_columns(experiment):
            return self.settings.applied_to_columns(experiment)
        if experiment.page == "data":
            return self.settings.applied(experiment, self.outcome.cells)
        return experiment

    def with_attempts(self) -> DataSettings:
        """With every result that has been shown, whether before the work was saved or since."""
        self._attempts = dict.fromkeys(self.settings.attempts) | self._attempts
        return replace(self.settings, attempts=tuple(self._attempts))

    def note(self, attempt: Attempt | None) -> None:
        if attempt:
            self._attempts[attempt] = None

    def for_saving(self) -> DataSettings:
        """With the counts and the other labs' results, so that no file is needed to open it again."""
        settings, snapshot = self.with_attempts(), self.outcome.snapshot
        if snapshot and (snapshot.sources, snapshot.options) == (settings.sources, settings.options):
            settings = replace(settings, snapshot=snapshot)
        if len(self.outcome.labs) == len(settings.labs):
            settings = replace(
                settings, labs=tuple(lab for lab in self.outcome.labs if isinstance(lab, LabResult))
            )
        return settings

    def add(self, *sources: Source) -> None:
        """One more file joins a first that lacks its partner; otherwise they start afresh."""
        waits = self.kind.data_sets == 2 and len(self.settings.sources) == len(sources) == 1
        if waits and self.outcome.dataset is None and sources != self.settings.sources:
            self.join(sources)
        else:
            self.open(sources)

    def join(self, sources: Sequence[Source]) -> None:
        """Further groups, which are read as the first file is."""
        self._begin(replace(self.settings, sources=(*self.settings.sources, *sources), snapshot=None))

    def open(self, sources: Sequence[Source], **changes: Any) -> None:
        """A new analysis. It keeps the choice of columns if the files have them, and a seed not yet used."""
        old = self.settings
        if len(sources) > 1 and not old.protocol:
            changes["property"] = next(name for name, kind in PROPERTIES.items() if kind.data_sets == 2)
        kept = {
            name: getattr(old.options, name)
            for name in ("columns", "count_column", "group_column", "missing")
        }
        options = ReadOptions(**kept)
        is_used = self.outcome.analysis is not None and tuple(sources) != old.sources and not old.protocol
        self._has_inherited = options != ReadOptions()
        seed = new_seed() if is_used else old.seed
        self._begin(
            replace(old, sources=tuple(sources), options=options, n=(), snapshot=None, seed=seed), **changes
        )

    def use_protocol(self, protocol: Protocol | None, path: Path | None = None) -> None:
        """Other labs' results belong to the protocol, and leave with it."""
        self.protocol_file, old = path, self.settings
        is_same = protocol and old.protocol and protocol.fingerprint() == old.protocol.fingerprint()
        snapshot = None if all(path.exists() for path in old.paths()) else old.snapshot
        self.correct(replace(old, protocol=protocol, labs=old.labs if is_same else (), snapshot=snapshot))

    def add_labs(self, results: Sequence[LabResult], sources: Sequence[Source] = ()) -> None:
        """This fixes the protocol. Without data of one's own, the first result brings it."""
        own = self.settings.protocol or (self.outcome.analysis and self.outcome.analysis.protocol)
        protocol = own or (results[0].protocol if results else None)
        if protocol is None:
            raise InputError("Other labs' data is judged under your protocol. Open your own data first.")
        for result in results:
            result.check_protocol(protocol)
        size = max(len(self.settings.sources), 1)  # as many files to a lab as one's own has
        files = [tuple(sources[start : start + size]) for start in range(0, len(sources), size)]
        labs: list[Any] = [lab for lab in (*results, *files) if lab not in self.settings.labs]
        self.correct(replace(self.settings, protocol=protocol, labs=(*self.settings.labs, *labs)))
        self.labs_added.emit()

    def read_again(self) -> None:
        self._store.replace_data(replace(self.settings, snapshot=None))
        self.refresh()

    def _begin(self, settings: DataSettings, **changes: Any) -> None:
        self.outcome = Outcome()
        self.opened.emit()
        self.correct(settings, **changes)

    def correct(self, settings: DataSettings, **changes: Any) -> None:
        """Brings the page to the front, which starts the work unless that changes nothing."""
        if not self._store.edit(settings, page="data", **changes):
            self.refresh()

    def clear(self) -> None:
        self.runner.close()
        self.protocol_file = None
        self._store.edit(DataSettings())
        self._arrived(Outcome())

    def forget_outcome(self, protocol_file: Path | None) -> None:
        """For when other settings are about to take the place of these."""
        self.runner.cancel()
        self.outcome, self.protocol_file = Outcome(), protocol_file
        self.opened.emit()

    def cancel(self) -> None:
        self.runner.close()
        self._store.edit(replace(self.settings, sources=()))
        self._arrived(Outcome(progress=1, error=InputError("The reading was cancelled.")))

    def refresh(self, gesture: bool = False) -> None:
        if self.settings.sources:
            self.runner.start(judge, self.with_attempts(), self._store.experiment, gesture=gesture)
            self.started.emit()
        else:
            self.runner.cancel()
            self._arrived(Outcome())

    def _arrived(self, outcome: Outcome) -> None:
        self.outcome, settings = outcome, self.settings
        self.note(outcome.attempt)
        if outcome.progress == 1 and self._has_inherited:
            self._has_inherited = False
            if outcome.error and outcome.dataset is None and self._lacks_chosen_columns():
                self.correct(replace(settings, options=ReadOptions()))
                return
        self.changed.emit()
        if refusals := [lab for lab in outcome.labs if isinstance(lab, InputError)]:
            self.correct(replace(settings, labs=self.for_saving().labs))
            self.lab_refused.emit(refusals[0])

    def _lacks_chosen_columns(self) -> bool:
        options = self.settings.options
        offered = {name for preview in self.outcome.previews for name in preview.columns}
        return not {*options.columns, options.count_column, options.group_column} <= {*offered, None}
