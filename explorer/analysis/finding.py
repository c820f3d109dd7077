"""What the data shows, whatever the seed: whether the difference matters, and which way it points."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from explorer.analysis.analysis import Analysis
from explorer.analysis.crosstab import MOST_CATEGORIES
from explorer.analysis.effects import Effect, chance_of_lying_higher, effects_between, rates
from explorer.common import Ints
from explorer.simulation import Estimate
from explorer.tables.coding.coding import MISSING, OTHER, Coding

QUOTED_ROWS = 5
# Of two outcomes, people quote such a one.
POSITIVE = {"1", "true", "yes", "y", "success", "converted", "survived"}
# Other groups are measured against such a one.
BASELINES = {"control", "placebo", "baseline", "before", "old"}


class TwoRates(NamedTuple):
    """ε for two outcomes."""

    baseline: float  # the pooled or the expected rate, rounded
    matters: float  # the rate that lies ε from it
    per_distance: float  # how far two rates lie apart at a distance of 1


@dataclass(frozen=True, eq=False)
class Finding:
    analysis: Analysis

    @cached_property
    def word(self) -> str:
        distance, tester = self.analysis.distance, self.analysis.tester
        if distance.low >= tester.epsilon:
            return "large"
        is_short = distance.high < tester.epsilon and self.can_reach_epsilon
        if distance.low > tester.margin:
            return "small" if is_short else "present"
        return "below" if is_short else "unclear"

    @cached_property
    def reach(self) -> float:
        """No table with these totals has a greater distance. A rare outcome keeps it small."""
        table, tester = self.analysis.crosstab, self.analysis.tester
        groups, categories = table.group_rows / table.group_rows.sum(), table.category_shares
        if tester.kind.variables == 2:
            return float(1 - max(groups @ groups, categories @ categories))
        if len(groups) == 1:
            return 1.0
        return float(min((1 - categories.max()) / groups.min(), 1))

    @property
    def can_reach_epsilon(self) -> bool:
        """Where only one label was seen there is no rare outcome to overlook."""
        return self.reach >= self.analysis.tester.epsilon or self.reach < 1e-12

    @cached_property
    def contrast(self) -> tuple[int, int] | None:
        """The two groups to set against each other: of more, those farthest apart in the telling category."""
        table = self.analysis.crosstab
        if len(table.groups) < 2:
            return None
        groups = _common(table.totals, 2)
        ranked = groups[np.argsort(table.residuals[groups, self.category], kind="stable")]
        first, second = sorted(ranked[[0, -1]].tolist())
        return first, second

    @cached_property
    def category(self) -> int:
        """The one that tells most."""
        table = self.analysis.crosstab
        positive = [index for index, label in enumerate(table.categories) if label.casefold() in POSITIVE]
        if len(table.categories) == 2 and len(positive) == 1:
            return positive[0]
        # Two outcomes move alike, and people quote the rarer one.
        rows = table.counts.sum(axis=0)
        common = _common(rows, 2) if len(table.groups) > 1 else np.arange(len(rows))
        return int(common[np.lexsort([rows[common], -table.moved()[common].round(6)])[0]])

    @cached_property
    def effects(self) -> dict[str, Effect]:
        """Of the `contrast`, or against the reference."""
        table = self.analysis.crosstab
        if self.contrast:
            first, second = (rates(table.counts[group], table.totals[group]) for group in self.contrast)
        else:
            first, second = np.tile(table.null_shares, (3, 1)), rates(table.counts[0], table.totals[0])
        return dict(zip(table.categories, effects_between(first, second), strict=True))

    @cached_property
    def tolerance(self) -> TwoRates | None:
        table, tester = self.analysis.crosstab, self.analysis.tester
        groups, is_table = table.group_rows / table.group_rows.sum(), tester.kind.variables == 2
        if len(table.categories) != 2 or (is_table and len(table.groups) != 2):
            return None
        scale, rate = float(1 / (1 - groups @ groups)) if is_table else 1.0, table.null_shares[self.category]
        baseline = float(f"{rate:.2g}") if rate < 0.9 else 1 - float(f"{1 - rate:.2g}")
        others = (baseline + side * tester.epsilon * scale for side in (1, -1))
        return next((TwoRates(baseline, other, scale) for other in others if 0 <= other <= 1), None)

    @cached_property
    def lying_higher(self) -> Estimate | None:
        """For ordered answers: the chance that one from the second group lies above one from the first."""
        table = self.analysis.crosstab
        codebook = self.analysis.protocol.codebook  # whose order is not disturbed by later data's new labels
        codings = codebook.codings if codebook else self.analysis.dataset.codings
        coding = next((each for each in codings if each.name == table.category_title), None)
        answers = [index for index, label in enumerate(table.categories) if label != MISSING]
        is_scale = coding and 2 < len(answers) < MOST_CATEGORIES and is_ordered(coding)
        if len(table.groups) != 2 or not is_scale:
            return None
        first, second = table.counts[:, answers]
        return chance_of_lying_higher(first, second) if first.any() and second.any() else None


def _common(rows: Ints, fewest: int) -> Ints:
    """The places of those with enough rows to quote a rate, unless too few have."""
    common = np.flatnonzero(rows >= QUOTED_ROWS)
    return common if len(common) >= fewest else np.arange(len(rows))


def is_ordered(coding: Coding) -> bool:
    """Bins and numbers are, and so are words whose file declares an order other than the alphabet's."""
    if OTHER in coding.labels:
        return False
    labels = [label for label in coding.labels if not label.startswith("(")]  # missing, or rare and unnamed
    if coding.bins:
        return True
    is_number = [_is_number(label) for label in labels]
    return (len(labels) > 2 and all(is_number)) or (not any(is_number) and labels != sorted(labels))


def _is_number(label: str) -> bool:
    try:
        return math.isfinite(float(label))
    except ValueError:
        return False
