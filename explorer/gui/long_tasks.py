"""Work that the user waits for, such as opening or saving a very large file."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from PySide6.QtCore import QEventLoop, Qt
from PySide6.QtWidgets import QLabel, QProgressDialog, QWidget

from explorer.common import InputError
from explorer.gui import qt
from explorer.gui.runner import Runner
from explorer.gui.worker import call
from explorer.simulation import Cache
from explorer.workspace.data_settings import DataSettings
from explorer.workspace.work import Work

# Each takes about a quarter of a second, which starting a worker would exceed.
LONG_BYTES = 500_000
LONG_ENTRIES = 30_000


def patiently(
    parent: QWidget, text: str, is_long: bool, function: Callable[..., Any], *arguments: Any
) -> Any:
    """Gives the function's result. Long work goes to a process of its own, behind a progress bar."""
    return _waited_for(parent, text, call, function, arguments) if is_long else function(*arguments)


def drawn_aside(parent: QWidget, text: str, write: Callable[..., Iterator[float]], *arguments: Any) -> None:
    """Runs a job that draws figures and yields the share that is done."""
    _waited_for(parent, text, _drawing, write, arguments)


def _drawing(
    write: Callable[..., Iterator[float]], arguments: tuple[Any, ...], cache: Cache
) -> Iterator[Any]:
    qt.offscreen()
    yield from write(*arguments, cache)
    yield (None,)


def _waited_for(parent: QWidget, text: str, job: Callable[..., Iterator[Any]], *arguments: Any) -> Any:
    runner, loop, answers = Runner(), QEventLoop(), list[Any]()
    dialog = QProgressDialog(text, "Cancel", 0, 0, parent)
    dialog.setWindowModality(Qt.WindowModality.WindowModal)
    for label in dialog.findChildren(QLabel):
        label.setTextFormat(Qt.TextFormat.PlainText)

    def heard(answer: Any) -> None:
        if isinstance(answer, float):
            dialog.setMaximum(101)  # at its maximum, it would close
            dialog.setValue(round(100 * answer))
        else:
            answers.append(answer)
            loop.quit()

    for signal in (runner.frame, runner.refused, runner.crashed):
        signal.connect(heard)
    dialog.canceled.connect(loop.quit)
    runner.start(job, *arguments)
    dialog.show()
    loop.exec()
    runner.close()
    dialog.hide()
    dialog.deleteLater()
    match answers[:1]:
        case [(result,)]:
            return result
        case [str() as details]:
            raise RuntimeError(details)
    raise answers[0] if answers else InputError("It was cancelled, and nothing has changed.")


def read(
    parent: QWidget, path: Path, function: Callable[..., Any], *arguments: Any, verb: str = "Reading"
) -> Any:
    """Gives the result of a function that reads `path`, patiently if the file is large."""
    is_long = path.is_file() and path.stat().st_size > LONG_BYTES
    return patiently(parent, f"{verb} {path.name}…", is_long, function, *arguments)


def is_large_work(work: Work) -> bool:
    """Whether it is slow to save. A proved plan is, since it must be planned first."""
    experiment, data = work.experiment, work.data or DataSettings()
    references = [
        experiment.reference_file,
        data.reference.reference_file,
        data.protocol and data.protocol.reference,
    ]
    entries = [len(reference.labels) for reference in references if reference]
    entries += [counts.size for counts in data.snapshot.dataset.counts] if data.snapshot else []
    columns = data.counted_columns.tables.columns.values() if data.counted_columns else ()
    entries += [len(column.coding.labels) + len(column.new_labels) for column in columns]
    return experiment.proved or sum([*entries, *map(len, experiment.own)]) > LONG_ENTRIES
