"""The Your data page: from a file to an explained verdict."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QMenu, QPlainTextEdit

from explorer.analysis.plan_wording import plan_settings
from explorer.common.words import in_a_line, when
from explorer.export import report
from explorer.gui import dialogs
from explorer.gui.data_model import DataModel
from explorer.gui.documents import Documents
from explorer.gui.pages.page import Page
from explorer.gui.panels.reading import ReadingPanel, with_controls
from explorer.gui.rendering import write_report
from explorer.gui.store import Store
from explorer.gui.widgets import Text, button, row, set_look
from explorer.tables import Source
from explorer.workspace import resources
from explorer.workspace.data_as_truth import as_truth

SECTIONS = ("Verdict", "What was read")
INVITATION = (
    "Drop a file here, or two to compare them.\n\nCSV, TSV, gzip, Excel, Parquet or pasted cells:\n"
    "a row per observation, labels with counts, or a cross-table."
)


class DataPage(Page):
    def __init__(self, store: Store, model: DataModel, documents: Documents) -> None:
        super().__init__(store, model.runner)
        self.model, self._documents, self._had_error = model, documents, False
        self.reading, self.invitation = ReadingPanel(), Text("drop", INVITATION)
        self.notes = QPlainTextEdit(readOnly=True)
        self.invitation.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.notes.setAccessibleName("What was read, and notes")
        self.notes.setTabChangesFocus(True)
        self.grid.is_one_row = True
        self._add_buttons()
        place = self.column.indexOf(self.table)
        self.column.removeWidget(self.table)
        self.column.insertWidget(place, self.invitation, 1)
        self.column.insertWidget(place, self.reading, 7)
        self.column.insertLayout(place + 2, lower := row(self.table, self.notes), 2)
        lower.setStretch(0, 3)
        lower.setStretch(1, 2)
        self._lower = lower
        self.sections.currentChanged.connect(self._arrange)
        self.reading.corrected.connect(model.correct)
        model.opened.connect(lambda: self.show_sections(SECTIONS, 0))
        model.started.connect(self._started)
        model.changed.connect(self._show)
        self._show()

    def _add_buttons(self) -> None:
        model, documents = self.model, self._documents
        opening = button("Open data…", "Choose a file, or two to compare.", self.choose)
        self.second = button("Second file…", "Choose the file to compare with.", partial(self.choose, kept=1))
        paste = button("Paste", "Read cells copied from a spreadsheet.", self.paste)
        samples, menu = button("Sample data", "Real data that comes with the program."), QMenu(self)
        for sample in resources.EXAMPLE_DATA:
            menu.addAction(sample.title, partial(model.open_example, sample))
        samples.setMenu(menu)
        tip = "Choose the parameters yourself again."
        self.release = button("Leave protocol", tip, lambda: model.use_protocol(None))
        protocol = button("Open protocol…", "Test under another lab's protocol.", documents.choose_protocol)
        self.column.insertLayout(0, row(opening, self.second, paste, samples, None, self.release, protocol))
        tip = "Write what another lab needs; it holds no data."
        self.save_protocol = button("Save protocol…", tip, documents.save_protocol)
        tip = "Write one HTML file with the verdict and the plots."
        self.save_report = button("Save report…", tip, self.write_report)
        tip = "Make this data the truth on the Explore page."
        self.explore = button("Explore this data", tip, self._explore)
        self.cancel = button("Cancel", "Stop reading.", model.cancel)
        self.add_buttons(self.save_protocol, self.save_report, self.explore, self.cancel)

    def choose(self, kept: int = 0) -> None:
        """The chosen files follow the first `kept` of those that are open."""
        if paths := dialogs.choose_files(self, "Open data", dialogs.DATA):
            self.model.open([*self.model.settings.sources[:kept], *map(Source, paths)])
            self._documents.remember(*paths)

    def paste(self) -> None:
        self.model.add(Source(text=QApplication.clipboard().text()))

    def refresh(self, gesture: bool = False) -> None:
        self.model.refresh(gesture)

    def write_report(self) -> None:
        analysis = self.model.outcome.analysis
        if analysis and (path := dialogs.choose_target(self, "Save report", "report.html", "HTML (*.html)")):
            with dialogs.reporting(self):
                write_report(analysis, path)
                self.say("Saved the report.")

    def _explore(self) -> None:
        if self.model.outcome.analysis:
            with dialogs.reporting(self):
                self.store.set(as_truth(self.model.outcome.analysis, self.store.experiment))

    def _started(self) -> None:
        self.stale.start()
        for each in (self.save_protocol, self.save_report, self.explore):
            each.setEnabled(False)

    def _show(self) -> None:
        outcome, had_error = self.model.outcome, self._had_error
        self.view, self._had_error = outcome.view, outcome.error is not None
        is_reading, error = bool(self.model.settings.sources) and outcome.progress < 1, outcome.error
        self.stale.stop()
        self.headline.setText(self._headline(is_reading))
        self.detail.setText(outcome.view.detail if outcome.view else str(error or ""))
        self.caption.setText(outcome.view.caption if outcome.view else self._terms())
        set_look(self.caption, when(outcome.view, "warning"))
        set_look(self.detail, "error" if error else "muted")
        self.show_offers(outcome.offers)
        self.show_progress("Reading…" if is_reading else when(outcome.view, self._terms()), outcome.progress)
        self.reading.show_outcome(self.model.settings, outcome)
        analysis, dataset = outcome.analysis, outcome.dataset
        lines = [*report.what_was_read(analysis), analysis.rows_sentence()] if analysis else []
        lines += map(with_controls, analysis.notes if analysis else dataset.notes if dataset else ())
        self.notes.setPlainText("\n".join(f"• {line}" for line in lines))
        if outcome.view and outcome.view.table:
            self.grid.set_charts(outcome.view.still(0))
            self.table.set_table(outcome.view.table, stretched=0)
            self.shown.emit(outcome.view)
        is_mended = had_error and outcome.view and not self.reading.is_browsing
        section = 1 if error else 0 if is_mended else max(self.sections.currentIndex(), 0)
        self.show_sections(SECTIONS if self.model.settings.sources else (), section)
        self.save_report.setEnabled(outcome.view is not None)
        self.save_protocol.setEnabled(analysis is not None)
        self.explore.setEnabled(analysis is not None)
        self.cancel.setVisible(is_reading)
        self.progress.setVisible(is_reading)
        self.release.setVisible(self.model.settings.protocol is not None)
        self.second.setVisible(self.model.kind.data_sets == 2 and bool(self.model.settings.sources))
        self._arrange()
        self.reading.point_at(error.note.settings if error else (), take_focus=not had_error)

    def _headline(self, is_reading: bool) -> str:
        if self.model.outcome.view:
            return self.model.outcome.view.headline
        if is_reading:
            return f"Reading {' and '.join(source.name for source in self.model.settings.sources)}…"
        if self.model.outcome.error:
            return "No verdict yet."
        return f"{self.model.kind.question} Open your data to find out."

    def _terms(self) -> str:
        protocol = self.model.settings.protocol
        if protocol is None:
            return ""
        settings = f": {in_a_line(plan_settings(protocol.tester))}"
        return f"Under protocol {protocol.fingerprint()}{when(not self.model.outcome.view, settings)}."

    def _arrange(self) -> None:
        has_data = bool(self.model.settings.sources)
        shows_verdict = self.view is not None and self.sections.currentIndex() == 0
        for widget in (self.grid, self.table):
            widget.setVisible(shows_verdict)
        self.reading.setVisible(has_data and not shows_verdict)
        self.notes.setVisible(has_data and bool(self.notes.toPlainText()))
        self.invitation.setVisible(not has_data)
        self.column.setStretchFactor(self._lower, 2 * (not self.notes.isHidden()))
