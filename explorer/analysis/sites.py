"""Several labs under one protocol: whether they agree, and their pooled effect."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations

import numpy as np
import scipy

from explorer.analysis import sentences
from explorer.analysis.finding_words import points
from explorer.analysis.labs import LabResult
from explorer.common.table import Table
from explorer.common.words import counted, listed, named, number, when
from explorer.simulation.estimates import Z_95, Estimate

SITES_DIFFER = 0.05  # the level of Cochran's Q
COLUMNS = ("Lab", "Rows", "Difference", "Distance", "95% interval", "Verdict", "Settings tried")


@dataclass(frozen=True)
class Sites:
    labs: Sequence[LabResult]  # the first is the user's, whose groups set the direction
    label: str  # of the outcome whose rates are compared

    def differences(self, lab: LabResult) -> dict[str, Estimate]:
        """In the first lab's direction."""
        if len(lab.groups) == 2 and lab.groups == self.labs[0].groups[::-1]:
            return {
                name: Estimate(-each.value, -each.high, -each.low) for name, each in lab.differences.items()
            }
        return lab.differences

    @cached_property
    def effects(self) -> list[Estimate | None]:
        return [self.differences(lab).get(self.label) for lab in self.labs]

    @cached_property
    def pooled(self) -> tuple[Estimate, float] | None:
        """The mean by inverse variances, and the p-value of Cochran's Q."""
        known = list(filter(None, self.effects))
        if len(known) < 2:
            return None
        values = np.array([each.value for each in known])
        weights = np.array([2 * Z_95 / max(each.high - each.low, 1e-12) for each in known]) ** 2
        mean, half = float(np.average(values, weights=weights)), Z_95 / float(np.sqrt(weights.sum()))
        p = float(scipy.special.chdtrc(len(known) - 1, weights @ (values - mean) ** 2))
        return Estimate(mean, mean - half, mean + half), p

    def _alignment(self, first: LabResult, second: LabResult) -> float | None:
        """Positive if their effects point the same way. None if they share no label."""
        own, other = self.differences(first), self.differences(second)
        shared = own.keys() & other.keys()
        return sum(own[name].value * other[name].value for name in shared) if shared else None

    def headline(self) -> str:
        if len(self.labs) == 1:
            return "Would another lab agree? There is only your own result so far."
        known = list(filter(None, self.effects))
        alignments = [
            self._alignment(*pair) for pair in combinations([lab for lab in self.labs if lab.reject], 2)
        ]
        are_opposed = any(each.low > 0 for each in known) and any(each.high < 0 for each in known)
        if are_opposed or any(each is not None and each <= 0 for each in alignments):
            return "The labs do not agree: their effects point opposite ways."
        tally = Counter(lab.reject for lab in self.labs)
        rejecting, accepting, waiting = tally[True], tally[False], tally[None]
        whose = (
            f"The {rejecting + accepting} labs with a verdict" if waiting else f"All {len(self.labs)} labs"
        )
        whose = "Both labs" if len(self.labs) == 2 else whose
        if rejecting and accepting:
            words = f"The labs disagree: {rejecting} Reject, and {accepting} Accept."
        elif rejecting + accepting < 2:
            words = "There are no two verdicts to compare."
        elif None in alignments:
            words = f"{whose} Reject, but their results do not tell whether the effects point the same way."
        else:
            verdict = "Reject, with effects that point the same way" if rejecting else "Accept"
            words = f"{whose} agree: {verdict}."
        return words + when(waiting, f" No verdict yet in {counted(waiting, 'lab')}.")

    @property
    def direction(self) -> str:
        groups = self.labs[0].groups
        against = f"{named(groups[1])} against {named(groups[0])}" if groups else "against the expected rate"
        return f"{named(self.label)}, {against}"

    def pooled_in_words(self) -> str:
        if self.pooled is None:
            return ""
        mean, p = self.pooled
        test = f"Cochran's Q, p = {number(p, 2)}" if p > 1e-300 else "Cochran's Q, p < 10⁻³⁰⁰"
        words = f"Pooled, the rate of {self.direction}, is {points(mean)}."
        if p < SITES_DIFFER:
            words += f" But the sites differ ({test}), so that is only their weighted mean."
        else:
            words += f" The data shows no difference between the sites ({test})."
        lacking = [lab.name for lab, effect in zip(self.labs, self.effects, strict=True) if not effect]
        return words + when(lacking, f" That leaves out {listed(lacking)}, with no such effect.")

    def table(self) -> Table:
        rows = []
        for lab, effect in zip(self.labs, self.effects, strict=True):
            sizes = " and ".join(f"{each:,}" for each in lab.rows)
            difference, verdict = points(effect) if effect else "–", sentences.verdict_word(lab.reject)
            distance = lab.distance.value, sentences.span(lab.distance)
            rows.append((lab.name, sizes, difference, *distance, verdict, lab.settings_tried))
        return Table(COLUMNS, tuple(rows))
