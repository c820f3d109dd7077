"""What the commands print. Only here do settings become flags."""

import argparse
import json
import sys
from typing import Any

from explorer.cli.arguments import flag_of
from explorer.common import Note
from explorer.common.documents import as_json
from explorer.common.words import when


def tell(args: argparse.Namespace, *notes: Note) -> None:
    """To standard error, each with this command's flags for the settings that it concerns."""
    for note in notes:
        flags = [flag_of(name) for name in note.settings if name in args]
        kind = "error" if note.severity == "error" else "note"
        print(f"{kind}: {note.text}" + when(flags, f" ({', '.join(flags)})"), file=sys.stderr)


def show(args: argparse.Namespace, values: dict[str, Any], *lines: str) -> None:
    print(json.dumps(as_json(values)) if args.json else "\n".join(lines))
