"""The line over a result: “Compare [outcome] between [group]”."""

from typing import NamedTuple

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QLabel, QWidget

from explorer.gui.widgets import Choice, row
from explorer.sections.view import Outcome
from explorer.testers import Property
from explorer.workspace.data_settings import DataSettings

WIDTH = 16  # letters; a longer name is cut short


class _Shown(NamedTuple):
    """The two columns, and what a box says where it has none."""

    outcome: str | None
    group: str | None
    no_outcome: str = "Choose an outcome"
    no_group: str = "no groups"


def _shown(settings: DataSettings, kind: Property, found: Outcome) -> _Shown:
    """What was analysed or, until there is a reading, what was chosen."""
    if found.readings:
        reading = found.readings[0]
        columns, group = reading.columns, reading.group_column
        if reading.shape == "trials":
            return _Shown(reading.analysed[1], reading.analysed[0])
    else:
        columns, group = settings.options.columns, settings.options.group_column
    if len(settings.sources) > 1:
        names = {*columns, *(reading.columns[0] for reading in found.readings)}
        if len(names) > 1:
            return _Shown(None, None, "each file's column", "the files")
        return _Shown(next(iter(names), None), None, no_group="the files")
    if len(columns) == 2 == kind.variables:
        return _Shown(columns[1], columns[0])
    if len(columns) > 1:
        return _Shown(None, None, "the labels", f"{len(columns)} columns")
    if not (columns or group) and (kind.has_groups or not settings.protocol):
        return _Shown(None, None, no_group="Choose a group")
    return _Shown(columns[0] if columns else None, group)


def _is_cross_table(found: Outcome) -> bool:
    """Its columns are labels, and no variables to choose among."""
    return any(each.shape not in ("rows", "trials") and not each.count_column for each in found.readings)


class QuestionLine(QWidget):
    asked = Signal(object, object)  # the names of the outcome and the group, or None for either

    def __init__(self) -> None:
        super().__init__()
        self.outcome = Choice("Outcome", "The column with the answers or results.", self._outcome_chosen)
        tip = "The column that tells the groups apart. Without one, the outcome's own shares are tested."
        self.group = Choice("Group", tip, self._group_chosen)
        self._before, between = QLabel("Compare"), QLabel("between")
        for label, box in ((self._before, self.outcome), (between, self.group)):
            label.setBuddy(box)
            box.setMinimumContentsLength(WIDTH)
        self.setLayout(row(self._before, self.outcome, between, self.group, None))
        self._shown = _Shown(None, None)

    def show_outcome(self, settings: DataSettings, kind: Property, found: Outcome) -> bool:
        """Whether the data has columns to choose among."""
        self._shown = shown = _shown(settings, kind, found)
        names = [name for preview in found.previews for name in preview.columns]
        counts = {settings.options.count_column, *(reading.count_column for reading in found.readings)}
        columns: dict[str | None, str] = {name: name for name in names if name not in counts}
        columns |= {name: name for name in (shown.outcome, shown.group) if name}
        self.outcome.offer(({} if shown.outcome else {None: shown.no_outcome}) | columns, shown.outcome)
        self.group.offer({None: shown.no_group} | columns, shown.group)
        protocol = settings.protocol
        # One that was planned without data names no columns, and another lab's may name other ones.
        is_fixed = bool(protocol and protocol.codebook and not found.error)
        is_evident = not settings.options.group_column and any(
            each.shape == "trials" for each in found.readings
        )
        is_free = bool(names) and not is_fixed and not is_evident
        takes_groups = not protocol or kind.has_groups
        self.outcome.setEnabled(is_free)
        self.group.setEnabled(is_free and takes_groups and len(settings.sources) == 1)
        return len(columns) > 1 and not _is_cross_table(found)

    def _ask(self, outcome: str | None, group: str | None) -> None:
        self._shown = _Shown(outcome, group)  # the next choice may come before this one's answer
        self.asked.emit(outcome, group)

    def _outcome_chosen(self, name: str | None) -> None:
        """Choosing the other box's column swaps the two."""
        outcome, group = self._shown[:2]
        if name != outcome:
            self._ask(name, outcome if name == group else group)

    def _group_chosen(self, name: str | None) -> None:
        outcome, group = self._shown[:2]
        if name != group:
            self._ask(group if name and name == outcome else outcome, name)
