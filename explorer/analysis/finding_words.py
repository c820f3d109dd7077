"""A finding in the data's own words."""

import math

from explorer.analysis.effects import Effect
from explorer.analysis.finding import BASELINES, Finding
from explorer.analysis.sentences import span
from explorer.common.words import named, number, percent, when
from explorer.simulation import Estimate

MEANINGS = {
    "large": "{differ} by at least what matters",
    "small": "{differ}, but by less than what matters",
    "present": "{differ}, perhaps by what matters",
    "below": "Any {difference} is less than what matters",
    "unclear": "These rows cannot tell whether {differ_within} by what matters",
}


def contrast(finding: Finding) -> str:
    """Which way, and how big."""
    table = finding.analysis.crosstab
    outcome, label = named(table.category_title), table.categories[finding.category]
    effect = finding.effects[label]
    # Of many, the one that differs most was picked for that, which its interval does not allow for.
    most = when(len(table.categories) > 2, ", the label that differs most,")
    if finding.contrast is None:
        seen, expected = effect.second, effect.first.value
        value, low, high, null = _told_apart(seen, seen.value, seen.low, seen.high, expected)
        rate = f"{value} of the rows ({low[:-1]} to {high})"
        return f"{outcome} is {named(label)}{most} for {rate}, against {null} expected."
    first, second = (table.groups[group] for group in finding.contrast)
    if (higher := finding.lying_higher) and not higher.low <= 0.5 <= higher.high:
        return _higher(outcome, named(first), named(second), higher)
    if second.casefold() in BASELINES:
        first, second, effect = second, first, effect.reversed()
    one, other = share(effect.second.value), share(effect.first.value)
    opening = f"{outcome} is {named(label)}{most} for {one} of {named(second)} and {other} of {named(first)}"
    if set(table.categories) == {label, f"no {label}"}:  # successes among trials, whose column has no name
        opening = f"The rate of {named(label)} is {one} for {named(second)} and {other} for {named(first)}"
    if len(table.groups) > 2:
        return f"{opening}, the two groups farthest apart."
    return f"{opening}: {points(effect.difference)}{_ratio(effect)}."


def _higher(outcome: str, first: str, second: str, higher: Estimate) -> str:
    if higher.value < 0.5:
        first, second, higher = second, first, higher.complement()
    value, low, high = _told_apart(higher, higher.value, higher.low, higher.high)
    chance = f"{value} of pairs ({low[:-1]} to {high}), with ties split"
    return f"{outcome} lies higher for {second} than for {first}: it does so in {chance}."


def points(difference: Estimate) -> str:
    """Such as “2.0 points more (1.7 to 2.3)”."""
    sign, word = (-1, "less") if difference.value < 0 else (1, "more")
    low, high = sorted([100 * sign * difference.low, 100 * sign * difference.high])
    decimals = 1 if high - low > 0.3 else min(2 - math.floor(math.log10(max(high - low, 1e-6))), 6) - 1
    value, start, end = (
        f"{round(each, decimals) + 0:.{decimals}f}" for each in (100 * abs(difference.value), low, high)
    )
    return f"{value} points {word} ({start} to {end})".replace("-", "−")


def _ratio(effect: Effect) -> str:
    ratio = effect.ratio
    if not 0 < ratio.value < math.inf:
        return ""
    value, low, high = (
        number(each, 3 if 0.9 < ratio.value < 2 else 2) for each in (ratio.value, ratio.low, ratio.high)
    )
    return f", or {value} times as often ({low} to {high})"


def share(value: float) -> str:
    return f"{100 * value:.2g}%" if 0 < value < 0.001 else percent(value)


def _told_apart(rate: Estimate, *values: float) -> list[str]:
    """As shares, with enough digits for the ends of the rate's interval to differ."""
    width = 100 * (rate.high - rate.low)
    if not 0 < width < 0.3:
        return [share(each) for each in values]
    return [f"{each:.{min(1 - math.floor(math.log10(width)), 8)}%}" for each in values]


def meaning(finding: Finding) -> str:
    """Whether it matters."""
    analysis, tester = finding.analysis, finding.analysis.tester
    if tester.kind.variables == 2:
        differ, difference = "the two variables are linked", "link between the two variables"
    elif len(analysis.counts) > 1:
        differ, difference = "the groups differ", "difference between the groups"
    else:
        differ, difference = f"the source departs from {tester.kind.null_name}", tester.kind.finding
    words = MEANINGS[finding.word].format(
        differ=differ.capitalize(), differ_within=differ, difference=difference
    )
    whose = "the greatest distance among the pairs" if analysis.pairs else "the distance"
    distance = f"{whose} is {number(analysis.distance.value, 2)} ({span(analysis.distance)})"
    limits = f"ε = {number(tester.epsilon)}"
    if rates := finding.tolerance:
        limits += f" ({share(rates.baseline)} against {share(rates.matters)})"
    limits += when(tester.margin, f"; the margin is {number(tester.margin)}")
    if finding.can_reach_epsilon:
        return f"{words}: {distance}, with {limits}."
    is_present = finding.word == "present"
    opening = differ.capitalize() if is_present else f"These rows do not show that {differ}"
    return (
        f"{opening}{when(tester.margin, ' beyond the margin')}: {distance}. With these totals it could not "
        f"pass {number(finding.reach, 2)}, so ε = {number(tester.epsilon)} is too coarse to say whether that "
        "matters. Go by the rates, or lower ε."
    )
