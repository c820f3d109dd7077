"""The `test` command."""

import argparse
from dataclasses import asdict, fields
from pathlib import Path
from typing import Any

from explorer import tables
from explorer.analysis.analysis import Analysis, analysis, planned_analysis
from explorer.cli.arguments import PLAN_FLAGS, add_plan_flags, given, given_reference, given_seed, new_parser
from explorer.cli.output import plan_summary, show, tell
from explorer.common import InputError, checks, writing
from explorer.common.notes import Note
from explorer.gui import qt
from explorer.testers import PROPERTIES
from explorer.workspace import loading

USAGE = """%(prog)s PROPERTY FILE [FILE2] --epsilon E --rho R [options]
       %(prog)s --protocol P.json FILE [FILE2] [options]"""


def arguments() -> argparse.ArgumentParser:
    description = f"Gives a verdict on data. PROPERTY is one of: {', '.join(PROPERTIES)}."
    parser = new_parser("test", description, usage=USAGE)
    parser.add_argument("words", nargs="+", metavar="FILE", help="CSV, TSV, gzip, Excel or Parquet")
    parser.add_argument("--protocol", type=Path, metavar="P.json", help="test under a saved protocol")
    add_plan_flags(parser)
    parser.add_argument("--report", type=Path, metavar="OUT.html", help="write a report")
    add = parser.add_argument_group("reading (worked out where left out)").add_argument
    add("--column", dest="columns", action="append", metavar="C", help="a column of labels; twice for two")
    add("--count-column", metavar="C", help="the column of counts")
    add("--group-column", metavar="C", help="the column that splits one file into two samples")
    add("--group", dest="groups", action="append", metavar="G", help="twice: the two groups to compare")
    add("--shape", choices=tables.SHAPES, help="a row per observation, labels with counts, or a cross-table")
    add("--sheet", help="a workbook's sheet")
    add("--missing", action="append", metavar="CODE", help="a label that means missing; may be repeated")
    add("--header", type=int, metavar="LINE", help="the header's line, or 0 for none")
    add("--delimiter", help="the character between cells")
    add("--encoding", help="such as utf-8 or cp1252")
    add("--decimal", help="the decimal mark: . or ,")
    return parser


def run(args: argparse.Namespace) -> int:
    result = _analysis(args)
    tell(args, result.domain_note, *result.notes)
    verdict, (value, freedom, p) = result.verdict, result.chi_square
    if args.save:
        result.protocol.save(args.save)
    if args.report:
        qt.offscreen()
        from explorer.gui.rendering import write_report

        write_report(result, args.report)
    look = result.look
    undecided: dict[str, Any] = {
        "reject": None,
        "statistic": look.statistic,
        "threshold": look.threshold,
        "stage": None,
        "stages": [],
    }
    values = asdict(verdict) if verdict else undecided | {"seed": result.protocol.seed}
    values |= plan_summary(result.protocol.tester) | {"rows_read": list(result.dataset.rows)}
    values["chi_square"] = {"statistic": value, "freedom": freedom, "p": p}
    reasons = result.reason(), result.promise(), result.rows_sentence(), result.chi_square_sentence()
    show(args, values, result.sentence(), *filter(None, reasons))
    if result.shortage:
        tell(args, result.shortage.note)
        if result.suits_sequential and not args.protocol:
            tell(args, Note("With --method sequential, any number of rows can give a verdict."))
    return 2 if result.shortage else 0


def _analysis(args: argparse.Namespace) -> Analysis:
    protocol = loading.load_protocol(args.protocol) if args.protocol else None
    if protocol is None:
        name, paths = checks.choice(args.words[0], "property", PROPERTIES), args.words[1:]
    else:
        for flag in given(args, (*PLAN_FLAGS, "n", "reference", "seed")):
            raise InputError(f"The protocol fixes --{flag}. Leave out that flag, or --protocol.")
        name = protocol.tester.property
        paths = args.words[args.words[0] == name :]
    if not protocol and len(given(args, ("epsilon", "rho", "rows"))) < 2:
        cure = "Give --epsilon and --rho, or --protocol."
        raise InputError(f"A test needs a tolerance and a replicability. {cure}")
    inputs = [*map(Path, paths), args.reference]
    for output in filter(None, (args.save, args.report)):
        writing.spare(output, [*inputs, args.protocol if output is args.report else None])
    options = tables.ReadOptions(**given(args, [field.name for field in fields(tables.ReadOptions)]))
    kind, sources = PROPERTIES[name], [tables.Source(Path(path)) for path in paths]
    dataset = tables.read_dataset(sources, options, samples=kind.data_sets, variables=kind.variables)
    if protocol:
        return analysis(dataset, protocol)
    n, seed, reference = tuple(args.n or ()), given_seed(args), given_reference(args)
    return planned_analysis(dataset, name, seed=seed, n=n, reference=reference, **given(args, PLAN_FLAGS))
