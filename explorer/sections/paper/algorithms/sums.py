"""The short walk, for any statistic: the counts, each cell's term, their sum and the threshold."""

import numpy as np

from explorer.charts.chart import Chart, Entry
from explorer.common.words import counted, number, when
from explorer.sections.paper.algorithms import pictures
from explorer.sections.paper.algorithms.pictures import Run, Step


def steps(run: Run) -> list[Step]:
    statistic, rows = run.tester.statistic, counted(int(run.counts[0].sum()), "row")
    each = when(len(run.counts) > 1, " of each data set")
    formula = "x and y in the two data sets" if each else "x seen, and e expected under the null"
    stopped = when(statistic.stops_early, ", and stopped there with its verdict settled")
    walk = [
        Step(
            Entry("", "Count the rows in each cell.", formula, rows),
            f"The lab took {rows}{each}{stopped}.",
            _counts(run),
        )
    ]
    counts = run.notes.get("reduced", run.counts)
    if "reduced" in run.notes:
        text = "Mix the rows with noise and deal them into sub-bins, so that the reference becomes uniform."
        chart = pictures.bars("After Goldreich's reduction", {"Count": ("here", counts[0])}, noun="Sub-bin")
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
        return pictures.table("Seen, x", first), pictures.table(
            "Expected from the margins, e", null.round(), "null", first.max()
        )
    other = {"y": ("group 1", run.counts[1])} if len(run.counts) > 1 else {"Expected, e": ("null", null)}
    return (pictures.bars("The counts", {"x": ("here", first)} | other),)


def _terms(run: Run, terms: np.ndarray) -> list[Step]:
    role, total, value = run.tester.method, float(terms.sum()), run.verdict.statistic
    noun = "Sub-bin" if "reduced" in run.notes else "Category"
    chart = (
        pictures.table("Each cell's term", terms, role)
        if terms.ndim == 2
        else pictures.stems("Each one's term", role, terms, noun)
    )
    largest = number(terms.max())
    if np.isclose(total, value):
        text, values, headline = (
            "Add the terms.",
            f"sum = {number(total, 4)}",
            f"The terms add up to {number(value, 4)}.",
        )
    else:
        text, centre = "Add the terms, and take away their mean under the null.", number(total - value, 4)
        values = f"{number(total, 4)} − {centre} = {number(value, 4)}"
        headline = (
            f"The terms add up to {number(total, 4)}. Less their mean under the null, that is "
            f"{number(value, 4)}."
        )
    return [
        Step(
            Entry("", "Give each cell a term.", run.tester.statistic.formula, f"the largest is {largest}"),
            f"The cell that departs most adds {largest}.",
            (chart,),
        ),
        Step(
            Entry("", text, "", values),
            headline,
            (pictures.running_sum("Adding up", role, terms.ravel(), "Cells"),),
        ),
    ]
