"""The Explore page's lower plots: disagreement and rejection along the sweep."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from explorer.analysis.plan_wording import promised
from explorer.common import Array, words
from explorer.common.words import when
from explorer.simulation import Estimate, predicted_rates
from explorer.testers import RandomThreshold, Tester, randomness
from explorer.views.charts import Axis, Chart, Line, Mark, Rule, Span, spanning
from explorer.views.explore.exploration import Exploration

Pair = tuple[Line, Line]  # disagreement and rejection


def tester_title(tester: Tester) -> str:
    return tester.procedure.title + when(tester.fixed_threshold is not None, " (fixed threshold)")


def is_curve_predicted(found: Exploration) -> bool:
    return found.is_predictable and not found.is_scouted


def estimated_line(label: str, role: str, x: Sequence[float] | Array, estimates: Sequence[Estimate]) -> Line:
    value, low, high = (
        np.array([getattr(each, name) for each in estimates]) for name in ("value", "low", "high")
    )
    return Line(label, role, np.array(x), value, (low, high))


def lines(found: Exploration) -> list[Pair]:
    """Each tester's over all seeds, then the first one's at this seed if its threshold is random."""
    seed = found.experiment.seed
    wanted = [
        (index, False, tester_title(tester), tester.method) for index, tester in enumerate(found.testers)
    ]
    if isinstance(found.tester.laws[-1], RandomThreshold):
        wanted.append((0, True, "This seed", "threshold"))
    pairs = []
    predicted = (
        [found.predicted_levels(i) for i in range(len(found.testers))] if is_curve_predicted(found) else []
    )
    for index, at_seed, label, role in wanted:
        if predicted:
            x, levels = predicted[index]
            split, reject = predicted_rates(
                1.0 * (levels > randomness.threshold_quantile(seed, 0)) if at_seed else levels
            )
            pairs.append((Line(label, role, x, split), Line(label, role, x, reject)))
        else:
            measured = found.curves[index].measured()
            places, rates = [x for x, _ in measured], [point.rates()[at_seed] for _, point in measured]
            pairs.append(
                (
                    estimated_line(label, role, places, [each.disagreement for each in rates]),
                    estimated_line(label, role, places, [each.rejection for each in rates]),
                )
            )
    return pairs


def sweep_charts(found: Exploration, own: list[Pair], pinned: list[Pair]) -> tuple[Chart, Chart]:
    tester, by = found.tester, found.experiment.sweep
    ghosts = [
        [replace(line, label=f"Pin {i}", interval=None, ghost=i) for line in pair]
        for i, pair in enumerate(pinned, 1)
    ]
    drawn: list[Sequence[Line]] = [*ghosts, *own[::-1]]
    rho, zones = promised(tester), list[Mark]()
    if by == "distance":
        x = Axis(
            "True distance from the null", 0, max(found.top, *(pair[0].x[-1:].sum() for pair in drawn)) or 1
        )
        marker = Rule("Here", "here", found.distance, field="distance")
        if rho:
            zones = [
                Span("", "null", 0, x.high / 100, "accept at 0"),
                Span("", "", x.high / 100, tester.epsilon, "either"),
                Span("", "far", tester.epsilon, x.high, "reject from ε"),
            ]
    else:
        places = (list(found.curves[0].points), *(pair[0].x for pair in drawn))
        x = spanning(f"Rows {tester.kind.rows_unit}", *places, log=True, pad=0)
        marker = Rule("These rows", "here", tester.rows, field="rows")
    promise = [Rule(f"Promise: {words.percent(rho)}", "ink", rho, horizontal=True)] if rho else []
    suffix = when(is_curve_predicted(found), " (predicted)")
    return (
        Chart(
            f"Disagreement by {by}{suffix}",
            x,
            Axis("Two labs disagree", -0.01, 0.55, percent=True),
            (*(pair[0] for pair in drawn), *promise, marker),
        ),
        Chart(
            f"Rejection by {by}{suffix}",
            x,
            Axis("One lab rejects", -0.02, 1.16 if zones else 1.03, percent=True),
            (*zones, *(pair[1] for pair in drawn), marker),
        ),
    )
