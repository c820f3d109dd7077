"""The flags that several commands share."""

import argparse
import codecs
import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from explorer.charts.figure_options import FigureOptions
from explorer.common import InputError, writing
from explorer.common.settings import settings_of
from explorer.simulation.truths.references import REFERENCES, TRIALS
from explorer.tables import ReadOptions
from explorer.testers import OPTIONS
from explorer.workspace.experiment import Experiment

PLAN_FLAGS = ("epsilon", "rho", "rows", "method", *OPTIONS)
SETTINGS = (
    settings_of(Experiment) | settings_of(ReadOptions) | settings_of(FigureOptions) | {"trials": TRIALS}
)
ESCAPE = re.compile(r"\\([\\'nrt]|x[0-9a-f]{2}|u[0-9a-f]{4})")  # those that a note writes


def new_parser(command: str, description: str, **more: Any) -> argparse.ArgumentParser:
    # Abbreviated flags would break whenever a new flag began alike.
    name = f"replicable-explorer {command}".strip()
    return argparse.ArgumentParser(name, description=description, allow_abbrev=False, **more)


def add_flags(parser: Any, names: Iterable[str], **changes: Any) -> None:
    """One for each of these settings, as it is declared but for the `changes`."""
    for name in names:
        declared = SETTINGS[name]
        details: dict[str, Any] = {"help": declared.tip.replace("%", "%%"), "dest": name}
        if declared.limits:
            details["type"] = type(declared.limits[0])
        if declared.choices:
            details["choices"] = [choice for choice, title in declared.choices.items() if title]
        if declared.is_list:
            details["action"] = "append"
        if declared.default is False:
            details |= {"action": "store_true", "default": None}
        if declared.default is True:
            details |= {"action": "store_false", "default": None, "help": f"Leave out {declared.tip.lower()}"}
        parser.add_argument(flag_of(name), **details | changes)


def with_codes_attached(words: Sequence[str]) -> list[str]:
    """Lets `--missing` take a code as a note prints it. argparse would take one such as -9,0 for a flag."""
    attached: list[str] = []
    for word in words:
        if attached[-1:] == ["--missing"] and not re.match("--[a-z]", word):
            word = f"{attached.pop()}={word}"
        flag, is_attached, code = word.partition("=")
        if flag == "--missing" and is_attached:
            bare = re.sub(r"""^(['"])(.*)\1$""", r"\2", code)
            plain = ESCAPE.sub(lambda escape: codecs.decode(escape[0], "unicode_escape"), bare)
            # A cell may also hold the quotes or the backslash itself.
            for form in dict.fromkeys([code, plain]):
                attached.append(f"--missing={'-- ' if form == '--' else form}")  # argparse drops "--"
        else:
            attached.append(word)
    return attached


def flag_of(name: str) -> str:
    declared = SETTINGS.get(name)
    word = (declared and declared.flag) or name.replace("_", "-")
    return f"--no-{word}" if declared and declared.default is True else f"--{word}"


def add_plan_flags(parser: argparse.ArgumentParser) -> None:
    add_flags(parser, ["n"], action="append", help="The number of categories; twice for independence.")
    forms = "a file of labels and probabilities, a ratio such as round:wrinkled=3:1"
    parser.add_argument("--reference", help=f"For identity: {forms}, or one of {', '.join(REFERENCES)}.")
    add_flags(parser, ["trials", "mean"])
    add_flags(parser, ["chance"], type=str)  # which may be a fraction
    add_flags(parser, [*PLAN_FLAGS, "seed"])
    add_saving_flags(parser)


def add_saving_flags(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--save", type=Path, metavar="P.json", help="Write the protocol.")
    parser.add_argument("--json", action="store_true", help="Print one JSON object.")


def add_data_flags(parser: argparse.ArgumentParser, reading: Iterable[str]) -> None:
    """For a command that judges data."""
    add = parser.add_argument
    add("--protocol", type=Path, metavar="P.json", help="Take the settings from a saved protocol.")
    add("--report", type=Path, metavar="OUT.html", help="Write a report.")
    add("--rare-labels", action="store_true", help="Let it name labels that fewer than five rows hold.")
    group = parser.add_argument_group("reading (worked out where left out; repeat a flag for several values)")
    add_flags(group, [name for name in reading if name != "sheet"])
    add_flags(group, ["sheet"], action="append", help="A workbook's sheet, or one for each sample.")


def given(args: argparse.Namespace, names: Iterable[str]) -> dict[str, Any]:
    return {name: getattr(args, name) for name in names if getattr(args, name) is not None}


def check_outputs(args: argparse.Namespace, names: Sequence[str], inputs: Sequence[Path | None]) -> None:
    """No output may replace an input or another output, except that a protocol may be saved over itself."""
    outputs = [path for name in names if (path := getattr(args, name))]
    for index, output in enumerate(outputs):
        writing.spare(output, [*inputs, None if output is args.save else args.protocol])
        if any(output.resolve() == other.resolve() for other in outputs[:index]):
            raise InputError(f"{output} is named twice, so one file would replace the other. Give two names.")
