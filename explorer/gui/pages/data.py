"""The Your data page: from a file to an explained verdict."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QApplication, QMenu, QPlainTextEdit

from explorer.gui import dialogs
from explorer.gui.export import write_report
from explorer.gui.pages.page import Page
from explorer.gui.panels.reading import ReadingPanel, without_flags
from explorer.gui.runner import Runner
from explorer.gui.store import Store
from explorer.gui.widgets import Text, button, row, set_look
from explorer.study import report, resources, wording
from explorer.study.experiment import FROM_FILE
from explorer.study.protocol import Protocol
from explorer.study.views.data import Outcome, Request, as_truth, judge
from explorer.tables import ReadOptions, Source, read_reference
from explorer.testers.errors import InputError
from explorer.testers.registry import PROPERTIES
from explorer.testers.thresholds import CriticalValue

SECTIONS = ("Verdict", "What was read")
INVITATION = (
    "Drop a file here, or two to compare them.\n\nCSV, TSV, gzip, Excel, Parquet or pasted cells:\n"
    "a row per observation, labels with counts, or a cross-table."
)


class DataPage(Page):
    protocol_changed = Signal()

    def __init__(self, store: Store) -> None:
        super().__init__(store, Runner())  # its own, so that a long read goes on behind other pages
        self.request, self.outcome = Request(), Outcome()
        self.protocol_file: Path | None = None
        self._pinned_fields: dict[str, Any] = {}
        self.reading, self.invitation, self.notes = (
            ReadingPanel(),
            Text("drop", INVITATION),
            QPlainTextEdit(readOnly=True),
        )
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
        self.reading.corrected.connect(self.ask)
        self.runner.frame.connect(self._show)
        self.runner.refused.connect(lambda error: self._show(Outcome(progress=1, error=error)))
        self._show(self.outcome)

    def _add_buttons(self) -> None:
        samples, menu = button("Sample data", "Real data that comes with the program."), QMenu(self)
        for sample in resources.SAMPLES:
            menu.addAction(sample.title, partial(self.open_sample, sample))
        samples.setMenu(menu)
        self.second = button(
            "Second file…", "Choose the file to compare with.", lambda: self.choose(second=True)
        )
        self.release = button(
            "Leave protocol", "Choose the parameters yourself again.", lambda: self.use_protocol(None)
        )
        opening = button("Open data…", "Choose a file, or two to compare.", self.choose)
        paste = button("Paste", "Read cells copied from a spreadsheet.", self.paste)
        protocol = button("Open protocol…", "Test under another lab's protocol.", self._choose_protocol)
        self.column.insertLayout(0, row(opening, self.second, paste, samples, None, self.release, protocol))
        self.save_protocol = button(
            "Save protocol…", "Write what another lab needs; it holds no data.", self.write_protocol
        )
        self.save_report = button(
            "Save report…", "Write one HTML file with the verdict and the plots.", self.write_report
        )
        self.explore = button(
            "Explore this data", "Make this data the truth on the Explore page.", self._explore
        )
        self.cancel = button("Cancel", "Stop reading.", self._cancel)
        self.add_buttons(self.save_protocol, self.save_report, self.explore, self.cancel)

    def choose(self, second: bool = False) -> None:
        if paths := dialogs.choose_files(self, "Open data", dialogs.DATA):
            self.open([*self.request.sources[:second], *map(Source, paths)])

    def paste(self) -> None:
        self.add(Source(text=QApplication.clipboard().text()))

    def add(self, *sources: Source) -> None:
        """One more file joins a first that lacks its partner; otherwise they start afresh."""
        waits = self.store.experiment.kind.data_sets == 2 and len(self.request.sources) == len(sources) == 1
        waits = waits and self.outcome.dataset is None and sources != self.request.sources
        self.open([*self.request.sources[:waits], *sources])

    def open(self, sources: Sequence[Source], **changes: Any) -> None:
        if len(sources) == 2 and not self.request.protocol:
            changes["property"] = next(name for name, kind in PROPERTIES.items() if kind.data_sets == 2)
        self.request = replace(self.request, sources=tuple(sources), options=ReadOptions(), n=())
        self.outcome = Outcome()
        self.show_sections(SECTIONS, 0)
        self.store.edit(page="data", **changes)
        self.refresh()

    def clear(self) -> None:
        self.runner.cancel()
        self.request = Request()
        self.use_protocol(None)

    def open_sample(self, sample: resources.Sample) -> None:
        self.use_protocol(None)
        changes: dict[str, Any] = {"property": sample.property, "epsilon": sample.epsilon}
        if sample.reference:
            changes |= {"reference": FROM_FILE, "reference_file": read_reference(Source(sample.reference))}
        self.open([Source(path) for path in sample.files], **changes)

    def use_protocol(self, protocol: Protocol | None, path: Path | None = None) -> None:
        self.request, self.protocol_file, self._pinned_fields = (
            replace(self.request, protocol=protocol),
            path,
            {},
        )
        if protocol:
            tester, law = protocol.tester, protocol.tester.laws[-1]
            fields = {name: getattr(tester, name) for name in ("property", "method", "epsilon", "rho")}
            fields |= {"seed": protocol.seed} | (
                {"alpha": law.alpha} if isinstance(law, CriticalValue) else {}
            )
            fields |= (
                {"reference": FROM_FILE, "reference_file": protocol.reference} if protocol.reference else {}
            )
            self._pinned_fields = fields
            self.store.edit(page="data", **fields)
        self.protocol_changed.emit()
        self.refresh()

    def ask(self, request: Request) -> None:
        self.request = request
        self.refresh()

    def refresh(self, gesture: bool = False) -> None:
        experiment = self.store.experiment
        if experiment.page == "data" and experiment != experiment.edited(**self._pinned_fields):
            self.store.edit(**self._pinned_fields)  # other pages may have moved what the protocol fixes
        elif self.request.sources:
            self.runner.start(judge, self.request, experiment, gesture=gesture)
            self.stale.start()
            for stale in (self.save_protocol, self.save_report, self.explore):
                stale.setEnabled(False)
        else:
            self._show(Outcome())

    def write_protocol(self) -> None:
        found = self.outcome.analysis
        if found and (
            path := dialogs.choose_target(self, "Save protocol", "protocol.json", dialogs.PROTOCOL)
        ):
            with dialogs.reporting(self):
                found.protocol.save(path)
                self.say(f"Saved protocol {found.protocol.fingerprint()}.")

    def write_report(self) -> None:
        found = self.outcome.analysis
        if found and (path := dialogs.choose_target(self, "Save report", "report.html", "HTML (*.html)")):
            with dialogs.reporting(self):
                write_report(found, path)
                self.say("Saved the report.")

    def _choose_protocol(self) -> None:
        for path in dialogs.choose_files(self, "Open protocol", dialogs.PROTOCOL)[:1]:
            with dialogs.reporting(self):
                self.use_protocol(resources.open_protocol(path), path)

    def _explore(self) -> None:
        if self.outcome.analysis:
            with dialogs.reporting(self):
                self.store.set(as_truth(self.outcome.analysis, self.store.experiment))

    def _cancel(self) -> None:
        self.runner.cancel()
        self._show(
            replace(
                self.outcome, progress=1, error=InputError("The reading was cancelled. Open a file again.")
            )
        )

    def _show(self, outcome: Outcome) -> None:
        had_error, self.outcome, self.view = self.outcome.error, outcome, outcome.view
        is_reading, error = bool(self.request.sources) and outcome.progress < 1, outcome.error
        self.stale.stop()
        self.headline.setText(self._headline(is_reading))
        self.detail.setText(outcome.view.detail if outcome.view else without_flags(str(error or "")))
        self.caption.setText(without_flags(outcome.view.caption) if outcome.view else self._terms())
        set_look(self.caption, "warning" * bool(outcome.view))
        set_look(self.detail, "error" if error else "muted")
        self.show_offers(outcome.offers)
        self.show_progress("Reading…" if is_reading else self._terms() * bool(outcome.view), outcome.progress)
        self.reading.show_outcome(self.request, outcome)
        found, dataset = outcome.analysis, outcome.dataset
        lines = [*report.what_was_read(found), found.rows_sentence()] if found else []
        lines += found.notes if found else dataset.notes if dataset else ()
        self.notes.setPlainText("\n".join(f"• {without_flags(line)}" for line in lines))
        if outcome.view and outcome.view.table:
            self.grid.set_charts(outcome.view.still(0))
            self.table.set_table(outcome.view.table, stretched=0)
            self.shown.emit(outcome.view)
        is_mended = had_error and outcome.view and not self.reading.is_browsing
        section = 1 if error else 0 if is_mended else max(self.sections.currentIndex(), 0)
        self.show_sections(SECTIONS if self.request.sources else (), section)
        self.save_report.setEnabled(outcome.view is not None)
        for each in (self.save_protocol, self.explore):
            each.setEnabled(found is not None)
        self.cancel.setVisible(is_reading)
        self.progress.setVisible(is_reading)
        self.release.setVisible(self.request.protocol is not None)
        self.second.setVisible(self.store.experiment.kind.data_sets == 2 and bool(self.request.sources))
        self._arrange()
        self.reading.point_at(error.field if error else None, take_focus=not had_error)

    def _headline(self, is_reading: bool) -> str:
        if self.outcome.view:
            return self.outcome.view.headline
        if is_reading:
            return f"Reading {' and '.join(source.name for source in self.request.sources)}…"
        return (
            "No verdict yet."
            if self.outcome.error
            else f"{self.store.experiment.kind.question} Open your data to find out."
        )

    def _terms(self) -> str:
        protocol = self.request.protocol
        if protocol is None:
            return ""
        settings = "" if self.outcome.view else f": {wording.listed(wording.plan_settings(protocol.tester))}"
        return f"Under protocol {protocol.fingerprint()}{settings}."

    def _arrange(self) -> None:
        has_data = bool(self.request.sources)
        shows_verdict = self.view is not None and self.sections.currentIndex() == 0
        for widget in (self.grid, self.table):
            widget.setVisible(shows_verdict)
        self.reading.setVisible(has_data and not shows_verdict)
        self.notes.setVisible(has_data and bool(self.notes.toPlainText()))
        self.invitation.setVisible(not has_data)
        self.column.setStretchFactor(self._lower, 2 * (not self.notes.isHidden()))
