"""Simulated points along a curve, filled a little at a time and remembered between edits."""

from collections.abc import Callable, Hashable, Iterator
from functools import lru_cache
from itertools import pairwise

import numpy as np

from explorer.common.arrays import Floats
from explorer.simulation.estimates import Rates
from explorer.simulation.prediction import Prediction, predict
from explorer.simulation.runs import Runs, Stream, checked_truth
from explorer.simulation.samplers.cell_samplers import sampler
from explorer.simulation.sketches import Sketch, sketch
from explorer.simulation.truths.families import FAMILIES
from explorer.testers.tester import Tester
from explorer.workspace.experiment import OWN, Experiment

SCOUTING_RUNS = 64  # a curve's extra points depend on these runs alone, so they are the same every time
LARGEST_JUMP = 0.13
FINEST_SPLIT = 5
RUNG = 1.7  # the ratio of neighbouring distances at which a prediction is worked out


class _Memory(Stream):
    def __init__(self, seed: int) -> None:
        super().__init__(seed)
        self.results: dict[Hashable, tuple[Rates, Rates]] = {}


@lru_cache(maxsize=600)
def _memory(key: int, seed: int) -> _Memory:
    """Keyed by a hash, so that the cache keeps no large truth alive."""
    return _Memory(seed)


@lru_cache(maxsize=32)
def _sketches(key: int) -> dict[float, Sketch]:
    return {}


def forget() -> None:
    _memory.cache_clear()
    _sketches.cache_clear()


class Truths:
    """The truths along an experiment's path. Equal keys mean equal truths."""

    def __init__(self, experiment: Experiment) -> None:
        self.path, self.seed, self.runs = experiment.path(), experiment.seed, experiment.runs
        tester, name = experiment.tester, experiment.family
        shape: Hashable = experiment.own if name == OWN else experiment.marginals
        if name != OWN and FAMILIES[tester.property][name].follows_plan:
            shape = tester.method, tester.rows, tester.epsilon
        self.key = hash((tester.property, tester.statistic.domain, name, shape))

    def at(self, tester: Tester, distance: float) -> list[Floats]:
        return checked_truth(tester, self.path.at(distance))

    def prediction(self, tester: Tester, nearest: float, farthest: float) -> Prediction:
        """Worked out on fixed rungs of distance, whose sketches then serve every position of a drag."""
        reach, known = self.path.reach, _sketches(hash((self.key, type(tester.statistic))))
        low, high = np.log(np.maximum([nearest, farthest], 1e-9)) / np.log(RUNG)
        distances = np.unique(np.minimum([0, *RUNG ** np.arange(np.ceil(low) - 1, high + 1)], reach)).tolist()
        for distance in set(distances) - known.keys():
            known[distance] = sketch(tester, self.at(tester, distance))
        return predict(tester, {distance: known[distance] for distance in distances})


class Point:
    """The runs at one distance. Testers that differ only in their thresholds share them."""

    def __init__(self, truths: Truths, tester: Tester, distance: float) -> None:
        self.truths, self.tester, self.distance = truths, tester, distance
        self._memory = _memory(
            hash((truths.key, type(tester.statistic), tester.statistic, distance)), truths.seed
        )

    @property
    def count(self) -> int:
        return min(self._memory.runs, self.truths.runs)

    def fill(self, runs: int) -> Iterator[None]:
        runs = min(runs, self.truths.runs)
        if self._memory.runs < runs:
            drawing = sampler(self.tester.statistic, self.truths.at(self.tester, self.distance))
            while self._memory.runs < runs:
                self._memory.grow(drawing)
                yield

    def runs(self) -> Runs:
        return Runs(self.tester, self._memory.first(self.count))

    def rates(self, most: int | None = None) -> tuple[Rates, Rates]:
        """Over all seeds, and at the experiment's seed."""
        count = min(self.count, most or self.count)
        key, results = (self.tester.laws, count), self._memory.results
        if key not in results:
            if len(results) > 8:
                results.clear()
            runs = Runs(self.tester, self._memory.first(count))
            results[key] = runs.over_seeds, runs.at_seed(self.truths.seed)
        return results[key]


class Curve:
    def __init__(self, positions: list[float], point_at: Callable[[float], Point]) -> None:
        self._positions, self._point_at = positions, point_at
        self.points = {x: point_at(x) for x in positions}
        self.grid = list(self.points.values())

    @property
    def is_scouted(self) -> bool:
        return all(point.count >= min(SCOUTING_RUNS, point.truths.runs) for point in self.grid)

    def measured(self) -> list[tuple[float, Point]]:
        return [(x, point) for x, point in sorted(self.points.items()) if point.count >= 2]

    def refine(self) -> Iterator[None]:
        """Adds points where rejection jumps: a fixed threshold's peak of disagreement hides there."""
        gaps = list(pairwise(self._positions))
        for _ in range(FINEST_SPLIT):
            steep, gaps = [gap for gap in gaps if self._jump(*gap) > LARGEST_JUMP], []
            for left, right in steep:
                middle = (left + right) / 2
                self.points[middle] = self._point_at(middle)
                yield from self.points[middle].fill(SCOUTING_RUNS)
                gaps += [(left, middle), (middle, right)]

    def _jump(self, left: float, right: float) -> float:
        before, after = (self.points[x].rates(SCOUTING_RUNS) for x in (left, right))
        return max(abs(a.rejection.value - b.rejection.value) for a, b in zip(before, after, strict=True))
