"""The paper's Algorithm 3, line by line."""

from collections.abc import Iterator

import numpy as np

from explorer.charts.chart import Entry
from explorer.common import Array
from explorer.common.words import number
from explorer.sections.paper.algorithms import pictures
from explorer.sections.paper.algorithms.pictures import Run, Step


def steps(run: Run) -> Iterator[Step]:
    (x, x2, y, y2), terms = _in_the_datas_order(run)
    half, total, best = run.tester.statistic.part_rows, int(terms.sum()), int(terms.argmax())

    text = "Fix the size of four half-samples. Up to logarithms,"
    formula = "m = Θ(n^{2/3}ρ^{−2/3}ε^{−4/3} + √n ε^{−2}ρ^{−1} + ε^{−2}ρ^{−2})"
    departure = (
        "The paper draws the four sizes at random. Here each is exactly m, which the planner or you chose."
    )
    headline = f"The lab has {run.tester.rows:,} samples from p and as many from q."
    first, second = run.counts
    chart = pictures.bars("The two data sets", ("From p", "here", first), ("From q", "group 1", second))
    yield Step(Entry("Line 1", text, formula, f"m = {half:,}", departure), headline, [chart])

    text = "Count each category in two halves from p, and two from q."
    departure = "The text draws D₃ and D₄ from p too, which must be a slip for q."
    entry = Entry(
        "Line 2", text, "X_i, X′_i from p;  Y_i, Y′_i from q", f"{half:,} samples in each", departure
    )
    of_p = pictures.bars("The halves from p", ("X", "here", x), ("X′", "group 4", x2))
    of_q = pictures.bars("The halves from q", ("Y", "group 1", y), ("Y′", "group 2", y2))
    yield Step(entry, f"Each data set is dealt at random into two halves of {half:,} samples.", [of_p, of_q])

    text = "Set differences across the data sets against those within them."
    formula = "Z_i = |X_i − Y_i| + |X′_i − Y′_i| − |X_i − X′_i| − |Y_i − Y′_i|"
    a, a2, b, b2 = (int(each[best]) for each in (x, x2, y, y2))
    values = f"Z_{{{best + 1}}} = |{a} − {b}| + |{a2} − {b2}| − |{a} − {a2}| − |{b} − {b2}| = {terms[best]}"
    headline = "Where p and q agree, the differences across and within cancel on average."
    across = "Across p and q", "paper", np.abs(x - y) + np.abs(x2 - y2)
    within = "Within each", "faint", np.abs(x - x2) + np.abs(y - y2)
    differences = pictures.bars("The differences", across, within, y_title="Rows")
    chart = pictures.stems("Each category's term: across less within", "paper", terms)
    yield Step(Entry("Line 3", text, formula, values), headline, [differences, chart])

    entry = Entry("Line 3", "Add the terms.", "Z = Σ_i Z_i", f"Z = {total:,}")
    chart = pictures.running_sum("Adding up", "paper", terms)
    yield Step(entry, f"The terms add up to Z = {number(total, 6)}.", [chart])

    formula = "r = C_1√m + r_0(R − C_1√m),  r_0 uniform on (¼, ¾)"
    departure = "C₁√m is 0 here, as exact halves make Z's mean 0 where p = q."
    departure += " R is the planner's least mean at distance ε."
    yield pictures.threshold_step(run, "Line 4", formula, departure)
    yield pictures.verdict_step(run, "Line 5", "Accept if Z ≤ r")


def _in_the_datas_order(run: Run) -> tuple[list[Array], Array]:
    """The tester sorts the occupied categories, and may swap the data sets, so that neither order matters."""
    (pair,), (halves,), (terms,) = (run.notes[name] for name in ("pair", "halves", "terms"))
    counts = np.stack(run.counts)
    occupied = np.flatnonzero(counts.any(axis=0))
    order = occupied[np.lexsort(counts[:, occupied])]
    if not np.array_equal(counts[:, order], pair):
        order, halves = occupied[np.lexsort(counts[::-1, occupied])], halves[2:] + halves[:2]
    restored = np.zeros((5, counts.shape[1]), np.int64)
    restored[:, order] = [*halves, terms]
    return list(restored[:4]), restored[4]
