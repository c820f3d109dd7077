"""Opens a saved file of any kind."""

from pathlib import Path

from explorer.analysis.protocol import Protocol
from explorer.common import InputError
from explorer.common.documents import PRODUCT, read_document, undamaged
from explorer.workspace.experiment import Experiment


def load(path: Path | str) -> Experiment | Protocol:
    """Opens a saved experiment or protocol. Either has the `tester` and the `seed` that it was saved with."""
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
