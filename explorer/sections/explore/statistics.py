"""The Explore page's upper plots: the statistic's distributions, and repeated runs."""

from dataclasses import replace

import numpy as np
import scipy

from explorer.charts.chart import Axis, Bars, Chart, Rule, Span, from_zero, histogram, spanning
from explorer.charts.thresholds import law_ends, law_marks
from explorer.common import words
from explorer.common.words import when
from explorer.sections.explore.exploration import Exploration
from explorer.sections.explore.pairs import Pairs
from explorer.sections.wording import statistic_title
from explorer.simulation import Point
from explorer.testers import Scores

FEWEST_RUNS = 32  # a histogram of fewer says less than the prediction
PAIRED_RUNS = 2000
FARTHEST = 3  # times the width of the rest; a histogram beyond would squeeze it
_NORMALS = np.random.default_rng(0).standard_normal(400)


def is_shown_predicted(exploration: Exploration, point: Point) -> bool:
    return exploration.is_predictable and point.count < min(FEWEST_RUNS, exploration.experiment.runs)


def distributions(exploration: Exploration) -> tuple[Bars, Bars, Bars]:
    """Of the last stage's statistic: at distance 0, at ε and here."""
    far = "At ε" if exploration.far == exploration.tester.epsilon else f"At {words.number(exploration.far)}"
    chosen = f"Distance {words.number(exploration.distance)}" + when(not exploration.distance, ", the truth")
    return (
        _distribution(exploration, "Distance 0", "null", exploration.ends[0]),
        _distribution(exploration, far, "far", exploration.ends[1]),
        _distribution(exploration, chosen, "here", exploration.here[0]),
    )


def statistics_here(exploration: Exploration) -> Scores:
    if is_shown_predicted(exploration, exploration.here[0]):
        return exploration.predictions[0].scores(exploration.distance, _NORMALS)
    return exploration.here[0].runs().scores


def upper_charts(exploration: Exploration) -> tuple[Chart, Pairs]:
    """Of the last stage."""
    experiment, tester, scores = exploration.experiment, exploration.tester, statistics_here(exploration)
    seed, (null, far, chosen) = experiment.seed, distributions(exploration)
    predicted = is_shown_predicted(exploration, exploration.here[0])
    freedom = float(np.median(scores.freedom))
    threshold = tester.thresholds(seed, freedom)[-1]

    # The planned law stays in view when the threshold is fixed, so that the scale holds still.
    band = law_ends(experiment.unfixed.laws[-1], experiment.unfixed.thresholds(seed, freedom)[-1])
    short = "Distance seen" if tester.statistic.stops_early else "Statistic"
    here = chosen.edges if len(chosen.heights) else ()
    near = spanning(short, null.edges, here, band, law_ends(tester.laws[-1], threshold))
    x = replace(near, title=statistic_title(tester))
    if tester.statistic.stops_early:
        x = replace(x, title="The distance that a lab's intervals close on")
    if len(far.heights) and far.edges[-1] < near.at(FARTHEST):
        x = replace(x, high=max(near.high, far.edges[-1]))
    else:
        far = Bars(f"{far.label} (off the scale)", far.role, far.edges[:1], far.heights[:0])

    law, law_height = law_marks(tester.laws[-1])
    rule = Rule("This seed" if law else "Fixed threshold", "threshold", threshold, field="threshold")
    rules = [rule] if experiment.hold_seed or not law else []
    y = from_zero("Density", null.heights, far.heights, chosen.heights, law_height, numbered=False)
    title = "The statistic over repeated runs" + when(predicted, " (predicted)")
    pairs = _pairs(exploration, scores, -1, near, "Predicted runs" if predicted else "Repeated runs")
    margin = [Span("", "null", 0, tester.margin, "margin")] if tester.margin else []
    return Chart(title, x, y, (*margin, null, far, chosen, *law, *rules)), pairs


def stage_pairs(exploration: Exploration) -> list[Pairs]:
    """The same pairs of labs at each stage. A first stage's threshold spans a factor of 50."""
    scores, tester, charts = exploration.here[0].runs().scores, exploration.tester, []
    for stage, (law, name) in enumerate(zip(tester.laws, tester.statistic.stages, strict=True)):
        values = scores.values[:, stage], law_ends(law, law.at(0))
        axis = spanning(words.subscripted(name.split()[-1]), *values, log=stage == 0, pad=0.07)
        charts.append(_pairs(exploration, scores, stage, axis, f"Stage {stage + 1} alone"))
    return charts


def _pairs(exploration: Exploration, scores: Scores, stage: int, axis: Axis, title: str) -> Pairs:
    experiment, runs = exploration.experiment, scores.first(PAIRED_RUNS)
    return Pairs(runs, exploration.tester.laws, stage, experiment.seed, experiment.hold_seed, axis, title)


def _distribution(exploration: Exploration, label: str, role: str, point: Point) -> Bars:
    if not is_shown_predicted(exploration, point):
        return histogram(label, role, point.runs().statistics)
    mean, deviation = exploration.predictions[0].at(point.distance)
    steps = np.linspace(-3.1, 3.1, 25)
    edges = mean + max(deviation, 1e-6 * (1 + abs(mean))) * steps
    return Bars(label, role, edges, np.diff(scipy.special.ndtr(steps)) / np.diff(edges))
