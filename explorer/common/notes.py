"""What the program tells its user besides a result."""

from dataclasses import dataclass
from typing import Literal

Severity = Literal["routine", "warning", "error"]


@dataclass(frozen=True)
class Note:
    """A text that is complete in itself, and the settings that it concerns, the likeliest first.

    The command line adds their flags, and the window marks their controls. A routine note only says how
    the input was understood, a warning could bear on the result, and an error prevents one.
    """

    text: str
    settings: tuple[str, ...] = ()
    severity: Severity = "warning"
