"""The lower bound's steps that need no simulation: the instance, its information and its walk."""

import math
from dataclasses import dataclass, replace
from itertools import pairwise, product

import numpy as np

from explorer.charts.chart import Axis, Bars, Chart, Dots, Heat, Line, Rule, from_zero, spanning
from explorer.common import Array
from explorer.common.words import counted, number, percent, when
from explorer.lower_bounds.instances import DEFINITIONS, HardInstance
from explorer.sections.view import Job, View
from explorer.workspace.experiment import Experiment

ONE_BIT = math.log(2)
SHOWN_CATEGORIES = 40
SHOWN_STEPS = 40
WALK_STEPS = 1000
MIXED = 0.1  # the δ of a mixing time

INSTANCE = {
    "uniformity": "Definition 3.2. A coin flip makes each category a little likelier or a little rarer than "
    "uniform, by a factor of 1 ± ξ, which is a distance of ξ/2. With few rows, its counts look almost "
    "like those of a uniform source.",
    "closeness": "Definition F.1. About m heavy categories are equally likely under p and q; each light one "
    "leans to p or to q by a coin flip, for a distance of ξ/2. A heavy category shows about one row, "
    "so it passes for a light one and hides the difference.",
}
LEMMAS = {
    "uniformity": ("Lemma E.1", "Definition 3.7 and Lemma 3.8"),
    "closeness": ("Lemma F.4", "Definition F.7 and Lemma F.9"),
}


