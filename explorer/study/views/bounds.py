"""The Lower bounds page: the paper's argument in five steps."""

from functools import partial

from explorer.lower_bounds.instances import DEFINITIONS, HardInstance, hard_instance
from explorer.study import scripts, wording
from explorer.study.experiment import Experiment
from explorer.study.views import bounds_exact, bounds_measured
from explorer.study.views.view import Job, View
from explorer.study.wording import number

STEPS = {
    "1  Hard instance": bounds_exact.instance_step,
    "2  Information": bounds_exact.information_step,
    "3  Acceptance": bounds_measured.acceptance_step,
    "4  Random walk": bounds_exact.walk_step,
    "5  Consequence": bounds_measured.consequence_step,
}
BORROWED = "The paper has no instance of its own for {}; this is uniformity's. "
ROWS_BELOW_PLAN = 8
TELLING = {"closeness": {"n": 100_000, "m": 10_000, "epsilon": 0.2, "xi": 0.2, "solve_for": "rows"}}


def bounds(experiment: Experiment) -> Job:
    asked = experiment
    if experiment.property not in DEFINITIONS:
        experiment = experiment.edited(property="uniformity")
    tester, definition = experiment.tester, DEFINITIONS[experiment.property]
    m = experiment.m or max(min(tester.rows // ROWS_BELOW_PLAN, definition.most_rows(experiment.n) // 2), 1)
    hard = hard_instance(experiment.property, n=experiment.n, m=m, epsilon=tester.epsilon, xi=experiment.xi)
    step = tester.epsilon * tester.rho
    nearby = round(hard.xi - step if hard.xi >= step else hard.xi + step, 12)
    too_small = definition.most_rows(hard.n) < tester.rows // 2
    view = View(
        asked,
        _headline(hard, nearby),
        BORROWED.format(asked.property)
        * (asked is not experiment)
        + f"The sample walk's spectral gap is {number(hard.spectral_gap)}. A replicable test at ε = "
        f"{number(tester.epsilon)} and ρ = {number(tester.rho)} is planned with {wording.rows(tester)}."
        + " This instance only bites where those are fewer than the categories."
        * too_small,
        sections=tuple(STEPS),
        parameters=f"{hard.property}; n: {hard.n:,}; m: {m:,}; ε: {number(hard.epsilon)}; ρ: "
        f"{number(tester.rho)}; ξ: {number(hard.xi)}; seed: {experiment.seed}.",
        solved={"m": m, "epsilon": tester.epsilon, "rho": tester.rho},
        limits={"xi": min(2 * hard.epsilon, 1)},
        offers=(("Show a setting where it bites", TELLING.get(hard.property, {})),) * too_small,
        script=partial(_script, hard, nearby),
    )
    yield from list(STEPS.values())[min(experiment.section, len(STEPS) - 1)](view, experiment, hard, nearby)


def _script(hard: HardInstance, nearby: float, saved_as: object) -> str:
    return scripts.for_instance(hard, nearby)


def _headline(hard: HardInstance, nearby: float) -> str:
    information = hard.information(nearby)
    judged = "too little" if information < bounds_exact.ONE_BIT / 2 else "perhaps enough"
    return (
        f"{hard.m:,} rows hold at most {number(information, 2)} nats on whether the bias ξ is "
        f"{number(hard.xi)} or {number(nearby)}: {judged} to tell."
    )
