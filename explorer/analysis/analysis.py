"""From labelled counts to a verdict. The window and the command line share all of this."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import scipy

from explorer.analysis.protocol import Protocol
from explorer.common import words
from explorer.common.arrays import Shape
from explorer.common.errors import InputError
from explorer.common.words import counted, listed, when, written
from explorer.tables.dataset import Dataset, Reference
from explorer.testers.planner import plan
from explorer.testers.properties.registry import PROPERTIES
from explorer.testers.tester import Tester, Verdict
from explorer.views import wording

MOST_SINGLETONS = 0.001  # of the rows; beyond it, many categories are likely to be unseen
RARELY_UNSEEN = 20  # expected rows
OVERPROMISE = 1.2  # a smaller excess may be only the planner's own margin
POOLED = "(outside the reference)"


@dataclass(frozen=True, eq=False)
class Analysis:
    """A data set laid on a protocol's domain. `counts` is what `Tester.test` takes."""

    dataset: Dataset
    protocol: Protocol
    domain_note: str  # where n came from
    labels: tuple[tuple[str, ...], ...]  # of the counts' leading entries; any others were never seen
    counts: tuple[Any, ...]
    notes: tuple[str, ...]

    @cached_property
    def verdict(self) -> Verdict:
        return self.protocol.test(*self.counts)

    @cached_property
    def chi_square(self) -> tuple[float, int, float]:
        """Pearson's statistic on every row, its degrees of freedom and its p-value."""
        tester = self.protocol.tester
        statistic = tester.kind.methods["classical"].statistic(tester.statistic.domain, tester.rows)
        values, freedom = statistic.score(tester.kind.checked_counts(self.counts, statistic.domain)[0], 0)
        return (
            float(values[0, 0]),
            int(freedom[0]),
            float(scipy.special.chdtrc(max(freedom[0], 1), values[0, 0])),
        )

    def sentence(self) -> str:
        tester, reject = self.protocol.tester, self.verdict.reject
        finding, epsilon = tester.kind.finding, f"ε = {words.number(tester.epsilon)}"
        if reject:
            return f"Reject: there is a {finding}, which may be below {epsilon}."
        if tester.statistic.uses_every_row:
            return f"Accept: χ² found no significant {finding}."
        if tester.promised_rho is None:
            return f"Accept, but this test is not sure to find a {finding} as large as {epsilon}."
        return f"Accept: found no {finding} as large as {epsilon}."

    def reason(self) -> str:
        verdict = self.verdict
        names = [stage.name for stage in verdict.stages]
        whose = f"Stage {names.index(verdict.stage) + 1}'s" if len(names) > 1 else "The"
        return (
            f"{whose} statistic is {words.number(verdict.statistic, 4)}, "
            f"{'above' if verdict.reject else 'not above'} the threshold of "
            f"{words.number(verdict.threshold, 4)} (seed {verdict.seed})."
        )

    def warnings(self) -> list[str]:
        return [note for note in self.notes if getattr(note, "severity", "warning") != "routine"]

    def promise(self) -> str:
        rho = wording.promise(self.protocol.tester)
        if rho is None:
            return "This test promises no replicability."
        return f"Another lab with this protocol disagrees with probability at most {words.percent(rho)}."

    def chi_square_sentence(self) -> str:
        value, freedom, p = self.chi_square
        return (
            f"χ² on all rows: {words.number(value, 4)} on {counted(freedom, 'degree')} of freedom, "
            f"{f'p = {words.number(p, 2)}' if p > 1e-300 else 'p < 10⁻³⁰⁰'}."
        )

    def rows_sentence(self) -> str:
        tester, have = self.protocol.tester, " and ".join(f"{rows:,}" for rows in self.dataset.rows)
        if tester.statistic.uses_every_row:
            return f"It used all {have} rows."
        surplus = when(
            min(self.dataset.rows) > tester.rows,
            ". The surplus steadies the statistic, which is averaged over subsets",
        )
        return f"The test needs {wording.rows(tester)}; the data has {have}{surplus}."


