"""Labs that take the way of real data: they draw counts, and hand them to the tester."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from explorer.common import Floats, Ints
from explorer.simulation.samplers.plain import CountSampler, Sampler, sample
from explorer.simulation.sweeps import Point, Truths
from explorer.testers import Look, Tester
from explorer.testers.stopping import Distance

MOST_SURPLUS_RUNS = 400  # they go one at a time
LOOKS_SKIPPED = 3  # so a lab looks after every quarter more rows


def run_lab(
    tester: Tester, truth: Sequence[Floats], seed: int, rng: np.random.Generator
) -> tuple[list[Ints], Look]:
    """The counts at which a lab has its verdict, and its look at them."""
    statistic, counts, have = tester.statistic, sample(truth, 0, rng), 0
    if isinstance(statistic, Distance):
        threshold = tester.thresholds(seed)[-1]
        for rows in statistic.looks[:-1:LOOKS_SKIPPED].tolist():
            counts, have = _added(counts, sample(truth, rows - have, rng)), rows
            sizes = [rows] * len(counts)
            _, low, high = statistic.interval(statistic.glance(counts, sizes), sizes)  # quicker than a look
            if not low <= threshold < high and (look := tester.look(*counts, seed=seed)).verdict:
                return counts, look
    counts = _added(counts, sample(truth, tester.rows - have, rng))
    return counts, tester.look(*counts, seed=seed)


def _added(counts: list[Ints], more: list[Ints]) -> list[Ints]:
    return [old + new for old, new in zip(counts, more, strict=True)]


class SurplusPoint(Point):
    """For labs that keep to a tester but have more rows than it plans for."""

    def __init__(self, truths: Truths, tester: Tester, distance: float, rows: int) -> None:
        runs = min(truths.runs, MOST_SURPLUS_RUNS)
        super().__init__(replace(truths, key=(truths.key, "surplus", rows), runs=runs), tester, distance)
        self._rows = rows

    def _sampler(self, truth: Sequence[Floats]) -> Sampler:
        return CountSampler(self.tester, truth, self._rows)
