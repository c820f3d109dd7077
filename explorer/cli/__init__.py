"""The command line: arguments in, text or JSON out. Each command has a module."""

import sys
from collections.abc import Sequence
from typing import Any

from explorer.cli import plan, render, test, window
from explorer.cli.output import tell
from explorer.common import InputError, Note

COMMANDS = {"test": test, "plan": plan, "render": render}


def main(arguments: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if arguments is None else arguments)
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):  # ε and ρ must not crash a console that lacks them
            stream.reconfigure(errors="backslashreplace")
    command: Any = COMMANDS[words.pop(0)] if words and words[0] in COMMANDS else window
    args = command.arguments().parse_intermixed_args(words)
    if getattr(args, "alpha", None) and args.method != "classical":
        tell(args, Note("The level only matters to the classical method.", ("alpha", "method")))
    try:
        return command.run(args) or 0
    except InputError as error:
        tell(args, error.note)
        return 2
    except KeyboardInterrupt:
        return 130
