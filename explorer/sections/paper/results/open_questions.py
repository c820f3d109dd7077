"""What the paper leaves open, beside what can be measured of it."""

import math
import time
from collections.abc import Generator
from dataclasses import replace

import numpy as np

from explorer.charts.chart import (
    Chart,
    Dots,
    Entry,
    Line,
    Listing,
    Mark,
    from_zero,
    named_axis,
    side_by_side,
    spanning,
)
from explorer.common import InputError
from explorer.common.words import number
from explorer.lower_bounds.row_estimates import theorem_rate
from explorer.sections.paper.results.theorems import blank, planned_for
from explorer.sections.paper.statements import stated
from explorer.sections.plan.rows import Goal, planned_rows
from explorer.sections.view import Job
from explorer.simulation import Cache
from explorer.testers import PROPERTIES, Tester
from explorer.workspace.experiment import Experiment

METHODS = {"tuned": "Tuned", "paper": "Algorithm 2"}
VARIED = "n₁", "n₂", "1/ε", "1/ρ"
SIDES = 2, 4, 8, 16, 32, 64, 128  # of the square tables that are timed
LONGEST_SECONDS = 0.15  # after a test that took longer, no larger table is timed
ENTRIES = (
    Entry(
        "Optimal?",
        "The paper conjectures that Theorem 1.6 is nearly optimal, and proves no lower bound for it.",
    ),
    Entry(
        "Reduction?",
        "Can any tester with high confidence be made replicable, or the reverse? Their rates match once 1/ρ "
        "becomes √log(1/δ), and nothing that we can measure says more.",
    ),
    Entry(
        "Faster?",
        "Can independence be tested in linear time, as closeness can? By footnote 1, Algorithm 2's averaging "
        "needs polynomial time. Ours starts from counts and averages fewer runs, so it is not that time.",
    ),
)


def open_questions(asked: Experiment, cache: Cache) -> Job:
    experiment = planned_for(asked, "independence", "tuned")
    now, methods = replace(Goal.of(experiment), options=()), PROPERTIES["independence"].methods
    detail = "This is evidence and no more: a plan bounds the rows from above only."
    view = replace(blank(asked, experiment), detail=detail)
    yield replace(view, headline="Planning and timing…", progress=0, predicted=True)

    def rate(at: Goal) -> float:
        return float(theorem_rate("independence", at.shape, at.epsilon, at.rho))

    doublings = _doublings(now)
    series = [
        ("Theorem 1.6", "faint", np.log2([rate(harder) / rate(easier) for easier, harder in doublings]))
    ]
    for name, title in METHODS.items():
        rows = []
        for pair in doublings:
            rows.append([planned_rows(methods[name], each) for each in pair])
            yield None
        series.append((title, name, np.nan_to_num(np.diff(np.log2(rows)).ravel())))
    x = named_axis("What is doubled", VARIED)
    y = from_zero("Slope of log rows", *(slopes for *_, slopes in series))
    bars = Chart("How fast the rows grow", x, y, tuple(side_by_side(*series, first=0, names=VARIED)))

    times = yield from _timed(experiment, cache)
    gap = math.ceil(100 * np.abs(series[1][2] - series[0][2]).max()) / 100
    headline = f"Here Tuned's four slopes lie within {number(gap)} of those of Theorem 1.6."
    yield replace(view, headline=headline, charts=stated("What is open", Listing(ENTRIES), bars, times))


def _doublings(now: Goal) -> list[tuple[Goal, Goal]]:
    """For each of `VARIED`, an easier and a harder setting, one of which is the present."""
    (n1, n2), pairs = now.shape, []
    for shape in (2 * n1, n2), (n1, 2 * n2):
        pairs.append((now, replace(now, shape=shape)))
    for name in "epsilon", "rho":
        value = now.along(name)
        pairs.append((now, now.at(name, value / 2)) if value >= 0.02 else (now.at(name, 2 * value), now))
    return pairs


def _timed(experiment: Experiment, cache: Cache) -> Generator[None, None, Chart]:
    marks: list[Mark] = []
    found: list[tuple[int, float]] = []
    for name, title in METHODS.items():
        points = []
        for side in SIDES:
            try:
                tester = experiment.edited(n1=side, n2=side, method=name).tester
            except InputError:  # so small a table lies nowhere as far as ε
                continue
            points.append((tester.rows, cache.get(("seconds", tester), lambda: _seconds(tester))))  # noqa: B023
            yield None
            if points[-1][1] > LONGEST_SECONDS:
                break
        rows, seconds = np.reshape(points, (-1, 2)).T
        marks += [Line(title, name, rows, seconds), Dots("", name, rows, seconds)]
        found += points
    rows, seconds = np.reshape(found, (-1, 2)).T
    x = spanning("Rows, on ever larger square tables", rows, log=True)
    y = spanning("Seconds", seconds, log=True)
    return Chart("The time of one test, on this machine", x, y, tuple(marks))


def _seconds(tester: Tester) -> float:
    """The less of two, since the first may load a library."""
    cells = math.prod(tester.domain.shape)
    counts = np.random.default_rng(0).multinomial(tester.rows, np.full(cells, 1 / cells))
    times = []
    for seed in range(2):
        start = time.perf_counter()
        tester.test(counts.reshape(tester.domain.shape), seed=seed)
        times.append(time.perf_counter() - start)
    return min(times)
