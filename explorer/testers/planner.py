"""`plan`: from a domain and two of rows, ε and ρ to a tester."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from explorer.common import InputError, checks
from explorer.common.words import when
from explorer.testers import proved_plan
from explorer.testers.planning.method import ALPHA, Method
from explorer.testers.planning.search import MAX_RHO, MAX_ROWS, Search
from explorer.testers.properties.base import Property
from explorer.testers.properties.registry import METHODS, OPTIONS, property_named
from explorer.testers.tester import Tester
from explorer.testers.thresholds import CriticalValue, ThresholdLaw

DRIFT = 0.02  # the room that plans leave under ρ: see `worst_case.MARGIN`


def plan(
    property: str,
    groups: int = 2,
    *,
    n: int | Sequence[int] | None = None,
    reference: Any = None,
    epsilon: float | None = None,
    rho: float | None = None,
    rows: int | None = None,
    method: str = "tuned",
    threshold: float | None = None,
    alpha: float = 0.05,
    proved: bool = False,
    **options: float | None,
) -> Tester:
    """For the built-in methods. `explorer.plan` describes the keywords.

    With more `groups`, the tester gets the rows that `Tester.among` then needs.
    """
    kind = property_named(property)
    chosen, domain, alpha = kind.method(method), kind.domain(n, reference), checks.alpha(alpha)
    given = options | {"alpha": alpha if ALPHA in chosen.options else None}
    search = Search(chosen, domain.shape, checked_options(chosen, given), groups)
    asked = {"rows": rows, "epsilon": epsilon, "rho": rho}
    rows, epsilon, rho = solve(search, kind, kind.largest_distance(domain), rows, epsilon, rho)

    laws: tuple[ThresholdLaw, ...] = (CriticalValue(alpha),)
    promised, constants = None, {}
    if chosen.replicable:
        design = search.design(rows, epsilon)
        laws, constants = design.laws, design.constants
        promised = design.rho if design.rho <= MAX_RHO else None
    statistic = chosen.statistic(domain, rows, **constants)
    labels = kind.reference_labels(reference)
    tester = Tester(property, method, epsilon, rho, promised, statistic, laws, search.options, labels)
    tester = with_threshold(tester, threshold)
    solved = next((name for name, value in asked.items() if value is None), None)
    return proved_plan.proved(tester, solved) if proved else tester


def with_threshold(tester: Tester, threshold: float | None) -> Tester:
    if threshold is None:
        return tester
    return tester.with_threshold(checks.number(threshold, "threshold", "The threshold", *checks.FINITE))


def confirmed(saved: Tester) -> Tester:
    """A saved plan keeps its promise only if it is proved anew, or planned much the same."""
    if saved.bounds:
        return proved_plan.with_proof(saved)
    if saved.promised_rho is None or saved.procedure.calibrated:  # no file holds a calibrated one
        return saved
    design = saved.search().design(saved.rows, saved.epsilon)
    then, now = ([law.at([0, 0.5, 1]) for law in laws] for laws in (saved.laws, design.laws))
    holds = design.rho <= (1 + DRIFT) * saved.promised_rho and np.allclose(then, now, DRIFT)
    return saved if holds else replace(saved, promised_rho=None)


def checked_options(method: Method, given: dict[str, Any]) -> tuple[tuple[str, float], ...]:
    if given.get("margin") == 0:  # which is no margin, and so suits every method
        given = given | {"margin": None}
    for name, value in given.items():
        if value is not None and OPTIONS[name] not in method.options:
            owners = [other for other in METHODS if OPTIONS[name] in other.options]
            whose = f"{owners[0].name} method{when(len(owners) == 1, f' for {owners[0].property}')}"
            message = f"Only the {whose} has a {name} setting. Leave it out, or choose that method."
            raise InputError(message, name, "method")
    return method.checked_options(given)


def solve(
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
        rho = max(search.rho(rows, epsilon), least)
        if rho > MAX_RHO:
            raise InputError(
                f"{have} afford no promise at ε = {epsilon:g}: even ρ = {MAX_RHO} needs "
                f"{search.rows(epsilon, MAX_RHO):,}. Give more rows or raise ε.",
                "rows",
            )
    return rows, epsilon, rho
