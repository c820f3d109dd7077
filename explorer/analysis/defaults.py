"""The seed, the method and the n of a test where the user gives none. Every way in takes them from here."""

import math
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from explorer.common import Ints, Shape
from explorer.common.checks import MAX_CATEGORIES
from explorer.tables import Dataset, Reference
from explorer.testers import Method, Property
from explorer.testers.randomness import question_seed

MOST_SEQUENTIAL_CELLS = 200  # about where Sequential's mean rows at the worst truth pass Tuned's rows
RARE = 0.2  # of the rows, outside the commonest label
SPARSE = 0.01  # of the rows; if labels seen once hold more, many others have not been seen


def usual_seed(kind: Property, dataset: Dataset) -> int:
    return question_seed(kind.name, [name for reading in dataset.readings for name in reading.analysed])


def usual_method(cells: int, asked: Mapping[str, Any]) -> str:
    """`asked` has the other arguments of `plan`."""
    if asked.get("threshold") is not None:  # Sequential's has another scale
        return "tuned"
    goals = [asked.get("epsilon"), asked.get("rho")]
    is_too_fine = any(isinstance(goal, float) and goal < Method.least for goal in goals)
    return "sequential" if cells <= MOST_SEQUENTIAL_CELLS or asked.get("margin") or is_too_fine else "tuned"


def starting_epsilon(dataset: Dataset, reference: Reference | None, usual: float, least: float) -> float:
    """For the window. A rare outcome gets the distance of a rate that is a quarter higher.

    It looks at the pooled totals or the reference alone, so the groups' difference plays no part.
    """
    margins = [margin.sum(axis=0) / margin.sum() for margin in dataset.margins()]
    if len(margins) == len(dataset.counts) == 1:
        margins = [np.array(reference.probabilities if reference else [0.5, 0.5])]
    rarest, *others = sorted(margins, key=lambda shares: -shares.max())
    rare = 1 - rarest.max()
    if not 0 < rare < RARE:
        return usual
    distance = rare / 4 * math.prod(1 - shares @ shares for shares in others)
    return min(max(float(f"{distance:.1g}"), least), usual)


class LabelsSeen(NamedTuple):
    """Of one variable, in all samples together."""

    labels: int
    times: Ints  # how many labels were seen 0, 1, 2, 3 and 4 times
    share_per_single: float  # the rows that labels seen once hold in the sample with most, over their number

    @classmethod
    def of(cls, margin: Ints) -> "LabelsSeen":
        """From samples × labels."""
        rows = margin.sum(axis=0)
        times = np.bincount(rows[rows < 5], minlength=5)
        shares = margin[:, rows == 1].sum(axis=1) / margin.sum(axis=1)
        return cls(len(rows), times, float(shares.max() / times[1] if times[1] else 1 / rows.sum()))

    def size(self, luck: float = 0) -> int:
        """The labels seen or, if they are sparse, Chao's estimate of all, up to a power of two.

        `luck` is for another lab, which sees that many standard deviations more of the rare labels.
        """
        more = round(luck * math.sqrt(self.times[1:].sum()))
        seen, once, twice = max(self.labels + more, 2), max(int(self.times[1]) + more, 0), int(self.times[2])
        if once * self.share_per_single <= SPARSE:
            return seen
        return 2 ** math.ceil(math.log2(seen + once**2 / (2 * max(twice, 1))))

    def countless_share(self) -> float:
        """The share of the rows whose labels may be so many that hardly any would ever repeat.

        By Cauchy and Schwarz, the labels that do repeat account for at least 2·f₂²/(3·f₃) of those seen once.
        """
        _, once, twice, thrice, _ = self.times.tolist()
        return float(max(once - 2 * twice**2 / (3 * max(thrice, 1)), 0) * self.share_per_single)


def labels_seen(dataset: Dataset) -> list[LabelsSeen]:
    """For each variable. Bins are all there, however few rows they hold."""
    seen = list(map(LabelsSeen.of, dataset.margins()))
    for axis, coding in enumerate(dataset.codings):
        if coding.bins:
            seen[axis] = seen[axis]._replace(times=np.zeros(5, np.int64))
    return seen


def usual_n(kind: Property, dataset: Dataset, luck: float = 0) -> Shape:
    if kind.needs_exact_n:
        return tuple(map(len, dataset.labels))
    return tuple(
        min(seen.size(luck), max(seen.labels, MAX_CATEGORIES))  # `plan` refuses more labels than that
        for seen in labels_seen(dataset)
    )
