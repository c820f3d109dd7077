"""The paper's Algorithm 2, line by line."""

from collections.abc import Iterator, Sequence

import numpy as np

from explorer.charts.chart import (
    Axis,
    Chart,
    Dots,
    Entry,
    Line,
    from_zero,
    named_axis,
    side_by_side,
    spanning,
)
from explorer.charts.thresholds import law_ends
from explorer.common import Array, Ints
from explorer.common.words import counted, number, when
from explorer.sections.paper.algorithms import pictures
from explorer.sections.paper.algorithms.pictures import Run, Step
from explorer.testers.properties.algorithm_2.two_stage import TwoStage

CELL = "Cell, row by row"
AVERAGES = (  # of each stage: its line's text and formula
    (
        "Average the number of colliding samples over runs of Algorithm 1.",
        "N_a = E[N(S_p^f ∪ S_q^f)]  (Definition 2.8)",
    ),
    ("Average Algorithm 1's statistic over its runs.", "Z_a = E[Z_C(S_p^f, S_q^f)]  (Definition 2.6)"),
)


def steps(run: Run) -> Iterator[Step]:
    yield table_step(run, "Line 1")
    yield _first_pools_step(run)
    yield average_step(run, 0, "Line 3")

    first, text = run.verdict.stages[0], "Stage 1: reject if too many collide."
    formula = "N_a > r max(m^2/n_1n_2, m/n_2),  r uniform on [2C_N, 100C_N]"
    departure = "The paper gives no value of its constant. Ours is fitted by simulation."
    start, most = law_ends(run.tester.laws[0], first.threshold)[0], 2 * _statistic(run).samples
    headline = "Nₐ is not above its threshold, so the test goes on."
    headline += when(start > most, f" With only about {most:,} samples, it always does.")
    if first.reject:
        headline = "Stage 1 rejects, so the rest cannot change the verdict."
    entry = Entry("Lines 4, 5", text, formula, pictures.comparison(run, 0), departure)
    yield Step(entry, headline, [pictures.threshold_chart(run, 0, True)])

    yield _second_pools_step(run)
    yield average_step(run, 1, "Line 7")
    formula = "r min(εm, m^2ε^2/n_1n_2, m^{3/2}ε^2/√(n_1n_2)),  r uniform on [C_{I1}, C_{I2}]"
    departure = "Ours runs from 0 to the planner's least mean at distance ε."
    departure += " Appendix B's median of several such tests is left out."
    yield pictures.threshold_step(run, "Line 8", formula, departure)
    yield pictures.verdict_step(run, "Line 9", "Reject if Z_a is above it; otherwise accept")


def dense(row: Ints, column: Ints, counts: Ints, shape: Sequence[int]) -> Array:
    table = np.zeros(shape, np.int64)
    np.add.at(table, (row, column), counts)
    return table


def table_step(run: Run, place: str) -> Step:
    statistic = _statistic(run)
    row, column, counts = run.notes["table"][0]
    table = dense(row, column, counts, sorted(statistic.domain.shape, reverse=True))
    formula = "m = Θ(n_1^{2/3}n_2^{1/3}ρ^{−2/3}ε^{−4/3} + √(n_1n_2) ρ^{−1}ε^{−2} + ρ^{−2}ε^{−2})"
    departure = (
        f"m is the lab's samples over {6 * statistic.pool}. The tester first reorders the labels, so that "
        "their order cannot matter."
    )
    text = "Fix m, the samples that one run keeps. Up to logarithms,"
    entry = Entry(place, text, formula, f"m = {statistic.samples:,}", departure)
    chart = pictures.table("The lab's table", table)
    return Step(entry, f"The lab has {table.sum():,} samples, counted in a table.", (chart,))


def average_step(run: Run, stage: int, place: str) -> Step:
    values, mean = run.notes["stage_runs"][0][stage], run.verdict.stages[stage].statistic
    letter, runs = "NZ"[stage], 1.0 + np.arange(len(values))
    text, formula = AVERAGES[stage]
    departure = (
        f"The paper averages until the error is o(1). We stop at {len(values):,} runs, and plan for what is "
        "left."
    )
    shown = pictures.shown_places(len(values)) if len(values) > 500 else slice(None)
    marks = (
        Dots("One run", "faint", runs[shown], values[shown]),
        Line("The mean so far", "paper", runs, np.cumsum(values) / runs),
    )
    x = Axis("Run of Algorithm 1", 0.5, len(values) + 0.5, whole=True)
    chart = Chart(f"Runs average into {letter}ₐ", x, spanning(letter, values, pad=0.1), marks)
    headline = (
        f"{counted(len(values), 'run')} on the same samples, each with fresh coins, average {letter}ₐ = "
        f"{number(mean, 4)}."
    )
    return Step(Entry(place, text, formula, f"{letter}_a = {number(mean, 4)}", departure), headline, (chart,))


def pool_tables(run: Run, stage: int) -> tuple[Array, Array]:
    """A stage's samples of the table, and of the product of its margins."""
    pools, shape = run.notes["stage_pools"][0][stage], sorted(_statistic(run).domain.shape, reverse=True)
    joint, product = (dense(pools.row, pools.column, counts, shape) for counts in pools.counts)
    return joint, product


def _pools_entry(run: Run, place: str, text: str) -> Entry:
    statistic = _statistic(run)
    departure = (
        f"We take {statistic.pool}m of each. A sample of q costs two of the lab's, and none is used twice."
    )
    values = f"{statistic.pool * statistic.samples:,} of each"
    return Entry(place, text, "100m from p, and 100m from q", values, departure)


def _first_pools_step(run: Run) -> Step:
    joint, product = pool_tables(run, 0)
    size = int(joint.sum())
    for_table = "For the table, p", "here", np.full(2, size)
    for_product = "For the product, q", "group 1", np.full(2, 2 * size)
    uses = tuple(side_by_side(for_table, for_product, first=0))
    stages = named_axis("", ["Stage 1", "Stage 2"])
    samples = ("From p", "here", joint.ravel()), ("From q", "group 1", product.ravel())
    entry = _pools_entry(run, "Line 2", "Take samples of the table, and of the product of its margins.")
    headline = f"Stage 1 gets {size:,} samples of the table, and as many with the dependence destroyed."
    spending = Chart("Where the lab's samples go", stages, from_zero("Samples", 2 * size), uses)
    return Step(entry, headline, [spending, pictures.bars("Stage 1's samples", *samples, noun=CELL)])


def _second_pools_step(run: Run) -> Step:
    joint, product = pool_tables(run, 1)
    excess = (joint - product).ravel()
    headline = f"Stage 2 gets {joint.sum():,} fresh samples of each."
    headline += f" They differ by up to {np.abs(excess).max():,} in a cell."
    chart = pictures.stems("Each cell's samples from p, less those from q", "paper", excess, CELL, "Samples")
    return Step(_pools_entry(run, "Line 6", "Stage 2: take fresh samples of both."), headline, [chart])


def _statistic(run: Run) -> TwoStage:
    assert isinstance(run.tester.statistic, TwoStage)
    return run.tester.statistic
