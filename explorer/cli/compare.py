"""The `compare` command."""

import argparse
from pathlib import Path

from explorer.analysis.compare import READING, compare
from explorer.cli.arguments import add_reading_flags, add_report_flags, check_outputs, given, new_parser
from explorer.cli.output import show, tell
from explorer.common import InputError
from explorer.gui import qt

USAGE = """%(prog)s FIRST SECOND --epsilon E --rho R [options]
       %(prog)s --protocol P.json FIRST SECOND [options]"""


def arguments() -> argparse.ArgumentParser:
    parser = new_parser("compare", "Tells which columns differ between two tables.", usage=USAGE)
    add = parser.add_argument
    add("files", nargs="+", type=Path, metavar="FILE", help="two tables, or one with --group-column")
    add("--protocol", type=Path, metavar="P.json", help="compare under a saved protocol")
    add("--epsilon", type=float, help="tolerance ε: the least change that must be found")
    add("--rho", type=float, help="replicability ρ, for each column")
    add("--margin", type=float, help="the greatest change that should count as steady")
    add("--seed", type=int, help="the seed that labs share; by default, that of the columns' names")
    add("--bins", type=int, help="about how many bins for numbers, dates and times (default: 10)")
    add("--save", type=Path, metavar="P.json", help="write the protocol")
    add_report_flags(add)
    add("--json", action="store_true", help="print one JSON object")
    add = parser.add_argument_group("reading (worked out where left out)").add_argument
    add("--column", dest="columns", action="append", metavar="C", help="compare only this; may be repeated")
    add("--group-column", metavar="C", help="the column that splits one table in two")
    add("--group", dest="groups", action="append", metavar="G", help="a group to compare; twice")
    add_reading_flags(add, several_sheets=True)
    return parser


def run(args: argparse.Namespace) -> None:
    if len(args.files) > 2:
        raise InputError(f"A comparison takes two tables, not {len(args.files)}.")
    check_outputs(args, ("save", "report"), args.files)
    report = compare(
        *args.files, **given(args, ("epsilon", "rho", "margin", "seed", "bins", "protocol", *READING))
    )
    tell(args, *report.notes)
    if args.save:
        report.protocol.save(args.save)
    if args.report:
        qt.offscreen()
        from explorer.gui.rendering import write_comparison

        write_comparison(report, args.report, args.rare_labels)
    protocol = report.protocol
    show(args, report.to_dict(), report.text(), f"Seed {protocol.seed}; protocol {protocol.fingerprint()}.")
