"""The flags that several commands share."""

import argparse
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from explorer.common import InputError, writing
from explorer.testers import METHOD_TITLES, OPTIONS

PLAN_FLAGS = ("epsilon", "rho", "rows", "method", *OPTIONS)
READING_FLAGS: dict[str, dict[str, Any]] = {  # those that a reference takes too
    "sheet": {"help": "a workbook's sheet"},
    "missing": {"action": "append", "metavar": "CODE", "help": "a label that means missing; may be repeated"},
    "header": {"type": int, "metavar": "LINE", "help": "the header's line, or 0 for none"},
    "delimiter": {"help": "the character between cells"},
    "encoding": {"help": "such as utf-8 or cp1252"},
    "decimal": {"help": "the decimal mark: . or ,"},
}


def new_parser(command: str, description: str, **more: Any) -> argparse.ArgumentParser:
    # Abbreviated flags would break whenever a new flag began alike.
    name = f"replicable-explorer {command}".strip()
    return argparse.ArgumentParser(name, description=description, allow_abbrev=False, **more)


def add_plan_flags(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--n", type=int, action="append", help="the number of categories; twice for independence")
    add("--reference", type=Path, help="for identity: a file of labels and probabilities")
    add("--epsilon", type=float, help="tolerance ε: the least total variation distance that must be rejected")
    add("--rho", type=float, help="replicability ρ: the most that two labs may disagree")
    add("--rows", type=int, help="rows per data set, in place of --epsilon or --rho")
    add("--method", choices=METHOD_TITLES, help="plan: tuned by default; test: sequential on up to 200 cells")
    for option in OPTIONS.values():
        add(f"--{option.name}", type=type(option.limits[0]), help=option.tip)
    add(
        "--seed",
        type=int,
        help="the seed that labs share; without it, test takes the question's and plan draws one",
    )
    add("--save", type=Path, metavar="P.json", help="write the protocol")
    add("--json", action="store_true", help="print one JSON object")


def add_report_flags(add: Callable[..., Any]) -> None:
    add("--report", type=Path, metavar="OUT.html", help="write a report")
    add(
        "--rare-labels", action="store_true", help="let the report name labels that fewer than five rows hold"
    )


def add_reading_flags(add: Callable[..., Any], *, several_sheets: bool = False) -> None:
    sheets = {"sheet": {"action": "append", "help": "a workbook's sheet; or one for each sample"}}
    for name, details in (READING_FLAGS | sheets if several_sheets else READING_FLAGS).items():
        add(f"--{name}", **details)


def given(args: argparse.Namespace, names: Sequence[str]) -> dict[str, Any]:
    return {name: getattr(args, name) for name in names if getattr(args, name) is not None}


def check_outputs(args: argparse.Namespace, names: Sequence[str], inputs: Sequence[Path | None]) -> None:
    """No output may replace an input or another output, except that a protocol may be saved over itself."""
    outputs = [path for name in names if (path := getattr(args, name))]
    for index, output in enumerate(outputs):
        writing.spare(output, [*inputs, None if output is args.save else args.protocol])
        if any(output.resolve() == other.resolve() for other in outputs[:index]):
            raise InputError(f"{output} is named twice, so one file would replace the other. Give two names.")
