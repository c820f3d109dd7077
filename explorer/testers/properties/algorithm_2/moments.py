"""Each cell's share of Z_a's mean and variance, near enough to draw curves before any run.

A flattened cell's term is taken as twice a folded normal in the difference of its two rates.
"""

import numpy as np
import scipy

from explorer.common import Floats
from explorer.testers.numerics.cells import Moments

NODES, WEIGHTS = np.polynomial.legendre.leggauss(5)
WIDEST = 9  # times the mean width of a sub-bin; wider ones hold a thousandth of the label


def sub_bins(cuts: Floats) -> tuple[Floats, Floats]:
    """Typical widths (widths × labels), and how many of each a label has after Poisson(`cuts`) cuts."""
    top = WIDEST / np.maximum(cuts, WIDEST)
    widths = top * (NODES[:, None] + 1) / 2
    numbers = top * WEIGHTS[:, None] / 2 * cuts * np.exp(-cuts * widths) * (2 + cuts * (1 - widths))
    widths, numbers = np.vstack([widths, np.ones_like(cuts)]), np.vstack([numbers, np.exp(-cuts)])
    return widths, numbers / (widths * numbers).sum(axis=0)


def averaged(in_p: Floats, in_q: Floats, cuts: tuple[Floats, Floats], pool: int, repetitions: int) -> Moments:
    """From a cell's rates in one run, and the mean cuts of its row and its column.

    The noise from where the cuts fall is left out: plans repeat until it widens the spread by ⅛ at most.
    """
    (tall, rows), (wide, columns) = map(sub_bins, cuts)
    areas, numbers = tall[:, None] * wide, rows[:, None] * columns

    def summed(terms: Floats) -> Floats:
        return (numbers * terms).sum(axis=(0, 1))

    noise = (in_p + in_q) / 4  # the variance of half the difference between the counts
    shift = areas * (in_p - in_q) / 2
    # The normal law whose peak is the Poisson counts' chance of a tie, so that sparse cells come out right.
    peak = scipy.special.i0e(2 * areas * noise)
    z = np.sqrt(np.pi) * peak * shift
    slope, bend = 2 * scipy.special.erf(z), 4 * peak * np.exp(-(z**2))
    mean = summed(shift * slope + 2 * np.expm1(-(z**2)) / (np.pi * peak))

    of_one_run = summed(slope**2 * areas * noise + (bend * areas * noise) ** 2 / 2)
    whole_slope, whole_bend = summed(areas * slope), summed(areas**2 * bend)
    of_pool = whole_slope**2 * noise / pool + (whole_bend * noise / pool) ** 2 / 2
    variance = of_pool + (of_one_run - of_pool) / repetitions
    return Moments(mean, variance, whole_slope * noise * np.sqrt(2 / pool))
