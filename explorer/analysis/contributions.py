"""The categories in which the data departs most from the property, judged by Pearson's residual."""

from dataclasses import dataclass

import numpy as np

from explorer.analysis.analysis import Analysis
from explorer.common import Floats, Ints

MOST = 500  # more than anyone scrolls through, and quick to label


@dataclass(frozen=True, eq=False)
class Contributions:
    """Largest first. `expected` is the first data set's count under the null."""

    labels: tuple[str, ...]
    counts: tuple[Ints, ...]  # for each data set
    expected: Floats
    residual: Floats  # in standard deviations
    share: Floats  # of χ²
    distance: float  # of the data itself from the null, which sampling noise inflates


def contributions(analysis: Analysis) -> Contributions:
    tester = analysis.protocol.tester
    places, counts, expected, variance, distance = tester.kind.residuals(tester.domain, analysis.counts)
    with np.errstate(divide="ignore", invalid="ignore"):
        residual = np.where(counts[0] == expected, 0, (counts[0] - expected) / np.sqrt(variance))
        share = np.nan_to_num(residual**2 / analysis.chi_square[0], nan=0) + np.isinf(residual)
    top = np.argsort(-np.abs(residual), kind="stable")[:MOST]
    top = top[(counts[0][top] > 0) | (expected[top] > 0)]
    labels = tuple(
        " × ".join(
            axis[place[i]] if place[i] < len(axis) else "(never seen)"
            for axis, place in zip(analysis.labels, places, strict=True)
        )
        for i in top
    )
    top_counts = tuple(each[top] for each in counts)
    return Contributions(labels, top_counts, expected[top], residual[top], share[top], distance)
