"""A tester is a statistic, a threshold law for each of its stages, and a number of rows."""

from dataclasses import dataclass, field, fields
from functools import cached_property
from typing import Any

import numpy as np

from explorer.common import Floats, InputError, checks
from explorer.testers import randomness
from explorer.testers.planning.method import Method
from explorer.testers.planning.search import MAX_RHO, MIN_RHO, Search, rounded_up
from explorer.testers.properties.base import Property
from explorer.testers.properties.registry import PROPERTIES
from explorer.testers.statistic import Domain, Scores, Statistic
from explorer.testers.thresholds import FixedThreshold, ThresholdLaw


@dataclass(frozen=True)
class Stage:
    """One statistic, set against its threshold. Algorithm 2 has two stages, and every other method one.

    Attributes
    ----------
    name : str
    statistic, threshold : float
    reject : bool
        Whether the statistic lies above the threshold.

    Examples
    --------
    >>> tester = explorer.plan("independence", n=(2, 2), epsilon=0.4, rho=0.4, method="paper")
    >>> [(stage.name, stage.reject) for stage in tester.test([[900, 0], [0, 900]], seed=7).stages]
    [('non-singleton count N_a', False), ('averaged statistic Z_a', True)]
    """

    name: str
    statistic: float
    threshold: float
    reject: bool


@dataclass(frozen=True)
class Verdict:
    """The result of one test.

    Attributes
    ----------
    reject : bool
        If true there is a difference, possibly below ε. Otherwise none of ε or more was found.
    statistic, threshold : float
        Those of the stage that decided: the first that rejects, or else the last.
    stage : str
        That stage's name.
    stages : tuple of Stage
    seed : int
        The one given or drawn, which another lab needs.

    Examples
    --------
    >>> tester = explorer.plan("uniformity", n=6, epsilon=0.1, rho=0.1)
    >>> verdict = tester.test([2000, 800, 800, 800, 800, 800], seed=7)
    >>> verdict.reject, verdict.stage, verdict.statistic > verdict.threshold
    (True, 'clipped Pearson', True)
    """

    reject: bool
    statistic: float
    threshold: float
    stage: str
    stages: tuple[Stage, ...]
    seed: int


class TooFewRows(InputError):
    """Says also which ε (at the same ρ) and which ρ (at the same ε) the rows afford, if any."""

    epsilon: float | None = None
    rho: float | None = None


