"""Labs that take the way of real data: they draw counts, and hand them to the tester."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from explorer.common import Floats, Ints
from explorer.simulation.runs import Runs, Stream
from explorer.simulation.samplers.plain import CountSampler, sample
from explorer.simulation.sweeps import Truths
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


@dataclass(frozen=True, eq=False)
class SurplusPoint:
    """Like a `Point`, for labs that keep to a tester but have more rows than it plans for."""

    truths: Truths
    tester: Tester
    distance: float
    rows: int

    @property
    def wanted(self) -> int:
        return min(self.truths.runs, MOST_SURPLUS_RUNS)

    @property
    def count(self) -> int:
        return min(self._stream().runs, self.wanted)

    def fill(self, runs: int) -> Iterator[None]:
        while self.count < min(runs, self.wanted):
            self._stream().grow(
                CountSampler(self.tester, self.truths.at(self.tester, self.distance), self.rows)
            )
            yield

    def runs(self) -> Runs:
        return Runs(self.tester, self._stream().first(self.count))

    def _stream(self) -> Stream:
        truths = self.truths
        key = "surplus", truths.key, self.tester.statistic, self.distance, self.rows, truths.seed
        return truths.cache.get(key, lambda: Stream(truths.seed))
