"""Your data › All columns. It has a job of its own, so it is a page of its own behind that tab."""

from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QLabel

from explorer.analysis.comparison import Comparison
from explorer.common import InputError
from explorer.gui.data_model import DataModel
from explorer.gui.pages.data import SECTIONS, TABLE_ROWS
from explorer.gui.pages.live import LivePage
from explorer.gui.runner import Runner
from explorer.gui.store import Store
from explorer.gui.study_files import StudyFiles
from explorer.gui.widgets import Choice, Text, button, set_look
from explorer.sections.data.all_columns import all_columns
from explorer.sections.view import View
from explorer.workspace.data_settings import compares_columns
from explorer.workspace.settings import ALL_COLUMNS


class ColumnsPage(LivePage):
    name = "data"

    def __init__(self, store: Store, runner: Runner, model: DataModel, files: StudyFiles) -> None:
        super().__init__(store, runner)
        self._model, self.footnote = model, Text("muted")
        set_look(self.caption, "warning")
        self.pause.hide()
        self._is_presented = False
        self.column.insertWidget(self.column.indexOf(self.table), self.footnote)
        self.second = button(
            "Add the second…",
            "Choose the table to compare this one with.",
            partial(files.choose_data, joins=True),
        )
        self.split = Choice("Split by", "The column whose two groups are compared.", self._split_by)
        self._split_label = QLabel("or split by")
        self.release = button(
            "Leave protocol",
            "Choose the settings yourself again.",
            lambda: store.edit(replace(store.data, table_protocol=None)),
        )
        opening = button("Open tables…", "Choose two tables, or one to split.", files.choose_data)
        for widget in (self._split_label, self.split, self.second, opening, self.release):
            self.top_row.addWidget(widget)
        self.save_protocol = button(
            "Save protocol…", "Write the columns, bins, labels and seed.", files.save_protocol
        )
        self.save_report = button("Save report…", "Write one HTML file with every column.", files.save_report)
        self.cancel = button("Cancel", "Stop reading.", self._cancel)
        self.read_again = button("Read again", "Count the files as they are now.", model.read_again)
        self.add_buttons(self.save_protocol, self.save_report, self.read_again, self.cancel)
        self.table.clicked.connect(self._pick)
        self.table.activated.connect(self._pick)

    @property
    def is_current(self) -> bool:
        return compares_columns(self.store.experiment)

    @property
    def favourite(self) -> int | None:
        return None

    def refresh(self, gesture: bool = False) -> None:
        data = self._model.with_attempts()
        self.show_sections(SECTIONS, ALL_COLUMNS)
        for widget in (self.second, self._split_label, self.split):
            widget.setVisible(len(data.sources) == 1)
        self.release.setVisible(data.table_protocol is not None)
        self.read_again.hide()
        self._offer_saving(None)
        self._start(partial(all_columns, data=replace(data, snapshot=None)), gesture)

    def present(self, is_presented: bool) -> None:
        """In large type the picture needs the table's room."""
        self._is_presented = is_presented
        self.table.setVisible(bool(self.view and self.view.table) and not is_presented)

    def _show(self, view: View) -> None:
        if not self.is_current:
            return
        self.split.offer(
            {"": "(choose)"} | {name: name for name in view.splitters}, self.store.data.options.group_column
        )
        super()._show(replace(view, sections=SECTIONS))
        self.table.fit_height(TABLE_ROWS - 1)
        if self._is_presented:
            self.table.hide()
        self.footnote.setText(view.footnote)
        self.cancel.setVisible(view.progress < 1)
        self.read_again.setVisible(view.is_stale)
        self._offer_saving(view.subject)
        self._model.counted_columns = view.snapshot
        self._model.note(view.attempt)
        self._model.compared.emit()
        if not view.charts and view.progress == 1:  # while it reads, the old picture stays, dimmed
            self._clear()

    def _refuse(self, error: InputError) -> None:
        if self.is_current:
            self.view = None
            self.headline.setText("No comparison yet.")
            self.detail.setText(f"{error} “What was read” has the reading options.")
            self.show_progress("", 1)
            self.cancel.hide()
            self._clear()

    def _clear(self) -> None:
        self.grid.set_charts(())
        self.table.hide()
        for text in (self.caption, self.footnote):
            text.setText("")

    def _offer_saving(self, comparison: Comparison | None) -> None:
        self._model.comparison = comparison
        for saver in (self.save_protocol, self.save_report):
            saver.setEnabled(comparison is not None)

    def _split_by(self, name: str) -> None:
        data = self.store.data
        self.store.edit(replace(data, options=replace(data.options, group_column=name or None, groups=())))

    def _pick(self) -> None:
        for name, *_ in self.table.selected_rows()[:1]:
            self.store.edit(column=name)

    def _cancel(self) -> None:
        self.runner.close()
        self.store.edit(replace(self.store.data, sources=()))