@dataclass(frozen=True)
class Tester:
    """A statistic, a threshold law for each of its stages, and a number of rows. Made by `plan`.

    Attributes
    ----------
    property, method : str
    n : int or pair of int
    epsilon, rho : float
        As given, or as solved for.
    rows : int
        How many each data set must have.
    promised_rho : float or None
        The ρ that the rows afford, or None if nothing is promised.

    Examples
    --------
    >>> tester = explorer.plan("independence", n=(4, 3), rows=10_000, epsilon=0.1, rho=0.1)
    >>> tester.n, tester.rows, tester.promised_rho < tester.rho
    ((4, 3), 10000, True)
    """

    property: str
    method: str
    epsilon: float
    rho: float
    promised_rho: float | None
    statistic: Statistic
    laws: tuple[ThresholdLaw, ...] = field(repr=False)
    options: tuple[tuple[str, float], ...] = field(default=(), repr=False, compare=False)  # given to `plan`

    @cached_property
    def rows(self) -> int:
        """The rows that each data set must have."""
        return self.statistic.rows

    @cached_property
    def n(self) -> int | tuple[int, ...]:
        return self.domain.shape[0] if len(self.domain.shape) == 1 else self.domain.shape

    @cached_property
    def kind(self) -> Property:
        return PROPERTIES[self.property]

    @cached_property
    def procedure(self) -> Method:
        """What the method declares."""
        return self.kind.methods[self.method]

    @cached_property
    def domain(self) -> Domain:
        return self.statistic.domain

    @cached_property
    def fixed_threshold(self) -> float | None:
        return self.laws[-1].value if isinstance(self.laws[-1], FixedThreshold) else None

    def __getstate__(self) -> dict[str, Any]:
        """Without the cached values: a method's functions cannot be pickled."""
        return {each.name: getattr(self, each.name) for each in fields(self)}

    def search(self) -> Search:
        """Plans like this one, for other rows, ε or ρ."""
        return Search(self.procedure, self.domain.shape, self.options)

    def test(self, *counts: Any, seed: int | None = None) -> Verdict:
        """Gives the verdict on counts. Surplus rows steady the statistic.

        Parameters
        ----------
        *counts : array_like of int
            Two arrays for closeness, else one. For independence it is 2-D or `scipy.sparse`. For identity
            it may have one more entry than the reference, for all other labels.
        seed : int, optional
            Labs that are to agree share it, and choose it before seeing the data. By default one is drawn.

        Returns
        -------
        Verdict

        Raises
        ------
        InputError
            If the counts do not fit the plan, or a data set has fewer than `rows` rows (for χ², none).

        Examples
        --------
        >>> tester = explorer.plan("uniformity", n=6, epsilon=0.1, rho=0.1)
        >>> tester.test([1010, 980, 1003, 995, 1022, 990], seed=7).reject
        False
        """
        seed = randomness.new_seed() if seed is None else checks.seed(seed)
        data, totals = self.kind.checked_counts(counts, self.domain)
        if min(totals) < (1 if self.statistic.uses_every_row else self.rows):
            raise self._too_few(totals)
        values, freedom = self.statistic.score(data, seed).checked()
        thresholds = self.thresholds(seed, freedom[0])
        compared = zip(self.statistic.stages, values[0].tolist(), thresholds, strict=True)
        stages = tuple(Stage(name, value, limit, value > limit) for name, value, limit in compared)
        decided = next((stage for stage in stages if stage.reject), stages[-1])
        return Verdict(decided.reject, decided.statistic, decided.threshold, decided.name, stages, seed)

    def thresholds(self, seed: int, freedom: float | None = None) -> tuple[float, ...]:
        """The thresholds that a seed draws.

        Parameters
        ----------
        seed : int
        freedom : float, optional
            χ²'s degrees of freedom. By default, those of data in which every category is seen.

        Returns
        -------
        tuple of float
            One for each stage.

        Examples
        --------
        >>> tester = explorer.plan("uniformity", n=6, epsilon=0.1, rho=0.1)
        >>> tester.thresholds(7) == (tester.test([1000] * 6, seed=7).threshold,)
        True
        """
        seed = checks.seed(seed)
        freedom = self.kind.freedom(self.domain) if freedom is None else freedom
        return tuple(
            float(law.at(randomness.threshold_quantile(seed, i), freedom)) for i, law in enumerate(self.laws)
        )

    def levels(self, scores: Scores) -> Floats:
        """For each run and stage, the share of seeds whose threshold lies below the statistic."""
        return np.column_stack(
            [law.level(scores.values[:, i], scores.freedom) for i, law in enumerate(self.laws)]
        )

    def _too_few(self, totals: tuple[int, ...]) -> TooFewRows:
        rows = min(totals)
        search, largest = self.search(), self.kind.largest_distance(self.domain)
        epsilon = search.epsilon(rows, self.rho, largest)
        epsilon = epsilon and rounded_up(epsilon, largest)
        afforded = search.design(rows, self.epsilon).rho if rows >= search.fewest_rows else np.inf
        rho = rounded_up(max(afforded, MIN_RHO), MAX_RHO) if afforded <= MAX_RHO else None
        offer = f"ε = {epsilon:g} at this ρ" if epsilon else "not even the largest ε at this ρ"
        error = TooFewRows(
            f"Too few rows: {self.rows:,} are needed {self.kind.rows_unit}, and "
            f"{'the smaller one' if len(totals) > 1 else 'the data'} has {rows:,}. "
            f"These rows afford {offer}{f'; or ρ = {rho:g} at this ε' if rho else ''}. "
            f"Collect more rows{', or plan for what these afford' if epsilon or rho else ''}.",
            "rows",
        )
        error.epsilon, error.rho = epsilon, rho
        return error


def check_tester(tester: Any) -> None:
    if not isinstance(tester, Tester):
        raise InputError(f"A tester is needed, not {type(tester).__name__}. Make one with `plan`.", "tester")
