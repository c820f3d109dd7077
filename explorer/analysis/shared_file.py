"""What both kinds of protocol share: their file, its fingerprint, and the check that nobody has edited it."""

import hashlib
import json
from abc import ABC, abstractmethod
from functools import cached_property
from pathlib import Path
from typing import Any, ClassVar, Self

import msgspec

from explorer.common import writing
from explorer.common.documents import Document, Format, require

UNHASHED = ("format", "version", "checksum", "reference_order")  # they decide no verdict on labelled data


class SharedFile(ABC):
    """A protocol keeps its first fingerprint through later formats, so a checksum guards the content."""

    format: ClassVar[Format]

    @abstractmethod
    def _entries(self) -> Any:
        """As the format's schema has them."""

    @classmethod
    @abstractmethod
    def _of(cls, saved: Any) -> Self: ...

    @abstractmethod
    def _check(self, saved: Any) -> None:
        """Refuses a file whose parts contradict each other."""

    def save(self, path: Path | str) -> None:
        """Writes the JSON file that `load` opens. A failure leaves any old file whole.

        Parameters
        ----------
        path : str or Path

        Raises
        ------
        InputError
            If the file cannot be written.

        Examples
        --------
        >>> tester = explorer.plan("uniformity", n=6, epsilon=0.1, rho=0.1)
        >>> explorer.Protocol(tester, 7).save("protocol.json")
        >>> explorer.load("protocol.json").tester == tester
        True
        """
        writing.write_text(Path(path), self.text())

    def fingerprint(self) -> str:
        """A hash of the protocol, so that labs can compare theirs at a glance.

        Returns
        -------
        str
            Twelve hexadecimal digits. They do not depend on the order of a reference's labels.

        Examples
        --------
        >>> tester = explorer.plan("uniformity", n=6, epsilon=0.1, rho=0.1)
        >>> explorer.Protocol(tester, 7).fingerprint() == explorer.Protocol(tester, 8).fingerprint()
        False
        """
        return str(self._document["fingerprint"])

    def text(self) -> str:
        return self.format.text(self._document)

    @classmethod
    def recorded(cls, document: Document) -> Self:
        """From the JSON object of its file."""
        document = cls.format.migrated(document)
        saved = cls.format.parse(document)
        protocol = cls._of(saved)
        require(document.get("checksum") == digest(document), "It was changed after it was saved.")
        protocol._check(saved)
        vars(protocol)["_document"] = sealed(protocol._entries(), document["fingerprint"])
        return protocol

    @cached_property
    def _document(self) -> Document:
        return sealed(self._entries())


def sealed(entries: Any, fingerprint: str = "") -> Document:
    """With a fingerprint, which is by default their own hash, and a checksum that covers it too."""
    document = msgspec.to_builtins(entries)
    document["fingerprint"] = fingerprint or digest(document)
    return dict(document, checksum=digest(document))


def digest(document: Document) -> str:
    entries = {name: value for name, value in document.items() if name not in UNHASHED}
    if not entries.get("codebook"):
        entries.pop("codebook", None)
    # Through floats and back, since other JSON tools write 1.0 as 1.
    plain = json.loads(
        json.dumps(entries),
        parse_float=lambda text: int(float(text)) if float(text).is_integer() else float(text),
    )
    return hashlib.sha256(json.dumps(plain, sort_keys=True).encode()).hexdigest()[:12]
