"""Closeness by the paper's Algorithm 3."""

from collections.abc import Sequence

import numpy as np
import scipy

from explorer.common import Array, Floats, Ints, Shape
from explorer.testers import randomness, trace
from explorer.testers.coins import Coins
from explorer.testers.numerics.cells import Moments, poisson_pmf
from explorer.testers.planning.method import paper_method
from explorer.testers.planning.worst_case import Design, middle_half
from explorer.testers.properties.closeness import canonical, programme
from explorer.testers.statistic import CellStatistic, Domain, Scores, subsets

EXACT_UP_TO = 24.0  # beyond this summed rate, Algorithm 3's cell is taken from its normal limit


class SplitDifference(CellStatistic):
    """Algorithm 3: Σ|X − Y| + |X′ − Y′| − |X − X′| − |Y − Y′| over random halves of each data set."""

    name = "Algorithm 3"
    stages = ("Algorithm 3's Z",)

    def score(self, data: Sequence[Ints], seed: int) -> Scores:
        pair, half = canonical(data), self.part_rows
        rng = Coins(seed, *pair)
        values = []
        for _ in range(subsets(pair.sum(axis=1).max(), self.rows, pair.shape[1])):
            halves = []
            for counts in pair:
                first = randomness.subset(counts, half, rng)
                halves += [first, randomness.subset(counts - first, half, rng)]
            (terms,) = self.terms(halves, self.expected)
            trace.note(pair=pair, halves=halves, terms=terms)
            values.append(terms.sum())
        return Scores.single(np.mean(values))

    @property
    def part_rows(self) -> int:
        return self.rows // 2

    def parts(self, truth: Sequence[Floats]) -> Floats:
        return np.repeat(truth, 2, axis=0)

    def terms(self, counts: Sequence[Array], expected: Floats) -> tuple[Array, ...]:
        x, x2, y, y2 = counts
        return (np.abs(x - y) + np.abs(x2 - y2) - np.abs(x - x2) - np.abs(y - y2),)

    def moments(self, rates: Floats, expected: Floats) -> Moments:
        a, b = rates[0], rates[-1]
        both = np.maximum(a + b, 1e-12)
        # A heavy cell is summed as a lighter one that is the same number of standard deviations apart.
        scale = np.maximum(both / EXACT_UP_TO, 1)
        tilt = np.minimum(np.abs(a - b) / both * np.sqrt(scale), 1)
        mean, variance = _split_moments(both / scale * (1 + tilt) / 2, both / scale * (1 - tilt) / 2)
        apart, sd = np.abs(a - b), np.sqrt(both)
        limit = 2 * apart * scipy.special.erf(apart / sd / np.sqrt(2)) + 2 / np.sqrt(np.pi) * (
            np.sqrt(2) * sd * np.exp(-(apart**2) / (2 * both)) - np.sqrt(a) - np.sqrt(b)
        )
        blend = np.clip(2 * both / EXACT_UP_TO - 1, 0, 1)
        return Moments((1 - blend) * mean + blend * limit, variance * scale, np.zeros_like(mean))


def _split_moments(a: Floats, b: Floats) -> tuple[Floats, Floats]:
    counts = np.arange(int(EXACT_UP_TO * 2.3))
    apart = np.abs(counts - counts[:, None]).astype(float)
    pa, pb = poisson_pmf(counts, a[:, None]), poisson_pmf(counts, b[:, None])
    from_a, from_b = pa @ apart, pb @ apart  # E|k − X| and E|k − Y|
    xy, xx, yy = (pa * from_b).sum(axis=1), (pa * from_a).sum(axis=1), (pb * from_b).sum(axis=1)
    shared = ((pa + pb) * from_a * from_b).sum(axis=1) - xy * (xx + yy)
    variance = 2 * (a + b + (a - b) ** 2 - xy**2) + 2 * a - xx**2 + 2 * b - yy**2 - 4 * shared
    return 2 * xy - xx - yy, np.maximum(variance, 0)


def paper(shape: Shape, rows: int, epsilon: float) -> Design:
    return middle_half(programme(SplitDifference(Domain(shape), rows), epsilon), epsilon)


PAPER = paper_method("closeness", SplitDifference, paper, row_step=lambda: 2)
