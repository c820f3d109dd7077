"""Simulated points along a curve, filled a little at a time and remembered between edits."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any

import numpy as np

from explorer.common import Floats
from explorer.simulation.cache import Cache
from explorer.simulation.estimates import Estimate, Rates
from explorer.simulation.prediction import Prediction, predict
from explorer.simulation.runs import THREADS, Runs, Stream
from explorer.simulation.samplers.choice import sampler
from explorer.simulation.samplers.plain import Sampler
from explorer.simulation.sketches import Sketch, sketch
from explorer.simulation.truths.paths import TruthPath
from explorer.testers import Tester
from explorer.testers.thresholds import FixedThreshold

SCOUTING_RUNS = 64  # a curve's extra points depend on these runs alone, so they are the same every time
LARGEST_JUMP = 0.13  # in rejection, between neighbours: a peak of ½ is then missed by under 0.01
FINEST_SPLIT = 16  # halvings, which find χ²'s narrow peak at any number of rows
SETTLED = 0.95  # rejection, beyond which a curve has no peak left
BYTES_PER_RUN = 24  # a float for each of two stages, and one for the degrees of freedom
RUNG = 1.7  # the ratio of neighbouring distances that are sketched: four or five to a factor of ten
THRIFT, WIDEST_INTERVAL = 8, 0.032  # a thrifty point begins with an eighth of the runs, and doubles them
_POOL = ThreadPoolExecutor(THREADS)
TRACED_RUNS = 256  # of labs that stop early; their looks take about 200 KB


class _Memory(Stream):
    def __init__(self, seed: int) -> None:
        super().__init__(seed, TRACED_RUNS)
        self.results: dict[Hashable, Any] = {}


@dataclass(frozen=True)
class Truths:
    """The truths along a path, and how to sample them. Equal keys mean equal truths."""

    path: TruthPath
    key: Hashable
    seed: int
    runs: int
    cache: Cache

    def at(self, tester: Tester, distance: float) -> list[Floats]:
        return tester.kind.checked_truth(self.path.at(distance), tester.domain)

    def prediction(self, tester: Tester, nearest: float, farthest: float) -> Prediction:
        """Worked out on fixed rungs of distance, whose sketches then serve every position of a drag."""
        reach = self.path.reach
        known: dict[float, Sketch] = self.cache.get(("sketches", self.key, type(tester.statistic)), dict)
        low, high = np.log(np.maximum([nearest, farthest], 1e-9)) / np.log(RUNG)
        distances = np.unique(np.minimum([0, *RUNG ** np.arange(np.ceil(low) - 1, high + 1)], reach)).tolist()
        for distance in set(distances) - known.keys():
            known[distance] = sketch(tester, self.at(tester, distance))
        return predict(tester, {distance: known[distance] for distance in distances})


class Point:
    """The runs at one distance. Testers that differ only in their thresholds share them."""

    def __init__(self, truths: Truths, tester: Tester, distance: float, is_thrifty: bool = False) -> None:
        """A thrifty point of a costly statistic takes only the runs that a curve needs."""
        self.truths, self.tester, self.distance = truths, tester, distance
        is_short = is_thrifty and tester.statistic.is_costly
        self._least = (
            min(max(truths.runs // THRIFT, 2 * SCOUTING_RUNS), truths.runs) if is_short else truths.runs
        )
        statistic = type(tester.statistic), tester.rows, *tester.statistic.constants().values()
        key = "runs", truths.key, statistic, distance, truths.seed
        self._memory = truths.cache.get(key, lambda: _Memory(truths.seed), BYTES_PER_RUN * truths.runs)

    @property
    def goal(self) -> int:
        """The runs that it takes, as far as those so far tell."""
        goal = self._least
        while goal < self.truths.runs and goal <= self._memory.runs and self._is_rough(goal):
            goal = min(2 * goal, self.truths.runs)
        return goal

    @property
    def count(self) -> int:
        return min(self._memory.runs, self.goal)

    def fill(self, runs: int) -> Iterator[None]:
        if self._memory.runs < min(runs, self.goal):
            drawing = self._sampler(self.truths.at(self.tester, self.distance))
            is_shared = self.tester.statistic.is_costly and drawing.gains_from_threads
            while self._memory.runs < (wanted := min(runs, self.goal)):
                if is_shared and self._memory.runs:  # one block is soon enough for a first picture
                    blocks = THREADS * (1 + (self._memory.blocks_short_of(wanted) > 2 * THREADS))
                    self._memory.grow(drawing, blocks, _POOL.map)
                else:
                    self._memory.grow(drawing)
                yield

    def _is_rough(self, count: int) -> bool:
        """Whether its interval is wide, or leaves open on which side of ρ the disagreement lies."""
        split = self._rates(count, False).disagreement
        return split.high - split.low > WIDEST_INTERVAL or split.low <= self.tester.rho <= split.high

    def runs(self) -> Runs:
        return Runs(self.tester, self._memory.first(self.count))

    def rates(self, most: int | None = None, at_seed: bool = False) -> Rates:
        """Over all seeds, or at the experiment's seed."""
        count = self.count
        return self._rates(min(count, most or count), at_seed)

    def _rates(self, count: int, at_seed: bool) -> Rates:
        def measure() -> Rates:
            runs = Runs(self.tester, self._memory.first(count))
            return runs.at_seed(self.truths.seed) if at_seed else runs.over_seeds

        rates: Rates = self._remembered(("rates", count, at_seed), measure)
        return rates

    def rows(self) -> tuple[Estimate, Estimate]:
        """The mean rows used, over all seeds and at the experiment's seed."""
        count, threshold = min(self.count, TRACED_RUNS), self.tester.thresholds(self.truths.seed)[0]

        def measure() -> tuple[Estimate, Estimate]:
            scores, held = self._memory.first(count), replace(self.tester, laws=(FixedThreshold(threshold),))
            return Runs(self.tester, scores).rows, Runs(held, scores).rows

        return self._remembered(("rows", count), measure)

    def _sampler(self, truth: Sequence[Floats]) -> Sampler:
        return sampler(self.tester, truth)

    def _remembered(self, key: Hashable, measure: Callable[[], Any]) -> Any:
        results, key = self._memory.results, (self.tester.laws, key)
        if key not in results:
            if len(results) > 16:
                results.clear()
            results[key] = measure()
        return results[key]


