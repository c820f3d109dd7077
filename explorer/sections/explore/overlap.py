"""Why a wide band helps, in two pictures: the labs' statistics, and the thresholds that would split them."""

from dataclasses import replace

import numpy as np

from explorer.charts.chart import Axis, Bars, Chart, Line, Mark, Rule, Span, from_zero, spanning
from explorer.charts.thresholds import law_ends
from explorer.common import Floats
from explorer.sections.explore import summaries
from explorer.sections.explore.exploration import Exploration
from explorer.sections.explore.statistics import distributions, statistics_here
from explorer.sections.wording import statistic_title
from explorer.testers import RandomThreshold

PLACES = 240
EVEN_HEIGHT = 0.2  # of an even law on the planned band, on the scale of the bump
SPLITS = Axis("Chance of a split", 0, 0.62, percent=True, ticks=())  # unnumbered, to line up with the piles
THRESHOLDS = "Where the threshold falls"


def overlap_charts(exploration: Exploration) -> tuple[Chart, Chart]:
    experiment, (tester, planned) = exploration.experiment, exploration.testers
    first, last = law_ends(planned.laws[-1], 0)
    width, law = last - first, tester.laws[-1]
    low, high = law_ends(law, tester.fixed_threshold or 0)
    null, far, chosen = distributions(exploration)

    around = first - 0.2 * width, last + 0.35 * width
    far_end = np.minimum(far.edges[-1], last + width)
    x = spanning(statistic_title(tester), around, far_end, null.edges, low, high, pad=0.02)
    ends: list[Mark] = [
        Rule("", "threshold", place, field=field, unit=(first, width))
        for place, field in ((low, "band_low"), (high, "band_high"))
    ]
    if experiment.threshold is not None:
        ends = [Rule("", "threshold", low, field="threshold")]
    band = Span("", "threshold", low, high)
    y = from_zero("How often", null.heights, far.heights, chosen.heights, numbered=False)
    pile = Chart("Where the labs' statistics fall", x, y, (band, null, far, chosen, *ends))

    x = replace(x, title="Threshold")
    here = summaries.at_most_half(summaries.here(exploration, 0).disagreement.value)
    edges = np.linspace(x.low, x.high, PLACES + 1)
    places, statistics = (edges[1:] + edges[:-1]) / 2, np.sort(statistics_here(exploration).values[:, -1])
    below = statistics.searchsorted(places, "right") / len(statistics)
    bump = 2 * below * (1 - below)
    # Its area is in proportion to the disagreement, unless the density leaves the chart.
    density = EVEN_HEIGHT * width * np.diff(law.level(edges, 0 * edges)) / np.diff(edges)
    overlap = bump * np.minimum(density / SPLITS.high, 1)
    piled = np.flatnonzero(bump > 0.01)
    start, stop = (max(piled[0] - 1, 0), min(piled[-1] + 2, PLACES)) if len(piled) else (0, PLACES)
    marks: list[Mark] = [
        Rule("50%", "faint", 0.5, horizontal=True),
        Bars("", "here", edges[start : stop + 1], overlap[start:stop]),
        Line("Chance of a split", "here", places[start:stop], bump[start:stop]),
    ]
    if experiment.has_own_law and experiment.law == "drawn" and high > low:
        heights = np.array(experiment.drawn_heights)
        bars = Bars(THRESHOLDS, "threshold", np.linspace(low, high, len(heights) + 1), heights, "separate")
        return pile, Chart("Drag the bars to draw a law", x, SPLITS, (bars, *marks), (), draws="drawn_law")
    if isinstance(law, RandomThreshold):
        marks.append(_density(law, width))
    return pile, Chart(f"Where the curves overlap: {here} disagree", x, SPLITS, (band, *marks, *ends))


def _density(law: RandomThreshold, planned_width: float) -> Line:
    heights: Floats = EVEN_HEIGHT * planned_width * np.diff(law.levels) / np.diff(law.knots)
    steps = np.minimum(np.repeat(heights, 2), 0.97 * SPLITS.high)
    return Line(THRESHOLDS, "threshold", np.repeat(law.knots, 2), np.hstack([0, steps, 0]))
