"""Without a command, the window opens."""

import argparse
from pathlib import Path

from explorer.cli.arguments import new_parser
from explorer.gui import application


def arguments() -> argparse.ArgumentParser:
    epilog = (
        "commands, each with its own --help: test (a verdict on data), plan (rows, ε or ρ), render (a figure)"
    )
    parser = new_parser(
        "", "Replicable hypothesis tests for categorical data. Opens the window.", epilog=epilog
    )
    parser.add_argument("file", nargs="?", type=Path, help="an experiment, a protocol or data")
    return parser


def run(args: argparse.Namespace) -> int:
    return application.run(args.file)
