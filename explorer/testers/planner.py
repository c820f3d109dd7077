"""`plan`: from a domain and two of rows, ε and ρ to a tester."""

import sys
from collections.abc import Sequence
from typing import Any

import numpy as np

from explorer.common import checks
from explorer.common.errors import InputError
from explorer.testers.planning.search import MAX_RHO, MAX_ROWS, MIN_EPSILON, MIN_RHO, Search
from explorer.testers.properties.registry import PROPERTIES, Method, Property
from explorer.testers.statistic import Domain
from explorer.testers.tester import Tester
from explorer.testers.thresholds import CriticalValue, FixedThreshold, ThresholdLaw

MAX_CATEGORIES = 1_000_000
OPTIONS = {"pool": (3, 10**6), "repetitions": (1, 10**6)}  # a smaller pool runs out of samples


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
) -> Tester:
    """Plans a tester of "closeness", "uniformity", "identity" or "independence" for the worst case.

    `n` is the number of categories (a pair for independence); identity takes `reference` probabilities
    instead. Of `rows` (per data set), the tolerance `epsilon` and the replicability `rho`, the one left
    out is solved for; given all three, `promised_rho` says what the rows afford. `method` is "tuned",
    "paper" or "classical" (χ² at level `alpha`, on the rows of "tuned"). `threshold` fixes the last
    stage's threshold, which voids the promise. `pool` and `repetitions` belong to Algorithm 2.
    """
    kind = PROPERTIES[checks.choice(property, "property", PROPERTIES)]
    chosen = kind.methods[checks.choice(method, "method", kind.methods)]
    domain = checked_domain(kind, n, reference)
    alpha = checks.alpha(alpha)
    search = Search(chosen, domain.shape, _options(chosen, pool=pool, repetitions=repetitions))
    rows, epsilon, rho = _solve(search, kind, kind.largest_distance(domain), rows, epsilon, rho)

    laws: tuple[ThresholdLaw, ...] = (CriticalValue(alpha),)
    promised, constants = None, {}
    if chosen.replicable:
        design = search.design(rows, epsilon)
        laws, constants = design.laws, design.constants
        promised = design.rho if design.rho <= MAX_RHO else None
    if threshold is not None:
        fixed = checks.number(
            threshold, "threshold", "The threshold", -sys.float_info.max, sys.float_info.max
        )
        laws, promised = (*laws[:-1], FixedThreshold(fixed)), None
    statistic = chosen.statistic(domain, rows, **constants)
    return Tester(property, method, epsilon, rho, promised, statistic, laws, search.options)


def checked_domain(kind: Property, n: Any, reference: Any) -> Domain:
    if kind.has_reference != (reference is not None):
        cure = "Give its probabilities as the reference" if kind.has_reference else "Give n, or test identity"
        need = "needs a" if kind.has_reference else "takes no"
        raise InputError(f"A test of {kind.name} {need} reference distribution. {cure}.", "reference")
    packed = b""
    if kind.has_reference:
        probabilities = checks.probabilities(reference, "reference")
        if probabilities.ndim != 1 or (n is not None and np.ravel(n).tolist() != [len(probabilities)]):
            raise InputError("The reference must be one list, whose length is n. Leave n out.", "reference")
        n, packed = len(probabilities), probabilities.tobytes()
    sizes = list(n) if isinstance(n, list | tuple) or np.ndim(n) else [n]
    if n is None or len(sizes) != kind.variables:
        wanted = "one number, such as n=100" if kind.variables == 1 else "two numbers, such as n=(20, 10)"
        raise InputError(f"A test of {kind.name} needs the number of categories. Give {wanted}.", "n")
    words = "The number of categories n"
    return Domain(tuple(checks.whole(size, "n", words, 2, MAX_CATEGORIES) for size in sizes), packed)


def _options(method: Method, **given: int | None) -> tuple[tuple[str, int], ...]:
    options = {name: value for name, value in given.items() if value is not None}
    for name in options.keys() - set(method.options):
        raise InputError(f"Only the paper's independence tester has a {name} setting. Leave it out.", name)
    return tuple((name, checks.whole(value, name, name, *OPTIONS[name])) for name, value in options.items())


def _solve(
    search: Search, kind: Property, largest: float, rows: Any, epsilon: Any, rho: Any
) -> tuple[int, float, float]:
    if sum(value is None for value in (rows, epsilon, rho)) > 1:
        raise InputError(
            "A plan needs two of rows, epsilon and rho. Give two, and it finds the third.", "rho"
        )
    if epsilon is not None:
        words = f"No distribution on this domain is farther than {largest:g} from {kind.null}, and the"
        words = words if isinstance(epsilon, float) and largest < epsilon <= 1 else "The"
        epsilon = checks.number(epsilon, "epsilon", f"{words} tolerance ε (epsilon)", MIN_EPSILON, largest)
    if rho is not None:
        rho = checks.number(rho, "rho", "The replicability ρ (rho)", MIN_RHO, MAX_RHO)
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
        rho = max(search.design(rows, epsilon).rho, MIN_RHO)
        if rho > MAX_RHO:
            raise InputError(
                f"{have} afford no promise at ε = {epsilon:g}: even ρ = {MAX_RHO} needs "
                f"{search.rows(epsilon, MAX_RHO):,}. Give more rows or raise ε.",
                "rows",
            )
    return rows, epsilon, rho
