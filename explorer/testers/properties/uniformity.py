"""Uniformity: are all n categories equally likely?"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from explorer.common import Array, InputError, Shape
from explorer.common.words import counted, percent
from explorer.testers.numerics.cells import AbsoluteDeviation, ClippedPearson
from explorer.testers.planning.method import classical_method, paper_method, tuned_method
from explorer.testers.planning.worst_case import Design, Programme, envelope, ladder, middle_half, stabilised
from explorer.testers.properties.base import Labelled
from explorer.testers.properties.matching import Check, labels_of, on_union
from explorer.testers.properties.one_sample import CentredSum, OneSample, PearsonFit, unseen_notes
from explorer.testers.statistic import Domain

AHEAD = 1.8  # see `envelope`; without it, exact disagreement at n = 2 can exceed ρ by over 5%
MOST_SINGLETONS = 0.001  # of the rows: by Good and Turing, the share of the mass that is still unseen


class Uniformity(OneSample):
    name = "uniformity"
    question = "Are all categories equally likely?"
    null_name = "uniform"
    finding = "departure from uniform"
    needs_exact_n = True

    def example_rates(self, distance: float) -> str:
        return f"50% against {percent(0.5 + distance)}" if distance <= 0.5 else "more than can occur"

    def check_labels_give_n(self, data: Labelled, variable_names: Sequence[str]) -> None:
        (counts,) = data.counts
        singletons = int((counts == 1).sum())
        if singletons > MOST_SINGLETONS * counts.sum() or len(counts) < 2:
            once = f"{counted(singletons, 'label')} appeared only once"
            cause = once if singletons else "Only one label appeared"
            raise InputError(
                f"{cause}, so there may be more categories than the {len(counts):,} seen, and uniformity "
                "depends on them all. Give the number of categories n, or name stray labels as missing.",
                "n",
                "missing",
            )

    def align(self, data: Labelled, domain: Domain, reference_labels: Sequence[str], origin: str) -> Labelled:
        (seen,) = super().align(data, domain, reference_labels, origin).counts
        counts = np.pad(seen, (0, domain.shape[0] - len(seen)))
        return Labelled(data.labels, (counts,), unseen_notes(counts, domain))

    def matched(self, given: Sequence[Any], domain: Domain, labels: Sequence[str], check: Check) -> list[Any]:
        if labels_of(given[0]) is None:
            return list(given)
        (seen,) = on_union(given, check)
        return [np.pad(seen, (0, max(domain.shape[0] - len(seen), 0)))]

    def fit(self, arrays: Sequence[Array], shape: Shape) -> list[Array]:
        if arrays[0].shape != shape:
            raise InputError(
                f"The data has shape {arrays[0].shape}, but the plan is for {shape[0]:,} categories. "
                "Give one entry for each category, with 0 for those not seen, or plan again with another n.",
                "n",
            )
        return list(arrays)


class TotalDeviation(CentredSum):
    """Σ|count − m/n|, centred: Liu and Ye's tester, which Theorem 1.3 shows to be near-optimal."""

    name = "Total absolute deviation"
    stages = ("total deviation",)
    formula = "|x − e|"
    cell = AbsoluteDeviation()


@dataclass(frozen=True)
class ClippedUniformity(CentredSum):
    name = "Clipped Pearson"
    stages = ("clipped Pearson",)
    formula = ClippedPearson.formula

    # Fitted for few rows. No theorem gives them.
    smoothing: float = 0.25
    deviations: float = 1.5

    @property
    def cell(self) -> ClippedPearson:
        return ClippedPearson(self.smoothing * self.rows / self.domain.shape[0], self.deviations, 0)


def programme(statistic: CentredSum, distance: float, fineness: int = 1) -> Programme:
    (n,) = statistic.domain.shape
    typical = 2 * distance  # the relative shift of half up, half down
    shifts = ladder(typical / 1000, typical, 4 * typical, 4 * n, steps=(40, 24, 80), fineness=fineness)
    ratios = np.clip(np.concatenate([[1, 0, 1 / (1 - distance)], 1 - shifts[shifts < 1], 1 + shifts]), 0, n)
    rates = ratios * statistic.expected
    mean, variance, covariance = statistic.moments(rates[None], statistic.expected)
    # The rows are fixed, so subtracting a multiple of the count changes nothing but a Poisson artefact.
    slope = covariance[0] / rates[0]
    return Programme(
        cells=n,
        masses=ratios[None] / n,
        distance=np.abs(ratios - 1) / (2 * n),
        mean=mean - slope * (rates - rates[0]),
        variance=variance - 2 * slope * covariance + slope**2 * rates,
    )


def tuned(shape: Shape, rows: int, epsilon: float) -> Design:
    worst = programme(ClippedUniformity(Domain(shape), rows), epsilon)
    return stabilised(*envelope(worst, worst.least_mean(epsilon), AHEAD))


def paper(shape: Shape, rows: int, epsilon: float) -> Design:
    return middle_half(programme(TotalDeviation(Domain(shape), rows), epsilon), epsilon)


TUNED = tuned_method("uniformity", ClippedUniformity, tuned)
PAPER = paper_method("uniformity", TotalDeviation, paper)
CLASSICAL = classical_method("uniformity", PearsonFit, tuned)
