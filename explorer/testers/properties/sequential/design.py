"""Plans the sequential method. It needs only bounds on the distance's spread and bias."""

import math
from functools import partial
from typing import NamedTuple

import numpy as np

from explorer.common import Floats, Shape
from explorer.common.settings import Setting
from explorer.testers.planning.method import Method
from explorer.testers.planning.worst_case import Design
from explorer.testers.properties.sequential.distances import (
    FOLDING,
    WIDEST_TABLE_VARIANCE,
    BetweenSamples,
    FromProduct,
    FromReference,
)
from explorer.testers.stopping import Distance
from explorer.testers.thresholds import RandomThreshold

# The room, in standard deviations, for the mean gap between two labs: see `stopping.BOUNDARIES`.
ROOM = 1.27
ROOM_AT_WIDEST = 1.172
# At distance t, a table with three or more labels a side has a variance of at most ¼ + 0.9·t. An even 2 × 2
# block beside a light diagonal comes closest, and a numerical search found nothing worse.
LIGHT_DIAGONAL = 0.9
LEAST = 0.001  # of ρ, and of ε less the margin: both together need close to 10¹² rows
HOPELESS = 1e6  # the ρ of rows so few that the bias alone spans the gap

MARGIN = Setting(
    "Margin",
    "Distances up to this one count as no difference, so that a rejection means a distance above it.",
    (0.0, 1.0),
    lambda settings: (0.0, 0.9 * settings.epsilon),
    name="margin",
)


class Bounds(NamedTuple):
    """On the distance of one row: divide them by √rows."""

    spread: float
    bias: float
    growth: float = 0  # of the variance, with the distance

    def stretch(self, low: float, high: float) -> tuple[Floats, Floats]:
        """Knots, and at each the threshold law's length so far, in mean gaps between two labs of one row."""
        knots = np.linspace(low, high, 9 if self.growth else 2)
        variances = np.minimum(
            self.spread**2 + self.growth * (knots[1:] + knots[:-1]) / 2, WIDEST_TABLE_VARIANCE
        )
        gaps = np.maximum(ROOM * self.spread, ROOM_AT_WIDEST * np.sqrt(variances))
        return knots, np.append(0, np.cumsum(np.diff(knots) / gaps))


def _bounds(data_sets: int, shape: Shape) -> Bounds:
    freedom = math.prod(size - 1 for size in shape)
    growth = LIGHT_DIAGONAL if len(shape) == 2 and min(shape) > 2 else 0
    return Bounds(math.sqrt(data_sets / 4), FOLDING * math.sqrt(data_sets * freedom), growth)


def _design(data_sets: int, shape: Shape, rows: int, epsilon: float, margin: float = 0.0) -> Design:
    """The threshold lies between the greatest mean within the margin, and ε."""
    bounds = _bounds(data_sets, shape)
    constants = {"margin": margin, "spread": bounds.spread, "bias": bounds.bias}
    lowest = margin + bounds.bias / math.sqrt(rows)
    if lowest >= epsilon * (1 - 1e-9):
        return Design((RandomThreshold.uniform(margin, epsilon),), HOPELESS, constants)
    knots, lengths = bounds.stretch(lowest, epsilon)
    law = RandomThreshold(tuple(knots.tolist()), tuple((lengths / lengths[-1]).tolist()))
    return Design((law,), min(1 / float(math.sqrt(rows) * lengths[-1]), HOPELESS), constants)


def _rows(data_sets: int, shape: Shape, epsilon: float, rho: float, margin: float = 0.0) -> float:
    """((gap/ρ + bias)/(ε − margin))². Where the gap grows with the distance, a few rounds settle its mean."""
    bounds, lowest = _bounds(data_sets, shape), margin
    for _ in range(10):
        gap = (epsilon - lowest) / bounds.stretch(lowest, epsilon)[1][-1]
        root = (gap / rho + bounds.bias) / (epsilon - margin)
        lowest = margin + bounds.bias / root
    return float(root**2)


def _method(property: str, statistic: type[Distance], data_sets: int = 1) -> Method:
    return Method(
        "sequential",
        "Sequential",
        "takes any number of rows, stops as soon as the verdict is clear, and can ignore a margin",
        property,
        statistic,
        partial(_design, data_sets),
        options=(MARGIN,),
        solved_rows=partial(_rows, data_sets),
        least=LEAST,
    )


METHODS = (
    _method("closeness", BetweenSamples, data_sets=2),
    _method("uniformity", FromReference),
    _method("identity", FromReference),
    _method("independence", FromProduct),
)
