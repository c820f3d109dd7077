"""The `test` command."""

import argparse
from pathlib import Path

from explorer.analysis.analyse import READING, analyse
from explorer.cli.arguments import (
    PLAN_FLAGS,
    add_plan_flags,
    add_reading_flags,
    add_report_flags,
    check_outputs,
    given,
    new_parser,
)
from explorer.cli.output import show, tell
from explorer.common.notes import Note
from explorer.gui import qt
from explorer.tables import SHAPES
from explorer.testers import PROPERTIES

SHOWN_ROWS = 15
SHAPES_HELP = (
    "a row per observation, labels with counts, a cross-table, trials with successes, counts in one row, "
    "or observed beside expected"
)
USAGE = """%(prog)s PROPERTY FILE... --epsilon E --rho R [options]
       %(prog)s --protocol P.json FILE... [options]"""


def arguments() -> argparse.ArgumentParser:
    description = f"Gives a verdict on data. PROPERTY is one of: {', '.join(PROPERTIES)}."
    parser = new_parser("test", description, usage=USAGE)
    parser.add_argument(
        "words", nargs="+", metavar="FILE", help="CSV, TSV, gzip, Excel, Parquet, SPSS or Stata"
    )
    parser.add_argument("--protocol", type=Path, metavar="P.json", help="test under a saved protocol")
    add_plan_flags(parser)
    add_report_flags(parser.add_argument)
    parser.add_argument("--save-result", type=Path, metavar="R.json", help="write the result, for other labs")
    add = parser.add_argument_group("reading (worked out where left out)").add_argument
    add("--column", dest="columns", action="append", metavar="C", help="a column of labels; twice for two")
    add("--count-column", metavar="C", help="the column of counts")
    add("--group-column", metavar="C", help="the column that splits one file into two samples")
    add("--group", dest="groups", action="append", metavar="G", help="a group to compare; twice or more")
    add("--shape", choices=SHAPES, help=SHAPES_HELP)
    add("--bins", metavar="B", help="for measurements: how many, edges such as 0,10,20, or 0 for none")
    add_reading_flags(add, several_sheets=True)
    add("--reference-sheet", metavar="SHEET", help="the reference's sheet")
    return parser


def run(args: argparse.Namespace) -> int:
    check_outputs(args, ("save", "report", "save_result"), [*map(Path, args.words), args.reference])
    result = analyse(
        *args.words,
        **given(args, (*PLAN_FLAGS, *READING, "n", "reference", "reference_sheet", "seed", "protocol")),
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
    tables = [result.table(), *([result.pairs_table()] if result.pairs else [])]
    show(args, result.to_dict(), *result.summary(), *(f"\n{table.text(SHOWN_ROWS)}" for table in tables))
    if result.shortage:
        tell(args, result.shortage.note)
        if result.suits_sequential and not args.protocol:
            tell(args, Note("With --method sequential, any number of rows can give a verdict."))
    return 2 if result.shortage else 0
