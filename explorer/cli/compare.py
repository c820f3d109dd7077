"""The `compare` command."""

import argparse
from pathlib import Path

from explorer.analysis.compare import READING, compare
from explorer.cli.arguments import (
    add_data_flags,
    add_flags,
    add_saving_flags,
    check_outputs,
    given,
    new_parser,
)
from explorer.cli.output import show, tell, write_files

USAGE = """%(prog)s FIRST SECOND [LATER ...] --epsilon E --rho R [options]
       %(prog)s --protocol P.json FIRST SECOND [LATER ...] [options]"""


def arguments() -> argparse.ArgumentParser:
    parser = new_parser(
        "compare", "Tells which columns differ between the first table and each later one.", usage=USAGE
    )
    add = parser.add_argument
    add("files", nargs="+", type=Path, metavar="FILE", help="two tables or more, or one with --group-column")
    add_flags(parser, ["epsilon", "rho", "margin", "seed"])
    add("--bins", type=int, help="About how many bins for numbers, dates and times; 0 for none.")
    add_saving_flags(parser)
    add_data_flags(parser, READING)
    return parser


def run(args: argparse.Namespace) -> None:
    check_outputs(args, ("save", "report"), args.files)
    settings = given(args, ("epsilon", "rho", "margin", "seed", "bins", "protocol", *READING))
    report = compare(*args.files, **settings)
    tell(args, *report.notes)
    write_files(args, report)
    protocol = report.protocol
    show(args, report.to_dict(), report.text(), f"Seed {protocol.seed}; protocol {protocol.fingerprint()}.")
