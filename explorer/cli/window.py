"""Without a command, the window opens."""

import argparse
from pathlib import Path

from explorer.cli.arguments import new_parser
from explorer.common.words import VERSION
from explorer.gui import application


def arguments() -> argparse.ArgumentParser:
    description = "Replicable hypothesis tests for categorical data. Opens the window."
    commands = (
        "test (a verdict on data), compare (which columns changed), plan (rows, ε or ρ), sweep (a grid of "
        "settings), render (a figure or a lesson), add-to-menu"
    )
    parser = new_parser("", description, epilog=f"commands, each with its own --help: {commands}")
    parser.add_argument("file", nargs="?", type=Path, help="an experiment, a protocol or data")
    parser.add_argument("--version", action="version", version=f"replicable-explorer {VERSION}")
    return parser


def run(args: argparse.Namespace) -> int:
    return application.run(args.file)
