"""The lower bound's steps that run real testers on the hard instance."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from explorer.charts.chart import Axis, Chart, Dots, Line, Rule, estimate_arrays, estimated_line, spanning
from explorer.common import Array
from explorer.common.words import number, percent, when
from explorer.lower_bounds import row_estimates
from explorer.lower_bounds.instances import DEFINITIONS, HardInstance
from explorer.sections.view import Job, View, paced
from explorer.simulation import Estimate, Runs, mean_estimate, simulate
from explorer.testers import METHOD_TITLES, Tester
from explorer.workspace.experiment import Experiment

INSTANCES = 24
BIASES = 21
MOST_ERROR = 0.1  # the lower bounds are about testers that err no more than this
ROW_FACTORS = 2.0 ** np.arange(-6, 0.5)
LEMMAS = {
    "uniformity": ("Lemmas 3.5 and 3.6", "Proposition 3.4", "Lemma 3.5"),
    "closeness": ("Lemmas F.3 and F.6", "Proposition F.2", "Lemma F.3"),
}


def _runs(tester: Tester, hard: HardInstance, runs: int, rng: np.random.Generator) -> Runs:
    return simulate(tester, *hard.truth(rng), runs=runs, seed=int(rng.integers(2**32)), workers=1)


def _tester(experiment: Experiment, method: str, rows: int) -> Tester:
    planned = experiment.tester
    return experiment.plan(rows=max(rows, 4), epsilon=planned.epsilon, rho=planned.rho, method=method)


def acceptance_step(view: View, experiment: Experiment, hard: HardInstance, nearby: float) -> Job:
    tester, rng = _tester(experiment, experiment.method, hard.m), np.random.default_rng(experiment.seed)
    biases, runs = np.linspace(0, view.limits["xi"], BIASES), max(experiment.runs // 8, 10)
    by_bias: list[list[float]] = [[] for _ in biases]
    here: list[Estimate] = []

    def accepted(bias: float) -> Estimate:
        sampled = _runs(tester, replace(hard, xi=bias), runs, rng)
        return sampled.at_seed(experiment.seed).rejection.complement()

    def work() -> Iterator[None]:
        for turn in range(INSTANCES):
            here.append(accepted(hard.xi))
            for bias, rates in zip(biases, by_bias, strict=True) if turn % 3 == 0 else ():
                rates.append(accepted(float(bias)).value)
                yield

    def frame() -> View:
        means = [mean_estimate(np.array(rates), runs) for rates in by_bias if rates]
        label = f"{tester.procedure.title}, seed {experiment.seed}"
        curve = estimated_line(label, tester.method, biases[: len(means)], means)
        third, half = np.full(BIASES, 1 / 3), np.full(BIASES, 0.5)
        band = Line("⅓ to ⅔", "faint", biases, half, (third, 2 * third), fades=False)
        marker = Rule("This ξ", "here", hard.xi, field="xi")
        x = Axis("Bias ξ (the true distance is ξ/2)", 0, biases[-1])
        y = Axis("The tester accepts", -0.02, 1.02, percent=True)
        bias_chart = Chart("Acceptance by ξ", x, y, (band, curve, marker))

        (value, low, high), places = estimate_arrays(here), 1.0 + np.arange(len(here))
        marks = (
            Rule("", "faint", float(value.mean()), horizontal=True),
            Dots("95% interval", "faint", places, low, high),
            Dots("One instance", "here", places, value, symbol="big"),
        )
        x = Axis("Instance", 0.3, INSTANCES + 0.7)
        return replace(
            view,
            headline=_wavering(tester, experiment.seed, hard, curve),
            caption=f"{LEMMAS[hard.property][0]}. Fix the seed. A tester is correct if it accepts at least "
            "90% at ξ = 0 and at most 10% at the end. With rows well below the theorem's, a correct one "
            f"accepts between ⅓ and ⅔ for a share of at least ρ = {percent(tester.rho)} of the biases. "
            "On the right, instances whose intervals meet the mean may differ from it by chance alone.",
            charts=(bias_chart, Chart(f"Instances at ξ = {number(hard.xi)}, and their mean", x, y, marks)),
            status=f"{runs * (len(here) + sum(map(len, by_bias))):,} runs",
            progress=len(here) / INSTANCES,
        )

    yield replace(view, headline="Simulating…", progress=0, predicted=True)
    yield from paced(work(), frame)


def _wavering(tester: Tester, seed: int, hard: HardInstance, curve: Line) -> str:
    if len(curve.x) < BIASES:
        return "Simulating…"
    start, lemma = f"With {tester.rows:,} rows and seed {seed}", LEMMAS[hard.property][2]
    if max(1 - curve.y[0], curve.y[-1]) > MOST_ERROR:
        ends = f"{percent(curve.y[0])} at ξ = 0 and {percent(curve.y[-1])} at the end"
        return f"{start}, this tester is not correct: it accepts {ends}. So {lemma} does not apply."
    accepted = np.interp(np.linspace(0, curve.x[-1], 1000), curve.x, curve.y)
    share = np.mean(np.abs(accepted - 0.5) < 1 / 6)
    return f"{start}, this tester is correct, and accepts between ⅓ and ⅔ for {share:.0%} of the biases."


def _fewest_correct(rows: Array, splits: list[Estimate], errors: list[float]) -> str:
    correct = np.flatnonzero(np.array(errors) <= MOST_ERROR)
    if not len(correct):
        return "The tuned test is correct at none of these rows, so the bound does not apply to it."
    last, first = correct[-1], correct[0]
    words = f"The tuned test's labs disagree {splits[last].value:.0%} of the time with {rows[last]:,} rows"
    fewer = (
        f", and {splits[first].value:.0%} with {rows[first]:,}, the fewest here at which it is still correct"
    )
    return f"{words}{when(first < last, fewer)}."


def consequence_step(view: View, experiment: Experiment, hard: HardInstance, nearby: float) -> Job:
    planned, rng = experiment.tester, np.random.default_rng(experiment.seed)
    rows = np.unique(np.maximum((planned.rows * ROW_FACTORS).astype(int), 4))
    most = max(DEFINITIONS[hard.property].most_rows(hard.n) // 2, 1)
    runs = max(experiment.runs // 50, 4)
    methods = [name for name, method in planned.kind.methods.items() if not method.statistic.stops_early]
    testers = {(method, m): _tester(experiment, method, int(m)) for m in rows for method in methods}
    capped = " Past n/2 rows the instance stays as it is, and the proposition does not apply."
    splits: dict[tuple[str, int], dict[float, float]] = {key: {} for key in testers}
    errors: dict[tuple[str, int], float] = {}

    def work() -> Iterator[None]:
        for (method, m), tester in testers.items():
            null, far = (replace(hard, m=min(int(m), most), xi=xi) for xi in (0, view.limits["xi"]))
            rejected = [_runs(tester, instance, 10 * runs, rng).rejection.value for instance in (null, far)]
            errors[method, m] = max(rejected[0], 1 - rejected[1])
            yield
        # ξ is spread evenly over its range, in an order in which every beginning is spread too.
        for share in (0.5 + np.arange(2 * INSTANCES) * 0.618034) % 1:
            for (method, m), tester in testers.items():
                instance = replace(hard, m=min(int(m), most), xi=share * view.limits["xi"])
                splits[method, m][share] = _runs(tester, instance, runs, rng).disagreement.value
                yield

    def frame() -> View:
        if not all(splits.values()):
            return waiting
        marks, error_lines, rates = list[Line | Dots](), [], {}
        for name in methods:
            rates[name] = [mean_estimate(np.array(sorted(splits[name, m].items()))[:, 1], runs) for m in rows]
            line = estimated_line(METHOD_TITLES[name], name, rows, rates[name])
            wrong = Line(line.label, name, rows, np.array([errors[name, m] for m in rows]))
            is_correct = wrong.y <= MOST_ERROR
            error_lines.append(wrong)
            marks += [
                replace(line, dashed=True),
                Line("", name, rows, np.where(is_correct, line.y, np.nan)),
                Dots("", name, rows[is_correct], line.y[is_correct], symbol="big"),
            ]
        x, tuned = spanning(f"Rows {planned.kind.rows_unit}", rows, log=True, pad=0.03), rates["tuned"]
        y = Axis("Two labs disagree", min(planned.rho / 8, 0.01), 0.7, log=True, percent=True)
        plan = Rule("Planned rows", "here", planned.rows)
        allowed = Rule(f"Correct up to {percent(MOST_ERROR)}", "ink", MOST_ERROR, horizontal=True)
        slope = _theorem_slope(experiment, y.low)
        error_axis = Axis("The greater error, at ξ = 0 or 2ε", -0.02, 1, percent=True)
        count = sum(map(len, splits.values()))
        return replace(
            view,
            headline=_fewest_correct(rows, tuned, [errors["tuned", m] for m in rows]),
            caption=f"{LEMMAS[hard.property][1]}. Draw ξ at random from 0 to 2ε. The fewer the rows, the "
            "wider the range of ξ in which a correct tester wavers. With rows well below the theorem's, it "
            "cannot be ρ/log²n-replicable. The bound says nothing of a tester that errs, where its line is "
            f"dashed. The theorem gives a slope, and no height.{when(rows[-1] > most, capped)}",
            charts=(
                Chart("Disagreement, averaged over ξ", x, y, (*marks, slope, plan)),
                Chart("Where each tester is no longer correct", x, error_axis, (*error_lines, allowed, plan)),
            ),
            status=f"{runs * count:,} runs",
            progress=count / (2 * INSTANCES * len(testers)),
        )

    yield (waiting := replace(view, headline="Simulating…", progress=0, predicted=True))
    yield from paced(work(), frame)


def _theorem_slope(experiment: Experiment, floor: float) -> Line:
    """The theorem fixes no constant, so this is a short stroke near the floor, well away from the testers."""
    epsilon, rho = experiment.tester.epsilon, experiment.tester.rho
    theorem, _ = row_estimates.THEOREMS[experiment.property]
    rhos = rho * np.array([2, 1])
    needed = row_estimates.theorem_rate(experiment.property, experiment.shape, epsilon, rhos)
    rows = needed / needed[0] * experiment.tester.rows * ROW_FACTORS[1]
    return Line(f"Slope of {theorem}, at any height", "ink", rows, 1.25 * floor * rhos / rho)
