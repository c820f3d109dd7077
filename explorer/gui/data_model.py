"""The user's own data: which files are open, under which protocol, and what came of them."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, Signal

from explorer.analysis.comparison import Comparison
from explorer.analysis.labs import LabResult
from explorer.analysis.looks import TakenLook
from explorer.analysis.protocol import Protocol
from explorer.common import InputError
from explorer.gui.runner import Runner
from explorer.gui.store import Store
from explorer.sections.data.answer import Outcome, judge
from explorer.tables import ReadOptions, Source
from explorer.testers import PROPERTIES, Property
from explorer.workspace.attempts import Attempt
from explorer.workspace.data_settings import ColumnsSnapshot, DataSettings, compares_columns
from explorer.workspace.experiment import Experiment


class DataModel(QObject):
    opened = Signal()
    started = Signal()
    changed = Signal()
    compared = Signal()  # All columns has a new frame
    labs_added = Signal()
    lab_refused = Signal(object)  # an InputError

    def __init__(self, store: Store) -> None:
        super().__init__()
        self.runner = Runner()  # its own, so that a long read goes on behind other pages
        self.outcome = Outcome()
        self.protocol_file: Path | None = None
        self._store, self._has_inherited = store, False
        self.comparison: Comparison | None = None  # that All columns shows
        self.counted_columns: ColumnsSnapshot | None = None  # and its counts
        # These are not in the store: what has been seen cannot be undone.
        self._attempts: dict[Attempt, None] = {}
        self._looks: dict[tuple[str, str], TakenLook] = {}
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
            result = self.outcome.analysis
            return self.settings.applied(experiment, result.tester.method if result else "sequential")
        return experiment

    def with_attempts(self) -> DataSettings:
        """With every result that has been shown, whether before the work was saved or since."""
        self._attempts = dict.fromkeys(self.settings.attempts) | self._attempts
        self._looks = {(look.protocol, look.data): look for look in self.settings.looks} | self._looks
        return replace(self.settings, attempts=tuple(self._attempts), looks=tuple(self._looks.values()))

    def note(self, attempt: Attempt | None) -> None:
        if attempt:
            self._attempts[attempt] = None

    def for_saving(self) -> DataSettings:
        """With the counts and the other labs' results, so that no file is needed to open it again."""
        settings, snapshot = self.with_attempts(), self.outcome.snapshot
        if snapshot and (snapshot.sources, snapshot.options) == (settings.sources, settings.options):
            settings = replace(settings, snapshot=snapshot)
        columns = self.counted_columns or settings.counted_columns
        is_theirs = columns and columns.sources == settings.sources
        settings = replace(settings, counted_columns=columns if is_theirs else None)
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
        self._begin(replace(self.settings, sources=(*self.settings.sources, *sources)))

    def open(self, sources: Sequence[Source], **changes: Any) -> None:
        """A new analysis. It keeps the choice of columns if the files have them, and any chosen seed."""
        old = self.settings
        if len(sources) > 1 and not old.protocol:
            changes["property"] = next(name for name, kind in PROPERTIES.items() if kind.data_sets == 2)
        kept = {
            name: getattr(old.options, name)
            for name in ("columns", "count_column", "group_column", "missing")
        }
        options = ReadOptions(**kept)
        self._has_inherited = options != ReadOptions()
        self._begin(replace(old, sources=tuple(sources), options=options, n=()), **changes)

    def use_protocol(self, protocol: Protocol | None, path: Path | None = None) -> None:
        self.correct(self.under(protocol, path))

    def under(self, protocol: Protocol | None, path: Path | None) -> DataSettings:
        """Other labs' results belong to the protocol, and leave with it."""
        self.protocol_file, old = path, self.settings
        is_same = protocol and old.protocol and protocol.fingerprint() == old.protocol.fingerprint()
        can_read = all(each.is_readable for each in old.sources) and all(map(Path.exists, old.paths()))
        snapshot = None if can_read else old.snapshot
        return replace(old, protocol=protocol, labs=old.labs if is_same else (), snapshot=snapshot)

    def start_new_study(self) -> None:
        """The data on show is not an earlier look's with more rows, so that look's verdict does not stand."""
        if look := self.outcome.look:
            self.correct(replace(self.settings, fresh_starts=(*self.settings.fresh_starts, look.data)))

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
        self._store.replace_data(replace(self.settings, snapshot=None, counted_columns=None))
        self._store.changed.emit(False)

    def _begin(self, settings: DataSettings, **changes: Any) -> None:
        self.outcome, self.counted_columns = Outcome(), None
        self.opened.emit()
        self.correct(replace(settings, snapshot=None, counted_columns=None), **changes)

    def correct(self, settings: DataSettings, **changes: Any) -> None:
        """Brings the page to the front, which starts the work unless that changes nothing."""
        if not self._store.edit(settings, page="data", **changes):
            self._store.changed.emit(False)

    def clear(self) -> None:
        self.runner.close()
        self.protocol_file = None
        self._store.edit(DataSettings())
        self._arrived(Outcome())

    def forget_outcome(self, protocol_file: Path | None) -> None:
        """For when other settings are about to take the place of these."""
        self.runner.cancel()
        self.outcome, self.counted_columns, self.protocol_file = Outcome(), None, protocol_file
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
        if look := outcome.look:  # a file that is read in another way takes the place of its earlier look
            self._looks[look.protocol, look.data] = look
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
