"""The lower bound's steps that need no simulation: the instance, its information and its walk."""

import math
from dataclasses import dataclass, replace

import numpy as np

from explorer.charts.chart import Axis, Bars, Chart, Dots, Heat, Line, Rule, from_zero, spanning
from explorer.common import Array
from explorer.common.words import number, percent, when
from explorer.lower_bounds.instances import DEFINITIONS, HardInstance
from explorer.sections.view import Job, View
from explorer.workspace.experiment import Experiment

ONE_BIT = math.log(2)
SHOWN_CATEGORIES = 40
SHOWN_STEPS = 40
WALK_STEPS = 1000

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
    states = hard.walk.likely_states(49 // len(rates))
    laws = np.exp(mixture.log_pmf(states)), np.exp(unbiased.log_pmf(states))
    state_edges = np.arange(states.shape[1] + 1) - 0.5
    here = Bars("At this ξ", "here", state_edges, laws[0], "separate", _names(states))
    null = Bars("At ξ = 0", "null", state_edges, laws[1], "outline")
    y = from_zero("Share of categories", *laws, percent=True)
    yield replace(
        view,
        headline=f"A source built to fool tests: it lies {number(hard.xi / 2)} from the null, and a lab "
        f"sees {hard.m:,} rows.",
        caption=INSTANCE[hard.property],
        charts=(
            Chart("One instance", x, from_zero("Expected rows", rates), (expected, compared)),
            Chart("The counts that it produced", x, from_zero("Rows", counts, rates, 1), produced),
            Chart("How often each count occurs", _state_axis("A category's count", states), y, (here, null)),
        ),
    )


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
    marks = Line("At most", "ink", rows, np.array(by_rows)), bit, Rule("This m", "here", hard.m, field="m")
    rows_chart = Chart("What rows can tell of two nearby ξ", x, y, marks)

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
        "change only slowly with ξ, and the next step shows what that costs.",
        charts=(rows_chart, bias_chart),
    )


def walk_step(view: View, experiment: Experiment, hard: HardInstance, nearby: float) -> Job:
    walk = hard.walk
    states = walk.likely_states(49 if len(hard.mixture.rates.T) == 1 else 25)
    matrix = walk.matrix(states)
    most_steps = np.clip(7 / max(walk.spectral_gap, 1e-9), 6, 1e6)
    steps = np.unique(np.geomspace(1, most_steps, 30).round()).astype(int)
    starts = states[:, hard.mixture.posterior(states).argmax(axis=1)].T
    mixing = np.max([walk.mixing(start, steps) for start in starts], axis=0)
    decay = mixing[0] * (1 - walk.spectral_gap) ** (steps - 1)
    path = walk.simulate(WALK_STEPS, np.random.default_rng(experiment.seed))
    x, y = Axis("Steps", 1, steps[-1], log=steps[-1] > 100), Axis("From stationary", 1e-4, 1, log=True)
    worst = Line("From the worst count", "ink", steps, mixing)
    bound = Line("(1 − gap)ᵗ", "here", steps, decay, dashed=True)
    to_count, from_count = _state_axis("To count", states), _state_axis("From count", states)
    chances = Heat("Chance of the step", "here", matrix, (0, matrix.max() or 1))
    yield replace(
        view,
        headline=f"A walk from sample to sample forgets {percent(walk.spectral_gap)} of its past at each "
        f"step: a spectral gap of {number(walk.spectral_gap)}.",
        caption=f"{LEMMAS[hard.property][1]}. From one sample, guess an instance that could have made it, "
        "then draw a second sample from that instance: a replicable tester must answer both alike. With "
        "few rows this walk soon forgets its start, so the tester must answer nearly all samples at this "
        "ξ alike.",
        charts=(
            WalkAnimation(path, spanning("Count", np.quantile(path, [0, 1]), pad=0.08)),
            Chart(f"Mixing: spectral gap {number(walk.spectral_gap)}", x, y, (worst, bound)),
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


def _state_axis(title: str, states: Array) -> Axis:
    names = _names(states)
    ticks = tuple(enumerate(names))[:: len(names) // 6 + 1]
    return Axis(title + when(len(states) > 1, ", p & q"), -0.5, len(names) - 0.5, ticks=ticks)
