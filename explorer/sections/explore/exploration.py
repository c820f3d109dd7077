"""All the runs behind the Explore page: one experiment's tester, and a rival on the same rows."""

from collections import deque
from collections.abc import Iterator
from functools import cached_property, partial

import numpy as np

from explorer.common import Floats
from explorer.sections.truths import located, truths_of
from explorer.simulation import SCOUTING_RUNS, Cache, Curve, Point, Prediction
from explorer.testers import Tester
from explorer.workspace.experiment import Experiment

ROUNDS = (4, 16, SCOUTING_RUNS, 256, 1000, 4000)
HEAD_START = 8  # the histograms' points take this many times a round's runs
RIVAL_LEAD = SCOUTING_RUNS // ROUNDS[0]


class Exploration:
    """`work` yields after each block of runs. Of `curves` and `here`, the tester's comes first."""

    def __init__(
        self,
        experiment: Experiment,
        cache: Cache,
        *,
        rival: Tester | None = None,
        with_rival: bool = True,
        swept: bool = True,
    ) -> None:
        experiment = located(experiment, cache)
        self.truths, self._replanned = truths_of(experiment, cache), dict[tuple[Tester, int], Tester]()
        self.experiment, self.tester = experiment, experiment.tester
        self.distance, self.far = experiment.true_distance, min(self.tester.epsilon, self.truths.path.reach)
        self.testers = [self.tester, rival or experiment.rival_tester] if with_rival else [self.tester]
        self.here = [Point(self.truths, tester, self.distance) for tester in self.testers]
        self.ends = [
            Point(self.truths, self.tester, distance, is_thrifty=True) for distance in (0.0, self.far)
        ]
        self.curves = [self.curve(tester) for tester in self.testers if swept]
        self.work = self._work()
        self._begin()

    @cached_property
    def usual_top(self) -> float:
        """Where the distance axis ends, unless the chosen distance lies beyond."""
        own = self.experiment.own_distance
        return min(1.25 * max(self.tester.epsilon, own), self.truths.path.reach)

    @cached_property
    def top(self) -> float:
        return max(self.usual_top, self.distance)

    @property
    def is_scouted(self) -> bool:
        return all(curve.is_scouted for curve in self.curves)

    @property
    def is_predictable(self) -> bool:
        return all(tester.statistic.is_predictable for tester in self.testers)

    def points(self) -> list[Point]:
        return [*self.here, *self.ends, *(point for curve in self.curves for point in curve.points.values())]

    @cached_property
    def predictions(self) -> list[Prediction]:
        return [self.truths.prediction(tester, self.far / 5, self.top) for tester in self.testers]

    def predicted_levels(self, index: int) -> tuple[Floats, Floats]:
        """Distances along a curve, and the threshold law's levels at each."""
        distances = self.top * np.linspace(0, 1, 81) ** 1.5
        return distances, self.predictions[index].levels(distances)

    def lead(self, tester: Tester) -> int:
        """A quick rival does not wait for Algorithm 2, or its peak would be missing for a long time."""
        return RIVAL_LEAD if self.tester.statistic.is_slow and not tester.statistic.is_slow else 1

    def curve(self, tester: Tester, *more: float) -> Curve:
        step = max(tester.epsilon, self.usual_top / 1.25) / 16
        grid = [step * k for k in range(20) if step * k < self.usual_top]
        beyond = np.linspace(self.usual_top, self.top, 6).tolist()
        positions = sorted({round(x, 12): x for x in [*grid, *beyond, self.far, *more]}.values())
        is_held = self.experiment.hold_seed
        point = partial(Point, self.truths, tester, is_thrifty=not is_held)
        return Curve(positions, point, float(self.truths.path.reach), is_held)

    def with_rows(self, tester: Tester, rows: int) -> Tester:
        """The tester or its rival, planned again."""
        if rows != tester.rows and (tester, rows) not in self._replanned:
            new = self.experiment.edited(
                epsilon=tester.epsilon, rho=tester.rho, rows=rows, solve_for="nothing"
            )
            self._replanned[tester, rows] = new.tester if tester is self.tester else new.rival_tester
        return self._replanned.get((tester, rows), tester)

    def _begin(self) -> None:
        """The least that a first frame needs."""
        for point in [] if self.is_predictable else [*self.here, *self.ends]:
            deque(point.fill(2), 0)
        if self.is_scouted:  # then the curves' extra points are probably remembered too
            for curve in self.curves:
                next(curve.refine(), None)

    def _work(self) -> Iterator[None]:
        for runs in (*ROUNDS, self.experiment.runs):
            for point in (*self.here, *self.ends):
                yield from point.fill(runs if runs == ROUNDS[0] else HEAD_START * runs)
            for tester, curve in zip(self.testers, self.curves, strict=False):
                for point in curve.points.values():
                    yield from point.fill(self.lead(tester) * runs)
                if curve.is_scouted:
                    yield from curve.refine()
