"""Opening and saving, recent files, and the state that comes back at the next start."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtWidgets import QWidget

from explorer.analysis.labs import LabResult
from explorer.analysis.protocol import Protocol
from explorer.analysis.table_protocol import TableProtocol
from explorer.common import InputError, documents, writing
from explorer.gui import dialogs, long_tasks, recovery
from explorer.gui.data_model import DataModel
from explorer.gui.dialogs import Recent
from explorer.gui.recovery import Origin, Recovery
from explorer.gui.store import Store
from explorer.sections import registry
from explorer.tables import Source
from explorer.workspace import experiment_file, loading
from explorer.workspace.data_settings import DataSettings
from explorer.workspace.lessons import Lesson
from explorer.workspace.work import Work

KEEP_AFTER_MS = 700  # of quiet, so that a drag writes nothing


class _Aside(NamedTuple):
    work: Work
    past: list[Work]
    future: list[Work]
    protocol_file: Path | None


class Documents(QObject):
    changed = Signal()
    noted = Signal(str)
    opening = Signal()
    lesson_opened = Signal(object, object)  # a Lesson and its path

    def __init__(self, store: Store, model: DataModel, parent: QWidget) -> None:
        super().__init__(parent)
        self.path: Path | None = None
        self._store, self._model, self._parent = store, model, parent
        self.inputs: set[Path] = set()  # every file of data, a reference or a truth that this window has read
        self.names_rare_labels = False  # in reports and lessons
        self.recovery, self.recent = Recovery(), Recent("recent", 8)
        self._saved: Work | None = store.state
        self._stamp = ""  # of the file at `path`, when it was opened or saved
        self._aside: _Aside | None = None
        self._lesson = ""  # the title of the one on show
        self._quiet = QTimer(self, singleShot=True, interval=KEEP_AFTER_MS)
        self._quiet.timeout.connect(self._keep)
        for signal in (store.changed, model.changed, self.changed):
            signal.connect(lambda *_: self._quiet.start())
        store.changed.connect(lambda: self.inputs.update(store.data.paths()))

    @property
    def name(self) -> str:
        return self._lesson or (self.path.name if self.path else self._store.experiment.title or "Untitled")

    @property
    def has_work_aside(self) -> bool:
        return self._aside is not None

    @property
    def is_modified(self) -> bool:
        if self._lesson:
            return False
        if self._saved is None or self._is_experiment_modified():
            return True
        return bool(self._store.data.sources) and self._store.data != self._saved.data

    def _is_experiment_modified(self) -> bool:
        return not self._saved or _without_tallies(self._saved) != _without_tallies(self._store.state)

    def target(self, title: str, suggestion: str, kinds: str) -> Path | None:
        """Asks for a name to write to, which may not be that of any input."""
        if path := dialogs.choose_target(self._parent, title, suggestion, kinds):
            with dialogs.reporting(self._parent):
                writing.spare(path, self.inputs)
                return path
        return None

    def export(self, title: str, suggestion: str, kinds: str, write: Callable[[Path], object]) -> None:
        """Asks for a name, writes the file, and tells how that went."""
        if path := self.target(title, suggestion, kinds):
            with dialogs.reporting(self._parent):
                write(path)
                self.noted.emit(f"Saved {path.name}.")

    def export_csv(self, text: str) -> None:
        marked = "\ufeff" + text  # or Excel garbles σ and χ²
        self.export(
            "Export numbers", "numbers.csv", "CSV (*.csv)", lambda path: writing.write_text(path, marked)
        )

    def choose(self) -> None:
        if paths := dialogs.choose_files(self._parent, "Open", dialogs.ANYTHING):
            self.open(paths)

    def open(self, paths: Sequence[Path]) -> None:
        """Experiments, protocols or data."""
        self.opening.emit()
        with dialogs.reporting(self._parent):
            for path in filter(documents.is_document, paths):
                document = self._load(path)
                if isinstance(document, Protocol | TableProtocol):
                    self._model.use_protocol(document, path)
                elif isinstance(document, LabResult):
                    self._model.add_labs([document])
                elif isinstance(document, Lesson):
                    self.lesson_opened.emit(document, path)
                elif not self.replace(document, path):
                    return
            if sources := [Source(path) for path in paths if not documents.is_document(path)]:
                self._model.add(*sources)
            self.recent.add(*paths)

    def show_instead(self, work: Work, lesson: str) -> None:
        """Shows a scene, and sets the user's own work aside until `bring_back`."""
        store = self._store
        if not self._lesson and (self.path or self.is_modified or store.data.sources or store.data.protocol):
            self._keep()
            self._aside = _Aside(store.state, store.past, store.future, self._model.protocol_file)
        self._lesson = lesson or "Lesson"
        self._model.forget(None)
        store.reset(registry.checked(replace(work, data=work.data or DataSettings())))

    def bring_back(self) -> None:
        """Where nothing was set aside, the scene stays, as if it had just been opened."""
        aside, self._aside, self._lesson = self._aside, None, ""
        if aside:
            self._model.forget(aside.protocol_file)
            self._store.reset(aside.work, aside.past, aside.future)
        else:
            self._saved = self._store.state
        self.changed.emit()

    def replace(self, work: Work, path: Path | None) -> bool:
        self.opening.emit()
        if (work.data or self._is_experiment_modified()) and not self.may_discard():
            return False
        self.path, self._stamp = path, _stamp(path)
        self._saved = replace(work, data=work.data or (self._saved or self._store.state).data)
        if work.data:
            self._model.forget(None)
        self._store.reset(work)
        return True

    def may_discard(self) -> bool:
        if not self.is_modified:
            return True
        answer = dialogs.ask_to_save(self._parent, self.name)
        return self.save() if answer == dialogs.Button.Save else answer == dialogs.Button.Discard

    def save(self, ask: bool = False) -> bool:
        """During a lesson it saves a copy of the scene."""
        path = None if self._lesson else self.path
        if path and not ask and _stamp(path) not in ("", self._stamp):
            question = f"“{path.name}” has changed on disk since you opened it. Replace it all the same?"
            ask = not dialogs.confirm(self._parent, question)
        if ask or path is None:
            path = self.target("Save experiment", "experiment.json", "Experiment (*.json)")
        if path:
            with dialogs.reporting(self._parent):
                work = self.work()
                is_long = long_tasks.is_large_work(work)
                long_tasks.patiently(self._parent, "Saving…", is_long, experiment_file.save, work, path)
                if not self._lesson:
                    self.path, self._saved, self._stamp = path, self._store.state, _stamp(path)
                self.recent.add(path)
                self.changed.emit()
                return True
        return False

    def close(self) -> bool:
        """Whether the window may close. Untitled work needs no question, since it comes back."""
        if self.path and not self.may_discard():
            return False
        work, origin = self.work(), self._origin()
        if self.path and self.is_modified:  # the changes were discarded
            recovery.forget(self.recovery.file)
        elif not self.recovery.keep(work, origin, at_once=True) and not self.may_discard():
            return False
        self._quiet.blockSignals(True)
        self.recovery.close()
        return True

    def recoverable(self) -> list[Path]:
        return [file for file in self.recovery.left_behind() if recovery.origin_of(file).modified]

    def restore(self) -> None:
        """The newest work that a window left behind. Of the rest, only what was unsaved is kept."""
        for index, file in enumerate(self.recovery.left_behind()):
            if index == 0:
                with suppress(InputError):
                    self._recover(file)
            elif not recovery.origin_of(file).modified:
                recovery.forget(file)

    def recover(self, file: Path) -> None:
        self.opening.emit()
        if self.may_discard():
            with dialogs.reporting(self._parent):
                self._recover(file)

    def _recover(self, file: Path) -> None:
        work, origin = self._load(file), recovery.origin_of(file)
        if isinstance(work, Work) and self.recovery.take_over(file):
            self.path, self._stamp = Path(origin.path) if origin.path else None, origin.stamp
            self._saved = None if origin.modified or _stamp(self.path) != origin.stamp else work
            if work.data:
                self._model.forget(None)
            self._store.reset(work)

    def _load(self, path: Path) -> Any:
        opened = long_tasks.read(self._parent, path, loading.load_whole, path, verb="Opening")
        with documents.undamaged(path.name):  # the sections' own settings have not been checked yet
            for scene in opened.scenes if isinstance(opened, Lesson) else ():
                if scene.work:
                    registry.checked(scene.work)
            return registry.checked(opened) if isinstance(opened, Work) else opened

    def _keep(self) -> None:
        if not self._lesson:
            self.recovery.keep(self.work(), self._origin())

    def work(self) -> Work:
        return replace(self._store.state, data=self._model.for_saving())

    def _origin(self) -> Origin:
        return Origin(str(self.path or ""), self._stamp, self.is_modified)


def _without_tallies(work: Work) -> Work:
    """Drawing more pairs of labs is no change that needs saving."""
    inquiry = {name: value for name, value in work.inquiry.items() if not registry.SETTINGS[name].is_tally}
    return Work(work.experiment, inquiry=inquiry)


def _stamp(path: Path | None) -> str:
    """Changes when the file does. Empty if there is none."""
    with suppress(OSError):
        return f"{path.stat().st_mtime_ns} {path.stat().st_size}" if path else ""
    return ""
