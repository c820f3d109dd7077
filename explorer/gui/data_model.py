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
from explorer.sections.view import Outcome, View
from explorer.tables import Preview, ReadOptions, Source
from explorer.tables.questions import TooManyGroups
from explorer.workspace.attempts import Attempt
from explorer.workspace.data_settings import DataSettings
from explorer.workspace.work import Work


def _property_for(preview: Preview) -> str | None:
    if preview.evident == (1, 1):
        return "identity" if preview.has_expected else "uniformity"
    return {(2, 1): "closeness", (1, 2): "independence"}[preview.evident] if preview.evident else None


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
        self._is_new = False  # the file has just been opened, and may still choose the property
        self._followed: str | None = None  # the property that last followed from a file or its columns
        self._may_regroup = False  # too many groups turn closeness into independence
        self._had_groups = False  # in the last answer on these files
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
        options = replace(self.settings.options, group_column=None, groups=())  # the files are the groups
        self._begin(replace(self.settings, sources=(*self.settings.sources, *sources), options=options))

    def open(self, sources: Sequence[Source]) -> None:
        """A new analysis. It keeps the choice of columns if the files have them, and any chosen seed."""
        old = self.settings
        kept = {
            name: getattr(old.options, name)
            for name in ("columns", "count_column", "group_column", "missing", "count_missing")
        }
        if len(sources) > 1:  # the files are the groups
            del kept["group_column"]
        options = ReadOptions(**kept)
        self._has_inherited = options != ReadOptions()
        changes = {"property": "closeness"} if len(sources) > 1 and not old.protocol else {}
        self._begin(replace(old, sources=tuple(sources), options=options, n=()), **changes)
        # Uniformity is the window's first property, and so nobody's choice.
        is_open = self._store.experiment.property in ("uniformity", self._followed)
        self._is_new = is_open and len(sources) == 1 and not old.protocol

    def ask(self, outcome: str | None, group: str | None) -> None:
        """Takes these columns, and the property that follows from them unless a protocol fixes it."""
        old, kind = self.settings, self._store.experiment.kind
        readings = self.outcome.readings
        was_group = readings[0].columns[0] if readings and kind.variables == 2 else old.options.group_column
        groups = old.options.groups if group == was_group else ()
        options = replace(
            old.options, columns=(outcome,) if outcome else (), group_column=group, groups=groups
        )
        settings = replace(old, options=options, n=())
        if old.protocol or len(old.sources) > 1:
            self.correct(settings)
            return
        if group:
            name = "independence" if kind.variables == 2 and group == was_group else "closeness"
        else:
            has_expected = any(preview.has_expected for preview in self.outcome.previews)
            name = "identity" if kind.has_reference or has_expected else "uniformity"
        self._followed = name if name != kind.name else self._followed
        self.correct(settings, property=name)
        self._may_regroup = name == "closeness"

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
        self._is_new = self._may_regroup = self._had_groups = False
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
        if self._follow_the_data(view) or self._follow_the_property(view):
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

    def _follow_the_data(self, view: View) -> bool:
        """Whether it changed the property, to the one that a new file or its groups call for."""
        outcome, name = view.outcome, None
        if self._is_new and outcome.previews and (name := _property_for(outcome.previews[0])):
            self._is_new, self._may_regroup = False, name == "closeness"
        if self._may_regroup and isinstance(outcome.error, TooManyGroups):
            name = "independence"
        is_open = self._store.section.has_question and not self.settings.protocol
        if not is_open or name in (None, self._store.experiment.property):
            if view.progress == 1:
                self._is_new = self._may_regroup = False
            return False
        self._followed = name
        self._amend(self.settings, property=name)
        return True

    def _follow_the_property(self, view: View) -> bool:
        """Whether it dropped the group, since the panel has changed to a property that has none."""
        settings, has_groups = self.settings, self.settings.kind(self._store.experiment).has_groups
        if self.result:
            self._had_groups = has_groups
        is_refused = view.outcome.error and self._store.section.has_question
        if not (is_refused and self._had_groups and settings.options.group_column) or has_groups:
            return False
        self._had_groups = False
        self._amend(replace(settings, options=replace(settings.options, group_column=None, groups=())))
        return True

    def _amend(self, settings: DataSettings, **changes: Any) -> None:
        """An edit in the same undo step as the one that it follows from."""
        past = self._store.past
        self._store.edit(settings, **changes)
        self._store.past = past

    def _begin(self, settings: DataSettings, **changes: Any) -> None:
        self.forget(self.protocol_file)
        self.correct(replace(settings, snapshot=None, counted_columns=None), **changes)

    def _lacks_chosen_columns(self) -> bool:
        options = self.settings.options
        offered = {name for preview in self.outcome.previews for name in preview.columns}
        return not {*options.columns, options.count_column, options.group_column} <= {*offered, None}
