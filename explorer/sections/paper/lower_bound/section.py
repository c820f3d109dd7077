"""The Lower bounds page: the paper's argument in six steps."""

from typing import Any

from explorer.analysis.plan_wording import rows_needed
from explorer.common.words import in_a_line, number, when
from explorer.lower_bounds.instances import DEFINITIONS, hard_instance
from explorer.sections.paper.lower_bound import exact_steps, simulated_steps
from explorer.sections.paper.lower_bound.asymmetric_step import asymmetric_step
from explorer.sections.view import Job, View
from explorer.simulation import Cache
from explorer.workspace.experiment import Experiment
from explorer.workspace.inquiry import USUAL, Inquiry
from explorer.workspace.settings import ACCEPTANCE, ANY_TESTER, CONSEQUENCE, INFORMATION, INSTANCE, WALK

TITLES = {
    INSTANCE: "1  Hard instance",
    INFORMATION: "2  Information",
    ACCEPTANCE: "3  Acceptance",
    WALK: "4  Walk",
    ANY_TESTER: "5  Any tester",
    CONSEQUENCE: "6  Consequence",
}
STEPS = {
    INSTANCE: exact_steps.instance_step,
    INFORMATION: exact_steps.information_step,
    ACCEPTANCE: simulated_steps.acceptance_step,
    WALK: exact_steps.walk_step,
    CONSEQUENCE: simulated_steps.consequence_step,
}
BORROWED = "The paper has no instance of its own for {}; this is uniformity's."
ROWS_BELOW_PLAN = 8
TELLING = {"n": 100_000, "m": 10_000, "epsilon": 0.2, "xi": 0.2, "solve_for": "rows"}


def bounds(experiment: Experiment, cache: Cache, inquiry: Inquiry = USUAL) -> Job:
    asked, solved = experiment, experiment.tester
    name = asked.property if asked.property in DEFINITIONS and asked.section != ANY_TESTER else "uniformity"
    method = asked.method if asked.procedure.replicable else "tuned"  # χ² takes its rows
    shared: dict[str, Any] = {
        "epsilon": solved.epsilon,
        "rho": solved.rho,
        "solve_for": "rows",
        "threshold": None,
    }
    if solved.statistic.stops_early:
        method, rival = "tuned", asked.rival("tuned")
        shared |= {"method": method, "epsilon": rival.epsilon, "rho": rival.rho}
    experiment = asked.edited(property=name, **shared)
    tester, most = experiment.tester, DEFINITIONS[name].most_rows(experiment.n)
    m = experiment.m or max(min(tester.rows // ROWS_BELOW_PLAN, most // 2), 1)
    hard = hard_instance(name, n=experiment.n, m=m, epsilon=tester.epsilon, xi=experiment.xi)
    step, too_small = tester.epsilon * tester.rho, name == "closeness" and most < tester.rows // 4
    nearby = round(hard.xi - step if hard.xi >= step else hard.xi + step, 12)
    detail = [
        when(name != asked.property, BORROWED.format(asked.property)),
        f"The {method.title()} method takes {rows_needed(tester)}. Six steps show why no replicable "
        "test of fixed size can do with far fewer.",
        when(solved.statistic.stops_early, "Stopping early lowers the mean rows, and not the most."),
        when(too_small, "This instance only bites where those rows are fewer than the categories."),
    ]
    settings = {"instance": name, "n": f"{hard.n:,}", "m": f"{m:,}", "ε": number(hard.epsilon)}
    settings |= {"ρ": number(tester.rho), "ξ": number(hard.xi), "seed": str(asked.seed)}
    view = View(
        asked,
        "",
        " ".join(filter(None, detail)),
        sections=TITLES,
        parameters=f"{in_a_line(settings)}.",
        solved={"m": m, "epsilon": tester.epsilon, "rho": tester.rho},
        limits={"xi": min(2 * hard.epsilon, 1)},
        offers=(("Show a setting where it bites", TELLING),) * too_small,
        subject=(hard, nearby),
    )
    if asked.section == ANY_TESTER:
        yield from asymmetric_step(view, hard, inquiry.tilt, asked.seed)
    else:
        yield from STEPS.get(asked.section, STEPS[CONSEQUENCE])(view, experiment, hard, nearby)
