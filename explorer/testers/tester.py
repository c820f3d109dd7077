"""A tester is a statistic, a threshold law for each of its stages, and a number of rows."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from itertools import combinations
from typing import Any

import numpy as np

from explorer.common import Floats, InputError, checks
from explorer.common.words import counted
from explorer.testers import groups, own_laws, randomness
from explorer.testers.planning.method import Method
from explorer.testers.planning.search import MAX_RHO, Search, rounded_up
from explorer.testers.proof.proof import PROVABLE, Bounds, Proof, prove
from explorer.testers.properties.base import Property
from explorer.testers.properties.matching import Check, names_of_labels
from explorer.testers.properties.observed import Observed
from explorer.testers.properties.registry import PROPERTIES
from explorer.testers.results import Look, Stage, TooFewRows, Verdict
from explorer.testers.statistic import Domain, Scores, Statistic
from explorer.testers.stopping import Distance
from explorer.testers.thresholds import CriticalValue, FixedThreshold, RandomThreshold, ThresholdLaw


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
        How many each data set must have or, for "sequential", the most that it can need.
    margin : float
        Distances up to this one count as no difference. Only "sequential" can have one above 0.
    promised_rho : float or None
        The ρ that the rows afford, or None if nothing is promised. For the method "own" it is calibrated on
        the families, and says nothing beyond them.
    labels : tuple of str
        The reference's labels, in its order, if it came with any.
    bounds : optional
        Of a plan made with `proved=True`: its `disagreement`, `false_rejection` and `false_acceptance`, as
        `proof` gave them.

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
    labels: tuple[str, ...] = field(default=(), repr=False, compare=False)
    groups: int = field(default=2, repr=False)  # see `among`
    bounds: Bounds | None = field(default=None, repr=False)
    fitted: int = field(default=0, repr=False)  # see `with_fitted`

    @cached_property
    def rows(self) -> int:
        """The rows that each data set must have."""
        return self.statistic.rows

    @cached_property
    def n(self) -> int | tuple[int, ...]:
        return self.domain.shape[0] if len(self.domain.shape) == 1 else self.domain.shape

    @cached_property
    def margin(self) -> float:
        return float(self.statistic.constants().get("margin", 0))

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
        return Search(self.procedure, self.domain.shape, self.options, self.groups)

    def replanned(self, rows: int, epsilon: float) -> "Tester":
        """With the planner's statistic and laws for these."""
        design = self.search().design(rows, epsilon)
        statistic = self.procedure.statistic(self.domain, rows, **design.constants)
        promised = design.rho if design.rho <= MAX_RHO else None
        return replace(self, epsilon=epsilon, promised_rho=promised, statistic=statistic, laws=design.laws)

    def with_threshold(self, law: Any) -> "Tester":
        """The same statistic and rows, with another law for the (last stage's) threshold.

        Parameters
        ----------
        law : distribution or float
            Anything with `cdf` and `ppf`, on the statistic's scale. It is followed to about 0.0001, and an
            endless tail is cut off at a millionth. A number fixes the threshold.

        Returns
        -------
        Tester
            Its `promised_rho` is None, and `proof` says what it affords.

        Examples
        --------
        >>> import scipy.stats
        >>> tester = explorer.plan("uniformity", n=6, epsilon=0.2, rho=0.1)
        >>> tester.with_threshold(scipy.stats.norm(50, 10)).proof().disagreement > 0.2
        True
        """
        return self.with_law(own_laws.following(law))

    def with_law(self, law: ThresholdLaw) -> "Tester":
        return replace(self, laws=(*self.laws[:-1], law), promised_rho=None, bounds=None)

    def with_fitted(self, fitted: Any) -> "Tester":
        """For a reference with this many parameters from the data. Another lab would fit another one."""
        if not (fitted := checks.whole(fitted, "fitted", "The number of fitted parameters", 0)):
            return self
        if not self.kind.has_reference:
            cause = f"A test of {self.property} has no reference whose parameters could be fitted."
            raise InputError(f"{cause} Leave fitted out, or test identity.", "fitted")
        if fitted >= (freedom := self.kind.freedom(self.domain)):
            raise InputError(
                f"Fitting {counted(fitted, 'parameter')} to {freedom + 1:,} categories leaves nothing to "
                f"test. Fit at most {max(freedom - 1, 0):,}, or use more categories.",
                "fitted",
            )
        return replace(self, fitted=fitted, promised_rho=None, bounds=None)

    @cached_property
    def has_proof(self) -> bool:
        return self.procedure.statistic in PROVABLE and self.groups == 2

    def proof(self) -> Proof | None:
        """Proves bounds on the disagreement and both errors, for this tester's rows and threshold law.

        Returns
        -------
        Proof or None
            None unless the method is "tuned" or "paper", for uniformity, identity or closeness.

        Raises
        ------
        InputError
            Past 10,000,000,000 rows.

        Examples
        --------
        >>> explorer.plan("uniformity", n=6, epsilon=0.1, rho=0.1).proof().disagreement < 0.102
        True
        >>> print(explorer.plan("independence", n=(2, 2), epsilon=0.1, rho=0.1).proof())
        None
        """
        return prove(self.statistic, self.laws[0], self.epsilon) if self.has_proof else None

    def among(self, count: int) -> "Tester":
        """The tester for each pair among this many data sets. It follows from the plan, with no planner."""
        if count <= self.groups:
            return self
        law, promised = self.laws[-1], self.promised_rho
        if isinstance(law, CriticalValue):
            law = CriticalValue(law.alpha / math.comb(count, 2))
        elif isinstance(law, RandomThreshold) and promised:
            law = law.above(groups.lost_share(promised, count))
            overall = groups.overall_rho(promised, count)
            promised = overall if overall <= MAX_RHO else None
        return replace(self, laws=(law,), promised_rho=promised, groups=count, bounds=None)

    def matched(self, given: Sequence[Any], what: str, check: Check) -> list[Any]:
        """Counts or probabilities, with any Series and mappings laid out by label."""
        self.kind.check_number(given, what)
        return self.kind.matched(given, self.domain, self.labels, check)

    def _checked(self, counts: Sequence[Any]) -> tuple[list[Any], tuple[int, ...]]:
        return self.kind.checked_counts(self.matched(counts, "counts", checks.counts), self.domain)

    def observed(self, counts: Sequence[Any]) -> Observed:
        return self.kind.observed(self.domain, self.kind.checked_counts(counts, self.domain)[0])

    def test(self, *counts: Any, seed: int | None = None) -> Verdict:
        """Gives the verdict on counts. Surplus rows steady the statistic.

        Parameters
        ----------
        *counts : array_like of int, Series or mapping
            Two to twelve arrays for closeness, else one. For independence it is 2-D or `scipy.sparse`. For
            identity it may have one more entry than the reference, for all other labels.
            A pandas Series or a mapping is matched by label: to the other data set, or to the reference's
            `labels`. Labels not seen count 0. Independence takes a `crosstab()`, or pairs as labels.
        seed : int, optional
            Labs that are to agree share it, and choose it before seeing the data. By default it comes
            from the property and any names of the labels, as in `analyse`.

        Returns
        -------
        Verdict

        Raises
        ------
        InputError
            If the counts do not fit the plan, their labels have nothing to be matched to, or the rows are
            too few: fewer than `rows` in a data set (for χ², none) or, for "sequential", too few to clear
            the threshold.

        Examples
        --------
        >>> tester = explorer.plan("uniformity", n=6, epsilon=0.1, rho=0.1)
        >>> tester.test([1010, 980, 1003, 995, 1022, 990], seed=7).reject
        False
        >>> tester = explorer.plan("identity", reference={"no": 0.7, "yes": 0.3}, epsilon=0.1, rho=0.1)
        >>> tester.test({"yes": 3000, "no": 7000}, seed=7).reject
        False
        """
        look = self.look(*counts, seed=seed)
        if look.verdict is None:
            raise self.among(len(counts)).too_few(self._checked(counts)[1], look)
        return look.verdict

    def look(self, *counts: Any, seed: int | None = None) -> Look:
        """Looks at any number of rows, and gives a verdict if they are enough.

        Parameters
        ----------
        *counts : array_like of int, Series or mapping
            All the rows so far, as `test` takes them. Two data sets may differ in size.
        seed : int, optional
            The same one for every look. By default, as for `test`.

        Returns
        -------
        Look

        Examples
        --------
        >>> tester = explorer.plan("independence", n=(2, 2), epsilon=0.1, rho=0.1, method="sequential")
        >>> look = tester.look([[126, 344], [1364, 367]], seed=7)
        >>> tester.rows, look.verdict.reject, round(look.statistic, 2)
        (4597, True, 0.17)
        """
        if seed is None:
            seed = randomness.question_seed(self.property, names_of_labels(counts))
        seed = checks.seed(seed)
        data, totals = self._checked(counts)
        if len(data) > 2 and not self.statistic.uses_every_row:  # χ² takes all groups at once
            tester = self.among(len(data))
            return groups.overall([tester.look(*pair, seed=seed) for pair in combinations(data, 2)])
        statistic, threshold = self.statistic, self.thresholds(seed)[-1]
        if min(totals) >= (1 if statistic.uses_every_row else self.rows):
            verdict = self._verdict(statistic.score(data, seed), seed)
            return Look(verdict, verdict.statistic, verdict.threshold, verdict.statistic, verdict.statistic)
        if not isinstance(statistic, Distance) or min(totals) == 0:
            return Look(None, None, threshold, -math.inf, math.inf, self.rows)
        glance, lift = statistic.glance_at_data(data, seed), groups.lift(self.groups)
        distance, low, high = map(float, statistic.interval(glance, totals, lift))
        if low <= threshold < high:
            likely_rows = statistic.likely_rows(glance, totals, threshold, lift)
            return Look(None, distance, threshold, low, high, likely_rows)
        return Look(self._verdict(Scores.single(distance), seed), distance, threshold, low, high)

    def _verdict(self, scores: Scores, seed: int) -> Verdict:
        thresholds = self.thresholds(seed, scores.checked().freedom[0])
        compared = zip(self.statistic.stages, scores.values[0].tolist(), thresholds, strict=True)
        stages = tuple(Stage(name, value, limit, value > limit) for name, value, limit in compared)
        decided = next((stage for stage in stages if stage.reject), stages[-1])
        return Verdict(decided.reject, decided.statistic, decided.threshold, decided.name, stages, seed)

    def thresholds(self, seed: int, freedom: float | None = None) -> tuple[float, ...]:
        """The thresholds that a seed draws.

        Parameters
        ----------
        seed : int
        freedom : float, optional
            χ²'s degrees of freedom. By default, those of data in which every category is seen. Any fitted
            parameters are taken off.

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
        freedom = (self.kind.freedom(self.domain) if freedom is None else freedom) - self.fitted
        return tuple(
            float(law.at(randomness.threshold_quantile(seed, i), freedom)) for i, law in enumerate(self.laws)
        )

    def levels(self, scores: Scores) -> Floats:
        """For each run and stage, the share of seeds whose threshold lies below the statistic."""
        return np.column_stack(
            [law.level(scores.values[:, i], scores.freedom - self.fitted) for i, law in enumerate(self.laws)]
        )

    def too_few(self, totals: tuple[int, ...], look: Look) -> TooFewRows:
        """Why this look, at data sets of these sizes, gave no verdict."""
        rows = min(totals)
        search, largest = self.search(), self.kind.largest_distance(self.domain)
        epsilon = search.epsilon(rows, self.rho, largest)
        epsilon = epsilon and rounded_up(epsilon, largest)
        afforded = search.rho(rows, self.epsilon) if rows >= search.fewest_rows else np.inf
        rho = rounded_up(max(afforded, self.procedure.least), MAX_RHO) if afforded <= MAX_RHO else None
        offer = f"ε = {epsilon:g} at this ρ" if epsilon else "not even the largest ε at this ρ"
        needed = f"{self.rows:,} are needed"
        if look.statistic is not None:
            needed = f"about {look.likely_rows:,} are likely to settle it (at most {self.rows:,})"
        fewest = {1: "the data", 2: "the smaller one"}.get(len(totals), "the smallest one")
        cause = f"Too few rows: {needed} {self.kind.rows_unit}, and {fewest} has {rows:,}."
        if self.fitted:  # no number of rows then affords a promise
            error = TooFewRows(f"{cause} Collect more rows, or go by χ².", "rows")
            error.epsilon = error.rho = None
            return error
        error = TooFewRows(
            f"{cause} "
            f"These rows afford {offer}{f'; or ρ = {rho:g} at this ε' if rho else ''}. "
            f"Collect more rows{', or plan for what these afford' if epsilon or rho else ''}.",
            "rows",
        )
        error.epsilon, error.rho = epsilon, rho
        return error


def check_tester(tester: Any) -> None:
    if not isinstance(tester, Tester):
        raise InputError(f"A tester is needed, not {type(tester).__name__}. Make one with `plan`.", "tester")
