"""The command line: arguments in, text or JSON out."""

import argparse
import json
import sys
from collections.abc import Sequence
from dataclasses import asdict, fields
from pathlib import Path
from typing import Any

from explorer import tables
from explorer.analysis.analysis import Analysis, analysis, planned_analysis
from explorer.analysis.protocol import Protocol
from explorer.common import checks, documents, writing
from explorer.common.errors import InputError
from explorer.gui import application
from explorer.testers import randomness
from explorer.testers.planner import plan
from explorer.testers.properties.registry import METHOD_TITLES, PROPERTIES
from explorer.testers.tester import Tester
from explorer.views import wording
from explorer.workspace import experiment_file, resources

PLAN_FLAGS = ("epsilon", "rho", "rows", "method", "alpha", "pool", "repetitions")


def main(arguments: Sequence[str] | None = None) -> int:
    arguments = list(sys.argv[1:] if arguments is None else arguments)
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):  # ε and ρ must not crash a console that lacks them
            stream.reconfigure(errors="backslashreplace")
    commands = {
        "test": (_test_parser, _test),
        "plan": (_plan_parser, _plan),
        "render": (_render_parser, _render),
    }
    try:
        if arguments and arguments[0] in commands:
            parser, command = commands[arguments[0]]
            args = parser().parse_intermixed_args(arguments[1:])
            if getattr(args, "alpha", None) and args.method != "classical":
                _note("--alpha only matters with --method classical.")
            command(args)
            return 0
        return application.run(_window_parser().parse_args(arguments).file)
    except InputError as error:
        print(f"error: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130


def _parser(command: str, description: str, **more: Any) -> argparse.ArgumentParser:
    # Abbreviated flags would break whenever a new flag began alike.
    return argparse.ArgumentParser(
        f"replicable-explorer {command}".strip(), description=description, allow_abbrev=False, **more
    )


def _window_parser() -> argparse.ArgumentParser:
    epilog = (
        "commands, each with its own --help: test (a verdict on data), plan (rows, ε or ρ), render (a figure)"
    )
    parser = _parser("", "Replicable hypothesis tests for categorical data. Opens the window.", epilog=epilog)
    parser.add_argument("file", nargs="?", type=Path, help="an experiment, a protocol or data")
    return parser


def _add_plan_flags(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--n", type=int, action="append", help="the number of categories; twice for independence")
    add("--reference", type=Path, help="for identity: a file of labels and probabilities")
    add("--epsilon", type=float, help="tolerance ε: the least total variation distance that must be rejected")
    add("--rho", type=float, help="replicability ρ: the most that two labs may disagree")
    add("--rows", type=int, help="rows per data set, in place of --epsilon or --rho")
    add("--method", choices=METHOD_TITLES, help="default: tuned")
    add("--alpha", type=float, help="the level of the classical method (default: 0.05)")
    add("--pool", type=int, help="Algorithm 2's pool factor")
    add("--repetitions", type=int, help="Algorithm 2's runs of Algorithm 1")
    add("--seed", type=int, help="the seed that labs share; without it, one is drawn")
    add("--save", type=Path, metavar="P.json", help="write the protocol")
    add("--json", action="store_true", help="print one JSON object")


def _plan_parser() -> argparse.ArgumentParser:
    parser = _parser("plan", "Given two of --rows, --epsilon and --rho, finds the third.")
    parser.add_argument("property", choices=PROPERTIES)
    _add_plan_flags(parser)
    return parser


def _test_parser() -> argparse.ArgumentParser:
    usage = (
        "%(prog)s PROPERTY FILE [FILE2] --epsilon E --rho R [options]\n       %(prog)s --protocol P.json "
        "FILE [FILE2] [options]"
    )
    parser = _parser(
        "test", f"Gives a verdict on data. PROPERTY is one of: {', '.join(PROPERTIES)}.", usage=usage
    )
    parser.add_argument("words", nargs="+", metavar="FILE", help="CSV, TSV, gzip, Excel or Parquet")
    parser.add_argument("--protocol", type=Path, metavar="P.json", help="test under a saved protocol")
    _add_plan_flags(parser)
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


def _render_parser() -> argparse.ArgumentParser:
    parser = _parser("render", "Runs an experiment and draws its page. Needs no display.")
    parser.add_argument("experiment", nargs="?", help="a saved file or an example's name")
    parser.add_argument("out", nargs="?", type=Path, help="ends in .png, .svg or .pdf")
    parser.add_argument("--list", action="store_true", help="print the examples' names")
    return parser


def _given(args: argparse.Namespace, names: Sequence[str]) -> dict[str, Any]:
    return {name: getattr(args, name) for name in names if getattr(args, name) is not None}


def _reference(args: argparse.Namespace) -> tables.Reference | None:
    return tables.read_reference(tables.Source(args.reference)) if args.reference else None


def _seed(args: argparse.Namespace) -> int:
    return randomness.new_seed() if args.seed is None else checks.seed(args.seed)


def _note(*notes: str) -> None:
    for note in notes:
        print(f"note: {note}", file=sys.stderr)


def _summary(tester: Tester) -> dict[str, Any]:
    names = ("property", "method", "n", "epsilon", "rho", "promised_rho")
    return {name: getattr(tester, name) for name in names} | {"rows_needed": tester.rows}


def _print(args: argparse.Namespace, values: dict[str, Any], *lines: str) -> None:
    # JSON has no infinity, which χ² gives for a count of probability 0.
    finite = json.loads(json.dumps(values), parse_constant=lambda name: sys.float_info.max)
    print(json.dumps(finite) if args.json else "\n".join(lines))


def _plan(args: argparse.Namespace) -> None:
    reference = _reference(args)
    tester = plan(
        args.property, n=args.n, reference=reference and reference.probabilities, **_given(args, PLAN_FLAGS)
    )
    _note(*(reference.notes if reference else ()))
    rho, values = wording.promise(tester), _summary(tester)
    promise = (
        f"Two labs disagree, and each errs, with probability at most {rho:.3g}."
        if rho
        else "No replicability is promised."
    )
    lines = [
        f"{wording.rows(tester)} ({tester.method}, ε = {tester.epsilon:.4g}, ρ = {tester.rho:.4g}).",
        promise,
    ]
    if args.save:
        writing.spare(args.save, [args.reference])
        protocol = Protocol(tester, _seed(args), reference)
        protocol.save(args.save)
        values |= {"seed": protocol.seed, "fingerprint": protocol.fingerprint()}
        lines.append(f"Saved protocol {protocol.fingerprint()} with seed {protocol.seed} as {args.save}.")
    _print(args, values, *lines)


def _test(args: argparse.Namespace) -> None:
    found = _analysis(args)
    _note(found.domain_note, *found.notes)
    verdict, (value, freedom, p) = found.verdict, found.chi_square
    if args.save:
        found.protocol.save(args.save)
    if args.report:
        application.offscreen()
        from explorer.gui.rendering import write_report

        write_report(found, args.report)
    values = asdict(verdict) | _summary(found.protocol.tester) | {"rows_read": list(found.dataset.rows)}
    values["chi_square"] = {"statistic": value, "freedom": freedom, "p": p}
    lines = (
        found.sentence(),
        found.reason(),
        found.promise(),
        found.rows_sentence(),
        found.chi_square_sentence(),
    )
    _print(args, values, *lines)


def _analysis(args: argparse.Namespace) -> Analysis:
    protocol = experiment_file.load_protocol(args.protocol) if args.protocol else None
    if protocol is None:
        name, paths = checks.choice(args.words[0], "property", PROPERTIES), args.words[1:]
    else:
        for flag in _given(args, (*PLAN_FLAGS, "n", "reference", "seed")):
            raise InputError(f"The protocol fixes --{flag}. Leave out that flag, or --protocol.")
        name = protocol.tester.property
        paths = args.words[args.words[0] == name :]
    if not protocol and len(_given(args, ("epsilon", "rho", "rows"))) < 2:
        raise InputError(
            "A test needs a tolerance and a replicability. Give --epsilon and --rho, or --protocol."
        )
    for output in filter(None, (args.save, args.report)):
        writing.spare(
            output, [*map(Path, paths), args.reference, args.protocol if output is args.report else None]
        )
    options = tables.ReadOptions(**_given(args, [each.name for each in fields(tables.ReadOptions)]))
    kind, sources = PROPERTIES[name], [tables.Source(Path(path)) for path in paths]
    dataset = tables.read_dataset(sources, options, samples=kind.data_sets, variables=kind.variables)
    if protocol:
        return analysis(dataset, protocol)
    declared = tuple(args.n or ())
    return planned_analysis(
        dataset, name, seed=_seed(args), n=declared, reference=_reference(args), **_given(args, PLAN_FLAGS)
    )


def _render(args: argparse.Namespace) -> None:
    if args.list:
        print("\n".join(resources.examples()))
        return
    if args.out is None:
        raise InputError("Give an experiment and a file to write, or --list for the examples' names.")
    experiment = resources.open_experiment(args.experiment)
    application.offscreen()
    from explorer.gui.rendering import render

    render(experiment, args.out)
