"""Marks that show a threshold law."""

import numpy as np

from explorer.testers import RandomThreshold, ThresholdLaw
from explorer.views.charts import Bars, Mark, Span


def law_ends(law: ThresholdLaw, threshold: float) -> tuple[float, float]:
    return (law.knots[0], law.knots[-1]) if isinstance(law, RandomThreshold) else (threshold, threshold)


def law_marks(law: ThresholdLaw) -> tuple[list[Mark], float]:
    """The band and the density of a random threshold, and that density's greatest height."""
    if not isinstance(law, RandomThreshold):
        return [], 0
    density = np.diff(law.levels) / np.diff(law.knots)
    band = Span("", "threshold", law.knots[0], law.knots[-1])
    return [band, Bars("Thresholds", "threshold", np.array(law.knots), density)], density.max()