def instance_step(view: View, experiment: Experiment, hard: HardInstance, nearby: float) -> Job:
    rng, mixture = np.random.default_rng(experiment.seed), hard.mixture
    kinds = rng.choice(len(mixture.weights), min(hard.n, SHOWN_CATEGORIES), p=mixture.weights)
    rates = mixture.rates[kinds].T
    edges, places = 0.5 + np.arange(len(kinds) + 1), 1.0 + np.arange(len(kinds))
    unbiased = replace(hard, xi=0).mixture
    names = ("Under p", "Under q") if len(rates) == 2 else ("At this ξ", "Uniform")
    other = rates[1] if len(rates) == 2 else unbiased.rates[kinds, 0]
    expected = Bars(names[0], "here", edges, rates[0], "separate")
    compared = Bars(names[1], "null", edges, other, "outline")
    x, counts = Axis("The first categories", edges[0], edges[-1]), rng.poisson(rates[0])
    produced = Dots("Count", "ink", places, counts), replace(expected, label="Expected", style="outline")
    starts = np.unique(hard.walk.likely_states(49 // len(rates))[0])
    laws, bins = (mixture.binned(starts), unbiased.binned(starts)), _bin_names(starts, len(rates))
    state_edges = np.arange(len(bins) + 1) - 0.5
    here = Bars("At this ξ", "here", state_edges, laws[0], "separate", bins)
    null = Bars("At ξ = 0", "null", state_edges, laws[1], "outline")
    y = from_zero("Share of categories", *laws, percent=True)
    charts = (
        Chart("One instance", x, from_zero("Expected rows", rates), (expected, compared)),
        Chart("The counts that it produced", x, from_zero("Rows", counts, rates, 1), produced),
        Chart(
            "How often each count occurs",
            _named_axis("A category's count", bins, len(rates)),
            y,
            (here, null),
        ),
    )
    headline = f"A source built to fool tests: it lies {number(hard.xi / 2)} from the null,"
    headline += f" and a lab sees {hard.m:,} rows."
    yield replace(view, headline=headline, caption=INSTANCE[hard.property], charts=charts)


def information_step(view: View, experiment: Experiment, hard: HardInstance, nearby: float) -> Job:
    definition = DEFINITIONS[hard.property]
    most = min(max(1000 * hard.n, hard.m), definition.most_rows(hard.n))
    rows = np.unique(np.geomspace(max(min(hard.n / 100, hard.m), 1), most, 25).round())
    by_rows, by_bias = [], []
    biases = np.linspace(0, max(view.limits["xi"], hard.xi), 41)
    for m in rows:
        by_rows.append(min(replace(hard, m=int(m)).information(nearby), ONE_BIT))
        yield None
    for bias in biases:
        by_bias.append(min(hard.information(float(bias)), ONE_BIT))
        yield None
    information = min(hard.information(nearby), ONE_BIT)
    judged = "cannot" if information < ONE_BIT / 2 else "might"
    bit = Rule("One bit, or 0.69 nats", "faint", ONE_BIT, horizontal=True)

    x = spanning("Rows m", rows, log=True, pad=0)
    y = spanning("Mutual information (nats)", by_rows, 1.5 * ONE_BIT, log=True)
    claimed, reach = _claimed_information(hard, rows, experiment.tester.rho)
    measured = Line("At most", "ink", rows, np.array(by_rows))
    marker = Rule("This m", "here", hard.m, field="m")
    rows_chart = Chart("What rows can tell of two nearby ξ", x, y, (claimed, measured, bit, marker))

    x = Axis("The other bias ξ", 0, biases[-1])
    y = Axis("Mutual information (nats)", 0, 1.15 * ONE_BIT)
    curve = Line("At most", "ink", biases, np.array(by_bias))
    marks = curve, bit, Rule("This ξ", "here", hard.xi, field="xi")
    bias_chart = Chart(f"What {hard.m:,} rows can tell from ξ = {number(hard.xi)}", x, y, marks)
    yield replace(
        view,
        headline=f"{hard.m:,} rows {judged} tell a bias of {number(hard.xi)} from one of {number(nearby)}: "
        f"they hold at most {number(information, 2)} nats, and a sure answer takes {ONE_BIT:.2f}.",
        caption=f"{LEMMAS[hard.property][0]}. A coin picks ξ = {number(hard.xi)} or {number(nearby)}, "
        "which are ε·ρ apart. The curves are upper bounds on what the sample says of the coin: n times one "
        "category's information, and never more than one bit. Even enough rows need not tell such "
        "neighbours apart, since a test must only tell 0 from 2ε. But far below one bit its acceptance can "
        "change only slowly with ξ, and the next step shows what that costs. The dashed "
        f"line is the lemma's rate, with a constant of 1 and without its logarithms or lower terms. It needs "
        f"m well below {reach:,.0f}{when(hard.m >= reach, ', so the lemma does not apply at this m')}.",
        charts=(rows_chart, bias_chart),
    )


def _claimed_information(hard: HardInstance, rows: Array, rho: float) -> tuple[Line, float]:
    """The lemma's rate, less its logarithms, and the rows at which its hypothesis ends."""
    if hard.property == "closeness":
        formula, reach, growth = "m³ε⁴ρ²/n²", hard.n / 2, rows**3 / hard.n**2
    else:
        formula, reach, growth = "m²ε⁴ρ²/n", hard.n / (hard.epsilon * math.log(hard.n)) ** 2, rows**2 / hard.n
    rate = np.where(rows < reach, growth * hard.epsilon**4 * rho**2, np.nan)
    return Line(f"{LEMMAS[hard.property][0]}: {formula}", "paper", rows, rate, dashed=True), reach


def _mixing_time(hard: HardInstance, steps: Array, mixing: Array) -> tuple[list[Rule], str]:
    """What the lemma claims, as marks, and how the walk compares."""
    if hard.property == "closeness":
        goal, applies = 0.11, hard.m <= hard.n / 10
        claim = "Lemma F.9 claims a constant number, for m up to n/10"
        marks, whose = [Rule("0.11", "faint", goal, horizontal=True)], "One category comes within 0.11"
    else:
        goal, applies, log = MIXED / hard.n, hard.m < hard.n / hard.epsilon**2, math.log(hard.n / MIXED)
        claim = f"Lemma 3.8 claims a constant times log(n/δ) = {number(log, 2)}, for m well below n/ε²"
        marks = [Rule("δ/n", "faint", goal, horizontal=True), Rule("Lemma 3.8: log(n/δ)", "paper", log)]
        whose = f"All n categories come within δ = {MIXED}"
    mixed = steps[mixing <= goal]
    took = f"in at most {counted(int(mixed[0]), 'step')}" if len(mixed) else "only past this plot"
    return marks, f"{whose} of stationary {took}. {claim}{when(not applies, ', so it does not apply here')}."


def walk_step(view: View, experiment: Experiment, hard: HardInstance, nearby: float) -> Job:
    walk = hard.walk
    states = walk.likely_states(49 if len(hard.mixture.rates.T) == 1 else 25)
    matrix = walk.matrix(states)
    most_steps = np.clip(1.2 * math.log(hard.n / MIXED) / max(walk.spectral_gap, 1e-9), 6, 1e6)
    steps = np.unique(np.geomspace(1, most_steps, 30).round()).astype(int)
    starts = states[:, hard.mixture.posterior(states).argmax(axis=1)].T
    mixing = np.max([walk.mixing(start, steps) for start in starts], axis=0)
    decay = mixing[0] * (1 - walk.spectral_gap) ** (steps - 1)
    path = walk.simulate(WALK_STEPS, np.random.default_rng(experiment.seed))
    x = Axis("Steps", 1, steps[-1], log=steps[-1] > 100)
    y = Axis("From stationary", MIXED / hard.n / 10, 1, log=True)
    claims, timing = _mixing_time(hard, steps, mixing)
    worst = Line("From an unusual count", "ink", steps, mixing)
    bound = Line("(1 − gap)ᵗ", "here", steps, decay, dashed=True)
    to_count, from_count = _state_axis("To count", states), _state_axis("From count", states)
    chances = Heat("Chance of the step", "here", matrix, (0, matrix.max() or 1))
    yield replace(
        view,
        headline=f"A walk from sample to sample forgets {percent(walk.spectral_gap)} of its past at each "
        f"step: a spectral gap of {number(walk.spectral_gap)}.",
        caption=f"{LEMMAS[hard.property][1]}. From one sample, guess an instance that could have made it, "
        "then draw a second sample from that instance: a replicable tester must mostly answer both alike. "
        f"If the walk soon forgets its start, most instances at this ξ are then accepted about equally "
        f"often. {timing}",
        charts=(
            WalkAnimation(path, spanning("Count", np.quantile(path, [0, 1]), pad=0.08)),
            Chart(f"Mixing: spectral gap {number(walk.spectral_gap)}", x, y, (worst, bound, *claims)),
            Chart("One category's steps", to_count, from_count, (chances,)),
        ),
    )


@dataclass(frozen=True, eq=False)
class WalkAnimation:
    path: Array  # steps × data sets
    axis: Axis

    def __call__(self, step: int) -> Chart:
        steps = np.arange(max(step - SHOWN_STEPS, 0), step)
        counts = self.path[steps % len(self.path)].T
        names = ("Count",) if len(counts) == 1 else ("In p's sample", "In q's sample")
        lines = [Line(name, ("here", "null")[i], steps, counts[i]) for i, name in enumerate(names)]
        now = Dots("", "ink", np.repeat(steps[-1], len(counts)), counts[:, -1], symbol="big")
        return Chart("A walk", Axis("Step", steps[0], steps[0] + SHOWN_STEPS), self.axis, (*lines, now))


def _names(states: Array) -> tuple[str, ...]:
    return tuple(" & ".join(map(str, state)) for state in states.T)


def _bin_names(starts: Array, sets: int) -> tuple[str, ...]:
    """In the order of `Mixture.binned`."""
    lows = [0, *starts[1:]]
    names = [str(low) if high == low + 1 else f"{low}–{high - 1}" for low, high in pairwise(lows)]
    return tuple(" & ".join(each) for each in product([*names, f"{lows[-1]}+"], repeat=sets))


def _state_axis(title: str, states: Array) -> Axis:
    return _named_axis(title, _names(states), len(states))


def _named_axis(title: str, names: tuple[str, ...], sets: int) -> Axis:
    ticks = tuple(enumerate(names))[:: len(names) // 6 + 1]
    return Axis(title + when(sets > 1, ", p & q"), -0.5, len(names) - 0.5, ticks=ticks)
