"""The view that each section of Plan begins with: the plan in words."""

from dataclasses import replace

from explorer.analysis.plan_wording import (
    basis,
    borrowed_rows,
    in_rates,
    plan_settings,
    promised,
    rows_needed,
)
from explorer.common.words import capitalised, in_a_line, number, percent, when
from explorer.lower_bounds import row_estimates
from explorer.sections.plan.rows import LARGEST_ORDINARY_ERROR, Goal, planned_rows
from explorer.sections.view import View, planned_values
from explorer.workspace.experiment import Experiment


def plan_in_words(experiment: Experiment) -> View:
    tester, rho, now = experiment.tester, promised(experiment.tester), Goal.of(experiment)
    rows, epsilon = rows_needed(tester), f"ε = {number(tester.epsilon)}"
    if rho is None:
        claim = f"With {rows}, this test promises no replicability"
    elif experiment.solve_for == "rows":
        claim = f"{rows} detect {epsilon}. Over all seeds, at most {percent(rho)} of pairs of labs disagree"
    elif experiment.solve_for == "epsilon":
        claim = f"{rows} afford a tolerance of {epsilon} at ρ = {percent(rho)}"
    else:
        claim = f"{rows} afford a replicability of ρ = {percent(now.rho)} at {epsilon}"
    headline = claim + when(rho and not tester.procedure.calibrated, f" ({basis(tester)})") + "."
    detail = ""
    if not tester.procedure.replicable:
        detail = f"{borrowed_rows(tester)} "
    elif now.rho <= LARGEST_ORDINARY_ERROR and not tester.statistic.stops_early:
        ordinary = row_estimates.ordinary_rows(tester.kind, now.shape, now.epsilon, now.rho)
        detail = f"A test with the same error rates that need not replicate takes about {ordinary:,}"
        tuned = planned_rows(tester.kind.methods["tuned"], now)
        detail += f", so replicability costs {number(tuned / ordinary, 2)} times the rows" if rho else ""
        detail += when(rho and tester.method != "tuned", " with Tuned") + ". "
    return replace(
        wordless_plan(experiment), headline=capitalised(headline), detail=detail + in_rates(tester)
    )


def wordless_plan(experiment: Experiment) -> View:
    tester = experiment.tester
    parameters = f"{in_a_line(plan_settings(tester))}."
    return View(experiment, "", parameters=parameters, solved=planned_values(tester), subject=tester)
