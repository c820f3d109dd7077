"""The paper's Algorithm 1, line by line: one of the runs that Algorithm 2's second stage made."""

from collections.abc import Iterator

import numpy as np

from explorer.charts.chart import Chart, Dots, Entry, Line, Mark, Words
from explorer.common import Array, Floats, Ints
from explorer.common.words import counted, number, when, written
from explorer.sections.paper.algorithms import algorithm_2, pictures
from explorer.sections.paper.algorithms.pictures import Run, Step
from explorer.testers.properties.algorithm_2 import flattening
from explorer.testers.properties.algorithm_2.flattening import Batch, Pools, Split
from explorer.testers.properties.algorithm_2.two_stage import TwoStage

FINEST = 0.09, 0.06  # of the table's width and height: a smaller piece has no room for its counts


def steps(run: Run) -> Iterator[Step]:
    statistic, batch, pools = run.tester.statistic, run.notes["batch"][-1], run.notes["stage_pools"][0][1]
    assert isinstance(statistic, TwoStage) and isinstance(batch, Batch)
    shape, index = sorted(statistic.domain.shape, reverse=True), int(batch.proceeds.argmax())
    yield algorithm_2.table_step(run, "Line 1")

    text = "Take a sample of the table, and one of the product of its margins."
    formula = "S_p from p;  S_q pairs one row's first label with another's second"
    values = f"|S_p| = |S_q| = {statistic.pool * statistic.samples:,}"
    departure = f"Each holds {statistic.pool}m samples, where the paper has 100m."
    headline = "Pairing labels from different samples keeps both margins, and destroys any dependence."
    joint, product = algorithm_2.pool_tables(run, 1)
    charts = [pictures.table("Sample of the table, p", joint)]
    charts.append(pictures.table("Sample of the product, q", product, "group 1", joint.max()))
    yield Step(Entry("Input", text, formula, values, departure), headline, charts)

    alpha, beta = flattening.flattening_rates(tuple(shape), statistic.samples, statistic.pool)
    spent = [algorithm_2.dense(pools.row, pools.column, chosen[index], shape) for chosen in batch.spent]
    for_rows, for_columns = (int(chosen.sum()) for chosen in spent)
    text = "Choose samples to spend on flattening, each by a coin."
    formula = "α = min(n_1/100m, 1/100) for rows;  β = n_2/100m for columns"
    values, departure = f"α = {number(alpha)}, β = {number(beta)}", f"{statistic.pool} stands in for 100."
    headline = f"{counted(for_rows, 'sample')} will split rows, and {for_columns:,} columns."
    charts = [pictures.table("Chosen to split their row", spent[0], "paper")]
    charts.append(pictures.table("Chosen to split their column", spent[1], "paper"))
    yield Step(
        Entry("Line 2", text, formula, values, departure), f"{headline} Heavy labels get the most.", charts
    )

    text = "Flatten: each chosen sample cuts its row or column once more."
    formula = "f chosen samples make f + 1 sub-bins (Definitions 2.1 and 2.2)"
    departure = "We abort past 10n₁ row samples or 10n₂ column samples."
    departure += " As written, line 4 would always abort on tall tables."
    before, after = written(tuple(shape)), written((shape[0] + for_rows, shape[1] + for_columns))
    entry = Entry("Lines 3, 4", text, formula, f"{after} cells", departure)
    split = SplitTable(pools, shape, run.notes["split"][-2:], batch, index)
    chart = split.chart("The table, cut where the chosen samples fell")
    yield Step(entry, f"The table of {before} becomes one of {after}, with lighter cells.", [chart])

    (of_p, of_q), counts = batch.wanted[index], batch.counts[:, batch.repetition == index]
    text = "Keep a Poisson number of the other samples from each set."
    departure = "We keep ℓ at random, where the paper keeps the first ℓ."
    entry = Entry("Lines 5, 6", text, "ℓ, ℓ′ ~ Poi(m)", f"ℓ = {of_p:,}, ℓ′ = {of_q:,}", departure)
    headline = f"{of_p:,} samples of p and {of_q:,} of q fall into {counted(counts.shape[1], 'cell')}."
    headline += when(not batch.proceeds[index], " This run aborts, and scores 0.")
    yield Step(entry, headline, [split.chart("Samples kept in each piece, p:q", with_counts=True)])

    marked = flattening.marked(counts, np.random.default_rng(run.verdict.seed))
    text = "Mark each sample by a coin, and compare the halves (Definition 2.4)."
    formula = "Z_C = Σ_i |T^{p0} − T^{q0}| + |T^{p1} − T^{q1}| − |T^{p0} − T^{p1}| − |T^{q0} − T^{q1}|"
    departure = (
        "The definition lacks the sum. The marking drawn here is only an illustration: see the next step."
    )
    entry = Entry("Line 7", text, formula, f"with one marking, Z_C = {marked.sum():,}", departure)
    headline = f"One random marking gives {marked.sum():,}. A cell with a single sample adds nothing."
    if counts.size:
        cells = ("From p", "here", counts[0]), ("From q", "group 1", counts[1])
        terms = pictures.stems("Each cell's term under one marking", "paper", marked, "Cell")
        yield Step(entry, headline, [pictures.bars("The flattened cells", *cells, noun="Cell"), terms])
    else:
        yield Step(entry, headline, [split.chart("No samples are kept")])

    means = flattening.marking_mean(counts)
    values = f"this run gives {number(means.sum(), 4)}"
    departure = "We return its exact mean over all markings, which Algorithm 2 would average anyway."
    entry = Entry("Line 7", "Return the statistic.", "", values, departure)
    chart = pictures.running_sum("Adding up the cells' means", "paper", means, "Cells")
    yield Step(entry, f"Averaged over all markings, {values}.", [chart])
    yield algorithm_2.average_step(run, 1, "Alg. 2")


