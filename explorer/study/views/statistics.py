"""The Explore page's upper plots: the statistic's distributions, and repeated runs."""

from dataclasses import replace

import numpy as np
import scipy

from explorer.study import wording
from explorer.study.exploration import Exploration
from explorer.study.sweeps import Point
from explorer.study.views.charts import Bars, Chart, Mark, Rule, from_zero, histogram, spanning
from explorer.study.views.pairs import Pairs
from explorer.study.views.thresholds import law_ends, law_marks
from explorer.testers.statistic import Scores

FEWEST_RUNS = 32  # a histogram of fewer says less than the prediction
PAIRED_RUNS = 2000
_NORMALS = np.random.default_rng(0).standard_normal(400)


def is_shown_predicted(found: Exploration, point: Point) -> bool:
    return found.is_predictable and point.count < min(FEWEST_RUNS, found.experiment.runs)


def stage_charts(found: Exploration, stage: int) -> tuple[Chart, Pairs]:
    experiment, tester, here = found.experiment, found.tester, found.here[0]
    stage %= len(tester.laws)
    far_label = "At ε" if found.far == tester.epsilon else f"At {wording.number(found.far)}"
    points = [
        ("Distance 0", "null", found.ends[0]),
        (far_label, "far", found.ends[1]),
        ("Here", "here", here),
    ]
    null, far, chosen = (_distribution(found, *each, stage) for each in points)
    predicted = is_shown_predicted(found, here)
    scores = found.predictions[0].scores(found.distance, _NORMALS) if predicted else here.runs().scores
    freedom = float(np.median(scores.freedom))
    threshold = tester.thresholds(experiment.seed, freedom)[stage]

    # The axis ignores a dragged threshold where it can, or the plot would slide under the pointer.
    low, high = law_ends(found.unfixed.laws[stage], found.unfixed.thresholds(experiment.seed, freedom)[stage])
    name = f"Statistic: {tester.statistic.stages[stage]}"
    near = spanning(name, null.edges, chosen.edges[: len(chosen.heights) and None], low, high, threshold)
    far_end = min(far.edges[-1], near.low + 2.2 * (near.high - near.low))
    if far.edges[0] >= far_end or not len(far.heights):
        far, far_end = replace(far, label=f"{far.label} (off the scale)"), near.high
    x = replace(near, high=max(near.high, far_end))

    law, law_height = law_marks(tester.laws[stage])
    is_last, is_random = stage == len(tester.laws) - 1, bool(law)
    label = "This seed" if is_random else "Fixed threshold"
    marks: list[Mark] = [
        null,
        far,
        chosen,
        *law,
        Rule(label, "threshold", threshold, field="threshold" * is_last),
    ]
    y = from_zero("Density", null.heights, far.heights, chosen.heights, law_height, numbered=False)
    title = "The statistic over repeated runs" + " (predicted)" * predicted
    paired = Scores(*(each[:PAIRED_RUNS] for each in scores))
    pairs = Pairs(
        paired,
        tester.laws,
        stage,
        experiment.seed,
        experiment.hold_seed,
        replace(near, title="Statistic"),
        predicted,
    )
    return Chart(title, x, y, tuple(marks)), pairs


def _distribution(found: Exploration, label: str, role: str, point: Point, stage: int) -> Bars:
    if not is_shown_predicted(found, point):
        return histogram(label, role, point.runs().scores.values[:, stage])
    mean, deviation = found.predictions[0].at(point.distance)
    steps = np.linspace(-3.1, 3.1, 25)
    edges = mean + max(deviation, 1e-6 * (1 + abs(mean))) * steps
    return Bars(label, role, edges, np.diff(scipy.special.ndtr(steps)) / np.diff(edges))
