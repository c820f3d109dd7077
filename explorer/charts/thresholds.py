"""Marks that show a threshold law, and what it promises."""

import numpy as np

from explorer.analysis.plan_wording import basis, promised
from explorer.charts.chart import Bars, Mark, Rule, Span
from explorer.common.words import percent
from explorer.testers import RandomThreshold, ThresholdLaw
from explorer.testers.tester import Tester


def law_ends(law: ThresholdLaw, threshold: float) -> tuple[float, float]:
    return (law.knots[0], law.knots[-1]) if isinstance(law, RandomThreshold) else (threshold, threshold)


def law_marks(law: ThresholdLaw) -> tuple[list[Mark], float]:
    """The band and the density of a random threshold, and that density's greatest height."""
    if not isinstance(law, RandomThreshold):
        return [], 0
    density = np.diff(law.levels) / np.diff(law.knots)
    band = Span("", "threshold", law.knots[0], law.knots[-1])
    return [band, Bars("Random thresholds", "threshold", np.array(law.knots), density)], density.max()


def promise_marks(tester: Tester) -> list[Mark]:
    """For a chart of disagreement."""
    rho = promised(tester)
    label = "Promise on these families" if tester.procedure.calibrated else f"Promise, {basis(tester)}"
    return [Rule(f"{label}: {percent(rho)}", "ink", rho, horizontal=True)] if rho else []
