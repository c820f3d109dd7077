"""The `plan` command."""

import argparse

from explorer.analysis.plan_wording import promised, rows_needed
from explorer.analysis.protocol import Protocol
from explorer.cli.arguments import PLAN_FLAGS, add_plan_flags, given, given_reference, given_seed, new_parser
from explorer.cli.output import plan_summary, show, tell
from explorer.common import writing
from explorer.testers import PROPERTIES, plan


def arguments() -> argparse.ArgumentParser:
    parser = new_parser("plan", "Given two of --rows, --epsilon and --rho, finds the third.")
    parser.add_argument("property", choices=PROPERTIES)
    add_plan_flags(parser)
    return parser


def run(args: argparse.Namespace) -> None:
    reference = given_reference(args)
    probabilities = reference.probabilities if reference else None
    tester = plan(args.property, n=args.n, reference=probabilities, **given(args, PLAN_FLAGS))
    tell(args, *(reference.notes if reference else ()))
    rho, values = promised(tester), plan_summary(tester)
    lines = [f"{rows_needed(tester)} ({tester.method}, ε = {tester.epsilon:.4g}, ρ = {tester.rho:.4g})."]
    if rho:
        lines.append(f"Two labs disagree, and each errs, with probability at most {rho:.3g}.")
    else:
        lines.append("No replicability is promised.")
    if args.save:
        writing.spare(args.save, [args.reference])
        protocol = Protocol(tester, given_seed(args), reference)
        protocol.save(args.save)
        values |= {"seed": protocol.seed, "fingerprint": protocol.fingerprint()}
        lines.append(f"Saved protocol {protocol.fingerprint()} with seed {protocol.seed} as {args.save}.")
    show(args, values, *lines)
