"""Opening and saving, recent files, and the state that comes back at the next start."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from pathlib import Path

from PySide6.QtCore import QObject, QSettings, QStandardPaths, Signal
from PySide6.QtWidgets import QWidget

from explorer.analysis.labs import LabResult
from explorer.analysis.protocol import FROM_FILE, Protocol, load_protocol
from explorer.common import InputError, documents
from explorer.export.csv_text import table_csv
from explorer.gui import dialogs
from explorer.gui.data_model import DataModel
from explorer.gui.store import State, Store
from explorer.tables import Reference, Source, read_reference
from explorer.testers.randomness import new_seed
from explorer.workspace import experiment_file, loading, resources
from explorer.workspace.data_settings import DataSettings
from explorer.workspace.experiment import Experiment

MOST_RECENT = 8
MOST_TYPED = 1000
TYPING = (
    "One label a line, with its probability, percentage or weight. Cells from a spreadsheet can be pasted."
)


def last_state_file() -> Path:
    folder = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.AppDataLocation)
    return Path(folder) / "last.json"


class Documents(QObject):
    changed = Signal()
    noted = Signal(str)
    opening = Signal()

    def __init__(self, store: Store, model: DataModel, parent: QWidget) -> None:
        super().__init__(parent)
        self.path: Path | None = None
        self._store, self._model, self._parent = store, model, parent
        self._saved: State | None = store.state

    @property
    def name(self) -> str:
        return self.path.name if self.path else self._store.experiment.title or "Untitled"

    @property
    def is_modified(self) -> bool:
        experiment, data = self._store.state
        return (
            self._saved is None
            or experiment != self._saved.experiment
            or (bool(data.sources) and data != self._saved.data)
        )

    def recent(self) -> list[Path]:
        return [Path(name) for name in QSettings().value("recent", [], list) or []]  # type: ignore[attr-defined]

    def choose(self) -> None:
        if paths := dialogs.choose_files(self._parent, "Open", dialogs.ANYTHING):
            self.open(paths)

    def open(self, paths: Sequence[Path]) -> None:
        """Experiments, protocols or data."""
        self.opening.emit()
        with dialogs.reporting(self._parent):
            for path in filter(documents.is_document, paths):
                document, data = loading.load_with_data(path)
                if isinstance(document, Protocol):
                    self._model.use_protocol(document, path)
                elif isinstance(document, LabResult):
                    self._model.add_labs([document])
                elif not self.replace(document, path, data):
                    return
            if sources := [Source(path) for path in paths if not documents.is_document(path)]:
                self._model.add(*sources)
            self.remember(*paths)

    def choose_protocol(self) -> None:
        for path in dialogs.choose_files(self._parent, "Open protocol", dialogs.PROTOCOL)[:1]:
            with dialogs.reporting(self._parent):
                self._model.use_protocol(load_protocol(path), path)
                self.remember(path)

    def open_example(self, path: Path) -> None:
        self.replace(resources.open_experiment(str(path)), None)

    def replace(self, experiment: Experiment, path: Path | None, data: DataSettings | None = None) -> bool:
        """Without `data`, the Your data page stays as it is."""
        self.opening.emit()
        loses_nothing = data is None and self._saved and self._saved.experiment == self._store.experiment
        if not (loses_nothing or self.may_discard()):
            return False
        self.path, self._saved = path, State(experiment, data or (self._saved or self._store.state).data)
        self._store.reset(experiment, data)
        return True

    def take_as_saved(self, experiment: Experiment) -> None:
        """For a state that is not the user's own work."""
        self.path, self._saved = None, State(experiment, self._store.data)

    def may_discard(self) -> bool:
        if not self.is_modified:
            return True
        answer = dialogs.ask_to_save(self._parent, self.name)
        return self.save() if answer == dialogs.Button.Save else answer == dialogs.Button.Discard

    def save(self, ask: bool = False) -> bool:
        path, file_types = self.path, "Experiment (*.json)"
        if ask or path is None:
            path = dialogs.choose_target(self._parent, "Save experiment", "experiment.json", file_types)
        if path:
            with dialogs.reporting(self._parent):
                experiment_file.save(self._store.experiment, path, self._model.for_saving())
                self.path, self._saved = path, self._store.state
                self.remember(path)
                self.changed.emit()
                return True
        return False

    def save_protocol(self) -> None:
        """For the data if its page is in front, and otherwise for the panel's settings."""
        experiment, analysis = self._store.experiment, self._model.outcome.analysis
        with dialogs.reporting(self._parent):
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
            path = dialogs.choose_target(self._parent, "Save protocol", "protocol.json", dialogs.PROTOCOL)
            if path:
                protocol.save(path)
                self.noted.emit(f"Saved protocol {protocol.fingerprint()}, with seed {protocol.seed}.")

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
        result = self._model.outcome.analysis
        if result and (
            path := dialogs.choose_target(self._parent, "Save result", "result.json", "Result (*.json)")
        ):
            with dialogs.reporting(self._parent):
                result.save(path)
                self.noted.emit(f"Saved {path.name}.")

    def choose_reference(self) -> None:
        for path in dialogs.choose_files(self._parent, "Open reference", dialogs.DATA)[:1]:
            with dialogs.reporting(self._parent):
                self._use_reference(read_reference(Source(path)))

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
        self.noted.emit(" ".join([f"The reference has {len(reference.labels):,} labels.", *notes]))

    def keep_state(self) -> bool:
        """Whether the window may close. Untitled work needs no question, since it comes back."""
        if self.path and not self.may_discard():
            return False
        is_discarded = self.path and self._saved and self.is_modified
        experiment, data = (
            self._saved
            if is_discarded and self._saved
            else (self._store.experiment, self._model.for_saving())
        )
        try:
            last_state_file().parent.mkdir(parents=True, exist_ok=True)
            experiment_file.save(experiment.edited(page=self._store.experiment.page), last_state_file(), data)
        except (InputError, OSError):
            return bool(self.path) or self.may_discard()
        QSettings().setValue("path", str(self.path or ""))
        QSettings().setValue("modified", self.is_modified and not self.path)
        return True

    def restore_state(self) -> None:
        with suppress(InputError):
            (last, data), name = loading.load_with_data(last_state_file()), str(QSettings().value("path", ""))
            if isinstance(last, Experiment):
                self._saved = (
                    None
                    if QSettings().value("modified", False, bool)
                    else State(last, data or self._store.data)
                )
                with suppress(InputError):  # the file may have been changed or removed since
                    self.path = Path(name) if name and loading.load(name) == last else None
                self._store.reset(last, data)

    def remember(self, *paths: Path) -> None:
        recent = dict.fromkeys([*(path.absolute() for path in paths), *self.recent()])
        QSettings().setValue("recent", [str(path) for path in recent][:MOST_RECENT])
