"""Opens a saved file of any kind."""

from pathlib import Path
from typing import Any

from explorer.analysis.labs import LabResult
from explorer.analysis.protocol import Protocol
from explorer.analysis.table_protocol import TableProtocol
from explorer.common.documents import read_document, undamaged
from explorer.workspace.lessons import Lesson
from explorer.workspace.work import Work


def load(path: Path | str) -> Any:
    """Opens a saved experiment or protocol, of this release or an earlier one.

    Parameters
    ----------
    path : str or Path

    Returns
    -------
    Experiment or Protocol
        Either has the `tester` and the `seed` that it was saved with. A saved result opens too, with its
        `protocol`, `reject`, `distance`, `agreement` and `rows`.

    Raises
    ------
    InputError
        If the file is unreadable, damaged, of another kind, or from a newer release.

    Examples
    --------
    >>> tester = explorer.plan("uniformity", n=6, epsilon=0.1, rho=0.1)
    >>> explorer.Protocol(tester, 7).save("protocol.json")
    >>> explorer.load("protocol.json").seed
    7
    """
    opened = load_whole(path)
    return opened.experiment if isinstance(opened, Work) else opened


def load_whole(path: Path | str) -> Work | Protocol | TableProtocol | LabResult | Lesson:
    """An experiment that the window saved comes with all else that the window was set to."""
    from explorer.workspace import experiment_file, lesson_file

    kind, document = read_document(path)
    with undamaged(Path(path).name):
        if kind == "comparison":
            return TableProtocol.recorded(document)
        if kind in ("protocol", "result"):
            return (Protocol if kind == "protocol" else LabResult).recorded(document)
        return (lesson_file if kind == "lesson" else experiment_file).restored(document, Path(path).parent)
