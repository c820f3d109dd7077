"""What was understood of a file, and the form that corrects it."""

import re
from dataclasses import asdict, replace
from typing import Any

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QCheckBox, QGridLayout, QLabel, QLineEdit, QPlainTextEdit, QVBoxLayout, QWidget

from explorer.common import Note
from explorer.common.settings import Setting, settings_of
from explorer.common.table import Table
from explorer.common.words import when
from explorer.gui.panels.table import TableView
from explorer.gui.widgets import Box, Choice, More, Text, describe, row, set_look
from explorer.sections.view import Outcome
from explorer.tables import ReadOptions
from explorer.workspace.data_settings import DataSettings

_READING = settings_of(ReadOptions)
_SECOND = Setting("Second labels", "The second variable, the second sample, or the second file's column.")
_DECLARED = _READING | {"second": _SECOND} | settings_of(DataSettings)
_COLUMNS = "shape", "columns", "second", "count_column", "group_column", "groups"
_FIRST = *_COLUMNS, "where", "without", "missing", "count_missing", "bins", "n"
FOLDED = tuple(name for name in _DECLARED if name not in _FIRST)  # under More
FIELDS = {name: _DECLARED[name] for name in (*_FIRST, *FOLDED)}
PER_LINE = 4


def _with_controls(note: Note) -> str:
    """The note's text, and the form's fields that it concerns."""
    names = [f"“{FIELDS[name].title}”" for name in note.settings if name in FIELDS]
    return note.text + when(names, f" ({', '.join(names)})")


def _by_field(values: dict[str, Any]) -> dict[str, Any]:
    first, second = (list(values["columns"]) + [None] * 2)[:2]
    return {"header": values.get("header_line")} | values | {"columns": first, "second": second}


class WhatWasRead(QWidget):
    """A setting with an example is typed, and a boolean ticked. The others are chosen from a list."""

    corrected = Signal(object)  # a DataSettings

    def __init__(self) -> None:
        super().__init__()
        self.inputs: dict[str, Any] = {}
        self._labels: dict[str, QLabel] = {}
        self.previews = [TableView(f"The first rows of file {number}", sortable=False) for number in (1, 2)]
        self._request, self._titles = DataSettings(), [Text("muted"), Text("muted")]
        self.notes = QPlainTextEdit(readOnly=True, tabChangesFocus=True)
        self.notes.setAccessibleName("What was read, and notes")
        form, layout = QGridLayout(), QVBoxLayout(self)
        form.setVerticalSpacing(2)
        self.more = More(
            "Show or fold how the file is written: its delimiter, encoding and so on.", self._fold
        )
        for index, (field, declared) in enumerate(FIELDS.items()):
            self.inputs[field] = self._input(field, declared)
            label = self._labels[field] = QLabel(declared.title)
            label.setBuddy(self.inputs[field])
            line, column = divmod(index, PER_LINE)
            form.addWidget(label, 2 * line, column)
            form.addWidget(self.inputs[field], 2 * line + 1, column)
            form.setColumnStretch(column, 1)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addLayout(form)
        layout.addWidget(self.more.note)
        headings = row(*self._titles)
        for place in range(len(self._titles)):
            headings.setStretch(place, 1)
        headings.addWidget(self.more, alignment=Qt.AlignmentFlag.AlignRight)
        layout.addLayout(headings)
        layout.addLayout(row(*self.previews), 1)
        layout.addWidget(self.notes, 1)
        self._fold()

    def _fold(self) -> None:
        for name in FOLDED:
            self._labels[name].setVisible(self.more.isChecked())
            self.inputs[name].setVisible(self.more.isChecked())
        changed = [name for name in FOLDED if getattr(self._request.options, name) != FIELDS[name].default]
        self.more.name_changed([FIELDS[name].title for name in changed])

    def show_outcome(self, request: DataSettings, outcome: Outcome) -> None:
        self._request = request
        self._fold()
        columns = {name: name for preview in outcome.previews for name in preview.columns}
        sheets = {name: name for preview in outcome.previews for name in preview.sheets}
        chosen = _by_field(vars(request.options)) | {"n": " × ".join(map(str, request.n))}
        found = _by_field(asdict(outcome.readings[0])) if outcome.readings else {}
        for field, widget in self.inputs.items():
            value = chosen[field]
            if isinstance(widget, Choice):
                offered = dict(FIELDS[field].titles(None) or (sheets if field == "sheet" else columns))
                if value is not None:
                    offered.setdefault(value, str(value))
                automatic = f"Auto: {offered[found[field]]}" if found.get(field) in offered else "Auto"
                widget.offer({None: automatic} | offered, value)
                widget.setEnabled(bool(offered))
            elif isinstance(widget, QCheckBox):
                widget.setChecked(bool(value))
            elif not widget.isModified():
                widget.setText(
                    "; ".join(value) if FIELDS[field].is_list else "" if value is None else str(value)
                )
        for index, (view, title) in enumerate(zip(self.previews, self._titles, strict=True)):
            shown = outcome.previews[index : index + 1]
            view.setVisible(bool(shown) or not index)
            view.set_table(Table(shown[0].columns, shown[0].rows) if shown else Table((), ()))
            title.setText(f"The first rows of {shown[0].name}" if shown else "")
        self.notes.setPlainText("\n".join(f"• {_with_controls(note)}" for note in outcome.notes))
        self.notes.setVisible(bool(outcome.notes))

    def point_at(self, settings: tuple[str, ...], take_focus: bool) -> None:
        """Marks the fields that a refusal asks for."""
        fields = [name for name in settings if name in FIELDS]
        if len(self._request.options.columns) == 1:
            fields = ["second" if name == "columns" else name for name in fields]
        for name, label in self._labels.items():
            set_look(label, when(name in fields, "asked"))
        if not set(fields).isdisjoint(FOLDED):
            self.more.setChecked(True)
        if take_focus and fields:
            self.inputs[fields[0]].setFocus()

    def _input(self, field: str, declared: Setting) -> QWidget:
        if isinstance(declared.default, bool):
            tick = QCheckBox()
            describe(tick, declared.title, declared.tip)
            tick.clicked.connect(lambda is_on: self._correct(field, is_on))
            return tick
        if not declared.example:
            return Choice(declared.title, declared.tip, lambda value: self._correct(field, value))
        box = Box(placeholderText=declared.example)
        describe(
            box, declared.title, declared.tip + when(declared.is_list, " Put semicolons between several.")
        )
        box.editingFinished.connect(lambda: self._typed(field, box))
        return box

    def _typed(self, field: str, box: QLineEdit) -> None:
        if not box.isModified():
            return
        box.setModified(False)
        if field == "n":  # whatever is no number is passed on, for the planner to refuse in its own words
            sizes = [re.sub(r"[,\s]", "", size) for size in re.split(r"[x×*;]", box.text()) if size.strip()]
            n: Any = tuple(int(size) if size.isdecimal() else size for size in sizes)
            self.corrected.emit(replace(self._request, n=n))
        elif FIELDS[field].is_list:
            self._correct(field, tuple(filter(None, map(str.strip, box.text().split(";")))))
        else:
            self._correct(field, box.text())

    def _correct(self, field: str, value: Any) -> None:
        if field in ("columns", "second"):
            both = self.inputs["columns"].currentData(), self.inputs["second"].currentData()
            field, value = "columns", tuple(filter(None, both))
        self.corrected.emit(replace(self._request, options=replace(self._request.options, **{field: value})))
