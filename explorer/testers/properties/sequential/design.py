"""Plans the sequential method. It needs only bounds on the distance's spread and bias."""

import math
from collections.abc import Callable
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


BoundsOf = Callable[[Shape], Bounds]


def _one_sample(shape: Shape) -> Bounds:
    return Bounds(0.5, FOLDING * math.sqrt(shape[0] - 1))


def _two_samples(shape: Shape) -> Bounds:
    return Bounds(math.sqrt(0.5), FOLDING * math.sqrt(2 * (shape[0] - 1)))


def _table(shape: Shape) -> Bounds:
    return Bounds(
        0.5, FOLDING * math.sqrt((shape[0] - 1) * (shape[1] - 1)), LIGHT_DIAGONAL * (min(shape) > 2)
    )


def _design(bounds_of: BoundsOf, shape: Shape, rows: int, epsilon: float, margin: float = 0.0) -> Design:
    """The threshold lies between the greatest mean within the margin, and ε."""
    bounds = bounds_of(shape)
    constants = {"margin": margin, "spread": bounds.spread, "bias": bounds.bias}
    lowest = margin + bounds.bias / math.sqrt(rows)
    if lowest >= epsilon * (1 - 1e-9):
        return Design((RandomThreshold.uniform(margin, epsilon),), HOPELESS, constants)
    knots, lengths = bounds.stretch(lowest, epsilon)
    law = RandomThreshold(tuple(knots.tolist()), tuple((lengths / lengths[-1]).tolist()))
    return Design((law,), min(1 / float(math.sqrt(rows) * lengths[-1]), HOPELESS), constants)


def _rows(bounds_of: BoundsOf, shape: Shape, epsilon: float, rho: float, margin: float = 0.0) -> float:
    """((gap/ρ + bias)/(ε − margin))². Where the gap grows with the distance, a few rounds settle its mean."""
    bounds, lowest = bounds_of(shape), margin
    for _ in range(10):
        gap = (epsilon - lowest) / bounds.stretch(lowest, epsilon)[1][-1]
        root = (gap / rho + bounds.bias) / (epsilon - margin)
        lowest = margin + bounds.bias / root
    return float(root**2)


def _method(property: str, statistic: type[Distance], bounds: BoundsOf) -> Method:
    return Method(
        "sequential",
        "Sequential",
        "takes any number of rows, stops as soon as the verdict is clear, and can ignore a margin",
        property,
        statistic,
        partial(_design, bounds),
        options=(MARGIN,),
        solved_rows=partial(_rows, bounds),
        least=LEAST,
    )


METHODS = (
    _method("closeness", BetweenSamples, _two_samples),
    _method("uniformity", FromReference, _one_sample),
    _method("identity", FromReference, _one_sample),
    _method("independence", FromProduct, _table),
)
