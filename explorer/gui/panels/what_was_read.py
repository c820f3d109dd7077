"""What was understood of a file, and the form that corrects it."""

import re
from dataclasses import asdict, replace
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QGridLayout, QLabel, QLineEdit, QVBoxLayout, QWidget

from explorer.common import Note
from explorer.common.table import Table
from explorer.common.words import when
from explorer.gui.panels.table import TableView
from explorer.gui.widgets import Box, Choice, Text, describe, row, set_look
from explorer.sections.data.answer import Outcome
from explorer.tables import ENCODINGS
from explorer.workspace.data_settings import DataSettings

SHAPES = {
    "rows": "Single rows",
    "counts": "Counts",
    "table": "Cross-table",
    "trials": "Trials and successes",
    "one-row": "Counts in one row",
    "expected": "Observed and expected",
}
FIXED: dict[str, dict[Any, str]] = {
    "delimiter": {",": "Comma", ";": "Semicolon", "\t": "Tab", "|": "Bar"},
    "encoding": ENCODINGS,
    "decimal": {".": "Point", ",": "Comma"},
    "header": {0: "None"} | {line: f"Line {line}" for line in range(1, 31)},
    "shape": SHAPES,
}
FIELDS = {
    "shape": (
        "Shape",
        "A row for each observation, labels with their counts, a cross-table, or another summary.",
    ),
    "columns": ("Labels", "The column of categories."),
    "second": ("Second labels", "The second variable, the second sample, or the second file's column."),
    "count_column": (
        "Counts",
        "The column that says how often each label occurred; for trials, the successes.",
    ),
    "n": ("Categories n", "How many labels there can be, seen or not. For two variables, such as 20 x 10."),
    "group_column": ("Split by", "The column that tells two samples apart."),
    "groups": ("Groups", "The groups to compare, with semicolons between. By default, all."),
    "missing": ("Missing codes", "Labels to leave out, with semicolons between, such as NA; -99."),
    "bins": ("Bins", "For measurements: a number of bins, their edges such as 0, 10, 20, or 0 for none."),
    "sheet": ("Sheet", "The workbook's sheet."),
    "header": ("Header", "The line that names the columns."),
    "delimiter": ("Delimiter", "The character between cells."),
    "decimal": ("Decimal mark", "Decides whether 1.234 is a thousand and more."),
    "encoding": ("Encoding", "How the file stores its letters."),
}
TYPED = {
    "n": "the labels seen",
    "groups": "such as A; B",
    "missing": "such as NA; -99",
    "bins": "10, or edges",
}
PER_LINE = 5


def with_controls(note: Note) -> str:
    """The note's text, and the form's fields that it concerns."""
    names = [f"“{FIELDS[name][0]}”" for name in note.settings if name in FIELDS]
    return note.text + when(names, f" ({', '.join(names)})")


def _by_field(values: dict[str, Any]) -> dict[str, Any]:
    first, second = (list(values["columns"]) + [None] * 2)[:2]
    return {"header": values.get("header_line")} | values | {"columns": first, "second": second}


class ReadingPanel(QWidget):
    corrected = Signal(object)  # a DataSettings

    def __init__(self) -> None:
        super().__init__()
        self.inputs: dict[str, Any] = {}
        self.is_browsing = False  # through a list by its arrow keys, so the form must stay in front
        self._labels: dict[str, QLabel] = {}
        self.previews = [TableView(f"The first rows of file {number}", sortable=False) for number in (1, 2)]
        self._request, self._titles = DataSettings(), [Text("muted"), Text("muted")]
        form, layout = QGridLayout(), QVBoxLayout(self)
        form.setVerticalSpacing(2)
        for index, (field, (words, tip)) in enumerate(FIELDS.items()):
            self.inputs[field] = self._input(field, words, tip)
            label = self._labels[field] = QLabel(words)
            label.setBuddy(self.inputs[field])
            line, column = divmod(index, PER_LINE)
            form.addWidget(label, 2 * line, column)
            form.addWidget(self.inputs[field], 2 * line + 1, column)
            form.setColumnStretch(column, 1)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addLayout(form)
        layout.addLayout(row(*self._titles))
        layout.addLayout(row(*self.previews), 1)

    def show_outcome(self, request: DataSettings, outcome: Outcome) -> None:
        self._request, options = request, request.options
        columns = {name: name for preview in outcome.previews for name in preview.columns}
        sheets = {name: name for preview in outcome.previews for name in preview.sheets}
        chosen = _by_field(asdict(options))
        found = _by_field(asdict(outcome.dataset.readings[0])) if outcome.dataset else {}
        for field, widget in self.inputs.items():
            if isinstance(widget, Choice):
                offered = FIXED.get(field) or (sheets if field == "sheet" else columns)
                if chosen[field] is not None and chosen[field] not in offered:
                    offered = offered | {chosen[field]: str(chosen[field])}
                automatic = f"Auto: {offered[found[field]]}" if found.get(field) in offered else "Auto"
                widget.offer({None: automatic} | offered, chosen[field])
                widget.setEnabled(bool(offered))
            elif field == "bins":
                if not widget.isModified():
                    widget.setText(str(options.bins) if isinstance(options.bins, int | str) else "")
            elif not widget.isModified():
                widget.setText(" × ".join(map(str, request.n)) if field == "n" else "; ".join(chosen[field]))
        for index, (view, title) in enumerate(zip(self.previews, self._titles, strict=True)):
            shown = outcome.previews[index : index + 1]
            view.setVisible(bool(shown) or not index)
            view.set_table(Table(shown[0].columns, shown[0].rows) if shown else Table((), ()))
            title.setText(f"The first rows of {shown[0].name}" if shown else "")

    def point_at(self, settings: tuple[str, ...], take_focus: bool) -> None:
        """Marks the fields that a refusal asks for."""
        fields = [name for name in settings if name in FIELDS]
        if len(self._request.options.columns) == 1:
            fields = ["second" if name == "columns" else name for name in fields]
        for name, label in self._labels.items():
            set_look(label, when(name in fields, "asked"))
        if take_focus and fields:
            self.inputs[fields[0]].setFocus()

    def _input(self, field: str, words: str, tip: str) -> QWidget:
        if field not in TYPED:
            return Choice(words, tip, lambda value: self._correct(field, value))
        box = Box(placeholderText=TYPED[field])
        describe(box, words, tip)
        box.editingFinished.connect(lambda: self._typed(field, box))
        return box

    def _typed(self, field: str, box: QLineEdit) -> None:
        if box.isModified():
            box.setModified(False)
            if field == "n":  # whatever is no number is passed on, for the planner to refuse in its own words
                typed = filter(str.strip, re.split(r"[x×*;]", box.text()))
                sizes = [re.sub(r"[,\s]", "", size) for size in typed]
                n: Any = tuple(int(size) if size.isdecimal() else size for size in sizes)
                self.corrected.emit(replace(self._request, n=n))
            elif field == "bins":
                self._correct(field, box.text())
            else:
                self._correct(field, tuple(filter(None, map(str.strip, box.text().split(";")))))

    def _correct(self, field: str, value: Any) -> None:
        self.is_browsing = getattr(self.inputs[field], "is_stepping", False)
        if field in ("columns", "second"):
            both = self.inputs["columns"].currentData(), self.inputs["second"].currentData()
            field, value = "columns", tuple(filter(None, both))
        self.corrected.emit(replace(self._request, options=replace(self._request.options, **{field: value})))
