"""Lemmas 2.9 to 2.11: the collisions that bound the variance of Algorithm 2's statistics."""

import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from explorer.charts.chart import Chart, Dots, Entry, Line, Listing, spanning
from explorer.common.words import number
from explorer.sections.paper.results.theorems import blank, planned_for
from explorer.sections.paper.statements import range_in_words, stated
from explorer.sections.truths import located, truths_of
from explorer.sections.view import Job, View, paced
from explorer.simulation import Cache, Point
from explorer.testers.properties.algorithm_2.flattening import COLLISIONS, collision_scale
from explorer.workspace.experiment import Experiment

SHARES = 4.0 ** np.arange(-4, 1)  # of the planned rows
FEWEST_ROWS = 240
ROUNDS = 8, 30, 100
_BOUND = "≤ O(log^3(n_1n_2)) · E N_a"
ENTRIES = (
    Entry(
        "Terms",
        "Zₐ and Nₐ average Algorithm 1's statistic, and its count of colliding samples, over its coins.",
    ),
    Entry("2.9", "Collisions bound the statistic's variance.", f"Var Z_a {_BOUND}"),
    Entry(
        "2.10", "Under independence, flattened samples collide little.", "E N ≤ C · max(m^2/(n_1n_2), m/n_2)"
    ),
    Entry("2.11", "Collisions bound their own variance too.", f"Var N_a {_BOUND}"),
)
CAUTION = (
    "The lemmas give no constants. Our averages are over finitely many runs, which adds to both variances."
)


def variance_lemmas(asked: Experiment, cache: Cache) -> Job:
    experiment = planned_for(asked, "independence", "paper")
    view = replace(blank(asked, experiment), headline="Simulating Algorithm 2…", detail=CAUTION)
    yield replace(view, progress=0, predicted=True)
    experiment = located(experiment, cache)
    truths, shape, distance = truths_of(experiment, cache), experiment.shape, experiment.true_distance
    sizes = np.unique(np.maximum(SHARES * experiment.tester.rows, FEWEST_ROWS).astype(int))
    testers = [experiment.edited(rows=int(rows)).tester for rows in sizes]
    here, null = ([Point(truths, tester, at) for tester in testers] for at in (distance, 0.0))
    listing = Listing([*ENTRIES, Entry("Here", range_in_words(experiment.tester))])
    most = min(ROUNDS[-1], experiment.runs)

    def work() -> Iterator[None]:
        for runs in ROUNDS:
            for point in (*here, *null):
                yield from point.fill(runs)

    def frame() -> View:
        if min(point.count for point in (*here, *null)) < 2:
            return replace(view, progress=0, predicted=True)
        stages = [point.runs().scores.values[:most] for point in here]
        collisions = np.array([each[:, 0].mean() for each in stages])
        variances = np.array([each.var(axis=0, ddof=1) for each in stages]).T
        factor = math.log(math.prod(shape)) ** 3
        lines = (
            Line("log³(n₁n₂) · E Nₐ", "ink", collisions, factor * collisions, dashed=True),
            Line("Var Zₐ", "paper", collisions, variances[1]),
            Line("Var Nₐ", "term 1", collisions, variances[0]),
        )
        x = spanning("E Nₐ, as the rows grow", collisions, log=True)
        y = spanning("Variance", *(line.y for line in lines), log=True)
        spreads = Chart(f"Lemmas 2.9 and 2.11, at distance {number(distance)}", x, y, lines)

        samples = np.array([tester.statistic.part_rows for tester in testers], float)
        scale = np.array([collision_scale(shape, int(each)) / COLLISIONS for each in samples])
        means = np.array([point.runs().scores.values[:most, 0].mean() for point in null])
        marks = (
            Line("max(m²/(n₁n₂), m/n₂)", "ink", samples, scale, dashed=True),
            Dots("E Nₐ", "paper", samples, means, symbol="big"),
        )
        x, y = spanning("Samples m", samples, log=True), spanning("Collisions", scale, means, log=True)
        counts = Chart("Lemma 2.10, under independence", x, y, marks)

        of_n, of_z = (number(each, 2) for each in (variances / np.maximum(collisions, 1e-9)).max(axis=1))
        done = sum(min(point.count, most) for point in (*here, *null))
        return replace(
            view,
            headline=f"At these rows Var Zₐ reaches {of_z} times E Nₐ, and Var Nₐ {of_n} times. "
            f"The lemmas allow a constant times {number(factor, 2)}.",
            charts=stated("Lemmas 2.9 to 2.11", listing, spreads, counts),
            solved=view.solved | {"distance": distance},
            status=f"{done:,} runs",
            progress=done / (2 * len(testers) * most),
        )

    yield from paced(work(), frame)
