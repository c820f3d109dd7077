"""Small pictures of the truth: bars for one variable, heat maps for two."""

import math

import numpy as np

from explorer.charts.chart import Axis, Bars, Chart, Heat, evenly_spaced, from_zero
from explorer.common import Floats
from explorer.sections.explore.exploration import Exploration
from explorer.simulation.truths.own_truths import bar_of

MOST_BARS = 40


def truth_charts(exploration: Exploration) -> tuple[Chart, ...]:
    tester = exploration.tester
    truth = exploration.truths.at(tester, exploration.distance)
    null = tester.kind.null(tester.domain, truth)
    if null.ndim == 2:
        # A large table shows some of its rows and columns: summing neighbours would cancel a checkerboard.
        shown = [evenly_spaced(size, MOST_BARS) for size in null.shape]
        tables = [each[np.ix_(*shown)][::-1] for each in (truth[0], null)]
        rows, columns = (
            Axis(f"{name} = {size:,}" if size <= MOST_BARS else f"{MOST_BARS} of {size:,}", 0, 1, ticks=())
            for name, size in zip(("n₁", "n₂"), null.shape, strict=True)
        )
        least, most = np.min(tables), np.max(tables)
        ends = max(least - max(most - least, most / 100) / 3, 0), most  # so that a slight dependence shows
        return tuple(
            # Beside a heavy diagonal the product would look blank, and then has a scale of its own.
            Chart(
                title,
                columns,
                rows,
                (
                    Heat(
                        "Probability", "here", table, ends if table.max() > most / 4 else (0, 2 * table.max())
                    ),
                ),
            )
            for title, table in zip(("Joint", "If independent"), tables, strict=True)
        )

    (n,) = tester.domain.shape
    # Labels outside a reference get a last bar of their own.
    outside = truth[0][n:].any()
    p, q = (np.append(_pooled(each[:n]), each[n:] if outside else []) for each in (truth[0], null))
    edges = 0.5 + np.arange(len(p) + 1)
    title = "Category" if n <= MOST_BARS else f"Categories, up to {math.ceil(n / MOST_BARS):,} a bar"
    names = ("q", "p") if len(truth) == 2 else ("Null", "Truth")
    marks = Bars(names[1], "here", edges, p, "separate"), Bars(names[0], "null", edges, q, "outline")
    y = from_zero("Probability", np.minimum(1.35 * np.maximum(p, q), 1), numbered=False)
    others = (tuple(q.tolist()),) * (len(truth) - 1)
    x = Axis(title, edges[0], edges[-1], ticks=())
    return (Chart("The truth", x, y, marks) if outside else Chart("Drag the bars", x, y, marks, others),)


def _pooled(values: Floats) -> Floats:
    """Sums runs of neighbours, scaled as if all runs were equally long."""
    if len(values) <= MOST_BARS:
        return values
    sizes = np.bincount(bar_of(len(values), MOST_BARS))
    return np.add.reduceat(values, np.cumsum(sizes) - sizes) * (sizes.mean() / sizes)
