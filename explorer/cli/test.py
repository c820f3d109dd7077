"""The `test` command."""

import argparse
from pathlib import Path

from explorer.analysis.analyse import FITTING, READING, analyse
from explorer.analysis.references import file_named
from explorer.cli.arguments import (
    PLAN_FLAGS,
    add_data_flags,
    add_flags,
    add_plan_flags,
    check_outputs,
    given,
    new_parser,
)
from explorer.cli.output import show, tell
from explorer.common.notes import Note
from explorer.gui import qt
from explorer.testers import PROPERTIES

SHOWN_ROWS = 15
USAGE = """%(prog)s PROPERTY FILE... --epsilon E --rho R [options]
       %(prog)s --protocol P.json FILE... [options]"""


def arguments() -> argparse.ArgumentParser:
    description = f"Gives a verdict on data. PROPERTY is one of: {', '.join(PROPERTIES)}."
    parser = new_parser("test", description, usage=USAGE)
    parser.add_argument(
        "words", nargs="+", metavar="FILE", help="CSV, TSV, gzip, Excel, Parquet, SPSS or Stata"
    )
    add_plan_flags(parser)
    add_flags(parser, ["fitted"])
    add_data_flags(parser, READING)
    parser.add_argument("--reference-sheet", metavar="SHEET", help="The reference's sheet.")
    parser.add_argument(
        "--save-result", type=Path, metavar="R.json", help="Write the result, for other labs."
    )
    return parser


def run(args: argparse.Namespace) -> int:
    check_outputs(
        args, ("save", "report", "save_result"), [*map(Path, args.words), file_named(args.reference)]
    )
    result = analyse(
        *args.words,
        **given(
            args, (*PLAN_FLAGS, *FITTING, *READING, "n", "reference", "reference_sheet", "seed", "protocol")
        ),
    )
    tell(args, result.domain_note, *result.notes)
    if args.save:
        result.protocol.save(args.save)
    if args.save_result:
        result.save(args.save_result)
    if args.report:
        qt.offscreen()
        from explorer.gui.rendering import write_report

        write_report(result, args.report, args.rare_labels)
    tables = [result.counts_table(), *([result.pairs_table()] if result.pairs else [])]
    show(args, result.to_dict(), *result.summary(), *(f"\n{table.text(SHOWN_ROWS)}" for table in tables))
    if result.shortage:
        tell(args, result.shortage.note)
        if result.suits_sequential and not args.protocol:
            tell(args, Note("With --method sequential, any number of rows can give a verdict."))
    return 2 if result.shortage else 0
