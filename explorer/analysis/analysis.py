"""From labelled counts to a verdict. The window and the command line share all of this."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import scipy

from explorer.analysis.plan_wording import promised, rows_needed
from explorer.analysis.protocol import Protocol
from explorer.common import Note, Shape, words
from explorer.common.words import counted, number, roughly, when, written
from explorer.tables.dataset import Dataset, Reference
from explorer.testers import Labelled, Tester, Verdict, plan, property_named
from explorer.testers.results import Look, TooFewRows

OVERPROMISE = 1.2  # a smaller excess may be only the planner's own margin
MOST_SEQUENTIAL_CELLS = 200  # about where Sequential's mean rows at the worst truth pass Tuned's rows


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
    def look(self) -> Look:
        return self.protocol.tester.look(*self.counts, seed=self.protocol.seed)

    @property
    def verdict(self) -> Verdict | None:
        return self.look.verdict

    @cached_property
    def shortage(self) -> TooFewRows | None:
        """Without a verdict: what these rows afford."""
        return None if self.verdict else self.protocol.tester.too_few(self.dataset.rows, self.look)

    @property
    def suits_sequential(self) -> bool:
        """Whether that method, which was not chosen, could be worth trying on these rows."""
        tester = self.protocol.tester
        return not tester.statistic.stops_early and math.prod(tester.domain.shape) <= MOST_SEQUENTIAL_CELLS

    @cached_property
    def chi_square(self) -> tuple[float, int, float]:
        """Pearson's statistic on every row, its degrees of freedom and its p-value."""
        tester = self.protocol.tester
        statistic = tester.kind.methods["classical"].statistic(tester.domain, tester.rows)
        values, freedom, _ = statistic.score(tester.kind.checked_counts(self.counts, statistic.domain)[0], 0)
        value, degrees = float(values[0, 0]), int(freedom[0])
        return value, degrees, float(scipy.special.chdtrc(max(degrees, 1), value))

    def sentence(self) -> str:
        tester, look = self.protocol.tester, self.look
        finding, epsilon = tester.kind.finding, f"ε = {number(tester.epsilon)}"
        if look.verdict is None:
            more, unit = (
                (look.likely_rows or 0) - min(self.dataset.rows),
                when(len(self.counts) > 1, " per data set"),
            )
            if look.statistic is None:
                return f"No verdict yet: this method needs {counted(more, 'more row')}{unit}."
            return f"No verdict yet: about {roughly(more)} more rows{unit} are likely to settle it."
        if look.verdict.reject:
            above = when(tester.margin, f" above the margin of {number(tester.margin)}")
            return f"Reject: there is a {finding}{above}, which may be below {epsilon}."
        if tester.statistic.uses_every_row:
            return f"Accept: χ² found no significant {finding}."
        if tester.promised_rho is None:
            return f"Accept, but this test is not sure to find a {finding} as large as {epsilon}."
        return f"Accept: found no {finding} as large as {epsilon}."

    def reason(self) -> str:
        tester, look, verdict = self.protocol.tester, self.look, self.verdict
        threshold = f"the threshold of {number(look.threshold, 4)} (seed {self.protocol.seed})"
        if look.statistic is None:
            return ""
        if look.low < look.high:
            span = f"{number(max(look.low, 0))} and {number(min(look.high, 1))}"
            place = "above" if look.low > look.threshold else "below" if verdict else "on either side of"
            return f"With the most rows, the distance would end between {span}: {place} {threshold}."
        assert verdict
        whose = "The statistic is"
        if len(verdict.stages) > 1:
            whose = (
                f"Stage {[stage.name for stage in verdict.stages].index(verdict.stage) + 1}'s statistic is"
            )
        elif tester.statistic.stops_early:
            whose = f"The distance that a lab sees in {tester.rows:,} of these rows, noise included, is"
        return f"{whose} {number(verdict.statistic, 4)}, {when(not verdict.reject, 'not ')}above {threshold}."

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
