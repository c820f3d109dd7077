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
from explorer.cli.output import show, tell, write_files
from explorer.common.notes import Note
from explorer.testers import PROPERTIES

SHOWN_ROWS = 15
USAGE = """%(prog)s PROPERTY FILE... --epsilon E --rho R [options]
       %(prog)s --protocol P.json FILE... [options]"""


def arguments() -> argparse.ArgumentParser:
    description = f"Gives a verdict on data. PROPERTY is one of: {', '.join(PROPERTIES)}."
    parser = new_parser("test", description, usage=USAGE)
    add = parser.add_argument
    add("words", nargs="+", metavar="FILE", help="CSV, TSV, gzip, Excel, Parquet, SPSS or Stata")
    add_plan_flags(parser)
    add_flags(parser, ["fitted"])
    add_data_flags(parser, READING)
    add("--reference-sheet", metavar="SHEET", help="The reference's sheet.")
    add("--save-result", type=Path, metavar="R.json", help="Write the result, for other labs.")
    return parser


def run(args: argparse.Namespace) -> int:
    inputs = [*map(Path, args.words), file_named(args.reference)]
    check_outputs(args, ("save", "report", "save_result"), inputs)
    names = *PLAN_FLAGS, *FITTING, *READING, "n", "reference", "reference_sheet", "seed", "protocol"
    result = analyse(*args.words, **given(args, names))
    tell(args, result.domain_note, *result.notes)
    if args.save_result:
        result.save(args.save_result)
    write_files(args, result)
    tables = [f"\n{table.text(SHOWN_ROWS)}" for table in result.tables_to_read()]
    show(args, result.to_dict(), *result.summary(), *tables)
    if result.shortage:
        tell(args, result.shortage.note)
        if result.suits_sequential and not args.protocol:
            tell(args, Note("With --method sequential, any number of rows can give a verdict."))
    return 2 if result.shortage else 0
