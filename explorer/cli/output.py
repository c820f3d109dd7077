"""What the commands print. Only here do settings become flags."""

import argparse
import json
import sys
from typing import Any

from explorer.analysis.comparison import Comparison
from explorer.analysis.result import Result
from explorer.cli.arguments import flag_of
from explorer.common import Note
from explorer.common.documents import as_json
from explorer.common.words import when
from explorer.gui import qt


def tell(args: argparse.Namespace, *notes: Note) -> None:
    """To standard error, each with this command's flags for the settings that it concerns."""
    for note in notes:
        flags = [flag_of(name) for name in note.settings if name in args]
        kind = "error" if note.severity == "error" else "note"
        print(f"{kind}: {note.text}" + when(flags, f" ({', '.join(flags)})"), file=sys.stderr)


def show(args: argparse.Namespace, values: dict[str, Any], *lines: str) -> None:
    print(json.dumps(as_json(values)) if args.json else "\n".join(lines))


def write_files(args: argparse.Namespace, subject: Result | Comparison) -> None:
    """Its protocol and its report, where they are asked for."""
    if args.save:
        subject.protocol.save(args.save)
    if args.report:
        qt.offscreen()
        from explorer.gui.rendering import write_report

        write_report(subject, args.report, args.rare_labels)
