"""The user's own data: which files are open, under which protocol, and what came of them."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, Signal

from explorer.analysis.labs import LabResult
from explorer.analysis.looks import TakenLook
from explorer.analysis.protocol import Protocol
from explorer.analysis.result import Result
from explorer.common import InputError
from explorer.gui.runner import Runner
from explorer.gui.store import Store
from explorer.sections.outcome import Outcome
from explorer.sections.view import View
from explorer.tables import ReadOptions, Source
from explorer.workspace.attempts import Attempt
from explorer.workspace.data_settings import DataSettings
from explorer.workspace.work import Work


class DataModel(QObject):
    opened = Signal()
    changed = Signal()
    lab_refused = Signal(object)  # an InputError

    def __init__(self, store: Store) -> None:
        super().__init__()
        self.runner = Runner()  # its own, so that a long read goes on behind other pages
        self.view: View | None = None
        self.protocol_file: Path | None = None
        self._store, self._has_inherited = store, False
        self._counts: dict[type, Any] = {}  # the newest of each kind, for saving
        # These are not in the store: what has been seen cannot be undone.
        self._attempts: dict[Attempt, None] = {}
        self._looks: dict[tuple[str, str], TakenLook] = {}

    @property
    def settings(self) -> DataSettings:
        return self._store.data

    @property
    def outcome(self) -> Outcome:
        return self.view.outcome if self.view else Outcome()

    @property
    def result(self) -> Result | None:
        return self.view.subject if self.view and isinstance(self.view.subject, Result) else None

    def takes_several(self) -> bool:
        """Whether the section in front compares data sets."""
        return self.in_force().experiment.kind.data_sets == 2

    def in_force(self) -> Work:
        """With the settings that the section in front goes by."""
        work, use = self._store.state, self._store.section.data
        return replace(work, experiment=use.in_force(work, self.view)) if use else work

    def with_attempts(self) -> DataSettings:
        """With every result that has been shown, whether before the work was saved or since."""
        self._attempts = dict.fromkeys(self.settings.attempts) | self._attempts
        self._looks = {(look.protocol, look.data): look for look in self.settings.looks} | self._looks
        return replace(self.settings, attempts=tuple(self._attempts), looks=tuple(self._looks.values()))

    def for_saving(self) -> DataSettings:
        """With the counts and the other labs' results, so that no file is needed to open it again."""
        settings = self.with_attempts().with_counts(*self._counts.values())
        if len(self.outcome.labs) == len(settings.labs):
            results = tuple(lab for lab in self.outcome.labs if isinstance(lab, LabResult))
            settings = replace(settings, labs=results)
        return settings

    def add(self, *sources: Source) -> None:
        """One more file joins a first that lacks its partner; otherwise they start afresh."""
        waits = self.takes_several() and len(self.settings.sources) == len(sources) == 1
        if waits and self.outcome.counts is None and sources != self.settings.sources:
            self.join(sources)
        else:
            self.open(sources)

    def join(self, sources: Sequence[Source]) -> None:
        """Further groups, which are read as the first file is."""
        self._begin(replace(self.settings, sources=(*self.settings.sources, *sources)))

    def open(self, sources: Sequence[Source]) -> None:
        """A new analysis. It keeps the choice of columns if the files have them, and any chosen seed."""
        old = self.settings
        kept = {
            name: getattr(old.options, name)
            for name in ("columns", "count_column", "group_column", "missing", "count_missing")
        }
        options = ReadOptions(**kept)
        self._has_inherited = options != ReadOptions()
        changes = {"property": "closeness"} if len(sources) > 1 and not old.protocol else {}
        self._begin(replace(old, sources=tuple(sources), options=options, n=()), **changes)

    def use_protocol(self, protocol: Any, path: Path | None = None) -> None:
        """Of a single test, or of a comparison."""
        if isinstance(protocol, Protocol):
            self.correct(self.under(protocol, path), section="answer")
        else:
            self.correct(replace(self.settings, table_protocol=protocol), section="all-columns")

    def leave_protocol(self) -> None:
        use = self._store.section.data
        is_single = use and use.protocol == "protocol"
        self.correct(self.under(None, None) if is_single else replace(self.settings, table_protocol=None))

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
        own = self.settings.protocol or (self.result.protocol if self.result else None)
        protocol = own or (results[0].protocol if results else None)
        if protocol is None:
            raise InputError("Other labs' data is judged under your protocol. Open your own data first.")
        for result in results:
            result.check_protocol(protocol)
        size = max(len(self.settings.sources), 1)  # as many files to a lab as one's own has
        files = [tuple(sources[start : start + size]) for start in range(0, len(sources), size)]
        labs: list[Any] = [lab for lab in (*results, *files) if lab not in self.settings.labs]
        self.correct(
            replace(self.settings, protocol=protocol, labs=(*self.settings.labs, *labs)), section="labs"
        )

    def read_again(self) -> None:
        self._store.replace_data(replace(self.settings, snapshot=None, counted_columns=None))
        self._store.changed.emit(False)

    def correct(self, settings: DataSettings, **changes: Any) -> None:
        """Brings the page to the front, and starts its work."""
        if not self._store.edit(settings, page="data", **changes):
            self._store.changed.emit(False)

    def forget(self, protocol_file: Path | None) -> None:
        """For when other data is about to take the place of this."""
        self.runner.cancel()
        self.view, self._counts, self.protocol_file = None, {}, protocol_file
        self.opened.emit()

    def cancel(self) -> None:
        self.runner.close()
        self._store.edit(replace(self.settings, sources=()))

    def take(self, view: View) -> bool:
        """Notes what a frame tells. False if it is not to be shown, since the data is being read anew."""
        self.view, outcome = view, view.outcome
        if view.progress == 1 and self._has_inherited:
            self._has_inherited = False
            if outcome.error and outcome.counts is None and self._lacks_chosen_columns():
                self.correct(replace(self.settings, options=ReadOptions()))
                return False
        if outcome.counts:
            self._counts[type(outcome.counts)] = outcome.counts
        if outcome.attempt:
            self._attempts[outcome.attempt] = None
        if look := outcome.look:  # a file that is read in another way takes the place of its earlier look
            self._looks[look.protocol, look.data] = look
        self.changed.emit()
        return True

    def drop_refused_labs(self) -> None:
        if refusals := [lab for lab in self.outcome.labs if isinstance(lab, InputError)]:
            self.correct(replace(self.settings, labs=self.for_saving().labs))
            self.lab_refused.emit(refusals[0])

    def _begin(self, settings: DataSettings, **changes: Any) -> None:
        self.forget(self.protocol_file)
        self.correct(replace(settings, snapshot=None, counted_columns=None), **changes)

    def _lacks_chosen_columns(self) -> bool:
        options = self.settings.options
        offered = {name for preview in self.outcome.previews for name in preview.columns}
        return not {*options.columns, options.count_column, options.group_column} <= {*offered, None}
