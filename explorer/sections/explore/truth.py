"""Small pictures of the truth: bars for one variable, heat maps for two."""

import math

import numpy as np

from explorer.charts.chart import Axis, Chart, Heat, evenly_spaced, from_zero, side_by_side
from explorer.common import Floats
from explorer.sections.explore.exploration import Exploration
from explorer.simulation.truths.own_truths import bar_of

MOST_BARS = 40


def truth_charts(exploration: Exploration) -> tuple[Chart, ...]:
    tester = exploration.tester
    truth = exploration.truths.at(tester, exploration.distance)
    null = tester.kind.null(tester.domain, truth)
    if null.ndim == 2:
        return _heat_maps(truth[0], null)
    (n,) = tester.domain.shape
    # Labels outside a reference get a last bar of their own.
    outside = truth[0][n:].any()
    p, q = (np.append(_pooled(each[:n]), each[n:] if outside else []) for each in (truth[0], null))
    title = "Category" if n <= MOST_BARS else f"Categories, up to {math.ceil(n / MOST_BARS):,} a bar"
    names = ("q", "p") if len(truth) == 2 else ("Null", "Truth")
    marks = tuple(side_by_side((names[1], "here", p), (names[0], "null", q)))
    y = from_zero("Probability", np.minimum(1.35 * np.maximum(p, q), 1), numbered=False)
    others = (tuple(q.tolist()),) * (len(truth) - 1)
    x = Axis(title, 0.5, len(p) + 0.5, ticks=())
    return (Chart("The truth", x, y, marks) if outside else Chart("Drag the bars", x, y, marks, others),)


def _heat_maps(joint: Floats, product: Floats) -> tuple[Chart, ...]:
    # A large table shows some of its rows and columns: summing neighbours would cancel a checkerboard.
    shown = [evenly_spaced(size, MOST_BARS) for size in joint.shape]
    tables = [each[np.ix_(*shown)][::-1] for each in (joint, product)]
    rows, columns = (
        Axis(f"{name} = {size:,}" if size <= MOST_BARS else f"{MOST_BARS} of {size:,}", 0, 1, ticks=())
        for name, size in zip(("n₁", "n₂"), joint.shape, strict=True)
    )
    least, most, charts = np.min(tables), np.max(tables), []
    palest = max(least - max(most - least, most / 100) / 3, 0)  # so that a slight dependence shows
    for title, table in zip(("Joint", "If independent"), tables, strict=True):
        # Beside a heavy diagonal the product would look blank, and then has a scale of its own.
        ends = (palest, most) if table.max() > most / 4 else (0, 2 * table.max())
        charts.append(Chart(title, columns, rows, (Heat("Probability", "here", table, ends),)))
    return tuple(charts)


def _pooled(values: Floats) -> Floats:
    """Sums runs of neighbours, scaled as if all runs were equally long."""
    if len(values) <= MOST_BARS:
        return values
    sizes = np.bincount(bar_of(len(values), MOST_BARS))
    return np.add.reduceat(values, np.cumsum(sizes) - sizes) * (sizes.mean() / sizes)
