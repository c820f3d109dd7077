"""The command line: arguments in, text or JSON out. Each command has a module."""

import os
import sys
from collections.abc import Sequence
from typing import Any

from explorer.cli import add_to_menu, compare, plan, render, sweep, test, window
from explorer.cli.arguments import with_codes_attached
from explorer.cli.output import tell
from explorer.common import InputError, Note
from explorer.common.errors import unusable

COMMANDS = {
    "test": test,
    "compare": compare,
    "plan": plan,
    "sweep": sweep,
    "render": render,
    "add-to-menu": add_to_menu,
}


def main(arguments: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if arguments is None else arguments)
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):  # ε and ρ must reach a file whole, and not crash a console
            stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="backslashreplace")
    command: Any = COMMANDS[words.pop(0)] if words and words[0] in COMMANDS else window
    args = command.arguments().parse_intermixed_args(with_codes_attached(words))
    if getattr(args, "alpha", None) and "classical" not in (args.method or ""):
        tell(args, Note("The level only matters to the classical method.", ("alpha", "method")))
    try:
        status = command.run(args) or 0
        print(end="", flush=True)  # a full device shows only now
        return status
    except OSError as error:
        if not isinstance(error, BrokenPipeError):  # as when the reader is `head`
            tell(args, unusable(error).note)
        if error.filename is None:  # or Python would try the output again as it exits
            os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
        return 2
    except InputError as error:
        tell(args, *error.earlier_notes, error.note)
        return 2
    except KeyboardInterrupt:
        return 130
