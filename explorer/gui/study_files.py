"""The files of a study, beside its data: protocols, references, results and reports."""

from collections.abc import Callable
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import Any

from PySide6.QtWidgets import QApplication, QWidget

from explorer.analysis.comparison import Comparison
from explorer.analysis.labs import LabResult
from explorer.analysis.protocol import FROM_FILE, Protocol, load_protocol, save_protocol
from explorer.common import InputError, documents
from explorer.export.csv_text import table_csv
from explorer.gui import dialogs
from explorer.gui.data_model import DataModel
from explorer.gui.documents import Documents
from explorer.gui.long_tasks import is_large_file, is_large_work, patiently
from explorer.gui.rendering import write_comparison, write_report
from explorer.gui.store import Store
from explorer.tables import Reference, Source, read_reference
from explorer.testers.randomness import new_seed
from explorer.workspace import loading
from explorer.workspace.data_settings import Snapshot
from explorer.workspace.experiment import Experiment

REPORT = "Report (*.html)"
MOST_TYPED = 1000
TYPING = (
    "One label a line, with its probability, percentage or weight. Cells from a spreadsheet can be pasted."
)


class StudyFiles:
    def __init__(self, store: Store, model: DataModel, documents: Documents, parent: QWidget) -> None:
        self._store, self._model, self._documents, self._parent = store, model, documents, parent

    def choose_data(self, joins: bool = False) -> None:
        """Begins an analysis, or else adds groups to the present one."""
        if paths := dialogs.choose_files(self._parent, "Open data", dialogs.DATA):
            sources = [Source(path) for path in paths]
            if joins:
                self._model.join(sources)
            else:
                self._documents.opening.emit()  # ends a lesson, which would not keep the data
                self._model.open(sources)
            self._documents.remember(*paths)

    def paste_data(self) -> None:
        self._documents.opening.emit()
        self._model.add(Source(text=QApplication.clipboard().text()))

    def choose_protocol(self) -> None:
        for path in dialogs.choose_files(self._parent, "Open protocol", dialogs.PROTOCOL)[:1]:
            with dialogs.reporting(self._parent):
                self._model.use_protocol(self._opened(load_protocol, path, path), path)
                self._documents.remember(path)

    def save_protocol(self) -> None:
        """For the data if a section of it is in front, and otherwise for the panel's settings."""
        view = self._model.view
        with dialogs.reporting(self._parent):
            if not self._store.section.data:
                self.save_plan()
            elif view and view.subject:
                self._save_protocol(view.subject.protocol)
            else:
                raise InputError(
                    "A protocol needs the number of categories. Open data, or use the Plan page."
                )

    def save_plan(self) -> None:
        if self._store.experiment.seed == Experiment.seed:  # which every user would otherwise share
            self._store.edit(seed=new_seed())
        experiment = self._store.experiment
        with dialogs.reporting(self._parent):
            protocol = Protocol(experiment.tester, experiment.seed, experiment.labelled_reference())
            if path := self._save_protocol(protocol, " Your data now uses it."):
                self._store.edit(self._model.under(protocol, path))

    def _save_protocol(self, protocol: Any, remark: str = "") -> Path | None:
        if path := self._documents.target("Save protocol", "protocol.json", dialogs.PROTOCOL):
            is_long = is_large_work(self._store.state)
            fingerprint = patiently(self._parent, "Saving…", is_long, save_protocol, protocol, path)
            self._documents.noted.emit(f"Saved protocol {fingerprint}, with seed {protocol.seed}.{remark}")
        return path

    def choose_labs(self) -> None:
        paths = dialogs.choose_files(self._parent, "Other labs' results or data", dialogs.ANYTHING)
        with dialogs.reporting(self._parent):
            saved = [loading.load(path) for path in paths if documents.is_document(path)]
            results = [each for each in saved if isinstance(each, LabResult)]
            if len(results) < len(saved):
                raise InputError(
                    "Only a saved result or data can be a lab. Ask the lab to use “Save result”."
                )
            if paths:
                self._model.add_labs(
                    results, [Source(path) for path in paths if not documents.is_document(path)]
                )

    def save_result(self) -> None:
        if result := self._model.result:
            self._save("Save result", "result.json", "Result (*.json)", result.save)

    def choose_reference(self) -> None:
        for path in dialogs.choose_files(self._parent, "Open reference", dialogs.DATA)[:1]:
            with dialogs.reporting(self._parent):
                self._use_reference(self._opened(read_reference, Source(path), path))
                self._documents.inputs.add(path)

    def type_reference(self) -> None:
        """Starts from the present one, or else from the data's labels, and asks until it is right."""
        present, counts = self._store.experiment.reference_file, self._model.outcome.counts
        labels = counts.dataset.labels[0] if isinstance(counts, Snapshot) else ("yes", "no")
        pairs = (
            zip(present.labels, present.probabilities, strict=True)
            if present
            else ((each, 1) for each in labels)
        )
        text, error = (
            table_csv(("label", "share"), islice(pairs, MOST_TYPED), safe=False).replace("\r", ""),
            "",
        )
        while (
            typed := dialogs.ask_for_text(self._parent, "Reference", f"{TYPING}{error}", text)
        ) is not None:
            try:
                self._use_reference(replace(read_reference(Source(text=typed)), name="As typed"))
                return
            except InputError as refusal:
                text, error = typed, f"\n\n{refusal}"

    def _use_reference(self, reference: Reference) -> None:
        self._store.edit(reference=FROM_FILE, reference_file=reference)
        notes = [note.text for note in reference.notes]
        self._documents.noted.emit(" ".join([f"The reference has {len(reference.labels):,} labels.", *notes]))

    def save_report(self) -> None:
        if subject := self._model.view and self._model.view.subject:
            write: Any = write_comparison if isinstance(subject, Comparison) else write_report
            names_rare_labels = self._documents.names_rare_labels
            self._save(
                "Save report", "report.html", REPORT, lambda path: write(subject, path, names_rare_labels)
            )

    def _save(self, title: str, suggestion: str, kinds: str, write: Callable[[Path], object]) -> None:
        if path := self._documents.target(title, suggestion, kinds):
            with dialogs.reporting(self._parent):
                write(path)
                self._documents.noted.emit(f"Saved {path.name}.")

    def _opened(self, read: Callable[[Any], Any], source: Any, path: Path) -> Any:
        return patiently(self._parent, f"Reading {path.name}…", is_large_file(path), read, source)
