"""The cells of uniformity and identity. Their terms are quadratic in pieces, so means have closed forms."""

from typing import Any

import numpy as np
import scipy

from explorer.common import Floats
from explorer.testers.numerics.cells import AbsoluteDeviation, ClippedPearson
from explorer.testers.proof.grids import Averages, pessimistic
from explorer.testers.proof.region import Corners, Region, region_of
from explorer.testers.properties.goldreich import Goldreich
from explorer.testers.properties.one_sample import CentredSum

Cell = ClippedPearson | AbsoluteDeviation

PEAK = 0.469  # no binomial probability exceeds this over the standard deviation
MOST_KINDS = 3000  # beyond them, cells of nearly one probability share a kind
FEW_KINDS = 50  # for which several values of c are tried
ALL_POINTS = 600_000  # of the grids of all kinds together
FAR = 80  # past the last point but one, a count is within the clip with a chance below exp(−FAR)


def region(statistic: CentredSum, epsilon: float) -> Region:
    """The best c of step 1 is the mean step. It grows from the null's by about 2/rows times the mean."""
    at_null = corners(statistic, 0)
    first = region_of(at_null, epsilon)
    if len(at_null.cells) > FEW_KINDS:
        return first
    rises = np.array([0.1, 0.3, 0.6, 1]) * 2 * first.far_mean / statistic.rows
    return first.within([region_of(corners(statistic, rise), epsilon) for rise in rises])


def reduced_region(statistic: Goldreich, epsilon: float) -> Region:
    """The reduction takes the reference to uniform, and keeps a third of any distance."""
    return region(statistic.uniform, epsilon / 3)


def corners(statistic: CentredSum, rise: float) -> Corners:
    """With the c of step 1 this much above the null's mean step."""
    cell, rows = statistic.cell, statistic.rows
    cells, expected, radius = kinds(statistic)
    null = averages(cell, expected, expected, rows, 0)
    shift = float(cells @ (expected * null.step)[:, 0]) / rows + rise

    rates = _grid(cell, expected, rows, rows / cells.sum())
    exact = averages(cell, expected, rates, rows, shift)
    mean, variance = pessimistic(rates, exact, sags(cell, expected, rates, rows, shift), (-1,))
    mean, apart = mean - null.cell, np.abs(rates - expected) + radius
    if isinstance(cell, ClippedPearson) and radius.any():
        # A cell of the kind has the steps of the middle one, moved by up to `drift`, and then rescaled.
        weight, drift = cell.scales(expected)[0], step_drift(cell, expected, radius)
        rescaling = radius / (weight - radius)
        mean = mean - drift * apart - radius * (np.abs(null.step) + 3 * radius / weight)
        mean = mean - rescaling * np.abs(mean)
        drift = drift + abs(shift) * radius / weight + 1e-15
        balance = drift / np.sqrt(np.maximum(null.squared_step, drift))  # any positive number would do
        variance = (1 + rescaling) ** 2 * (1 + balance) * (variance + drift**2 * rates / balance)
    return Corners(cells, rates / rows, mean, variance, apart / (2 * rows))


def kinds(statistic: CentredSum) -> tuple[Floats, Floats, Floats]:
    """How many cells each has, and as columns its expected count and how far its cells' lie from that."""
    expected, cells = np.unique(statistic.expected, return_counts=True)
    if len(statistic.expected) == 1:
        cells = np.array(statistic.domain.shape)
    starts = np.arange(len(expected))
    if len(expected) > MOST_KINDS:
        # Equal steps of this length make the cells' summed distances from their kinds least.
        length = np.cumsum(np.sqrt(np.diff(expected, prepend=0) * cells))
        _, starts = np.unique(np.floor(length / length[-1] * MOST_KINDS), return_index=True)
    low, high = expected[starts, None], np.maximum.reduceat(expected, starts)[:, None]
    return np.add.reduceat(cells, starts), (low + high) / 2, (high - low) / 2


def step_drift(cell: ClippedPearson, expected: Floats, radius: Floats) -> Floats:
    """How much Δ can change at any count, its weight held fixed, if the expected count moves by `radius`."""
    weight, clip = cell.scales(expected)
    widening = np.maximum(cell.scales(expected + radius)[1] - clip, clip - cell.scales(expected - radius)[1])
    return (2 * np.maximum(radius, widening) + radius + widening) / weight


