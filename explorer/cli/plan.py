"""The `plan` command."""

import argparse

from explorer.analysis.plan_wording import (
    borrowed_rows,
    in_rates,
    plan_summary,
    promised,
    proved_errors,
    rows_needed,
    upwards,
)
from explorer.analysis.protocol import Protocol
from explorer.analysis.references import as_reference, file_named
from explorer.analysis.sentences import SHARING_LABS
from explorer.cli.arguments import (
    PLAN_FLAGS,
    add_flags,
    add_plan_flags,
    given,
    new_parser,
)
from explorer.cli.output import show, tell
from explorer.common import checks, writing
from explorer.common.words import capitalised, percent, when
from explorer.sections.plan.typical import typical_rows
from explorer.simulation.truths.references import PARAMETERS
from explorer.tables import REFERENCE_OPTIONS, ReadOptions, Source, read_reference
from explorer.testers import PROPERTIES, plan
from explorer.testers.randomness import new_seed


def arguments() -> argparse.ArgumentParser:
    parser = new_parser("plan", "Given two of --rows, --epsilon and --rho, finds the third.")
    parser.add_argument("property", choices=PROPERTIES)
    add_plan_flags(parser)
    add_flags(parser, ["proved"])
    reading = parser.add_argument_group("reading the reference (worked out where left out)")
    add_flags(reading, REFERENCE_OPTIONS)
    return parser


def run(args: argparse.Namespace) -> None:
    options = ReadOptions(**given(args, REFERENCE_OPTIONS))
    file = file_named(args.reference)
    reference = as_reference(args.reference, args.n, **given(args, PARAMETERS))
    if file:
        reference = read_reference(Source(file), options)
    probabilities = reference.probabilities if reference else None
    tester = plan(args.property, n=args.n, reference=probabilities, **given(args, (*PLAN_FLAGS, "proved")))
    tell(args, *(reference.notes if reference else ()))
    rho, values = promised(tester), plan_summary(tester)
    margin = when(tester.margin, f", margin = {tester.margin:.4g}")
    asked = f"{tester.method}, ε = {tester.epsilon:.4g}{margin}, ρ = {tester.rho:.4g}"
    lines = [f"{capitalised(rows_needed(tester))} ({asked}).", in_rates(tester)]
    if tester.statistic.stops_early and not args.json:
        lines += filter(None, [typical_rows(tester)])
    if rho and tester.bounds:
        split = percent(upwards(tester.bounds.disagreement))
        lines.append(f"{SHARING_LABS} disagree at most {split} of the time (proved).")
        lines.append(f"{proved_errors(tester.bounds)} (proved).")
    elif rho:
        lines.append(
            f"{SHARING_LABS} disagree, and each errs, with probability at most {rho:.3g} (simulated)."
        )
    else:
        lines.append("No replicability is promised.")
    if not tester.procedure.replicable:
        lines.append(borrowed_rows(tester))
    if args.save:
        writing.spare(args.save, [file])
        protocol = Protocol(tester, new_seed() if args.seed is None else checks.seed(args.seed), reference)
        protocol.save(args.save)
        values |= {"seed": protocol.seed, "fingerprint": protocol.fingerprint()}
        lines.append(f"Saved protocol {protocol.fingerprint()} with seed {protocol.seed} as {args.save}.")
    show(args, values, *lines)
