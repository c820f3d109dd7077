"""A plan in words."""

import math
from dataclasses import asdict
from typing import Any

from explorer.common.words import number, percent, roughly, when, written
from explorer.lower_bounds import row_estimates
from explorer.simulation.calibration import CALIBRATED, CLOSE
from explorer.testers import Bounds, Tester

SEED_WARNING = "Fix the seed before you see the data: a seed chosen afterwards voids the promise."


def rows_needed(tester: Tester) -> str:
    """Every sentence that states the promise names the rows, so a calibrated one's limit stands here."""
    rows = f"{when(tester.statistic.stops_early, 'at most ')}{tester.rows:,} rows {tester.kind.rows_unit}"
    return rows + when(tester.procedure.calibrated, f" ({CALIBRATED}, with no promise beyond them)")


def promised(tester: Tester) -> float | None:
    """The ρ to quote: the one asked for, unless the rows afford a clearly different one."""
    if tester.bounds and tester.promised_rho:
        return upwards(tester.promised_rho)
    afforded, close = tester.promised_rho, CLOSE if tester.procedure.calibrated else 0.97
    return tester.rho if afforded and close * tester.rho < afforded <= tester.rho else afforded


def upwards(bound: float) -> float:
    """To the digits that are shown, since a bound that is rounded down is no longer proved."""
    return math.ceil(1000 * bound) / 1000


def basis(tester: Tester) -> str:
    """What its promise rests on. Every statement of the promise says so."""
    if tester.procedure.calibrated:
        return "calibrated"
    return "proved" if tester.bounds else "simulated"


def proved_errors(bounds: Bounds) -> str:
    rejection, acceptance = (
        percent(upwards(each)) for each in (bounds.false_rejection, bounds.false_acceptance)
    )
    return f"A lab falsely rejects at most {rejection} of the time, and falsely accepts at most {acceptance}"


def plan_settings(tester: Tester) -> dict[str, str]:
    return {
        "property": tester.property,
        "method": tester.procedure.title,
        "n": written(tester.domain.shape),
        "ε": number(tester.epsilon),
        **({"margin": number(tester.margin)} if tester.margin else {}),
        "ρ": number(tester.rho) + when(tester.bounds, ", proved"),
        "rows": f"{when(tester.statistic.stops_early, 'at most ')}{tester.rows:,} {tester.kind.rows_unit}",
    }


def in_rates(tester: Tester) -> str:
    """What ε and the margin would be, were there only two outcomes."""
    words = f"For two outcomes, ε = {number(tester.epsilon)} is {tester.kind.example_rates(tester.epsilon)}"
    if tester.margin:
        words += f", and the margin of {number(tester.margin)} is {tester.kind.example_rates(tester.margin)}"
    return f"{words}."


def plan_summary(tester: Tester) -> dict[str, Any]:
    names = ("property", "method", "n", "epsilon", "margin", "rho", "promised_rho")
    summary = {name: getattr(tester, name) for name in names} | {"rows_needed": tester.rows}
    return summary | {"bounds": tester.bounds and asdict(tester.bounds)}


def borrowed_rows(tester: Tester) -> str:
    """For a method that has no plan of its own."""
    ordinary = row_estimates.ordinary_rows(tester.kind, tester.domain.shape, tester.epsilon, tester.rho)
    return (
        "χ² has no plan of its own, and by default takes Tuned's rows, to compare like with like. An "
        f"ordinary test with both error rates at {percent(tester.rho)} needs about {roughly(ordinary)}."
    )
