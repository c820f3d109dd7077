"""What the user brings or takes away: data, protocols, references, truths, statistics, results, reports."""

from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

from PySide6.QtWidgets import QApplication, QWidget

from explorer.analysis.labs import LabResult
from explorer.analysis.protocol import FROM_FILE, load_protocol, save_protocol
from explorer.analysis.references import as_reference
from explorer.common import InputError, documents
from explorer.export.csv_text import sweep_csv, table_csv
from explorer.gui import dialogs, long_tasks
from explorer.gui.data_model import DataModel
from explorer.gui.documents import Documents
from explorer.gui.rendering import write_labs_report, write_report
from explorer.gui.runner import Runner
from explorer.gui.store import Store
from explorer.sections.explore.sweep import Swept
from explorer.sections.view import View
from explorer.simulation.calibration import OWN_METHOD
from explorer.simulation.own_statistic import StatisticFile
from explorer.tables import Reference, Source, read_reference
from explorer.testers.properties.ratios import is_ratio
from explorer.testers.randomness import new_seed
from explorer.workspace import loading, typed_truth
from explorer.workspace.data_settings import Snapshot
from explorer.workspace.experiment import Experiment

REPORT = "Report (*.html)"
PYTHON = "Python (*.py)"
MOST_TYPED = 1000
TYPING_TRUTH = "Probabilities, percentages, fractions or counts, with or without labels"
TYPING_REFERENCE = (
    "One label a line, with its probability, percentage or weight. Cells from a spreadsheet can be pasted. "
    "Or one ratio, as in round:wrinkled = 3:1."
)


class StudyFiles:
    def __init__(
        self, store: Store, model: DataModel, documents: Documents, runner: Runner, parent: QWidget
    ) -> None:
        """`runner` is the one that runs a user's statistic."""
        self._store, self._model, self._documents, self._parent = store, model, documents, parent
        self._runner = runner

    def choose_data(self, joins: bool = False) -> None:
        """Begins an analysis, or else adds groups to the present one."""
        if paths := dialogs.choose_files(self._parent, "Open data", dialogs.DATA):
            sources = [Source(path) for path in paths]
            if joins:
                self._model.join(sources)
            else:
                self._documents.opening.emit()  # ends a lesson, which would not keep the data
                self._model.open(sources)
            self._documents.recent.add(*paths)

    def paste_data(self) -> None:
        self._documents.opening.emit()
        self._model.add(Source(text=QApplication.clipboard().text()))

    def choose_protocol(self) -> None:
        for path in self._one_file("Open protocol", dialogs.PROTOCOL):
            self._documents.opening.emit()
            with dialogs.reporting(self._parent):
                self._model.use_protocol(long_tasks.read(self._parent, path, load_protocol, path), path)
                self._documents.recent.add(path)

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
            protocol = long_tasks.patiently(
                self._parent, "Proving…", experiment.proved, Experiment.protocol, experiment
            )
            if path := self._save_protocol(protocol, " Your data now uses it."):
                self._store.edit(self._model.under(protocol, path))

    def _save_protocol(self, protocol: Any, remark: str = "") -> Path | None:
        if path := self._documents.target("Save protocol", "protocol.json", dialogs.PROTOCOL):
            is_long = long_tasks.is_large_work(self._store.state)
            fingerprint = long_tasks.patiently(
                self._parent, "Saving…", is_long, save_protocol, protocol, path
            )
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
            self._documents.export("Save result", "result.json", "Result (*.json)", result.save)

    def save_sweep(self, view: View | None) -> None:
        if view and isinstance(view.subject, Swept):
            self._documents.export_csv(sweep_csv(view.subject.rows))

    def choose_reference(self) -> None:
        for path in self._one_file("Open reference", dialogs.DATA):
            with dialogs.reporting(self._parent):
                self._use_reference(long_tasks.read(self._parent, path, read_reference, Source(path)))
                self._documents.inputs.add(path)

    def type_reference(self) -> None:
        """Starts from the present one, or else from the data's labels."""
        present, counts = self._model.in_force().experiment.reference_file, self._model.outcome.counts
        if present:
            shares = dict(zip(present.labels, present.probabilities, strict=True))
        elif isinstance(counts, Snapshot):
            shares = dict.fromkeys(counts.dataset.labels[0], 1)
        else:
            shares = {"yes": 1, "no": 1}
        text = table_csv(("label", "share"), islice(shares.items(), MOST_TYPED), safe=False).replace("\r", "")

        def use(typed: str) -> None:
            ratio = as_reference(typed) if is_ratio(typed) else None
            self._use_reference(ratio or replace(read_reference(Source(text=typed)), name="As typed"))

        dialogs.ask_until_right(self._parent, "Reference", TYPING_REFERENCE, text, use)

    def _use_reference(self, reference: Reference) -> None:
        self._store.edit(reference=FROM_FILE, reference_file=reference)
        notes = [note.text for note in reference.notes]
        self._documents.noted.emit(" ".join([f"The reference has {len(reference.labels):,} labels.", *notes]))

    def save_report(self) -> None:
        if subject := self._model.view and self._model.view.subject:
            write = partial(write_report, subject, names_rare_labels=self._documents.names_rare_labels)
            self._documents.export("Save report", "report.html", REPORT, write)

    def save_labs_report(self) -> None:
        if result := self._model.result:
            others = [lab for lab in self._model.outcome.labs if isinstance(lab, LabResult)]
            self._documents.export(
                "Save report", "labs.html", REPORT, partial(write_labs_report, result, others)
            )

    def load_statistic(self) -> None:
        """The only way by which code gets into an experiment."""
        for path in self._one_file("Load statistic (this runs the file)", PYTHON):
            with dialogs.reporting(self._parent):
                file = StatisticFile.read(path)
                long_tasks.patiently(self._parent, f"Loading {path.name}…", True, file.check)
                self._runner.close()  # it may be stuck in the file's last version, or hold its old imports
                page = "plan" if self._store.section.page == "plan" else "explore"
                if not self._store.edit(statistic=file, method=OWN_METHOD, page=page):
                    self._store.changed.emit(False)  # starts the page's job again
                self._documents.noted.emit(f"Loaded {path.name}. Calibrating it on the families…")

    def choose_truth(self) -> None:
        for path in self._one_file("Open truth", dialogs.DATA):
            with dialogs.reporting(self._parent):
                self._documents.inputs.add(path)
                experiment = self._store.experiment
                self._use_truth(long_tasks.read(self._parent, path, typed_truth.from_file, path, experiment))

    def type_truth(self) -> None:
        experiment = self._store.experiment
        wanted, text = typed_truth.form(experiment)
        with suppress(InputError):
            text = typed_truth.starting_text(experiment)
        prompt = f"{TYPING_TRUTH}: {wanted}. Cells from a spreadsheet can be pasted."

        def use(typed: str) -> None:
            self._use_truth(typed_truth.from_text(typed, experiment))

        dialogs.ask_until_right(self._parent, "Truth", prompt, text, use)

    def _use_truth(self, edit: typed_truth.Edit) -> None:
        changes, note = edit
        self._store.edit(**changes)
        self._documents.noted.emit(note)

    def _one_file(self, title: str, kinds: str) -> list[Path]:
        """Empty if the user cancels."""
        return dialogs.choose_files(self._parent, title, kinds, several=False)
