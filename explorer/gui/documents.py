"""Opening and saving, recent files, and the state that comes back at the next start."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from PySide6.QtCore import QObject, QSettings, QStandardPaths, Signal
from PySide6.QtWidgets import QWidget

from explorer.analysis.protocol import FROM_FILE, Protocol
from explorer.common import InputError, documents
from explorer.gui import dialogs
from explorer.gui.data_model import DataModel
from explorer.gui.store import Store
from explorer.tables import Source, read_reference
from explorer.workspace import experiment_file, loading, resources
from explorer.workspace.experiment import Experiment

MOST_RECENT = 8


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
        self._saved: Experiment | None = store.experiment

    @property
    def name(self) -> str:
        return self.path.name if self.path else self._store.experiment.title or "Untitled"

    @property
    def is_modified(self) -> bool:
        return self._store.experiment != self._saved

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
                document = loading.load(path)
                if isinstance(document, Protocol):
                    self._model.use_protocol(document, path)
                elif not self.replace(document, path):
                    return
            if sources := [Source(path) for path in paths if not documents.is_document(path)]:
                self._model.add(*sources)
            self.remember(*paths)

    def choose_protocol(self) -> None:
        for path in dialogs.choose_files(self._parent, "Open protocol", dialogs.PROTOCOL)[:1]:
            with dialogs.reporting(self._parent):
                self._model.use_protocol(loading.load_protocol(path), path)
                self.remember(path)

    def open_example(self, path: Path) -> None:
        self.replace(resources.open_experiment(str(path)), None)

    def replace(self, experiment: Experiment, path: Path | None) -> bool:
        self.opening.emit()
        if not self.may_discard():
            return False
        self.path, self._saved = path, experiment
        self._store.reset(experiment)
        return True

    def take_as_saved(self, experiment: Experiment) -> None:
        """For a state that is not the user's own work."""
        self.path, self._saved = None, experiment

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
                experiment_file.save(self._store.experiment, path)
                self.path, self._saved = path, self._store.experiment
                self.remember(path)
                self.changed.emit()
                return True
        return False

    def save_protocol(self) -> None:
        """For the data if its page is in front, and otherwise for the panel's settings."""
        experiment, analysis = self._store.experiment, self._model.outcome.analysis
        with dialogs.reporting(self._parent):
            if experiment.page != "data":
                protocol = Protocol(experiment.tester, experiment.seed, experiment.labelled_reference())
            elif analysis:
                protocol = analysis.protocol
            else:
                cure = "Open data, or use the Plan page."
                raise InputError(f"A protocol needs the number of categories. {cure}")
            path = dialogs.choose_target(self._parent, "Save protocol", "protocol.json", dialogs.PROTOCOL)
            if path:
                protocol.save(path)
                self.noted.emit(f"Saved protocol {protocol.fingerprint()}.")

    def choose_reference(self) -> None:
        for path in dialogs.choose_files(self._parent, "Open reference", dialogs.DATA)[:1]:
            with dialogs.reporting(self._parent):
                reference = read_reference(Source(path))
                self._store.edit(reference=FROM_FILE, reference_file=reference)
                notes = [note.text for note in reference.notes]
                self.noted.emit(" ".join([f"The reference has {len(reference.labels):,} labels.", *notes]))

    def keep_state(self) -> bool:
        """Whether the window may close. Untitled work needs no question, since it comes back."""
        if self.path and not self.may_discard():
            return False
        experiment = self._saved if self.path and self._saved else self._store.experiment
        try:
            last_state_file().parent.mkdir(parents=True, exist_ok=True)
            experiment_file.save(experiment.edited(page=self._store.experiment.page), last_state_file())
        except (InputError, OSError):
            return bool(self.path) or self.may_discard()
        QSettings().setValue("path", str(self.path or ""))
        QSettings().setValue("modified", self.is_modified and not self.path)
        return True

    def restore_state(self) -> None:
        with suppress(InputError):
            last, name = loading.load(last_state_file()), str(QSettings().value("path", ""))
            if isinstance(last, Experiment):
                self._saved = None if QSettings().value("modified", False, bool) else last
                with suppress(InputError):  # the file may have been changed or removed since
                    self.path = Path(name) if name and loading.load(name) == last else None
                self._store.reset(last)

    def remember(self, *paths: Path) -> None:
        recent = dict.fromkeys([*(path.absolute() for path in paths), *self.recent()])
        QSettings().setValue("recent", [str(path) for path in recent][:MOST_RECENT])
