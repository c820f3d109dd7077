"""`plan`: from a domain and two of rows, ε and ρ to a tester."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from explorer.common import InputError, checks
from explorer.common.words import when
from explorer.testers.planning.method import ALPHA, Method
from explorer.testers.planning.search import MAX_RHO, MAX_ROWS, Search
from explorer.testers.properties.base import Property
from explorer.testers.properties.registry import METHODS, OPTIONS, property_named
from explorer.testers.tester import Tester
from explorer.testers.thresholds import CriticalValue, FixedThreshold, ThresholdLaw

DRIFT = 0.02  # the room that plans leave under ρ: see `worst_case.MARGIN`


def plan(
    property: str,
    *,
    n: int | Sequence[int] | None = None,
    reference: Any = None,
    epsilon: float | None = None,
    rho: float | None = None,
    rows: int | None = None,
    method: str = "tuned",
    threshold: float | None = None,
    alpha: float = 0.05,
    pool: int | None = None,
    repetitions: int | None = None,
    margin: float | None = None,
) -> Tester:
    """Plans a replicable tester for the worst case over all distributions.

    Parameters
    ----------
    property : {"closeness", "uniformity", "identity", "independence"}
    n : int or pair of int
        The number of categories: a pair for independence. Identity takes `reference` instead.
    reference : array_like, Series or mapping
        For identity, each category's probability under the null. The labels of a pandas Series or a mapping
        are kept as the tester's `labels`, and labelled counts are matched to them.
    epsilon : float
        The tolerance ε: the least total variation distance that must be detected. From 0.01 or, for
        "sequential", from 0.001 above the margin.
    rho : float
        The replicability ρ: the greatest chance that two labs disagree, or that one errs. At most 0.5,
        and from 0.01 or, for "sequential", from 0.001.
    rows : int
        In each data set. Of `epsilon`, `rho` and `rows`, one may be left out, and is solved for. Given all
        three, the tester's `promised_rho` says what the rows afford.
    method : {"tuned", "paper", "classical", "sequential"}
        "sequential" takes any number of rows, and its `rows` are the most that a lab can need.
        "classical" is χ² on the rows of "tuned", and promises nothing.
    threshold : float, optional
        Fixes the last stage's threshold, which voids the promise.
    alpha : float
        The level of "classical".
    pool, repetitions : int, optional
        Algorithm 2's pool factor, and how many runs of Algorithm 1 it averages.
    margin : float, optional
        For "sequential": distances up to this one count as no difference. By default 0.

    Returns
    -------
    Tester

    Raises
    ------
    InputError
        If an argument is out of range, or the rows afford no value of the one left out.

    References
    ----------
    “Replicable Distribution Testing” (arXiv:2507.02814), which this package calls the paper. Its Theorems
    1.3 to 1.6 give the rows up to constants and logarithms.

    Examples
    --------
    >>> tester = explorer.plan("closeness", n=100, epsilon=0.1, rho=0.1)
    >>> explorer.plan("closeness", n=100, rows=4 * tester.rows, rho=0.1).epsilon < 0.06
    True
    """
    kind = property_named(property)
    chosen, domain, alpha = kind.method(method), kind.domain(n, reference), checks.alpha(alpha)
    given = {"pool": pool, "repetitions": repetitions, "margin": None if margin == 0 else margin}
    given["alpha"] = alpha if ALPHA in chosen.options else None
    search = Search(chosen, domain.shape, _checked_options(chosen, given))
    rows, epsilon, rho = _solve(search, kind, kind.largest_distance(domain), rows, epsilon, rho)

    laws: tuple[ThresholdLaw, ...] = (CriticalValue(alpha),)
    promised, constants = None, {}
    if chosen.replicable:
        design = search.design(rows, epsilon)
        laws, constants = design.laws, design.constants
        promised = design.rho if design.rho <= MAX_RHO else None
    if threshold is not None:
        fixed = checks.number(threshold, "threshold", "The threshold", *checks.FINITE)
        laws, promised = (*laws[:-1], FixedThreshold(fixed)), None
    statistic = chosen.statistic(domain, rows, **constants)
    labels = kind.reference_labels(reference)
    return Tester(property, method, epsilon, rho, promised, statistic, laws, search.options, labels)


def confirmed(saved: Tester) -> Tester:
    """A saved plan keeps its promise only if the planner makes much the same of its rows."""
    if saved.promised_rho is None:
        return saved
    design = saved.search().design(saved.rows, saved.epsilon)
    then, now = ([law.at([0, 0.5, 1]) for law in laws] for laws in (saved.laws, design.laws))
    holds = design.rho <= (1 + DRIFT) * saved.promised_rho and np.allclose(then, now, DRIFT)
    return saved if holds else replace(saved, promised_rho=None)


def _checked_options(method: Method, given: dict[str, Any]) -> tuple[tuple[str, float], ...]:
    for name, value in given.items():
        if value is not None and OPTIONS[name] not in method.options:
            owners = [other for other in METHODS if OPTIONS[name] in other.options]
            whose = f"{owners[0].name} method{when(len(owners) == 1, f' for {owners[0].property}')}"
            message = f"Only the {whose} has a {name} setting. Leave it out, or choose that method."
            raise InputError(message, name, "method")
    return method.checked_options(given)


def _solve(
    search: Search, kind: Property, largest: float, rows: Any, epsilon: Any, rho: Any
) -> tuple[int, float, float]:
    if sum(value is None for value in (rows, epsilon, rho)) > 1:
        raise InputError(
            "A plan needs two of rows, epsilon and rho. Give two, and it finds the third.", "rho"
        )
    least = search.method.least
    if epsilon is not None:
        words = f"No distribution on this domain is farther than {largest:g} from {kind.null_name}, and the"
        words = words if isinstance(epsilon, float) and largest < epsilon <= 1 else "The"
        epsilon = checks.number(epsilon, "epsilon", f"{words} tolerance ε (epsilon)", least, largest)
    if (epsilon or largest) < search.least_epsilon - 1e-12:
        cause = f"The margin must lie at least {least:g} below ε, which is {when(not epsilon, 'at most ')}"
        raise InputError(f"{cause}{epsilon or largest:g}. Lower the margin, or raise ε.", "margin", "epsilon")
    if rho is not None:
        rho = checks.number(rho, "rho", "The replicability ρ (rho)", least, MAX_RHO)
    if rows is None:
        return search.rows(epsilon, rho), epsilon, rho

    rows = checks.whole(rows, "rows", "The number of rows", search.fewest_rows, MAX_ROWS)
    have = f"{rows:,} rows {kind.rows_unit}"
    if epsilon is None:
        epsilon = search.epsilon(rows, rho, largest)
        if epsilon is None:
            raise InputError(
                f"{have} afford no ε at ρ = {rho:g}: even the largest, {largest:g}, needs "
                f"{search.rows(largest, rho):,}. Give more rows or raise ρ.",
                "rows",
            )
    elif rho is None:
        rho = max(search.design(rows, epsilon).rho, least)
        if rho > MAX_RHO:
            raise InputError(
                f"{have} afford no promise at ε = {epsilon:g}: even ρ = {MAX_RHO} needs "
                f"{search.rows(epsilon, MAX_RHO):,}. Give more rows or raise ε.",
                "rows",
            )
    return rows, epsilon, rho