def _grid(cell: Cell, expected: Floats, rows: int, typical: float) -> Floats:
    """Rates from 0 to all the rows, closest around the expected count."""
    edge = expected + cell.pieces(expected)[1] + 3
    far = np.minimum(edge + FAR + np.sqrt(FAR**2 + 2 * FAR * edge), rows)
    scale = np.sqrt(expected + typical / 2)
    wanted = 1000 + 300 * np.sqrt(scale.max())  # the bound on a sag at a kink grows with the scale
    points = int(min(wanted / np.sqrt(len(expected)) + 300, ALL_POINTS / len(expected)))
    ends = np.arcsinh(-expected / scale), np.arcsinh((far - expected) / scale)
    rates = expected + scale * np.sinh(ends[0] + (ends[1] - ends[0]) * np.linspace(0, 1, points)[1:])
    return np.hstack([0 * expected, np.clip(rates, 0, rows), np.full_like(expected, rows)])


def _kinks(cell: Cell, expected: Floats) -> tuple[Floats, Floats]:
    """The last counts of the first and of the second piece."""
    clip = cell.pieces(expected)[1]
    return np.floor(expected - clip), np.floor(expected + clip)


def averages(cell: Cell, expected: Floats, rates: Floats, rows: int, shift: float) -> Averages:
    """Exact, from the law of the other rows' count B."""
    trials, chance = rows - 1, np.minimum(rates / rows, 1)
    kinks, offset = _kinks(cell, expected), trials * chance - expected
    at_kinks = [scipy.stats.binom.pmf(kink, trials, chance) for kink in kinks]
    below, within = (_partial_moments(*each, trials, chance) for each in zip(kinks, at_kinks, strict=True))
    whole = np.stack([np.ones_like(chance), 0 * chance, trials * chance * (1 - chance)])

    pieces = cell.pieces(expected)[0]
    term: Any = 0
    step: Any = 0
    squared: Any = 0
    for (a, b, c), (m0, m1, m2) in zip(pieces, (below, within - below, whole - within), strict=True):
        term = term + (a + offset * (b + offset * c)) * m0 + (b + 2 * offset * c) * m1 + c * m2
        level, slope = b + c + 2 * c * offset - shift, 2 * c
        step = step + level * m0 + slope * m1
        squared = squared + level**2 * m0 + 2 * level * slope * m1 + slope**2 * m2

    # From a kink, one more row leads into the next piece. Where the two kinks are one, it counts once.
    at_kinks[1] = at_kinks[1] * (kinks[1] > kinks[0])
    for (_, b, c), kink, there in zip(pieces, kinks, at_kinks, strict=False):
        assumed = b + c + 2 * c * (kink - expected) - shift
        actual = cell(kink + 1, expected) - cell(kink, expected) - shift
        step = step + there * (actual - assumed)
        squared = squared + there * (actual**2 - assumed**2)
    return Averages(term + chance * (step + shift), step, squared)


def _partial_moments(limit: Floats, at_limit: Floats, trials: int, chance: Floats) -> Floats:
    """E[(B − E B)ʲ; B ≤ limit] for j = 0 to 2, by Stein's identity for the binomial law."""
    mean = trials * chance
    m0 = scipy.stats.binom.cdf(limit, trials, chance)
    m1 = -(trials - limit) * chance * at_limit
    return np.stack([m0, m1, mean * (1 - chance) * m0 + m1 * (limit + 1 - mean - chance)])


def sags(cell: Cell, expected: Floats, rates: Floats, rows: int, shift: float) -> Averages:
    """An eighth of the squared width, times a bound on the mean size of the second difference.

    That difference is constant within the clip and 0 outside, but for three counts at each kink.
    """
    chance, trials = np.minimum(rates / rows, 1), max(rows - 3, 0)
    least, most = trials * chance[:, :-1], rates[:, 1:]  # mean counts, with up to three rows set aside
    spread = trials * chance * (1 - chance)
    peak = PEAK / np.sqrt(np.maximum(np.minimum(spread[:, :-1], spread[:, 1:]), PEAK**2))

    def reach(first: Floats, last: Floats) -> Floats:
        """Chernoff's bound on the chance of a count from first to last."""
        gap = np.maximum(np.maximum(first - most, least - last), 0)
        return np.exp(-(gap**2) / (2 * np.maximum(np.maximum(first, least), 1)))

    kinks, curvature = _kinks(cell, expected), 2 * cell.pieces(expected)[0][1][2]
    bends = [size * reach(*kinks) for size in (curvature, 0, 2 * curvature**2)]
    for kink in kinks:
        terms = cell(kink + np.arange(-2, 4), expected)
        steps = np.diff(terms) - shift
        each_count = np.minimum(peak, reach(kink - 2, kink))
        for bend, values in zip(bends, (terms[:, :-1], steps, steps**2), strict=True):
            bend += each_count * np.abs(np.diff(values, 2)).sum(axis=1, keepdims=True)
    return Averages(*(np.diff(rates) ** 2 / 8 * bend for bend in bends))
