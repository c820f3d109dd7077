"""What the commands print. Only here do settings become flags."""

import argparse
import json
import sys
from typing import Any

from explorer.common import Note
from explorer.common.words import when
from explorer.testers import Tester

FLAGS = {"columns": "--column", "groups": "--group"}


def tell(args: argparse.Namespace, *notes: Note) -> None:
    """To standard error, each with this command's flags for the settings that it concerns."""
    for note in notes:
        flags = [FLAGS.get(name, f"--{name.replace('_', '-')}") for name in note.settings if name in args]
        kind = "error" if note.severity == "error" else "note"
        print(f"{kind}: {note.text}" + when(flags, f" ({', '.join(flags)})"), file=sys.stderr)


def plan_summary(tester: Tester) -> dict[str, Any]:
    names = ("property", "method", "n", "epsilon", "margin", "rho", "promised_rho")
    return {name: getattr(tester, name) for name in names} | {"rows_needed": tester.rows}


def show(args: argparse.Namespace, values: dict[str, Any], *lines: str) -> None:
    # JSON has no infinity, which χ² gives for a count of probability 0. NaN is a fault, and raises.
    finite = json.loads(json.dumps(values), parse_constant={"Infinity": sys.float_info.max}.__getitem__)
    print(json.dumps(finite) if args.json else "\n".join(lines))
