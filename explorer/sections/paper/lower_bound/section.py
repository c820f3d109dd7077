"""Paper › Lower bound: the paper's argument in six steps."""

from dataclasses import dataclass, replace
from typing import Any

from explorer.common.settings import Part, setting
from explorer.common.words import in_a_line, number, when
from explorer.lower_bounds.instances import DEFINITIONS, hard_instance
from explorer.sections.paper.lower_bound import exact_steps, simulated_steps
from explorer.sections.paper.lower_bound.asymmetric_step import asymmetric_step
from explorer.sections.paper.statements import outside_range
from explorer.sections.section import PAUSE, STEP, OnShow, Section, own_settings
from explorer.sections.view import Job, View
from explorer.simulation import Cache
from explorer.testers import ALPHA
from explorer.workspace.work import Work

TITLES = {
    "instance": "1  Hard instance",
    "information": "2  Information",
    "acceptance": "3  Acceptance",
    "walk": "4  Walk",
    "any tester": "5  Any tester",
    "consequence": "6  Consequence",
}
STEPS = {
    "instance": exact_steps.instance_step,
    "information": exact_steps.information_step,
    "acceptance": simulated_steps.acceptance_step,
    "walk": exact_steps.walk_step,
    "consequence": simulated_steps.consequence_step,
}
BORROWED = {
    "identity": "Identity has uniformity as a special case, and so its bound.",
    "independence": "The paper proves no lower bound for independence: that is open.",
}
THEOREMS = {"uniformity": "Theorem 1.3", "closeness": "Theorem 1.4"}
WIDER = "† The paper's ξ stops at ε. Ours runs to 2ε, where the distance is ε, which changes only constants."
ROWS_BELOW_PLAN = 8
TELLING = {"n": 100_000, "m": 10_000, "epsilon": 0.2, "xi": 0.2, "solve_for": "rows"}


@dataclass(frozen=True)
class Settings(Part):
    bound_step: str = setting("instance", "Step", "The step of the argument.", choices=TITLES)
    tilt: float = setting(
        1.0,
        "Asymmetry",
        "At 0 the tester ignores the categories' order. At 1 it asks only if the first half has more rows.",
        limits=(0.0, 1.0),
        slider=(0.0, 1.0),
        heading="The hard instance",
    )


def job(work: Work, cache: Cache) -> Job:
    asked, solved, inquiry = work.experiment, work.experiment.tester, own_settings(Settings, work)
    has_own_instance = asked.property in DEFINITIONS and inquiry.bound_step != "any tester"
    name = asked.property if has_own_instance else "uniformity"
    goal, changes = solved, dict[str, Any](property=name, solve_for="rows", threshold=None)
    if solved.statistic.stops_early:
        changes["method"] = "tuned"
        goal = asked.rival("tuned")
    experiment = asked.edited(**changes, epsilon=goal.epsilon, rho=goal.rho)
    tester, most = experiment.tester, DEFINITIONS[name].most_rows(experiment.n)
    m = experiment.m or max(min(tester.rows // ROWS_BELOW_PLAN, most // 2), 1)
    xi = experiment.xi
    if inquiry.bound_step == "consequence":  # it varies both by itself
        m, xi = 1, 0.0
    hard = hard_instance(name, n=experiment.n, m=m, epsilon=tester.epsilon, xi=xi)
    step, too_small = tester.epsilon * tester.rho, name == "closeness" and most < tester.rows // 4
    nearby = round(hard.xi - step if hard.xi >= step else hard.xi + step, 12)
    detail = [
        when(name != asked.property, BORROWED.get(asked.property, "")),
        f"Six steps show why any replicable test of {name} needs the first term of {THEOREMS[name]}. "
        "That fixes no constant.",
        when(solved.statistic.stops_early, "Stopping early lowers the mean rows, and not the most."),
        when(too_small, "This instance only bites where a plan's rows are fewer than the categories."),
    ]
    settings = {"instance": name, "n": f"{hard.n:,}", "m": f"{m:,}", "ε": number(hard.epsilon)}
    settings |= {"ρ": number(tester.rho), "ξ": number(hard.xi), "seed": str(asked.seed)}
    if inquiry.bound_step == "consequence":
        del settings["m"], settings["ξ"]
    view = View(
        asked,
        "",
        " ".join(filter(None, detail)),
        parameters=f"{in_a_line(settings)}.",
        footnote=f"{WIDER} {outside_range(tester)}".strip(),
        solved={"m": m, "epsilon": tester.epsilon, "rho": tester.rho},
        limits={"xi": min(2 * hard.epsilon, 1)},
        offers=(("Show a setting where it bites", TELLING),) * too_small,
        subject=(hard, nearby),
    )
    if inquiry.bound_step == "any tester":
        yield from asymmetric_step(view, hard, inquiry.tilt, asked.seed)
    else:
        yield from STEPS[inquiry.bound_step](view, experiment, hard, nearby)


def _is_at(*steps: str) -> OnShow:
    return lambda work, _: own_settings(Settings, work).bound_step in steps


def _controls(work: Work) -> list[str]:
    experiment, step = work.experiment, own_settings(Settings, work).bound_step
    names = ["property", "method", "n", "epsilon", "rho"]
    names += [] if step == "consequence" else ["m", "xi"]
    names += [] if step == "information" else ["seed"]
    names += ["runs"] if step in ("acceptance", "consequence") else []
    names += ["tilt"] if step == "any tester" else []
    names += ["alpha"] if ALPHA in experiment.procedure.options else []
    return names if experiment.threshold is None else [*names, "threshold"]


SECTION = Section(
    "lower-bound",
    "Lower bound",
    "paper",
    job,
    _controls,
    Settings,
    (
        replace(PAUSE, is_shown=_is_at("acceptance", "walk", "any tester", "consequence")),
        replace(STEP, is_shown=_is_at("walk")),
    ),
    tabs="bound_step",
    favourite=0,
)
