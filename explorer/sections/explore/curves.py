"""The Explore page's lower plots: disagreement and rejection by distance."""

from collections.abc import Sequence
from dataclasses import replace

from explorer.analysis.plan_wording import promised
from explorer.charts.chart import Axis, Chart, Line, Mark, Rule, Span, estimated_line, rate_axis
from explorer.charts.thresholds import promise_marks
from explorer.common.words import when
from explorer.sections.explore.exploration import Exploration
from explorer.sections.wording import curve_name
from explorer.simulation import predicted_rates
from explorer.testers import RandomThreshold, randomness

Pair = tuple[Line, Line]  # disagreement and rejection
DISAGREE = Axis("Two labs disagree", -0.01, 0.55, percent=True)


def is_curve_predicted(exploration: Exploration) -> bool:
    return exploration.is_predictable and not exploration.is_scouted


def lines(exploration: Exploration) -> list[Pair]:
    """Each tester's over all seeds, then the first one's at this seed if that is asked for."""
    wanted = [(i, False, curve_name(tester), tester.method) for i, tester in enumerate(exploration.testers)]
    if exploration.experiment.hold_seed and isinstance(exploration.tester.laws[-1], RandomThreshold):
        wanted.append((0, True, "This seed", "threshold"))
    pairs, is_predicted = [], is_curve_predicted(exploration)
    predicted = [exploration.predicted_levels(i) for i in range(len(exploration.testers)) if is_predicted]
    quantile = randomness.threshold_quantile(exploration.experiment.seed, len(exploration.tester.laws) - 1)
    for index, at_seed, label, role in wanted:
        if is_predicted:
            x, levels = predicted[index]
            if at_seed:
                levels = (levels > quantile).astype(float)
            split, reject = predicted_rates(levels)
            pairs.append((Line(label, role, x, split), Line(label, role, x, reject)))
        else:
            measured = exploration.curves[index].measured()
            places, rates = [x for x, _ in measured], [point.rates(at_seed=at_seed) for _, point in measured]
            disagreement = estimated_line(label, role, places, [rate.disagreement for rate in rates])
            rejection = estimated_line(label, role, places, [rate.rejection for rate in rates])
            pairs.append((disagreement, rejection))
    return pairs


def sweep_charts(exploration: Exploration, own: list[Pair], pinned: dict[str, Pair]) -> tuple[Chart, Chart]:
    tester = exploration.tester
    ghosts = [
        [replace(line, label=name, interval=None, ghost=i) for line in pair]
        for i, (name, pair) in enumerate(pinned.items(), 1)
    ]
    drawn: list[Sequence[Line]] = [*ghosts, *own[::-1]]
    rho, zones = promised(tester), list[Mark]()
    farthest = max(exploration.top, *(pair[0].x[-1:].sum() for pair in drawn))
    x = Axis("True distance from the null", 0, farthest or 1)
    marker = Rule("Here", "here", exploration.distance, field="distance")
    if rho or exploration.experiment.has_own_law:
        none = max(tester.margin, x.high / 100)
        zones = [
            Span("", "null", 0, none, "accept" if tester.margin else "accept at 0"),
            Span("", "", none, tester.epsilon, "either"),
            Span("", "far", tester.epsilon, x.high, "reject from ε"),
        ]
        if "margin" in exploration.experiment.options():
            zones.append(Rule("Margin", "null", tester.margin, field="margin"))
    promise = promise_marks(tester)
    along = "by distance" + when(is_curve_predicted(exploration), " (predicted)")
    rejects = rate_axis("One lab rejects", 1.16 if zones else 1.03)
    return (
        Chart(f"Disagreement {along}", x, DISAGREE, (*(pair[0] for pair in drawn), *promise, marker)),
        Chart(f"Rejection {along}", x, rejects, (*zones, *(pair[1] for pair in drawn), marker)),
    )
