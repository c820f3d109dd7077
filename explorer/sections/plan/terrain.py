"""The rows that a method needs over two parameters: planned on a grid, and interpolated in between."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice, product

import numpy as np
import scipy

from explorer.charts.chart import Axis
from explorer.common import Array, Floats
from explorer.common.checks import MAX_CATEGORIES
from explorer.common.words import when
from explorer.sections.plan.moving_rows import growth
from explorer.sections.plan.rows import Goal, planned_rows
from explorer.simulation import Cache
from explorer.testers import MAX_RHO, MAX_ROWS
from explorer.workspace.experiment import PLAN_AXES, Experiment

GRIDS = 3, 5, 9, 17  # plans along each side; each grid holds the one before
FINE = 129  # interpolated values along each side
LARGEST_EPSILON = 0.95  # where its slider ends
MOST_ROWS_OF_A_TABLE = 3000  # where the slider of n₁ ends


@dataclass(frozen=True, eq=False)
class Terrain:
    experiment: Experiment
    names: tuple[str, str]  # across and up: "n", "epsilon" or "rho"
    x: Axis
    y: Axis
    plans: dict[tuple[float, float], float]  # the rows by place, as far as they are known
    surfaces: dict[int, Floats]  # the last interpolation, by its number of plans

    @classmethod
    def of(cls, experiment: Experiment, across: str, up: str, cache: Cache) -> "Terrain":
        """Moving along its own axes leaves it as it is, so those settings are no part of its key."""
        x, y = _axis(experiment, across), _axis(experiment, up)
        corner = Goal.of(experiment).at(across, x.low).at(up, y.low)
        key = experiment.method, corner, x, y
        plans: dict[tuple[float, float], float] = cache.get(("map", *key), dict)
        return cls(experiment, (across, up), x, y, plans, cache.get(("surface", *key), dict))

    def predicted_from(self, known: "Terrain") -> "Terrain":
        """By the theorem's rate, from the coarse grids of one with the same axes."""
        (across, up), plans = self.names, {}
        ends = Goal.of(known.experiment), Goal.of(self.experiment)
        for (x, y), rows in islice(known.plans.items(), GRIDS[1] ** 2):
            old, new = (setting.at(across, x).at(up, y) for setting in ends)
            plans[x, y] = rows * growth(self.experiment.method, old, new)
        return replace(self, plans=plans, surfaces={})

    def survey(self) -> Iterator[None]:
        """Plans the places one by one, coarse grids first."""
        now, (across, up) = Goal.of(self.experiment), self.names
        for size in GRIDS:
            for x, y in product(self._places(across, self.x, size), self._places(up, self.y, size)):
                if (x, y) not in self.plans:
                    setting = now.at(across, x).at(up, y)
                    # Beyond the largest ε, the square law carries the rows on, to keep the edge smooth.
                    epsilon = min(setting.epsilon, self._largest_epsilon(setting.shape[0], setting.epsilon))
                    rows = math.nan
                    if epsilon >= self.experiment.tester.search().least_epsilon:
                        rows = planned_rows(self.experiment.procedure, replace(setting, epsilon=epsilon))
                    self.plans[x, y] = rows * (epsilon / setting.epsilon) ** 2
                    yield None

    @property
    def progress(self) -> float:
        columns = set(self._places(self.names[0], self.x, GRIDS[-1]))  # small n may round alike
        return len(self.plans) / (len(columns) * GRIDS[-1])

    def rows(self) -> Floats:
        """FINE × FINE, with NaN where nothing can be planned."""
        x, y = np.meshgrid(*(np.geomspace(axis.low, axis.high, FINE) for axis in (self.x, self.y)))
        if len(self.plans) not in self.surfaces:
            self.surfaces.clear()
            self.surfaces[len(self.plans)] = self._interpolated(x, y)
        rows = self.surfaces[len(self.plans)]
        return np.where((rows < MAX_ROWS) & self._exists(x, y), rows, np.nan)

    def _interpolated(self, x: Floats, y: Floats) -> Floats:
        known = {place: rows for place, rows in self.plans.items() if not math.isnan(rows)}
        if not known:
            return np.full(x.shape, np.nan)
        places = self._evened(*np.array(list(known)).T)
        spans_a_plane = np.linalg.matrix_rank(places - places[0]) == 2
        fit = scipy.interpolate.RBFInterpolator(
            places, np.log(list(known.values())), kernel="cubic" if spans_a_plane else "linear"
        )
        return np.exp(fit(self._evened(x.ravel(), y.ravel()))).reshape(x.shape)

    def _exists(self, x: Floats, y: Floats) -> Array:
        """Whether any distribution lies as far as ε from the null."""
        now = Goal.of(self.experiment)
        given = {"n": np.full(x.shape, now.shape[0]), "epsilon": np.full(x.shape, now.epsilon)}
        given |= dict(zip(self.names, (x, y), strict=True))
        sizes, epsilon = given["n"][0].round().astype(int).tolist(), given["epsilon"]
        largest = {n: self._largest_epsilon(n, epsilon.max()) for n in set(sizes)}
        return epsilon <= np.array([largest[n] for n in sizes]) + 1e-12

    def _largest_epsilon(self, n: int, wanted: float) -> float:
        """Or just the one wanted, where that surely exists: a large reference is slow to make."""
        experiment = self.experiment
        if wanted <= 1 - 1 / min((n, *experiment.shape[1:])):
            return wanted
        there = replace(experiment, **{experiment.kind.size_names[0]: n})  # type: ignore[arg-type]
        return there.kind.largest_distance(there.kind.domain(there.shape, there.reference_probabilities))

    def _offset(self, name: str) -> float:
        """The rows are nearly a power of ε less the margin, and of the other parameters themselves."""
        return self.experiment.tester.margin if name == "epsilon" else 0

    def _places(self, name: str, axis: Axis, size: int) -> list[float]:
        offset = self._offset(name)
        ends = axis.low - offset, axis.high - offset
        places = offset + np.geomspace(*ends, GRIDS[-1])[:: (GRIDS[-1] - 1) // (size - 1)]
        return (places.round() if axis.whole else places.clip(axis.low, axis.high)).tolist()

    def _evened(self, x: Floats, y: Floats) -> Floats:
        """Places within the unit square, in which the grids are even."""
        shares = []
        for name, axis, values in zip(self.names, (self.x, self.y), (x, y), strict=True):
            offset = self._offset(name)
            shifted = replace(axis, low=axis.low - offset, high=axis.high - offset)
            shares.append(shifted.share(values - offset))
        return np.column_stack(shares)


def _axis(experiment: Experiment, name: str) -> Axis:
    tester, title = experiment.tester, PLAN_AXES[name]
    if name == "rho":
        return Axis(title, experiment.procedure.least, MAX_RHO, log=True)
    if name == "epsilon":
        least = tester.search().least_epsilon
        is_usual = tester.epsilon <= LARGEST_EPSILON and least < 0.9 * LARGEST_EPSILON
        return Axis(title, least, LARGEST_EPSILON if is_usual else 1.001, log=True)  # never of no length
    n, *others = experiment.shape
    most = MOST_ROWS_OF_A_TABLE if others and n <= MOST_ROWS_OF_A_TABLE else MAX_CATEGORIES
    return Axis(title + when(others, "₁"), 2, most, log=True, whole=True)
