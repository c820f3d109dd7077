"""The Explore page in words: its two sentences, and the table of what pinned experiments did."""

from collections.abc import Sequence

from explorer.analysis.plan_wording import basis, promised, rows_needed
from explorer.common.table import Table
from explorer.common.words import in_a_line, percent, roughly, when
from explorer.sections import wording
from explorer.sections.explore.curves import Pair, is_curve_predicted
from explorer.sections.explore.exploration import Exploration
from explorer.sections.explore.statistics import is_shown_predicted
from explorer.simulation import Estimate, Rates, predicted_rates
from explorer.testers import RandomThreshold, Tester
from explorer.workspace.experiment import Experiment

ROUGH = 0.03  # an interval that is wider than this is shown
COLUMNS = ("Curve", "What differs", "Rows", "Disagree", "At worst", "Reject")


def headline(exploration: Exploration) -> str:
    experiment, tester, point = exploration.experiment, exploration.tester, exploration.here[0]
    own, rival = (at_most_half(here(exploration, index).disagreement.value) for index in (0, 1))
    estimate = here(exploration, 0).disagreement
    if estimate.high - estimate.low > ROUGH and estimate.value < 0.5:
        own = wording.with_interval(estimate)
    chi_square, other = (rival, own) if tester.procedure.replicable else (own, rival)
    is_die = tester.property == "uniformity" and tester.n == 6
    opening = "Two labs test whether one die is fair." if is_die else "Two labs test one source."
    is_predicted = is_shown_predicted(exploration, point)
    if tester.procedure.replicable and not isinstance(tester.laws[-1], RandomThreshold):
        name = wording.tester_title(tester)
        rates = f"With {name}'s threshold fixed they disagree {own} of the time; with χ², {rival}"
    elif tester.procedure.replicable and experiment.hold_seed and not is_predicted:
        held = at_most_half(point.rates(at_seed=True).disagreement.value)
        rates = f"Under this one seed they disagree {held} of the time; over all seeds, {own}"
    else:
        rates = f"With the fixed threshold of χ² they disagree {chi_square} of the time; "
        rates += f"with a random one that they share, {other}"
    return f"{opening} {rates}{when(is_predicted, ' (predicted)')}."


def promise(tester: Tester) -> str:
    rho = promised(tester)
    words = f"Promised: at most {percent(rho)} ({basis(tester)})" if rho else "Nothing is promised"
    return f"{words}, with {rows_needed(tester)}."


def detail(exploration: Exploration, lines: Sequence[Pair]) -> str:
    experiment, parts = exploration.experiment, [promise(exploration.tester)]
    if lines and not is_curve_predicted(exploration):
        both = (
            f"{wording.tester_title(own)} {worst(exploration, i, lines[i])}"
            for i, own in enumerate(exploration.testers)
        )
        parts.append(f"Worst over all distances: {', '.join(both)}.")
    if exploration.tester.statistic.stops_early and exploration.here[0].count > 1:
        parts.append(f"They stop after {roughly(exploration.here[0].rows()[0].value)} rows on average.")
    if exploration.distance < (experiment.distance or 0):
        parts.append("This family reaches no farther.")
    return " ".join(parts)


def differences(experiment: Experiment, other: Experiment) -> dict[str, str]:
    now = wording.settings(experiment)
    return {key: value for key, value in wording.settings(other).items() if now.get(key) != value}


def pin_names(experiment: Experiment) -> list[str]:
    """The user's, or else the first thing that sets a pin apart. No two are alike."""
    names: list[str] = []
    for pin in experiment.pinned:
        changed = differences(experiment, pin) or {"method": f"{experiment.procedure.title}, pinned"}
        key, value = next(iter(changed.items()))
        name = pin.title or (value if key in ("method", "truth") else f"{key} {value}")
        names.append(f"{name} ({len(names) + 1})" if name in names else name)
    return names


def comparison(explorations: list[Exploration], lines: list[Pair]) -> Table:
    settings = [wording.settings(each.experiment) for each in explorations]
    names, rows = [wording.tester_title(explorations[0].tester), *pin_names(explorations[0].experiment)], []
    for name, exploration, pair, own in zip(names, explorations, lines, settings, strict=True):
        rates, size = here(exploration, 0), f"{exploration.tester.rows:,}"
        differing = [key for key in own if any(other.get(key) != own[key] for other in settings)]
        what = in_a_line({key: own[key] for key in differing if key != "rows"}) or "–"
        disagreements = at_most_half(rates.disagreement.value), worst(exploration, 0, pair)
        rows.append((name, what, size, *disagreements, percent(rates.rejection.value)))
    return Table(COLUMNS, tuple(rows))


def here(exploration: Exploration, index: int) -> Rates:
    point = exploration.here[index]
    if not is_shown_predicted(exploration, point):
        return point.rates()
    values = predicted_rates(exploration.predictions[index].levels(exploration.distance))
    return Rates(*(Estimate(*[float(each[0])] * 3) for each in values))


def worst(exploration: Exploration, index: int, pair: Pair) -> str:
    return at_most_half(pair[0].y.max(initial=here(exploration, index).disagreement.value))


def at_most_half(disagreement: float) -> str:
    """The unbiased estimate can pass a half, which the truth cannot."""
    return percent(min(disagreement, 0.5))
