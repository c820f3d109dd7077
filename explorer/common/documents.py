"""Versioned JSON files: written atomically, and read with a clear message for whatever is wrong."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from explorer.common.errors import InputError

PRODUCT = "replicable-explorer"
VERSIONS = {"experiment": 1, "protocol": 1}
MOST_BYTES = 500 * 2**20


def stamped(kind: str, content: dict[str, Any]) -> dict[str, Any]:
    return {"format": f"{PRODUCT} {kind}", "version": VERSIONS[kind]} | content


def json_text(document: dict[str, Any]) -> str:
    """One entry a line, which keeps long lists from burying the settings."""
    entries = (
        f'  "{key}": {json.dumps(value, ensure_ascii=False, allow_nan=False)}'
        for key, value in document.items()
    )
    return "{\n" + ",\n".join(entries) + "\n}\n"


def is_document(path: Path) -> bool:
    """Whether the file is meant as an experiment or a protocol, and not as data."""
    if path.suffix.lower() == ".json" or not path.is_file():
        return path.suffix.lower() == ".json"
    try:
        with path.open("rb") as file:
            return f'"format": "{PRODUCT}'.encode() in file.read(200)
    except OSError:
        return False


def read_document(path: Path) -> tuple[str, dict[str, Any]]:
    """The kind of the file, and its content."""
    try:
        if path.stat().st_size > MOST_BYTES:
            raise InputError(
                f"{path.name} is too large for an experiment or a protocol. Choose another file."
            )
        content = path.read_bytes()
    except OSError as error:
        raise InputError(f"{path} cannot be read ({error.strerror}). Check the path.") from error
    with undamaged(path.name):
        document = json.loads(content)
    kinds = [
        kind
        for kind in VERSIONS
        if isinstance(document, dict) and document.get("format") == f"{PRODUCT} {kind}"
    ]
    if not kinds:
        raise InputError(
            f"{path.name} is neither an experiment nor a protocol. Choose a file that this program saved."
        )
    version = document.get("version")
    if type(version) is int and version > VERSIONS[kinds[0]]:
        raise NewerFile(f"{path.name} is in version {version} of the {kinds[0]} format")
    with undamaged(path.name):
        require(type(version) is int and version > 0, "it has no valid version")
    return kinds[0], {key: value for key, value in document.items() if key not in ("format", "version")}


class NewerFile(InputError):
    def __init__(self, cause: str, field: str | None = None) -> None:
        super().__init__(f"{cause}, from a newer release. Upgrade Replicable Explorer to open it.", field)


def require(condition: Any, cause: str) -> None:
    if not condition:
        raise ValueError(cause)


@contextmanager
def undamaged(name: str) -> Iterator[None]:
    """Turns any failure to make sense of a file's content into one kind of message."""
    try:
        yield
    except NewerFile:
        raise
    except (LookupError, TypeError, ValueError, AttributeError, ArithmeticError, RecursionError) as error:
        cause = f"the entry {error} is missing" if isinstance(error, KeyError) else str(error).split(". ")[0]
        raise InputError(
            f"{name} is damaged: {cause.rstrip('.')}. Use another copy, or make it again."
        ) from error
