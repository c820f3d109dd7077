"""The lower bound's steps that run real testers on the hard instance."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from explorer.common.words import number, percent, when
from explorer.lower_bounds import row_estimates
from explorer.lower_bounds.instances import DEFINITIONS, HardInstance
from explorer.simulation import Estimate, Runs, mean_estimate, simulate
from explorer.testers import METHOD_TITLES, Tester
from explorer.views.charts import (
    Axis,
    Chart,
    Dots,
    Line,
    Mark,
    Rule,
    estimate_arrays,
    estimated_line,
    spanning,
)
from explorer.views.view import Job, View, paced
from explorer.workspace.experiment import Experiment

INSTANCES = 24
BIASES = 21
ROW_FACTORS = 2.0 ** np.arange(-6, 0.5)
LEMMAS = {
    "uniformity": ("Lemmas 3.5 and 3.6", "Proposition 3.4"),
    "closeness": ("Lemmas F.3 and F.6", "Proposition F.2"),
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
        half = Rule("One half", "faint", 0.5, horizontal=True)
        marker = Rule("This ξ", "here", hard.xi, field="xi")
        x = Axis("Bias ξ (the true distance is ξ/2)", 0, biases[-1])
        y = Axis("The tester accepts", -0.02, 1.02, percent=True)
        bias_chart = Chart("Acceptance changes only slowly with ξ", x, y, (curve, half, marker))

        (value, low, high), places = estimate_arrays(here), 1.0 + np.arange(len(here))
        marks = (
            Rule("Their mean", "faint", float(value.mean()), horizontal=True),
            Dots("95% interval", "faint", places, low, high),
            Dots("One instance", "here", places, value, symbol="big"),
        )
        x = Axis("Instance", 0.3, INSTANCES + 0.7)
        return replace(
            view,
            headline=f"With {tester.rows:,} rows, a test accepts this source {value.mean():.0%} of the "
            f"time, so two labs disagree {np.mean(2 * value * (1 - value)):.0%} of the time.",
            caption=f"{LEMMAS[hard.property][0]}. Fix the seed. A correct tester accepts at ξ = 0 and "
            "rejects at ξ = 2ε, and few rows let it change its mind only slowly, so over a wide range of "
            "ξ it accepts about half the time. Instances drawn at one ξ all get about the same rate, so "
            "on each, labs often disagree.",
            charts=(bias_chart, Chart(f"Instances at ξ = {number(hard.xi)} are treated alike", x, y, marks)),
            status=f"{runs * (len(here) + sum(map(len, by_bias))):,} runs",
            progress=len(here) / INSTANCES,
        )

    yield replace(view, headline="Simulating…", progress=0, predicted=True)
    yield from paced(work(), frame)


def consequence_step(view: View, experiment: Experiment, hard: HardInstance, nearby: float) -> Job:
    planned, rng = experiment.tester, np.random.default_rng(experiment.seed)
    rows = np.unique(np.maximum((planned.rows * ROW_FACTORS).astype(int), 4))
    most = max(DEFINITIONS[hard.property].most_rows(hard.n) // 2, 1)
    runs = max(experiment.runs // 50, 4)
    methods = [name for name, method in planned.kind.methods.items() if not method.statistic.stops_early]
    testers = {(method, m): _tester(experiment, method, int(m)) for m in rows for method in methods}
    capped = when(rows[-1] > most, " Past n/2 rows, the instance stays that of m = n/2.")
    rate = _theorem_rate(experiment)
    splits: dict[tuple[str, int], dict[float, float]] = {key: {} for key in testers}

    def work() -> Iterator[None]:
        # ξ is spread evenly over its range, in an order in which every beginning is spread too.
        for share in (0.5 + np.arange(2 * INSTANCES) * 0.618034) % 1:
            for (method, m), tester in testers.items():
                instance = replace(hard, m=min(int(m), most), xi=share * view.limits["xi"])
                splits[method, m][share] = _runs(tester, instance, runs, rng).disagreement.value
                yield

    def frame() -> View:
        lines = {}
        for method in methods:
            done = [np.array(sorted(splits[method, m].items()))[:, 1] for m in rows if splits[method, m]]
            means = [mean_estimate(values, runs) for values in done]
            lines[method] = estimated_line(METHOD_TITLES[method], method, rows[: len(done)], means)
        x, own = spanning(f"Rows {planned.kind.rows_unit}", rows, log=True, pad=0.02), lines["tuned"]
        y = Axis("Two labs disagree", min(planned.rho / 5, 0.02), 0.7, log=True, percent=True)
        promise = Rule(f"ρ = {percent(planned.rho)}", "faint", planned.rho, horizontal=True)
        marks: tuple[Mark, ...] = (*lines.values(), rate, promise, Rule("Planned rows", "here", planned.rows))
        eighth, count = max(len(own.x) - 4, 0), sum(map(len, splits.values()))
        return replace(
            view,
            headline=f"The tuned test's labs disagree {own.y[-1]:.0%} of the time with {own.x[-1]:,} rows, "
            f"and {own.y[eighth]:.0%} with {own.x[eighth]:,}.",
            caption=f"{LEMMAS[hard.property][1]}. Draw ξ at random from 0 to 2ε. The fewer the rows, the "
            "wider the range of ξ in which any correct tester wavers, and the more often two labs "
            "disagree. χ² can lie lower on this average: its trouble sits at one ξ, and with few rows it "
            f"simply misses ε.{capped}",
            charts=(Chart("Disagreement on the hard instance as the rows fall below plan", x, y, marks),),
            status=f"{runs * count:,} runs",
            progress=count / (2 * INSTANCES * len(testers)),
        )

    yield replace(view, headline="Simulating…", progress=0, predicted=True)
    yield from paced(work(), frame)


def _theorem_rate(experiment: Experiment) -> Line:
    """The theorem fixes no constant, so its curve is laid through the tuned plan."""
    epsilon, rho = experiment.tester.epsilon, experiment.tester.rho
    theorem, terms = row_estimates.THEOREMS[experiment.property]
    rhos = np.append(np.geomspace(4, rho / 4, 40), rho)
    needed = np.sum([term(experiment.shape, epsilon, rhos) for term in terms], axis=0)
    rows = needed[:-1] / needed[-1] * experiment.plan(epsilon=epsilon, rho=rho).rows
    return Line(f"Rate of {theorem}, through the tuned plan", "ink", rows, rhos[:-1], dashed=True)
