"""Three or more data sets get one statistic, the greatest among their pairs, and one threshold.

Noise lifts the greatest of P pairs about √(2·ln P) standard deviations. So the threshold keeps its plan's
law, less the lowest part, and the rest of the range affords a larger ρ.
"""

import math
from collections.abc import Sequence
from dataclasses import replace

from explorer.testers.results import Look

MOST_GROUPS = 12  # their 66 pairs are as many as a page can show
LIFT = 0.6  # of √(2·ln P): pairs that share a group move together, and a plan already allows for one pair
GAP = 1.27  # standard deviations; a threshold's range holds 1/ρ of these


def lift(groups: int) -> float:
    """In standard deviations. It is 0 for two groups."""
    return LIFT * math.sqrt(2 * math.log(math.comb(groups, 2)))


def lost_share(pair_rho: float, groups: int) -> float:
    """Of the threshold's law."""
    return lift(groups) * pair_rho / GAP


def overall_rho(pair_rho: float, groups: int) -> float:
    kept = 1 - lost_share(pair_rho, groups)
    return pair_rho / kept if kept > 0 else math.inf


def pair_rho(overall: float, groups: int) -> float:
    return overall / (1 + lift(groups) * overall / GAP)


def weight(look: Look) -> tuple[bool, int, float]:
    """The weightiest pair speaks for all: one that rejects, or else one that waits, or else the greatest."""
    return bool(look.verdict and look.verdict.reject), look.likely_rows or 0, look.statistic or 0


def overall(looks: Sequence[Look]) -> Look:
    """From each pair's look."""
    look = max(looks, key=weight)
    if look.statistic is None:
        return look
    known = [each for each in looks if each.statistic is not None]
    greatest = max(each.statistic or 0 for each in known)
    verdict = look.verdict
    if verdict:
        stages = (replace(verdict.stages[0], statistic=greatest),)
        verdict = replace(verdict, statistic=greatest, stages=stages)
    low, high = max(each.low for each in known), max(each.high for each in known)
    return replace(look, verdict=verdict, statistic=greatest, low=low, high=high)
