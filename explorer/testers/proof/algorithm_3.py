"""Algorithm 3's region, in closed form. A cell's mean is twice the squared gap between two laws."""

import math

import numpy as np

from explorer.testers.proof.one_sample import PEAK
from explorer.testers.proof.region import Region
from explorer.testers.properties.algorithm_3 import SplitDifference

NEARLY_ALL = 29 / 32  # a sample with this much mass in one cell adds at most 1.5 for each row
LEAST_TIE = 3 / math.sqrt(125)  # of ∫density², at variance 1
TURN = math.sqrt((math.sqrt(5) - 1) / 2)  # where x²/√(1 + x²) first has slope 1


def region(statistic: SplitDifference, epsilon: float) -> Region:
    half, (cells,) = statistic.part_rows, statistic.domain.shape
    lines = [(16.0 * half, 0.0)]  # one row moves the statistic by at most 2
    if half > 1:
        tie = PEAK / math.sqrt(2 * (half - 1) * NEARLY_ALL * (1 - NEARLY_ALL))
        lean = (NEARLY_ALL - 0.5) * tie
        per_row = 1.5 + NEARLY_ALL * (4 * lean + 2 * lean**2)
        lines.append((4 * half * per_row, 4 * PEAK**2 * half / (half - 1)))
    intercepts, slopes = np.array(lines).T
    return Region(intercepts, slopes, 0.0, far_mean(cells, half, epsilon))


def far_mean(cells: int, half: int, epsilon: float) -> float:
    """The better of two bounds: one suits cells that expect under a row or two, and one the rest."""
    apart = 2 * half * epsilon
    sparse = 8 * apart**2 / (9 * (half + cells / 2))

    spread = math.sqrt(cells * (12 * half + cells))
    shift = min(apart / spread, TURN)
    convex = shift**2 / math.sqrt(1 + shift**2) + (apart / spread - shift)
    return max(sparse, 2 * LEAST_TIE * math.sqrt(12) * spread * convex)
