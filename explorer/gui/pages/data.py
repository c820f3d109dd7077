"""The Your data page: from a file to an explained verdict."""

from collections.abc import Collection
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QMenu, QPlainTextEdit, QWidget

from explorer.analysis import sentences
from explorer.analysis.plan_wording import plan_settings
from explorer.common.words import in_a_line, when
from explorer.gui import dialogs
from explorer.gui.data_model import DataModel
from explorer.gui.pages.page import Page
from explorer.gui.panels.table import TableView
from explorer.gui.panels.what_was_read import ReadingPanel, with_controls
from explorer.gui.store import Store
from explorer.gui.study_files import StudyFiles
from explorer.gui.widgets import Text, button, row, set_look
from explorer.workspace import resources
from explorer.workspace.data_as_truth import as_truth
from explorer.workspace.settings import ALL_COLUMNS, LABS, READING, VERDICT

SECTIONS = {VERDICT: "Verdict", ALL_COLUMNS: "All columns", LABS: "Labs", READING: "What was read"}
TABLE_ROWS = 5
INVITATION = (
    "Drop a file here, or several to compare them.\n\nCSV, Excel, Parquet, SPSS, Stata or pasted cells:\n"
    "a row per observation, labels with counts, or a cross-table."
)


class DataPage(Page):
    example_wanted = Signal(str)  # its name

    def __init__(self, store: Store, model: DataModel, files: StudyFiles) -> None:
        super().__init__(store, model.runner)
        self.model, self._had_error = model, False
        self.reading, self.invitation = ReadingPanel(), Text("drop", INVITATION)
        self.notes = QPlainTextEdit(readOnly=True)
        self.invitation.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.notes.setAccessibleName("What was read, and notes")
        self.notes.setTabChangesFocus(True)
        self.grid.is_one_row = True
        self.pairs, self.footnote = TableView("Earlier looks, or each pair of groups"), Text("muted")
        self._add_buttons(files)
        place = self.column.indexOf(self.table)
        self.column.removeWidget(self.table)
        self.column.insertWidget(place, self.footnote)
        self._tables = row(self.table, self.pairs)
        for table in (self.table, self.pairs):
            self._tables.setAlignment(table, Qt.AlignmentFlag.AlignTop)
        self.column.insertLayout(place, self._tables)
        for widget, stretch in ((self.notes, 1), (self.reading, 3), (self.invitation, 1)):
            self.column.insertWidget(place, widget, stretch)
        self.section_chosen.connect(self._choose_section)
        self.reading.corrected.connect(model.correct)
        model.opened.connect(lambda: self.show_sections(SECTIONS, VERDICT))
        model.labs_added.connect(lambda: self.sections.setCurrentIndex(list(SECTIONS).index(LABS)))
        model.lab_refused.connect(lambda error: dialogs.message(self, str(error)).open())
        model.started.connect(self._started)
        model.changed.connect(self._show)
        self._show()

    def _add_buttons(self, files: StudyFiles) -> None:
        model = self.model
        opening = button("Open data…", "Choose a file, or several to compare.", files.choose_data)
        self.second = button(
            "Add a file…", "Choose one more group to compare.", partial(files.choose_data, joins=True)
        )
        paste = button("Paste", "Read cells copied from a spreadsheet.", files.paste_data)
        samples, menu = button("Sample data", "Real data, each as a short lesson."), QMenu(self)
        for name, (group, title) in resources.example_titles().items():
            if group == resources.REAL_DATA:
                menu.addAction(title, partial(self.example_wanted.emit, name))
        samples.setMenu(menu)
        tip = "Choose the parameters yourself again."
        self.release = button("Leave protocol", tip, lambda: model.use_protocol(None))
        protocol = button("Open protocol…", "Test under another lab's protocol.", files.choose_protocol)
        tip = "Find the columns that changed."
        self.tables = button("Compare two tables", tip, lambda: self.store.edit(section=ALL_COLUMNS))
        self._openers = QWidget()
        self._openers.setLayout(
            row(opening, self.second, paste, samples, self.tables, None, self.release, protocol)
        )
        # Under the tabs, so that those stand where All columns has them.
        self.column.insertWidget(1, self._openers)
        tip = "Write what another lab needs; it holds no data."
        self.save_protocol = button("Save protocol…", tip, files.save_protocol)
        tip = "Write one HTML file with the verdict and the plots."
        self.save_report = button("Save report…", tip, files.save_report)
        tip = "Make this data the truth on the Explore page."
        self.explore = button("Explore this data", tip, self._explore)
        self.cancel = button("Cancel", "Stop reading.", model.cancel)
        self.add_lab = button(
            "Add a lab…", "Open another lab's saved result, or its data.", files.choose_labs
        )
        tip = "Write your protocol, verdict and distance for other labs; it holds no rows of data."
        self.save_result = button("Save result…", tip, files.save_result)
        self.read_again = button("Read again", "Count the files as they are now.", model.read_again)
        self.add_buttons(self.save_protocol, self.save_report, self.explore, self.add_lab, self.save_result)
        tip = "These are not the earlier look's rows with more added, so its verdict does not stand."
        self.new_study = button("This is a new study", tip, model.start_new_study)
        self.add_buttons(self.new_study, self.read_again, self.cancel)

    def refresh(self, gesture: bool = False) -> None:
        self.model.refresh(gesture)

    def restrict(self, fields: Collection[str] | None) -> None:
        super().restrict(fields)
        self._openers.setVisible(fields is None)
        self._arrange()

    def go_to(self, section: int) -> None:
        self.show_sections(SECTIONS if self.model.settings.sources else {}, section)
        self._arrange()

    def _choose_section(self, section: int) -> None:
        if section == ALL_COLUMNS:
            self.show_sections(SECTIONS, VERDICT)
        self.store.edit(section=section if section == ALL_COLUMNS else VERDICT)
        self._arrange()

    def _explore(self) -> None:
        if self.model.outcome.analysis:
            with dialogs.reporting(self):
                self.store.set(as_truth(self.model.outcome.analysis, self.store.experiment))

    def _started(self) -> None:
        self.stale.start()
        self._offer_saving(False)

    def _offer_saving(self, has_result: bool) -> None:
        for needs_result in (self.save_protocol, self.save_report, self.explore, self.save_result):
            needs_result.setEnabled(has_result)

    def _show(self) -> None:
        outcome, had_error, settings = self.model.outcome, self._had_error, self.model.settings
        error, result, dataset = outcome.error, outcome.analysis, outcome.dataset
        is_reading = bool(settings.sources) and outcome.progress < 1
        self._had_error = had_error if is_reading else error is not None
        self.stale.stop()
        self.show_offers(outcome.offers)
        self.show_progress(
            outcome.view.status if outcome.view else when(is_reading, "Reading…"), outcome.progress
        )
        self.reading.show_outcome(settings, outcome)
        lines = [*sentences.what_was_read(result), sentences.rows(result)] if result else []
        notes = result.notes if result else dataset.notes if dataset else error.earlier_notes if error else ()
        lines += map(with_controls, notes)
        self.notes.setPlainText("\n".join(f"• {line}" for line in lines))
        is_mended = had_error and outcome.view and not self.reading.is_browsing
        section = READING if error else VERDICT if is_mended else self.section
        self.show_sections(SECTIONS if settings.sources else {}, section)
        self._offer_saving(result is not None)
        self.cancel.setVisible(is_reading)
        self.progress.setVisible(is_reading)
        self.new_study.setVisible(bool(result and result.first_verdict))
        self.read_again.setVisible(outcome.is_stale)
        self.release.setVisible(settings.protocol is not None)
        self.second.setVisible(self.model.kind.data_sets == 2 and bool(settings.sources))
        self._arrange()
        if outcome.view:
            self.shown.emit(outcome.view)
        self.reading.point_at(error.note.settings if error else (), take_focus=not had_error)

    def _headline(self) -> str:
        if self.model.outcome.error:
            return "No result yet."
        if sources := self.model.settings.sources:
            return f"Reading {' and '.join(source.name for source in sources)}…"
        return f"{self.model.kind.question} Open your data to find out."

    def _terms(self) -> str:
        protocol = self.model.settings.protocol
        return (
            f"Under protocol {protocol.fingerprint()}: {in_a_line(plan_settings(protocol.tester))}."
            if protocol
            else ""
        )

    def _arrange(self) -> None:
        """Shows the section in front."""
        outcome, section = self.model.outcome, self.section
        view = self.view = outcome.labs_view if section == LABS else outcome.view
        self.headline.setText(view.headline if view else self._headline())
        self.detail.setText(view.detail if view else str(outcome.error or ""))
        self.caption.setText(view.caption if view else self._terms())
        set_look(self.caption, when(view, "warning"))
        set_look(self.detail, when(outcome.error, "error"))
        shown = view if section != READING else None
        self.footnote.setText(shown.footnote if shown else "")
        has_data = bool(self.model.settings.sources)
        # A scene that hides the controls shows no form while it reads.
        has_form = has_data and not shown and (self.fields is None or outcome.error is not None)
        self.grid.setVisible(has_data and not has_form)
        self.grid.set_charts(shown.still(0) if shown else ())
        for table_view, table in (
            (self.table, shown and shown.table),
            (self.pairs, shown and shown.second_table),
        ):
            table_view.setVisible(table is not None)
            if table:
                table_view.set_table(table)
                table_view.fit_height(TABLE_ROWS)
        has_looks = outcome.analysis and outcome.analysis.earlier_looks  # a narrower table than the pairs'
        self._tables.setStretch(0, 3 if has_looks else 2)
        self._tables.setStretch(1, 2)
        self.reading.setVisible(has_form)
        self.notes.setVisible(has_form and bool(self.notes.toPlainText()))
        self.invitation.setVisible(not has_data)
        self.tables.setVisible(not has_data)  # with data there is a tab for it
        for widget in (self.add_lab, self.save_result):
            widget.setVisible(section == LABS)
        for widget in (self.save_report, self.explore):
            widget.setVisible(section != LABS and self.fields is None)
        self.save_protocol.setVisible(self.fields is None)
