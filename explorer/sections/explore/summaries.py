"""The Explore page in words: its two sentences, and the table of what pinned experiments did."""

from explorer.analysis.plan_wording import promised, rows_needed
from explorer.common import words
from explorer.common.table import Table
from explorer.common.words import in_a_line, percent, roughly
from explorer.sections import wording
from explorer.sections.explore.curves import Pair, tester_title
from explorer.sections.explore.exploration import Exploration
from explorer.sections.explore.statistics import is_shown_predicted
from explorer.simulation import Estimate, Rates, predicted_rates
from explorer.testers import RandomThreshold, Tester
from explorer.workspace.experiment import Experiment

COLUMNS = ("Curve", "What differs", "Rows", "Disagree", "At worst", "Reject")


def headline(exploration: Exploration) -> str:
    own, point = _here(exploration, 0).disagreement, exploration.here[0]
    predicted = is_shown_predicted(exploration, point)
    if (
        exploration.experiment.hold_seed
        and isinstance(exploration.tester.laws[-1], RandomThreshold)
        and not predicted
    ):
        other, rival = "this seed", point.rates()[1]
    else:
        other, rival = (
            "χ²" if exploration.tester.procedure.replicable else "the tuned test",
            _here(exploration, 1),
        )
    return (
        f"At distance {words.number(exploration.distance)}, two labs disagree in {at_most_half(own.value)} "
        f"of repeats ({'predicted' if predicted else wording.interval(own)}). With {other}: "
        f"{at_most_half(rival.disagreement.value)}."
    )


def promise(tester: Tester) -> str:
    rho = promised(tester)
    words = f"Promised: at most {percent(rho)}" if rho else "Nothing is promised"
    return f"{words}, with {rows_needed(tester)}."


def detail(exploration: Exploration, lines: list[Pair]) -> str:
    experiment, parts = exploration.experiment, [promise(exploration.tester)]
    if lines:
        swept = "all distances" if experiment.sweep == "distance" else "these rows"
        worst = [
            f"{tester_title(own)} {_worst(exploration, i, lines[i])}"
            for i, own in enumerate(exploration.testers)
        ]
        parts.append(f"Worst over {swept}: {', '.join(worst)}.")
    parts.append(f"Here {_here(exploration, 0).rejection.value:.0%} of labs reject.")
    if exploration.tester.statistic.stops_early and exploration.here[0].count > 1:
        parts.append(f"They stop after {roughly(exploration.here[0].rows()[0].value)} rows on average.")
    if exploration.distance < (experiment.distance or 0):
        parts.append("This family reaches no farther.")
    return " ".join(parts)


def differences(now: dict[str, str], other: Experiment) -> str:
    changed = {key: value for key, value in wording.settings(other).items() if now.get(key) != value}
    return in_a_line(changed) or "the same"


def pin_names(experiment: Experiment) -> list[str]:
    """The user's, or else the first thing that sets a pin apart. No two are alike."""
    now, names = wording.settings(experiment), list[str]()
    for pin in experiment.pinned:
        changed = [(key, value) for key, value in wording.settings(pin).items() if now.get(key) != value]
        key, value = changed[0] if changed else ("method", now["method"] + ", pinned")
        name = pin.title or (value if key in ("method", "truth") else f"{key} {value}")
        names.append(f"{name} ({len(names) + 1})" if name in names else name)
    return names


def comparison(explorations: list[Exploration], lines: list[Pair]) -> Table:
    settings = [wording.settings(each.experiment) for each in explorations]
    rows, names = (
        [],
        [tester_title(explorations[0].tester), *pin_names(explorations[0].experiment)],
    )
    for i, (exploration, pair, own) in enumerate(zip(explorations, lines, settings, strict=True)):
        here, name = _here(exploration, 0), names[i]
        differing = [key for key in own if any(other.get(key) != own[key] for other in settings)]
        what = in_a_line({key: own[key] for key in differing if key != "rows"}) or "–"
        disagreements = at_most_half(here.disagreement.value), _worst(exploration, 0, pair)
        rows.append(
            (name, what, f"{exploration.tester.rows:,}", *disagreements, percent(here.rejection.value))
        )
    return Table(COLUMNS, tuple(rows))


def _here(exploration: Exploration, index: int) -> Rates:
    point = exploration.here[index]
    if not is_shown_predicted(exploration, point):
        return point.rates()[0]
    values = predicted_rates(exploration.predictions[index].levels(exploration.distance))
    return Rates(*(Estimate(*[float(each[0])] * 3) for each in values))


def _worst(exploration: Exploration, index: int, pair: Pair) -> str:
    return at_most_half(pair[0].y.max(initial=_here(exploration, index).disagreement.value))


def at_most_half(disagreement: float) -> str:
    """The unbiased estimate can pass a half, which the truth cannot."""
    return percent(min(disagreement, 0.5))
