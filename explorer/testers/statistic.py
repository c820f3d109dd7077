"""What every statistic offers to testers and to the simulation."""

import math
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, field, fields
from functools import cached_property
from typing import Any, ClassVar, NamedTuple

import numpy as np

from explorer.common import Array, Floats, InputError, Ints, Shape
from explorer.testers.coins import Coins
from explorer.testers.numerics.cells import Moments

MOST_SUBSETS = 32  # their average keeps 3% of the variance that choosing one subset adds
SUBSET_CELLS = 4_000_000  # in all subsets together, which bounds the time on a huge table


def subsets(have: int, rows: int, cells: int) -> int:
    """How many subsets to average where surplus rows have no exact mean.

    One keeps the promise. More only steady the statistic, which gains little from a small surplus.
    """
    return max(min(math.ceil(4 * MOST_SUBSETS * (1 - rows / have)), MOST_SUBSETS, SUBSET_CELLS // cells), 1)


@dataclass(frozen=True)
class Domain:
    """The number of categories of each variable and, for identity, their reference probabilities."""

    shape: Shape
    reference_bytes: bytes = field(default=b"", repr=False)  # as bytes, so that domains compare and hash

    @cached_property
    def reference(self) -> Floats:
        """The null distribution of a one-variable domain: uniform unless one was given."""
        given = np.frombuffer(self.reference_bytes)
        return given if len(given) else np.full(self.shape[0], 1 / self.shape[0])

    def padded_reference(self, cells: int) -> Floats:
        """With 0 for any cell that holds the labels outside it."""
        return np.pad(self.reference, (0, cells - self.shape[0]))

    def __getstate__(self) -> dict[str, Any]:
        """Without the cached array, which can be large."""
        return {"shape": self.shape, "reference_bytes": self.reference_bytes}


class Scores(NamedTuple):
    values: Floats  # runs × stages
    freedom: Floats  # for each run, χ²'s degrees of freedom; 0 for other statistics
    # If labs stop early, runs × looks × 2: the thresholds at which a lab is still waiting after each look.
    waiting: Array | None = None

    @classmethod
    def single(cls, *values: float, freedom: float = 0) -> "Scores":
        return cls(np.array([values], float), np.array([freedom], float))

    @classmethod
    def joined(cls, parts: Sequence["Scores"]) -> "Scores":
        values, freedom, waiting = zip(*parts, strict=True)
        kept = [each for each in waiting if each is not None]
        return cls(np.concatenate(values), np.concatenate(freedom), np.concatenate(kept) if kept else None)

    def checked(self) -> "Scores":
        """NaN is above no threshold, so it would pass for an acceptance."""
        if np.isnan(self.values).any():
            raise InputError("The statistic is no number on such data. Choose another method.", "method")
        return self

    def first(self, runs: int) -> "Scores":
        return Scores(
            self.values[:runs], self.freedom[:runs], None if self.waiting is None else self.waiting[:runs]
        )


@dataclass(frozen=True)
class Statistic(ABC):
    """A function of the counts, on the scale of `rows` rows. Subclasses' fields are its constants."""

    domain: Domain
    rows: int

    name: ClassVar[str]
    version: ClassVar[int] = 1  # saved files name it: a changed statistic is a new class with a new version
    stages: ClassVar[tuple[str, ...]]
    formula: ClassVar[str] = ""  # of a cell's term, if it sums such: x is the count, and e is expected
    uses_every_row: ClassVar[bool] = False
    stops_early: ClassVar[bool] = False  # see `stopping.Distance`
    sampler: ClassVar[str] = "counts"  # see `simulation.samplers.choice`; this one serves any statistic
    forecast: ClassVar[str] = "normal"  # of another lab's statistic: see `analysis.agreement.FORECASTS`

    @abstractmethod
    def score(self, data: Sequence[Any], seed: int) -> Scores:
        """The statistic of checked data sets, averaged over subsets of `rows` rows where there are more."""

    def on_resample(self, data: Sequence[Any], rng: Coins) -> Floats:
        """Each stage's value, on data sets without surplus rows. Resamples give the statistic's noise."""
        return self.score(data, int(rng.integers(2**62, size=1)[0])).values[0]

    def on_many_resamples(self, counts: Sequence[Ints], rows: Sequence[int]) -> Floats | None:
        """The same up to a constant, on runs × cells for each part, if there is a quicker way."""
        return None

    @property
    def is_predictable(self) -> bool:
        """Whether `moments` is known, and near enough to show before any run."""
        return False

    @property
    def is_slow(self) -> bool:
        """Whether one run would hold up a drag."""
        return False

    @property
    def is_costly(self) -> bool:
        """Whether a curve of runs takes many seconds."""
        return self.is_slow

    @property
    def part_rows(self) -> int:
        """The rows of each part: a data set, or a share of one that the statistic counts by itself."""
        return self.rows

    def moments(self, rates: Floats, expected: Floats) -> Moments:
        """Of one cell's share of the statistic, with Poisson counts at these rates (parts × cells)."""
        raise NotImplementedError

    def moments_given_margins(self, rates: Floats, expected: Floats, row_shares: Floats) -> Moments:
        """For the few statistics in which a cell's share depends on its row's probability too."""
        return self.moments(rates, expected)

    def contributions(self, counts: Sequence[Array]) -> Floats:
        """Each cell's term of `formula`, from dense counts of no more than `rows` rows."""
        raise NotImplementedError

    def constants(self) -> dict[str, Any]:
        return {each.name: getattr(self, each.name) for each in fields(self)[len(fields(Statistic)) :]}


class CellStatistic(Statistic):
    """A sum over cells of a function of independent multinomial counts, which can be simulated fast."""

    sampler = "cells"

    @property
    def is_predictable(self) -> bool:
        return True

    def parts(self, truth: Sequence[Floats]) -> Floats:
        """The probabilities of each multinomial (parts × cells)."""
        return np.stack(truth)

    @cached_property
    def expected(self) -> Floats:
        """Each cell's expected count, or a single number that serves all cells."""
        return np.array([self.rows / self.domain.shape[0]])

    @abstractmethod
    def terms(self, counts: Sequence[Array], expected: Floats) -> tuple[Array, ...]:
        """The quantities to sum over the cells, from one array of counts for each part."""

    def contributions(self, counts: Sequence[Array]) -> Floats:
        return np.sum(self.terms(counts, self.expected), axis=0)

    def on_many_resamples(self, counts: Sequence[Ints], rows: Sequence[int]) -> Floats | None:
        if self.uses_every_row:
            return None  # `expected` is for the planned rows
        return self.finish([term.sum(axis=1) for term in self.terms(counts, self.expected)]).values

    def finish(self, sums: Sequence[Floats]) -> Scores:
        return Scores(sums[0][:, None], np.zeros(len(sums[0])))
