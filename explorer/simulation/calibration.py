"""Plans for a user's statistic: a search over simulated designs, and the tester that comes of it."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from typing import Any

from explorer.common import InputError
from explorer.common.words import named
from explorer.simulation import spreads
from explorer.simulation.own_statistic import FIELDS, Function, OwnStatistic, StatisticFile, name_of
from explorer.testers import MAX_RHO, Domain, Look, Method, Search, Tester, TooFewRows, planner
from explorer.testers.planning.search import rounded_up
from explorer.testers.planning.worst_case import Design

OWN_METHOD = "own"
CALIBRATED = "calibrated on these families"
ROUGH_RUNS, RUNS = 96, 480  # at each distance, while searching and for the plan: σ to about 7% and 3%
MOST_ROWS = 10**9  # the square of a count still fits 64 bits
CLOSE = 0.92  # a search ends between this share of ρ and ρ, since its figures are no more exact


def own_method(property: str, function: Function | StatisticFile) -> Method:
    def design(*arguments: Any) -> Design:
        raise InputError("An own statistic has no plan for the worst case. Choose another method.", "method")

    title, summary = f"{name_of(function)} ({CALIBRATED})", "promises nothing beyond them"
    return Method(OWN_METHOD, title, summary, property, OwnStatistic, design, calibrated=True)


@dataclass(frozen=True)
class CalibratedTester(Tester):
    statistic: OwnStatistic

    @cached_property
    def procedure(self) -> Method:
        return own_method(self.property, self.statistic.function)

    def search(self) -> "Calibration":
        return _calibration(self.property, self.domain, self.statistic.function)

    def too_few(self, totals: tuple[int, ...], look: Look) -> TooFewRows:
        """Without what the rows would afford, which takes seconds to simulate."""
        return TooFewRows(
            f"Too few rows: {self.rows:,} are needed {self.kind.rows_unit}, and there are {min(totals):,}. "
            f"Collect more rows, or plan with rows={min(totals)} to see what these afford.",
            "rows",
        )


@dataclass(frozen=True, kw_only=True)
class Calibration(Search):
    domain: Domain
    function: Function | StatisticFile
    known: dict[tuple[int, float, int], spreads.Calibrated] = field(default_factory=dict, compare=False)

    def bare(self, rows: int, epsilon: float) -> CalibratedTester:
        """A tester without a threshold law, which is enough to build and sample the families."""
        statistic = OwnStatistic(self.domain, rows, self.function)
        return CalibratedTester(self.method.property, OWN_METHOD, epsilon, MAX_RHO, None, statistic, ())

    @cached_property
    def reach(self) -> float:
        return max(path.reach for path in spreads.paths_of(self.bare(2, 1)).values())

    def design(self, rows: int, epsilon: float) -> Design:
        return self._at(rows, epsilon, RUNS).design

    def rows(self, epsilon: float, rho: float) -> int:
        def afforded(rows: float, runs: int) -> float:
            return self._at(math.ceil(rows), epsilon, runs).design.rho

        guess = (math.sqrt(math.prod(self.shape)) / rho + 0.5 / rho**2) / epsilon**2
        rows = _least(afforded, rho, guess, self.fewest_rows, MOST_ROWS, power=0.7)
        if rows is None:
            self.check_separates(epsilon)
            raise InputError(
                f"The statistic does not separate well enough: even at {MOST_ROWS:,} rows it varies too much "
                "between labs. Have it grow smoothly with the distance from the null, or raise ε or ρ.",
                *FIELDS,
            )
        return math.ceil(rows)

    def epsilon(self, rows: int, rho: float, largest: float) -> float | None:
        def afforded(epsilon: float, runs: int) -> float:
            return self._at(rows, epsilon, runs).design.rho

        guess = math.sqrt((math.sqrt(math.prod(self.shape)) / rho + 0.5 / rho**2) / rows)
        return _least(afforded, rho, guess, self.least_epsilon, largest, power=1.4)

    def check_separates(self, epsilon: float) -> None:
        if (found := self._at(MOST_ROWS, epsilon, ROUGH_RUNS)).is_blind:
            raise InputError(
                f"The statistic does not separate the family {named(found.weakest)} at ε = {epsilon:g} from "
                f"the null, even at {MOST_ROWS:,} rows. Have it grow with every departure from the null: if "
                "it shrinks, as a p-value does, return its negative.",
                *FIELDS,
            )

    def _at(self, rows: int, epsilon: float, runs: int) -> spreads.Calibrated:
        if (key := (rows, epsilon, runs)) not in self.known:
            self.known[key] = spreads.calibrated(self.bare(rows, epsilon), runs)
        return self.known[key]


def _least(
    afforded: Callable[[float, int], float], rho: float, x: float, low: float, high: float, power: float
) -> float | None:
    """About the least x from `low` to `high` that affords ρ, which falls about as x to minus `power`.

    The figures are noisy, so this steps by that power, first on few runs, and keeps no bracket.
    """

    def towards(x: float, got: float) -> float:
        step = min(max((got / (0.97 * rho)) ** (1 / power), 1 / 4), 8)
        return rounded_up(max(x * step, low), high)

    x = rounded_up(max(x, low), high)
    for _ in range(12):
        got, last = afforded(x, ROUGH_RUNS), x
        if x == high and got > 2 * rho:
            return None
        # On few runs the greatest spread comes out about a tenth too high.
        if abs(math.log((x := towards(x, got / 1.1)) / last)) < 0.3:
            break
    enough: list[float] = []
    for attempt in range(30):
        if (got := afforded(x, RUNS)) <= rho:
            enough.append(x)
        if CLOSE * rho <= got <= rho or (enough and attempt >= 3) or x == (x := towards(x, got)):
            break
    return min(enough, default=None)


def _calibration(property: str, domain: Domain, function: Function | StatisticFile) -> Calibration:
    """A file is a value, so its runs are kept. A function may have changed through its globals."""
    make = _kept if isinstance(function, StatisticFile) else _kept.__wrapped__
    return make(property, domain, function)


@lru_cache(maxsize=16)
def _kept(property: str, domain: Domain, function: Function | StatisticFile) -> Calibration:
    return Calibration(own_method(property, function), domain.shape, domain=domain, function=function)


def calibrate(
    property: str, domain: Domain, function: Function | StatisticFile, rows: Any, epsilon: Any, rho: Any
) -> Tester:
    search = _calibration(property, domain, function)
    kind = search.bare(2, 1).kind
    largest = min(kind.largest_distance(domain), search.reach + 1e-12)
    if isinstance(epsilon, float) and largest < epsilon <= kind.largest_distance(domain):
        raise InputError(f"No family to calibrate on reaches beyond {largest:.3g}. Lower ε.", "epsilon")
    rows, epsilon, rho = planner.solve(search, kind, largest, rows, epsilon, rho)
    design = search.design(rows, epsilon)
    if design.rho > MAX_RHO:
        search.check_separates(epsilon)
    promised = design.rho if design.rho <= MAX_RHO else None
    return replace(search.bare(rows, epsilon), rho=rho, promised_rho=promised, laws=design.laws)
