"""From labelled counts to a verdict. The window and the command line share all of this."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import scipy

from explorer.analysis.plan_wording import promised, rows_needed
from explorer.analysis.protocol import Protocol
from explorer.common import Note, Shape, words
from explorer.common.words import counted, when, written
from explorer.tables.dataset import Dataset, Reference
from explorer.testers import Labelled, Tester, Verdict, plan, property_named

OVERPROMISE = 1.2  # a smaller excess may be only the planner's own margin


@dataclass(frozen=True, eq=False)
class Analysis:
    """A data set laid on a protocol's domain. `counts` is what `Tester.test` takes."""

    dataset: Dataset
    protocol: Protocol
    domain_note: Note  # where n came from
    labels: tuple[tuple[str, ...], ...]  # of the counts' leading entries; any others were never seen
    counts: tuple[Any, ...]
    notes: tuple[Note, ...]

    @cached_property
    def verdict(self) -> Verdict:
        return self.protocol.tester.test(*self.counts, seed=self.protocol.seed)

    @cached_property
    def chi_square(self) -> tuple[float, int, float]:
        """Pearson's statistic on every row, its degrees of freedom and its p-value."""
        tester = self.protocol.tester
        statistic = tester.kind.methods["classical"].statistic(tester.domain, tester.rows)
        values, freedom, _ = statistic.score(tester.kind.checked_counts(self.counts, statistic.domain)[0], 0)
        value, degrees = float(values[0, 0]), int(freedom[0])
        return value, degrees, float(scipy.special.chdtrc(max(degrees, 1), value))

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

    def warnings(self) -> list[Note]:
        return [note for note in self.notes if note.severity != "routine"]

    def promise(self) -> str:
        rho = promised(self.protocol.tester)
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
        return f"The test needs {rows_needed(tester)}; the data has {have}{surplus}."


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
    origin = "as declared" if n else "the labels seen"
    data = Labelled(dataset.labels, dataset.counts)
    sizes = n or property_named(property).sizes_seen(data, dataset.variable_names)
    tester = plan(property, n=sizes, reference=reference and reference.probabilities, **arguments)
    origin = f"those of the reference, {reference.name}" if reference else origin
    return analysis(dataset, Protocol(tester, seed, reference), origin)


def analysis(dataset: Dataset, protocol: Protocol, origin: str = "from the protocol") -> Analysis:
    tester, reference = protocol.tester, protocol.reference or Reference((), ())
    as_read = Labelled(dataset.labels, dataset.counts)
    data = tester.kind.align(as_read, tester.domain, reference.labels, origin)
    notes = (*dataset.notes, *reference.notes, *data.notes, *_overpromise(tester))
    domain_note = Note(f"n = {written(tester.domain.shape)} categories: {origin}.", severity="routine")
    return Analysis(dataset, protocol, domain_note, data.labels, data.counts, notes)


def _overpromise(tester: Tester) -> list[Note]:
    """A saved plan is never planned again, so one that the planner would now refuse must be pointed out."""
    if not tester.promised_rho:
        return []
    afforded = tester.search().design(tester.rows, tester.epsilon).rho
    text = (
        f"This protocol promises ρ = {tester.promised_rho:.2g}, but its rows afford only {afforded:.2g}. "
        "Plan again, and share the new protocol."
    )
    return [Note(text)] if afforded > OVERPROMISE * tester.promised_rho else []
