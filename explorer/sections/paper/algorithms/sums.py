"""The short walk, for any statistic: the counts, each cell's term, their sum and the threshold."""

import numpy as np

from explorer.charts.chart import Chart, Entry
from explorer.common.words import counted, number, when
from explorer.sections.paper.algorithms import pictures
from explorer.sections.paper.algorithms.pictures import Run, Step


def steps(run: Run) -> list[Step]:
    statistic, rows = run.tester.statistic, counted(int(run.counts[0].sum()), "sample")
    each = when(len(run.counts) > 1, " of each data set")
    formula = "x and y in the two data sets" if each else "x seen, and e expected under the null"
    stopped = when(statistic.stops_early, ", and stopped there with its verdict settled")
    counting = Entry("", "Count the samples in each cell.", formula, rows)
    walk = [Step(counting, f"The lab took {rows}{each}{stopped}.", _counts(run))]
    counts = run.notes.get("reduced", run.counts)
    if "reduced" in run.notes:
        text = (
            "Mix the samples with noise and deal them into sub-bins, so that the reference becomes uniform."
        )
        chart = pictures.bars("After Goldreich's reduction", ("Count", "here", counts[0]), noun="Sub-bin")
        headline = f"The question is now whether {len(counts[0]):,} sub-bins are equally likely."
        walk.append(Step(Entry("", text, "", f"{len(counts[0]):,} sub-bins"), headline, (chart,)))
    if statistic.formula:
        walk += _terms(run, statistic.contributions(counts))
    early = "A lab stops once the threshold leaves an interval around its distance." * statistic.stops_early
    return [*walk, pictures.threshold_step(run, ""), pictures.verdict_step(run, "", early)]


def _counts(run: Run) -> tuple[Chart, ...]:
    first, tester = run.counts[0], run.tester
    null = first.sum() * tester.kind.null(tester.domain, [each / each.sum() for each in run.counts])
    if first.ndim == 2:
        expected = pictures.table("Expected from the margins, e", null.round(), "null", first.max())
        return pictures.table("Seen, x", first), expected
    other = ("y", "group 1", run.counts[1]) if len(run.counts) > 1 else ("Expected, e", "null", null)
    return (pictures.bars("The counts", ("x", "here", first), other),)


def _terms(run: Run, terms: np.ndarray) -> list[Step]:
    role, total, value = run.tester.method, float(terms.sum()), run.verdict.statistic
    noun = "Sub-bin" if "reduced" in run.notes else "Category"
    if terms.ndim == 2:
        chart = pictures.table("Each cell's term", terms, role)
    else:
        chart = pictures.stems("Each one's term", role, terms, noun)
    if np.isclose(total, value):
        adding = Entry("", "Add the terms.", values=f"sum = {number(total, 4)}")
        headline = f"The terms add up to {number(value, 4)}."
    else:
        values = f"{number(total, 4)} − {number(total - value, 4)} = {number(value, 4)}"
        adding = Entry("", "Add the terms, and take away their mean under the null.", values=values)
        headline = (
            f"The terms add up to {number(total, 4)}. Less their mean under the null, that is "
            f"{number(value, 4)}."
        )
    largest = number(terms.max())
    giving = Entry("", "Give each cell a term.", run.tester.statistic.formula, f"the largest is {largest}")
    return [
        Step(giving, f"The cell that departs most adds {largest}.", (chart,)),
        Step(adding, headline, (pictures.running_sum("Adding up", role, terms.ravel(), "Cells"),)),
    ]
