"""Each window keeps its work in a file of its own as the user goes. A later window takes it over."""

import secrets
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import QLockFile, QSettings, QStandardPaths

from explorer.common import InputError
from explorer.gui import long_tasks
from explorer.gui.runner import Runner
from explorer.gui.worker import call
from explorer.workspace import experiment_file
from explorer.workspace.work import Work


class Origin(NamedTuple):
    """The file that the work belongs to, if any, as it was on disk."""

    path: str = ""
    stamp: str = ""
    modified: bool = False


def folder() -> Path:
    return Path(QStandardPaths.writableLocation(QStandardPaths.StandardLocation.AppDataLocation))


def origin_of(file: Path) -> Origin:
    """Work of unknown origin counts as unsaved."""
    path, stamp, modified = (str(QSettings().value(f"{file.stem}/{name}", "")) for name in Origin._fields)
    return Origin(path, stamp, modified.lower() != "false")


class Recovery:
    def __init__(self) -> None:
        self.runner = Runner()  # for work that is too large to write between two clicks
        self.file = folder() / f"last-{secrets.token_hex(6)}.json"
        self._lock = _locked(self.file)

    def left_behind(self) -> list[Path]:
        """By windows that are gone, the newest first."""
        with suppress(OSError):
            files = sorted(folder().glob("last*.json"), key=lambda file: -file.stat().st_mtime_ns)
            return [file for file in files if file != self.file and _locked(file)]
        return []

    def take_over(self, file: Path) -> bool:
        if (lock := _locked(file)) is None:
            return False
        forget(self.file)
        self.file, self._lock = file, lock
        return True

    def keep(self, state: Work, origin: Origin, at_once: bool = False) -> bool:
        """Whether it could. The plan is left out unless it was a saved one, since planning takes time."""
        arguments = state, self.file, state.experiment.saved_tester is not None
        if long_tasks.is_large_work(state) and not at_once:
            self.runner.start(call, experiment_file.save, arguments)
        else:
            self.runner.close()
            try:
                experiment_file.save(*arguments)
            except InputError:
                return False
        settings = QSettings()
        for name, value in origin._asdict().items():
            settings.setValue(f"{self.file.stem}/{name}", value)
        settings.sync()
        return True

    def close(self) -> None:
        self.runner.close()
        if self._lock:
            self._lock.unlock()


def forget(file: Path) -> None:
    with suppress(OSError):
        file.unlink()
    QSettings().remove(file.stem)


def _locked(file: Path) -> QLockFile | None:
    """None if a living window holds it. The lock ends with the object, or with its process."""
    with suppress(OSError):
        file.parent.mkdir(parents=True, exist_ok=True)
    lock = QLockFile(str(file.with_suffix(".lock")))
    lock.setStaleLockTime(0)
    return lock if lock.tryLock(0) else None