class SplitTable:
    """One run's sub-bins, drawn within the rows and columns that they cut."""

    def __init__(self, pools: Pools, shape: list[int], splits: list[Split], batch: Batch, index: int) -> None:
        self._shape, ours = shape, batch.repetition == index
        rows, columns = splits
        self._counts = batch.counts[:, ours]
        self._rows = _cuts(rows, int(pools.row.max()) + 1, index, rows.sub_bin[columns.source][ours])
        self._columns = _cuts(columns, int(pools.column.max()) + 1, index, columns.sub_bin[ours])

    def chart(self, title: str, with_counts: bool = False) -> Chart:
        (row_cuts, row), (column_cuts, column) = self._rows, self._columns
        height, width = (min(size, pictures.MOST_LABELS) for size in self._shape)
        marks: list[Mark] = []
        for cut in row_cuts[row_cuts <= height]:
            marks.append(_cut(np.array([0, width]), np.full(2, height - cut), cut))
        for cut in column_cuts[column_cuts <= width]:
            marks.append(_cut(np.full(2, cut), np.array([0, height]), cut))
        left, right = column_cuts[column], column_cuts[column + 1]
        top, bottom = row_cuts[row], row_cuts[row + 1]
        x, y, in_view = (left + right) / 2, height - (top + bottom) / 2, (right <= width) & (bottom <= height)
        has_room = (right - left >= FINEST[0] * width) & (bottom - top >= FINEST[1] * height)
        if with_counts:
            small = in_view & ~has_room
            marks.append(Dots("A piece too small for its counts", "here", x[small], y[small]))
            for i in np.flatnonzero(in_view & has_room):
                marks.append(Words(f"{self._counts[0, i]}:{self._counts[1, i]}", "ink", x[i], y[i]))
        return Chart(title, *pictures.table_axes(self._shape), tuple(marks))


def _cuts(split: Split, labels: int, index: int, sub_bins: Ints) -> tuple[Floats, Ints]:
    """The sub-bins' edges, with label j from j to j + 1; and the given sub-bins' places among them."""
    starts = split.starts[index * labels : (index + 1) * labels + 1]
    cuts = np.interp(split.edges[starts[0] : starts[-1] + 1], split.edges[starts], np.arange(labels + 1))
    return cuts, sub_bins - starts[0]


def _cut(x: Array, y: Array, place: float) -> Line:
    return Line("", "paper", x, y, dashed=True) if place % 1 else Line("", "ink", x, y)
