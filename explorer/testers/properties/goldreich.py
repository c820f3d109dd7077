"""Identity by the paper's method: a reduction to uniformity."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from explorer.common import Floats, Ints, Shape
from explorer.testers import randomness, trace
from explorer.testers.coins import Chance, Coins
from explorer.testers.planning.method import paper_method
from explorer.testers.planning.worst_case import Design
from explorer.testers.properties import uniformity
from explorer.testers.statistic import Domain, Scores


class Goldreich(uniformity.TotalDeviation):
    """Goldreich's reduction to uniformity on four times as many bins, at a third of the distance."""

    name = "Total absolute deviation after Goldreich's reduction"

    @cached_property
    def uniform(self) -> uniformity.TotalDeviation:
        return uniformity.TotalDeviation(Domain((_bins(self.domain.shape),)), self.rows)

    @cached_property
    def expected(self) -> Floats:
        return self.uniform.expected

    @cached_property
    def centre(self) -> float:
        return self.uniform.centre

    @cached_property
    def sub_bins(self) -> tuple[Ints, Floats]:
        """Each category's number of sub-bins, and the chance that a row stays in them."""
        reference = np.append(self.domain.reference, 0)
        ideal = 2 * len(reference) * reference + 2
        bins = np.floor(ideal + 1e-9).astype(np.int64)
        return bins, np.where(ideal - bins < 1e-9, 1, bins / ideal)

    def reduce(self, counts: Ints, rng: Chance, order: Ints) -> Ints:
        """The sub-bins' counts, for the categories taken in this order."""
        bins, stay = (values[order] for values in self.sub_bins)
        mixed = rng.binomial(counts[order], 0.5)
        mixed += rng.multinomial(counts.sum() - mixed.sum(), np.full(len(counts), 1 / len(counts)))
        kept = rng.binomial(mixed, stay)
        total = _bins(self.domain.shape)
        starts = np.concatenate([[0], np.cumsum(bins), [total]])
        groups = np.append(kept, mixed.sum() - kept.sum())[None]
        _, hit, found = randomness.scatter(groups, starts[:-1], starts[1:], np.arange(total + 1.0), rng)
        return np.bincount(hit, found[0], total).astype(np.int64)

    def score(self, data: Sequence[Ints], seed: int) -> Scores:
        (counts,) = data
        order = np.lexsort([counts, np.append(self.domain.reference, 0)])
        reduced = self.reduce(counts, Coins(seed, counts[order]), order)
        trace.note(reduced=reduced)
        return self.uniform.score([reduced], seed)

    def parts(self, truth: Sequence[Floats]) -> Floats:
        bins, stay = self.sub_bins
        mixed = (truth[0] + 1 / len(bins)) / 2
        spare = _bins(self.domain.shape) - bins.sum()
        each = np.append(mixed * stay / bins, (mixed * (1 - stay)).sum() / max(spare, 1))
        return np.repeat(each, np.append(bins, spare))[None]


def _bins(shape: Shape) -> int:
    return 4 * (shape[0] + 1)


def paper(shape: Shape, rows: int, epsilon: float) -> Design:
    return uniformity.paper((_bins(shape),), rows, epsilon / 3)


PAPER = paper_method("identity", Goldreich, paper)
