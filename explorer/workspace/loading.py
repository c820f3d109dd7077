"""Opens a saved file of any kind."""

from pathlib import Path

from explorer.analysis.protocol import Protocol
from explorer.common import InputError
from explorer.common.documents import PRODUCT, read_document, undamaged
from explorer.workspace.experiment import Experiment


def load(path: Path | str) -> Experiment | Protocol:
    """Opens a saved experiment or protocol, of this release or an earlier one.

    Parameters
    ----------
    path : str or Path

    Returns
    -------
    Experiment or Protocol
        Either has the `tester` and the `seed` that it was saved with.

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
    from explorer.workspace.experiment_file import FORMAT

    document, name = read_document(Path(path)), Path(path).name
    kind = isinstance(document, dict) and document.get("format")
    with undamaged(name):
        if kind == f"{PRODUCT} protocol":
            return Protocol.recorded(document)
        if kind == f"{PRODUCT} experiment":
            return FORMAT.parse(document).experiment()
    raise InputError(
        f"{name} is neither an experiment nor a protocol. Choose a file that this program saved."
    )


def load_protocol(path: Path) -> Protocol:
    opened = load(path)
    if not isinstance(opened, Protocol):
        raise InputError(f"{path.name} is an experiment. Choose a file that was saved as a protocol.")
    return opened
