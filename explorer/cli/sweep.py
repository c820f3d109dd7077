"""The `sweep` command."""

import argparse
from pathlib import Path
from typing import Any

from explorer.analysis.references import file_named
from explorer.cli.arguments import SETTINGS, add_flags, given, new_parser
from explorer.cli.output import tell
from explorer.common import InputError, Note, writing
from explorer.export.csv_text import sweep_csv
from explorer.tables import Source, read_reference
from explorer.testers import PROPERTIES
from explorer.workspace.plan_settings import REFERENCES
from explorer.workspace.sweep import KEYWORDS, sweep
from explorer.workspace.sweep_grid import AT_EPSILON, WORST, combinations, typed_values

LISTS = [name for name in KEYWORDS if name not in ("n", "reference", "statistic", "proved")]


def arguments() -> argparse.ArgumentParser:
    about = "Plans every combination of some settings, each a value or a list such as 10,100,1000."
    parser = new_parser("sweep", f"{about} With --distance, which may be 'worst', it simulates them too.")
    add = parser.add_argument
    add("property", choices=PROPERTIES)
    add("--n", action="append", help="The numbers of categories; twice for independence.")
    forms = f"a file, a ratio such as 9:3:3:1, or with --n any of {', '.join(REFERENCES)}"
    add("--reference", help=f"For identity: {forms}.")
    add_flags(parser, LISTS, type=str, choices=None)
    add_flags(parser, ["proved"])
    add("--csv", type=Path, metavar="OUT.csv", help="Write the table there, and not to the output.")
    return parser


def run(args: argparse.Namespace) -> None:
    settings: dict[str, Any] = given(args, ["proved"])
    for name, text in given(args, LISTS).items():
        settings[name] = typed_values(text, SETTINGS[name], (WORST, AT_EPSILON) if name == "distance" else ())
    if args.n:
        if len(args.n) != PROPERTIES[args.property].variables:
            raise InputError("Give n once for each variable.", "n")
        sizes = {f"n{index}": typed_values(text, SETTINGS["n"]) for index, text in enumerate(args.n)}
        if len(sizes) == 1:
            settings["n"] = sizes["n0"]
        else:
            settings["n"] = [tuple(each.values()) for each in combinations(sizes)]
    file = file_named(args.reference)
    if args.reference:
        settings["reference"] = read_reference(Source(file)) if file else args.reference.split(",")
    if args.csv:
        writing.spare(args.csv, [file])
    table = sweep(args.property, **{name: settings[name] for name in KEYWORDS if name in settings})
    text = sweep_csv(table.to_pylist())
    if failed := table.num_rows - table["problem"].null_count:
        cause = f"{failed:,} of {table.num_rows:,} combinations have no result"
        tell(args, Note(f"{cause}: see the column 'problem'."))
    if args.csv:
        writing.write_text(args.csv, text)
    else:
        print(text.replace("\r\n", "\n"), end="")