def planned_analysis(
    dataset: Dataset,
    property: str,
    *,
    seed: int,
    n: Shape = (),
    reference: Reference | None = None,
    **arguments: Any,
) -> Analysis:
    """Plans for the declared n or, without one, for the labels seen. `arguments` go to `plan`."""
    kind, seen = PROPERTIES[property], tuple(map(len, dataset.labels))
    origin = (
        f"those of the reference, {reference.name}"
        if reference
        else "as declared"
        if n
        else "the labels seen"
    )
    if len(seen) == 2 and min(seen) < 2 and not n:
        raise InputError(
            f"{dataset.variable_names[seen.index(1)]!r} has only one label, so nothing can depend on it. "
            "Choose another column (--column).",
            "columns",
        )
    if not (n or kind.has_reference):
        n = seen if kind.bounds_categories else _whole_domain(dataset)
        n = tuple(max(size, 2) for size in n)
    probabilities = reference.probabilities if reference else None
    tester = plan(property, n=n or None, reference=probabilities, **arguments)
    return analysis(dataset, Protocol(tester, seed, reference), origin)


def analysis(dataset: Dataset, protocol: Protocol, origin: str = "from the protocol") -> Analysis:
    shape, labels, counts = protocol.tester.statistic.domain.shape, dataset.labels, dataset.counts
    notes = [*dataset.notes, *(protocol.reference.notes if protocol.reference else ())]
    if protocol.reference:
        counts = (_against(protocol.reference, dataset, notes),)
        labels = ((*protocol.reference.labels, POOLED),)
    else:
        seen = tuple(map(len, labels))
        # The longer variable goes with the larger size, whichever way round the columns came.
        if len(shape) == 2 and (seen[0] - seen[1]) * (shape[0] - shape[1]) < 0:
            seen, labels, counts = seen[::-1], labels[::-1], (counts[0].T,)
        if any(size > limit for size, limit in zip(seen, shape, strict=True)):
            raise InputError(
                f"The data has {written(seen)} labels, but n is {written(shape)} ({origin}). Plan with a "
                "larger n, or name the labels that mean missing (--missing).",
                "n",
            )
        if not protocol.tester.kind.bounds_categories:
            counts = (np.pad(counts[0], (0, shape[0] - seen[0])),)
    if not protocol.tester.kind.bounds_categories:
        possible = protocol.tester.statistic.domain.reference * counts[0].sum() > RARELY_UNSEEN
        if unseen := int((possible & (counts[0][: shape[0]] == 0)).sum()):
            notes.append(
                f"{unseen:,} of the {shape[0]:,} categories should have appeared, and never did. "
                "Check that the column, n and any reference are the ones you mean."
            )
    notes += _overpromise(protocol.tester)
    note = f"n = {written(shape)} categories: {origin}."
    return Analysis(dataset, protocol, note, labels, counts, tuple(notes))


def _overpromise(tester: Tester) -> list[str]:
    """A saved plan is never planned again, so one that the planner would now refuse must be pointed out."""
    if not tester.promised_rho:
        return []
    afforded = tester.search().design(tester.rows, tester.epsilon).rho
    if afforded <= OVERPROMISE * tester.promised_rho:
        return []
    return [
        f"This protocol promises ρ = {tester.promised_rho:.2g}, but its rows afford only {afforded:.2g}. "
        "Plan again, and share the new protocol."
    ]


def _whole_domain(dataset: Dataset) -> Shape:
    (counts,) = dataset.counts
    singletons = int((counts == 1).sum())
    if singletons > MOST_SINGLETONS * counts.sum() or len(counts) < 2:
        cause = (
            f"{counted(singletons, 'label')} appeared only once" if singletons else "Only one label appeared"
        )
        raise InputError(
            f"{cause}, so there may be more categories than the {len(counts):,} seen, and uniformity "
            "depends on them all. Give the number of categories n (--n).",
            "n",
        )
    return (len(counts),)


def _against(reference: Reference, dataset: Dataset, notes: list[str]) -> Any:
    place = {label: index for index, label in enumerate(reference.labels)}
    places = np.array([place.get(label, len(place)) for label in dataset.labels[0]])
    counts = np.bincount(places, dataset.counts[0], len(place) + 1).astype(np.int64)
    outside = [dataset.labels[0][i] for i in np.flatnonzero((places == len(place)) & (dataset.counts[0] > 0))]
    if outside:
        notes.append(
            f"{counted(int(counts[-1]), 'row')} had labels outside the reference, and were pooled into one "
            f"category of probability 0: {listed(outside)}."
        )
    if math.isclose(counts[-1], counts.sum()):
        notes.append("No label of the data is in the reference. Check that both write labels the same way.")
    return counts
