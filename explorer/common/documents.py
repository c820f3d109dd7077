"""Versioned JSON files. Each format has one schema, and a chain of migrations that leads up to it."""

import json
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any

import msgspec

from explorer.common.errors import InputError

PRODUCT = "replicable-explorer"
NAMES = ("experiment", "protocol", "result", "lesson", "comparison")
MOST_BYTES = 500 * 2**20  # a file is parsed whole, so a large data file chosen by mistake is refused
Document = dict[str, Any]


@dataclass(frozen=True)
class Format:
    name: str
    schema: type  # a msgspec.Struct, of the newest version
    migrations: tuple[Callable[[Document], Document], ...]  # the first takes version 1 to version 2

    def text(self, saved: Any) -> str:
        """One entry a line, which keeps long lists from burying the settings."""
        stamp = {"format": f"{PRODUCT} {self.name}", "version": len(self.migrations) + 1}
        entries = (
            f'  "{key}": {json.dumps(value, ensure_ascii=False, allow_nan=False)}'
            for key, value in (stamp | msgspec.to_builtins(saved)).items()
        )
        return "{\n" + ",\n".join(entries) + "\n}\n"

    def parse(self, document: Document) -> Any:
        return msgspec.convert(self.migrated(document), self.schema)

    def migrated(self, document: Document) -> Document:
        version = document.get("version", 1)
        require(type(version) is int and version > 0, "It has no valid version.")
        if version > len(self.migrations) + 1:
            raise NewerFile(f"The file is in version {version} of the {self.name} format")
        for migrate in self.migrations[version - 1 :]:
            document = migrate(document)
        return document | {"version": len(self.migrations) + 1}


def is_document(path: Path) -> bool:
    """Whether the file is meant as one of this program's, and not as data."""
    if path.suffix.lower() == ".json" or not path.is_file():
        return path.suffix.lower() == ".json"
    try:
        with path.open("rb") as file:
            return f'"format": "{PRODUCT}'.encode() in file.read(200)
    except OSError:
        return False


def read_document(given: Any) -> tuple[str, Document]:
    """The name of the file's format, and its content."""
    if not isinstance(given, str | PathLike):
        raise InputError(f"A file's path is needed, not {type(given).__name__}.", "path")
    path = Path(given)
    try:
        if path.stat().st_size > MOST_BYTES:
            raise InputError(f"{path.name} is too large to be this program's own file. Choose another file.")
        content = path.read_bytes()
    except OSError as error:
        raise InputError(f"{path} cannot be read ({error.strerror}). Check the path.") from error
    if path.suffix.lower() != ".json" and PRODUCT.encode() not in content.replace(b"\0", b""):
        raise InputError(
            f"{path.name} looks like data, not like a file that this program saved. Test it as data."
        )
    with undamaged(path.name):
        document = json.loads(content)
    for name in NAMES:
        if isinstance(document, dict) and document.get("format") == f"{PRODUCT} {name}":
            return name, document
    raise InputError(f"{path.name} is neither an experiment nor another file of this program. Choose one.")


class NewerFile(InputError):
    def __init__(self, cause: str, field: str | None = None) -> None:
        super().__init__(f"{cause}, from a newer release. Upgrade Replicable Explorer to open it.", field)


def require(condition: Any, cause: str) -> None:
    if not condition:
        raise InputError(cause)


@contextmanager
def undamaged(name: str) -> Iterator[None]:
    """Turns any failure to make sense of a file's content into one kind of message."""
    try:
        yield
    except NewerFile:
        raise
    except (LookupError, TypeError, ValueError, AttributeError, ArithmeticError, RecursionError) as error:
        cause = error if isinstance(error, InputError) else f"Its content makes no sense ({error})."
        raise InputError(f"{name} is damaged. {cause} Use another copy, or make it again.") from error


def as_json(values: Document) -> Document:
    """JSON has no infinity, which χ² gives for a count of probability 0. NaN is a fault, and raises."""
    return dict(json.loads(json.dumps(values), parse_constant={"Infinity": sys.float_info.max}.__getitem__))
