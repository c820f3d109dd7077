"""Opens a saved file of any kind."""

from pathlib import Path

from explorer.analysis.labs import LabResult
from explorer.analysis.protocol import Protocol
from explorer.common.documents import read_document, undamaged
from explorer.workspace.data_settings import DataSettings
from explorer.workspace.experiment import Experiment


def load(path: Path | str) -> Experiment | Protocol | LabResult:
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
    return load_with_data(path)[0]


def load_with_data(path: Path | str) -> tuple[Experiment | Protocol | LabResult, DataSettings | None]:
    """An experiment that the window saved may hold the Your data page too."""
    from explorer.workspace.experiment_file import FORMAT

    kind, document = read_document(path)
    with undamaged(Path(path).name):
        if kind != "experiment":
            return (Protocol if kind == "protocol" else LabResult).recorded(document), None
        saved = FORMAT.parse(document)
        return saved.experiment(), saved.data and saved.data.settings(Path(path).parent)
