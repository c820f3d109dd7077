"""Why Algorithm 2 is built as it is: what flattening does to the cells, and averaging to the spread."""

from collections import deque
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from explorer.charts.chart import Chart, Line, from_zero, histogram, spanning
from explorer.common import Array, words
from explorer.sections.explore.exploration import Exploration
from explorer.sections.explore.frames import before_slow_runs, frames, summary
from explorer.sections.explore.statistics import stage_pairs
from explorer.sections.paper.statements import outside_range
from explorer.sections.view import Job, View
from explorer.simulation import Cache
from explorer.simulation.samplers.plain import TableSampler
from explorer.testers import randomness
from explorer.testers.properties.algorithm_2 import flattening
from explorer.testers.properties.algorithm_2.two_stage import TwoStage
from explorer.workspace.experiment import NO_TEXT, Experiment

MOST_SINGLE_RUNS = 400
# Far more cells than samples, and so far fewer rows than the promise needs.
FIRST_STAGE_FIRES: dict[str, Any] = {"n1": 600, "n2": 600, "epsilon": 0.8, "rows": 24_000, "runs": 80}
FIRST_STAGE_FIRES |= {"solve_for": "nothing", "family": "diagonal", "marginals": "uniform", "distance": 0.75}
FIRST_STAGE_FIRES |= NO_TEXT


def job(experiment: Experiment, cache: Cache) -> Job:
    yield from before_slow_runs(experiment, cache, can_predict=False)
    exploration = Exploration(experiment, cache, swept=False)
    singles = Flattening(exploration)
    yield from frames(exploration, [singles.work()], singles.frame)


class Flattening:
    """Single runs of Algorithm 1, each on a fresh data set, with one random marking."""

    def __init__(self, exploration: Exploration) -> None:
        statistic = exploration.tester.statistic
        assert isinstance(statistic, TwoStage)
        self._exploration, self._statistic = exploration, statistic
        (truth,) = exploration.truths.at(exploration.tester, exploration.distance)
        self._sampler = TableSampler(statistic, truth)
        self._rng = randomness.sampling_stream(exploration.experiment.seed, 2**31)
        self._singles: list[float] = []
        self._before, self._after = self._run()
        deque(exploration.here[0].fill(2), 0)  # nothing here is predicted

    def work(self) -> Iterator[None]:
        while len(self._singles) < min(self._exploration.experiment.runs, MOST_SINGLE_RUNS):
            self._run()
            yield

    def frame(self) -> View:
        most, start = 2 * self._statistic.samples, self._exploration.tester.laws[0].at(0)
        caption = (
            f"Here stage 1 cannot fire: Nₐ is at most about 2m = {most:,}, and its threshold starts at "
            f"{words.number(start)}."
            if start > most
            else "Stage 1 rejects when too many samples still collide, as Zₐ would then be too noisy to "
            "replicate."
        )
        return replace(
            summary(self._exploration),
            charts=(*stage_pairs(self._exploration), self._cells_chart(), self._spread_chart()),
            caption=f"{caption} Flattening splits heavy rows and columns so that no cell dominates. "
            f"Averaging {self._statistic.repetitions:,} runs of Algorithm 1 removes most of the noise that "
            "its coins add.",
            footnote=outside_range(self._exploration.tester),
            offers=(("Show a setting where stage 1 fires", FIRST_STAGE_FIRES),) if start > most else (),
        )

    def _cells_chart(self) -> Chart:
        cells = _ranked("Before", "here", self._before), _ranked("After flattening", "paper", self._after)
        x = spanning("Cells, fullest first", 1, *(line.x for line in cells), log=True)
        y = spanning("Samples in the cell", 1, *(line.y for line in cells), log=True)
        return Chart("Cells before and after flattening", x, y, cells)

    def _spread_chart(self) -> Chart:
        singles, averages = np.array(self._singles), self._exploration.here[0].runs().statistics
        single = histogram(f"One run of Algorithm 1 (sd {words.number(singles.std())})", "paper", singles)
        averaged = histogram(f"Averaged Zₐ (sd {words.number(averages.std())})", "here", averages)
        x = spanning("Statistic", single.edges, averaged.edges)
        y = from_zero("Density", single.heights, averaged.heights, numbered=False)
        return Chart("One run against the average", x, y, (single, averaged))

    def _run(self) -> tuple[Array, Array]:
        statistic, rng = self._statistic, self._rng
        pools = statistic.pools(self._sampler.table(rng), rng)[1]
        shape = tuple(sorted(statistic.domain.shape, reverse=True))
        _, counts = flattening.flatten(pools, shape, statistic.samples, statistic.pool, 1, rng)
        self._singles.append(flattening.marked(counts, rng).sum())
        return randomness.subset(pools.counts.sum(axis=0), 2 * statistic.samples, rng), counts.sum(axis=0)


def _ranked(label: str, role: str, counts: Array) -> Line:
    ordered = np.sort(counts[counts > 0])[::-1]
    ranks = np.unique(np.geomspace(1, max(len(ordered), 1), 120).round().astype(int))[: len(ordered)]
    return Line(label, role, ranks, ordered[ranks - 1])
