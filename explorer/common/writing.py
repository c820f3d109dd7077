"""Writes files so that a failure leaves the old one whole."""

import os
import secrets
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from explorer.common.errors import InputError


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Gives a scratch file that takes the place of `path` once it is whole."""
    target = Path(os.path.realpath(path))
    if os.path.lexists(target) and not target.is_file():  # unlike pathlib, it takes a name that is too long
        raise InputError(f"{path} is a folder or a device. Give a file's name.")
    if os.path.lexists(target) and not os.access(target, os.W_OK):  # a rename would not ask
        raise InputError(f"{path} is read-only. Choose another name.")
    scratch = target.parent / f".{secrets.token_hex(6)}{target.suffix}"
    try:
        scratch.touch(exist_ok=False)
        try:
            yield scratch
            with scratch.open("rb+") as file:
                os.fsync(file.fileno())
            if target.exists():
                scratch.chmod(target.stat().st_mode)
            scratch.replace(target)
        finally:
            scratch.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"{path} cannot be written ({error.strerror}). Choose another place.") from error


def write_bytes(path: Path, content: bytes) -> None:
    with replacing(path) as scratch:
        scratch.write_bytes(content)


def write_text(path: Path, text: str) -> None:
    write_bytes(path, text.encode(errors="replace"))


def spare(output: Path, inputs: Iterable[Path | None]) -> None:
    if any(each and _is_same(output, each) for each in inputs):
        raise InputError(f"{output} is one of the files that were read. Write to another name.")


def _is_same(first: Path, second: Path) -> bool:
    with suppress(OSError):  # one is missing, or has no possible name
        return first.samefile(second)
    return False
