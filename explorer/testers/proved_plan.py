"""Plans whose promise is a proof: the fewest rows, or the least ε, at which every bound meets ρ."""

import math
from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache

import numpy as np

from explorer.common import InputError
from explorer.testers.planning.search import MAX_RHO
from explorer.testers.proof.proof import Proof, prove
from explorer.testers.tester import Tester
from explorer.testers.thresholds import RandomThreshold

RESHAPINGS = 2
REACH = math.sqrt(3)  # standard deviations: the worst statistic is uniform, and reaches this far
STRETCH = 0.12  # standard deviations that each reshaping adds at the top, where the error has room to spare
CLOSE = 0.004  # a search ends once the greatest bound lies this little under ρ
MOST_TRIES = 12


def with_proof(tester: Tester) -> Tester:
    """It then promises what its proof says, and nothing if it has none."""
    proof = tester.proof()
    if proof is None or not proof.greatest < MAX_RHO:
        return replace(tester, promised_rho=None, bounds=None)
    return replace(tester, promised_rho=proof.greatest, bounds=proof.bounds)


def proved(planned: Tester, solved: str | None) -> Tester:
    """From the default plan, in which `solved` names the value that was left open."""
    if not planned.has_proof or planned.fixed_threshold is not None:
        raise InputError(
            "Only the Tuned and Paper methods have a proof, for uniformity, identity and closeness with a "
            "planned threshold. Choose one of those, or plan without a proof.",
            "proved",
        )
    if solved in ("rows", "epsilon"):
        found = _searched(planned, solved)
        if found is None:
            raise InputError(f"No proof meets ρ = {planned.rho:g} here. Give more rows, or raise ρ.", "rho")
        return replace(found, labels=planned.labels)  # which the cache does not tell apart
    tester = with_proof(_best_shaped(planned))
    if solved and tester.promised_rho is None:
        raise InputError(f"No promise is proved for {tester.rows:,} rows. Give more, or raise ε.", "rows")
    return replace(tester, rho=max(tester.promised_rho or 0, tester.procedure.least)) if solved else tester


@lru_cache(maxsize=16)
def _searched(planned: Tester, solved: str) -> Tester | None:
    search, largest = planned.search(), planned.kind.largest_distance(planned.domain)
    if solved == "rows":

        def at_rows(rows: float) -> Tester:
            return planned.replanned(math.ceil(rows / search.step) * search.step, planned.epsilon)

        return _least(at_rows, "rows", planned.rows, search.fewest_rows, math.inf)

    def at_epsilon(epsilon: float) -> Tester:
        return planned.replanned(planned.rows, epsilon)

    return _least(at_epsilon, "epsilon", planned.epsilon, search.least_epsilon, largest)


def _least(
    plan_at: Callable[[float], Tester], name: str, start: float, low: float, high: float
) -> Tester | None:
    """Secant steps on logarithms. More rows, or a greater ε, lower the bounds."""
    excesses: dict[float, float] = {}
    best, value, slope = None, start, -0.7 if name == "rows" else -1.4
    for _ in range(MOST_TRIES):
        tester = plan_at(min(max(value, low), high))
        value = getattr(tester, name)
        if value in excesses:
            break
        tester = _best_shaped(tester)
        excess = math.log(_proof(tester).greatest / tester.rho)
        if excess <= 0 and (best is None or value < getattr(best, name)):
            best = tester
        if -CLOSE <= excess <= 0:
            break
        for last, last_excess in list(excesses.items())[-1:]:
            slope = min(max((excess - last_excess) / math.log(value / last), -6), -0.3)
        excesses[value] = excess
        value *= math.exp((excess + CLOSE / 2) / -slope)
    return best and with_proof(best)


def _proof(tester: Tester) -> Proof:
    return prove(tester.statistic, tester.laws[0], tester.epsilon)


def _best_shaped(tester: Tester) -> Tester:
    """The paper's even law stays. Any other is thinned where its bound is high, and stretched."""
    tried = [tester]
    for _ in range(RESHAPINGS):
        (law,) = tried[-1].laws
        if not isinstance(law, RandomThreshold) or len(law.knots) == 2:
            break
        tried.append(replace(tester, laws=(_reshaped(law, _proof(tried[-1])),)))
    return min(tried, key=lambda each: _proof(each).greatest)


def _reshaped(law: RandomThreshold, proof: Proof) -> RandomThreshold:
    knots = np.array(law.knots)
    places, means = (knots[1:] + knots[:-1]) / 2, (proof.mean_edges[1:] + proof.mean_edges[:-1]) / 2
    is_near = np.abs(means - places[:, None]) <= REACH * proof.region.deviation(places)[:, None]
    risks = np.where(is_near, proof.disagreements, 1e-9).max(axis=1)
    levels = np.cumsum(np.diff(law.levels) / risks)
    stretched = knots * (1 + STRETCH * proof.region.deviation(knots[-1]) / knots[-1])
    return RandomThreshold(tuple(stretched.tolist()), (0.0, *(levels / levels[-1]).tolist()))
