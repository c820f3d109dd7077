"""The cells of Tuned closeness: light ones by summing over both counts, and heavy ones by inequalities."""

import numpy as np
import scipy

from explorer.common import Floats
from explorer.testers.proof.grids import Averages, at_corners, pessimistic
from explorer.testers.proof.region import Corners, Region, region_of
from explorer.testers.properties.closeness import NormalisedDifference

HEAVY = 700  # expected rows, in both samples together
STEP = 0.1  # of the grid, in standard deviations of a count; less for light cells, which can be many
TAIL = 1e-15  # more than the counts that the sums leave out can add to any of them


def region(statistic: NormalisedDifference, epsilon: float) -> Region:
    parts = [light_corners(statistic, HEAVY)]
    if 2 * statistic.rows > HEAVY:
        parts.append(heavy_corners(statistic.rows, HEAVY))
    return region_of(Corners(np.array(statistic.domain.shape), *np.hstack(parts)[:, None]), epsilon)


def light_corners(statistic: NormalisedDifference, heavy: float) -> Floats:
    """Rows of mass, mean, variance and distance. They cover cells that expect up to `heavy` rows."""
    rows = statistic.rows
    top = min(rows, heavy)
    rates = top * np.linspace(0, 1, int(2.5 * np.sqrt(max(top, 100)) / STEP)) ** 3
    counts = np.arange(min(rows, int(top + 11 * np.sqrt(top) + 50)) + 1.0)
    wider = np.arange(len(counts) + 3.0)
    (terms,) = statistic.terms([wider, wider[:, None]], statistic.expected)
    steps = np.diff(terms)  # the first sample's count runs along the last axis

    def laws(trials: int) -> Floats:
        return _binomial(counts, trials, rates[:, None] / rows)

    def peaks(trials: int) -> Floats:
        """Each count's greatest probability between two neighbouring rates."""
        likeliest = np.clip(counts / max(trials, 1), rates[:-1, None] / rows, rates[1:, None] / rows)
        return _binomial(counts, max(trials, 0), likeliest)

    def averaged(values: Floats, first: Floats, second: Floats) -> Floats:
        return second @ values[: len(counts), : len(counts)] @ first.T

    full, short = laws(rows), laws(rows - 1)
    peak = [peaks(rows - fewer) for fewer in range(4)]
    width = np.diff(rates) ** 2 / 8
    exact, sags = [], []
    for values, fewer in (terms, 0), (steps, 1), (steps**2, 1):
        exact.append(averaged(values, short if fewer else full, full))
        along_first = averaged(np.abs(np.diff(values, 2, axis=1)), peak[fewer + 2], peak[0])
        along_second = averaged(np.abs(np.diff(values, 2, axis=0)), peak[fewer], peak[2])
        sags.append(width * along_first + width[:, None] * along_second + TAIL)
    mean, variance = pessimistic(rates, Averages(*exact), Averages(*sags), (0, 1))

    # The statistic is symmetric in the samples, so each corner stands also for its mirror image.
    first, second = np.meshgrid(rates, rates)
    kept = (first >= second) & at_corners((first + second)[:-1, :-1] <= heavy, (0, 1))
    mass, distance = (first + second) / (2 * rows), (first - second) / (2 * rows)
    return np.stack([mass, np.minimum(mean, mean.T), variance + variance.T, distance])[:, kept]


def _binomial(counts: Floats, trials: int, chance: Floats) -> Floats:
    """Far tails are set to 0, since products of tiny floats are slow."""
    ways = np.cumsum(np.log(np.maximum(trials + 1 - counts, 1e-300) / np.maximum(counts, 1))) - np.log(
        trials + 1
    )
    rest = np.maximum(trials - counts, 0)
    logs = ways + scipy.special.xlogy(counts, chance) + scipy.special.xlog1py(rest, -chance)
    return np.where(logs > -100, np.exp(np.maximum(logs, -100)), 0)


def heavy_corners(rows: int, heavy: float) -> Floats:
    """The same for cells that expect at least `heavy` rows. Each row adds `excess` to the least mean."""
    both = np.geomspace(heavy, 2 * rows, 10)[:, None]
    mass = both / (2 * rows)
    excess = np.append(0, np.geomspace(1e-3 / rows, 1 + 4 / heavy, 6000))
    before, after = np.append(0, excess[:-1]), np.append(excess[1:], excess[-1])

    mean = both * excess - 2 * mass - 1 / (heavy - 1)
    relief = 3 * both * np.maximum(before - 3 / heavy, 0) ** 2
    variance = 2 + 2 * mass + 4 * mean - relief + 76 / both + 4 * (mean + 1) / heavy
    distance = mass * np.sqrt(np.minimum(after * heavy / (heavy - 1), 1))
    return np.stack(np.broadcast_arrays(mass, mean, variance, distance)).reshape(4, -1)