class Curve:
    def __init__(
        self,
        positions: list[float],
        point_at: Callable[[float], Point],
        reach: float = 0,
        at_seed: bool = False,
    ) -> None:
        """It may grow as far as `reach`. With `at_seed`, it is also refined for the experiment's one seed."""
        self._at_seed = at_seed
        self._positions, self._point_at, self._reach = positions, point_at, reach
        self.points = {x: point_at(x) for x in positions}
        self.grid = list(self.points.values())

    @property
    def is_scouted(self) -> bool:
        return all(point.count >= min(SCOUTING_RUNS, point.truths.runs) for point in self.grid)

    def measured(self) -> list[tuple[float, Point]]:
        return [(x, point) for x, point in sorted(self.points.items()) if point.count >= 2]

    def refine(self) -> Iterator[None]:
        """Adds points until rejection has settled, and where it jumps: a peak of disagreement hides there."""
        positions = list(self._positions)
        while 0 < (last := positions[-1]) < self._reach:
            if self.points[last].rates(SCOUTING_RUNS).rejection.value >= SETTLED:
                break
            positions.append(farther := min(1.2 * last, self._reach))
            self.points[farther] = self._point_at(farther)
            yield from self.points[farther].fill(SCOUTING_RUNS)
        gaps = list(pairwise(positions))
        for _ in range(FINEST_SPLIT):
            steep, gaps = [gap for gap in gaps if self._jump(*gap) > LARGEST_JUMP], []
            for left, right in steep:
                middle = (left + right) / 2
                self.points[middle] = self._point_at(middle)
                yield from self.points[middle].fill(SCOUTING_RUNS)
                gaps += [(left, middle), (middle, right)]

    def _jump(self, left: float, right: float) -> float:
        before, after = (self.points[x].rates(SCOUTING_RUNS, self._at_seed).rejection for x in (left, right))
        return abs(after.value - before.value)
