"""The files of a study, beside its data: protocols, references, results and reports."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

from PySide6.QtWidgets import QApplication, QWidget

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
from explorer.workspace.data_settings import compares_columns
from explorer.workspace.experiment import Experiment
from explorer.workspace.settings import ALL_COLUMNS, VERDICT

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
                section = ALL_COLUMNS if compares_columns(self._store.experiment) else VERDICT
                self._documents.opening.emit()  # ends a lesson, which would not keep the data
                self._model.open(sources, section=section)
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
        """For the data if its page is in front, and otherwise for the panel's settings."""
        experiment, analysis = self._store.experiment, self._model.outcome.analysis
        with dialogs.reporting(self._parent):
            if compares_columns(experiment):
                if not self._model.comparison:
                    raise InputError("This protocol lists the columns. Open two tables first.")
                self._save(
                    "Save protocol", "columns.json", dialogs.PROTOCOL, self._model.comparison.protocol.save
                )
                return
            if experiment.page != "data":
                if experiment.seed == Experiment.seed:  # which every user would otherwise share
                    self._store.edit(seed=new_seed())
                protocol = Protocol(
                    experiment.tester, self._store.experiment.seed, experiment.labelled_reference()
                )
            elif analysis:
                protocol = analysis.protocol
            else:
                cure = "Open data, or use the Plan page."
                raise InputError(f"A protocol needs the number of categories. {cure}")
            path = self._documents.target("Save protocol", "protocol.json", dialogs.PROTOCOL)
            if path:
                fingerprint = patiently(
                    self._parent, "Saving…", is_large_work(self._store.state), save_protocol, protocol, path
                )
                saved = f"Saved protocol {fingerprint}, with seed {protocol.seed}."
                if experiment.page != "data":
                    self._store.edit(self._model.under(protocol, path))
                    saved += " Your data now uses it."
                self._documents.noted.emit(saved)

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
        if result := self._model.outcome.analysis:
            self._save("Save result", "result.json", "Result (*.json)", result.save)

    def choose_reference(self) -> None:
        for path in dialogs.choose_files(self._parent, "Open reference", dialogs.DATA)[:1]:
            with dialogs.reporting(self._parent):
                self._use_reference(self._opened(read_reference, Source(path), path))
                self._documents.inputs.add(path)

    def type_reference(self) -> None:
        """Starts from the present one, or else from the data's labels, and asks until it is right."""
        present, dataset = self._store.experiment.reference_file, self._model.outcome.dataset
        labels = dataset.labels[0] if dataset else ("yes", "no")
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
        comparison, result = self._model.comparison, self._model.outcome.analysis
        naming: dict[str, Any] = {"names_rare_labels": self._documents.names_rare_labels}
        if comparison and compares_columns(self._store.experiment):
            self._save(
                "Save report", "comparison.html", REPORT, partial(write_comparison, comparison, **naming)
            )
        elif result:
            self._save("Save report", "report.html", REPORT, partial(write_report, result, **naming))

    def _save(self, title: str, suggestion: str, kinds: str, write: Callable[[Path], object]) -> None:
        if path := self._documents.target(title, suggestion, kinds):
            with dialogs.reporting(self._parent):
                write(path)
                self._documents.noted.emit(f"Saved {path.name}.")

    def _opened(self, read: Callable[[Any], Any], source: Any, path: Path) -> Any:
        return patiently(self._parent, f"Reading {path.name}…", is_large_file(path), read, source)
