"""What the user brings to the simulations: a statistic and a truth."""

from contextlib import suppress

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from explorer.common import InputError
from explorer.gui import dialogs
from explorer.gui.long_tasks import is_large_file, patiently
from explorer.gui.runner import Runner
from explorer.gui.store import Store
from explorer.simulation.calibration import OWN_METHOD
from explorer.simulation.own_statistic import StatisticFile
from explorer.workspace import typed_truth

PYTHON = "Python (*.py)"
TYPING = "Probabilities, percentages, fractions or counts, with or without labels"


class OwnInputs(QObject):
    noted = Signal(str)
    file_read = Signal(object)  # its path

    def __init__(self, store: Store, runner: Runner, parent: QWidget) -> None:
        super().__init__(parent)
        self._store, self._runner, self._parent = store, runner, parent

    def load_statistic(self) -> None:
        """The only way by which code gets into an experiment."""
        for path in dialogs.choose_files(self._parent, "Load statistic (this runs the file)", PYTHON)[:1]:
            with dialogs.reporting(self._parent):
                file, page = StatisticFile.read(path), self._store.section.page
                patiently(self._parent, f"Loading {path.name}…", True, file.check)
                self._runner.close()  # it may be stuck in the file's last version, or hold its old imports
                page = page if page == "plan" else "explore"
                if not self._store.edit(statistic=file, method=OWN_METHOD, page=page):
                    self._store.changed.emit(False)  # starts the page's job again
                self.noted.emit(f"Loaded {path.name}. Calibrating it on the families…")

    def type_truth(self) -> None:
        """Asks until it is right."""
        experiment = self._store.experiment
        (wanted, text), error = typed_truth.form(experiment), ""
        with suppress(InputError):
            text = typed_truth.starting_text(experiment)
        prompt = f"{TYPING}: {wanted}. Cells from a spreadsheet can be pasted."
        while (typed := dialogs.ask_for_text(self._parent, "Truth", prompt + error, text)) is not None:
            try:
                self._use(typed_truth.from_text(typed, experiment))
                return
            except InputError as refusal:
                text, error = typed, f"\n\n{refusal}"

    def read_truth(self) -> None:
        for path in dialogs.choose_files(self._parent, "Open truth", dialogs.DATA)[:1]:
            with dialogs.reporting(self._parent):
                self.file_read.emit(path)
                job = typed_truth.from_file, path, self._store.experiment
                self._use(patiently(self._parent, f"Reading {path.name}…", is_large_file(path), *job))

    def _use(self, edit: typed_truth.Edit) -> None:
        changes, note = edit
        self._store.edit(**changes)
        self.noted.emit(note)
