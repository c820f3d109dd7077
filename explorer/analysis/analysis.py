"""The numbers that labelled counts give under a protocol."""

import math
from dataclasses import astuple, dataclass, replace
from functools import cached_property
from itertools import combinations
from typing import Any, NamedTuple, Self

import numpy as np
import scipy

from explorer.analysis.agreement import agreement
from explorer.analysis.crosstab import Crosstab, crosstab
from explorer.analysis.defaults import MOST_SEQUENTIAL_CELLS
from explorer.analysis.distance import distance_estimate
from explorer.analysis.looks import TakenLook
from explorer.analysis.protocol import Protocol
from explorer.common import Note
from explorer.simulation import Estimate
from explorer.tables.dataset import Dataset
from explorer.testers import Tester, Verdict, confirmed, groups
from explorer.testers.results import Look, TooFewRows

SMALL_EXPECTED = 5  # Cochran's rule: χ² is trusted while at most a fifth of the cells expect fewer rows


class ChiSquare(NamedTuple):
    """Pearson's, on every row."""

    statistic: float
    freedom: int
    p: float


@dataclass(frozen=True, eq=False, repr=False)
class Analysis:
    """The numbers of a data set under a protocol. `counts` is what `Tester.test` takes, or more groups."""

    dataset: Dataset
    protocol: Protocol
    domain_note: Note  # where n came from
    labels: tuple[tuple[str, ...], ...]  # of the counts' leading entries; any others were never seen
    variable_names: tuple[str, ...]
    counts: tuple[Any, ...]
    notes: tuple[Note, ...]
    is_under_protocol: bool = False
    settings_tried: int = 1  # on this data, this one included
    guessed: tuple[str, ...] = ()  # in words, those parts of the plan that came from the data
    among: int = 0  # for a pair: the number of groups that it is one of
    earlier_looks: tuple[TakenLook, ...] = ()  # under this protocol
    first_verdict: TakenLook | None = None  # the earlier look at these rows whose verdict stands

    @cached_property
    def tester(self) -> Tester:
        """A saved plan gives its verdicts for ever, but keeps its promise only while the planner agrees."""
        groups, checked = self.among or len(self.counts), confirmed(self.protocol.tester)
        if checked.promised_rho:
            return checked.among(groups)
        return replace(self.protocol.tester.among(groups), promised_rho=None, bounds=None)

    @cached_property
    def pairs(self) -> dict[tuple[str, str], Self]:
        """Of three or more groups. Otherwise empty."""
        pairs, dataset = {}, self.dataset
        for both in combinations(zip(dataset.sample_names, self.counts, strict=True), 2):
            names, counts = zip(*both, strict=True)
            own = replace(dataset, counts=counts, sample_names=names)
            pairs[names] = replace(
                self, counts=counts, dataset=own, among=len(self.counts), first_verdict=None
            )
        return pairs if len(pairs) > 1 else {}

    @cached_property
    def deciding(self) -> Self:
        """Itself, or the pair that speaks for all groups."""
        return max(self.pairs.values(), key=lambda pair: groups.weight(pair.look), default=self)

    @cached_property
    def look(self) -> Look:
        if self.pairs and not self.tester.statistic.uses_every_row:  # as `Tester.look`, from looks at hand
            return groups.overall([pair.look for pair in self.pairs.values()])
        tester = self.protocol.tester if self.pairs else self.tester
        return tester.look(*self.counts, seed=self.protocol.seed)

    @property
    def verdict(self) -> Verdict | None:
        """Of these rows alone."""
        return self.look.verdict

    @property
    def reject(self) -> bool | None:
        """The lab's verdict."""
        standing = self.first_verdict or self.verdict
        return standing.reject if standing else None

    @cached_property
    def distance(self) -> Estimate:
        if self.pairs:  # the greatest of the pairs' distances
            return Estimate(
                *np.max([astuple(pair.distance) for pair in self.pairs.values()], axis=0).tolist()
            )
        return distance_estimate(self.tester, self.counts)

    @cached_property
    def agreement(self) -> float | None:
        if self.first_verdict:
            return self.first_verdict.agreement
        if self.tester.fitted:  # the forecast is of a lab that keeps this reference
            return None
        return agreement(self.tester, self.counts, self.look)

    @cached_property
    def shortage(self) -> TooFewRows | None:
        """Without a verdict: what these rows afford."""
        return None if self.reject is not None else self.tester.too_few(self.deciding.dataset.rows, self.look)

    @property
    def suits_sequential(self) -> bool:
        """Whether that method, which was not chosen, could be worth trying on these rows."""
        is_small = math.prod(self.tester.domain.shape) <= MOST_SEQUENTIAL_CELLS
        return is_small and not self.tester.statistic.stops_early

    @cached_property
    def crosstab(self) -> Crosstab:
        names = self.dataset.sample_names, self.variable_names
        return crosstab(self.tester.domain, self.labels, self.counts, *names)

    @cached_property
    def chi_square(self) -> ChiSquare:
        kind, domain, counts = self.tester.kind, self.tester.domain, self.counts
        statistic = kind.methods["classical"].statistic(domain, self.tester.rows)
        values, freedom, _ = statistic.score(kind.checked_counts(counts, domain)[0], 0)
        value, degrees = float(values[0, 0]), int(freedom[0]) - self.tester.fitted
        return ChiSquare(value, degrees, float(scipy.special.chdtrc(max(degrees, 1), value)))

    @cached_property
    def cramers_v(self) -> float | None:
        """None where χ² is infinite or has no freedom, or where V would measure no size."""
        value, freedom, _ = self.chi_square
        sizes = np.count_nonzero(self.crosstab.group_rows), np.count_nonzero(self.crosstab.category_shares)
        most = sum(self.dataset.rows) * (min(sizes) - 1 if sizes[0] > 1 else freedom + self.tester.fitted)
        if not (most and math.isfinite(value)):
            return None
        # Against unequal shares V has no upper limit, and one row in a rare category can make it anything.
        is_unequal = self.tester.kind.has_reference and np.ptp(self.tester.domain.reference) > 0
        if is_unequal and (value > most or self._rare_part() > value / 2):
            return None
        return math.sqrt(value / most)

    def _rare_part(self) -> float:
        """What the rows in a reference's categories that expect less than one add to χ²."""
        expected = self.dataset.rows[0] * self.tester.domain.reference
        counts = self.counts[0][: len(expected)]
        rare = (expected < 1) & (counts > 0)
        return float(((counts[rare] - expected[rare]) ** 2 / expected[rare]).sum())

    @cached_property
    def share_of_small_cells(self) -> float:
        """Of the cells that χ² counts, those that expect too few rows for its p-value to be trusted."""
        rows, shares = (
            np.sort(each[each > 0]) for each in (self.crosstab.group_rows, self.crosstab.category_shares)
        )
        return float(shares.searchsorted(SMALL_EXPECTED / rows).mean() / len(shares))
