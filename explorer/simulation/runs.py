"""Repeated runs of a tester on a known truth."""

import math
import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import Any

import numpy as np

from explorer.common import Floats, InputError, checks
from explorer.simulation import many_labs
from explorer.simulation.estimates import Z_95, Estimate, Rates, rates
from explorer.simulation.samplers.choice import sampler
from explorer.simulation.samplers.plain import Sampler
from explorer.testers import Scores, Tester, check_tester, randomness
from explorer.testers.stopping import Distance

THREADS = min(os.cpu_count() or 1, 4)
BLOCKS_PER_TASK = 8  # some ten milliseconds of work for a thread
MOST_SIMULATED_RUNS = 10**8  # every run is kept, and these take 1.6 GB or more
TRACED_RUNS = 20_000  # whose every look is kept: some 16 MB, which give the mean rows to about 0.3%


@dataclass(frozen=True, eq=False)
class Runs:
    """The statistics of repeated runs on fresh data, and what they imply. Made by `simulate`.

    Attributes
    ----------
    statistics : ndarray
        One for each run: the last stage's. For "sequential", the distance that its intervals close on: the
        lab rejects exactly if the threshold lies below it.
    disagreement, rejection : Estimate
        Over all seeds: the chance that two labs with one seed disagree, and that one lab rejects.
    rows : Estimate
        The mean rows per data set that a lab uses, over all seeds. Only "sequential" uses fewer than the
        tester's `rows`: its labs look after every 8% more rows, and the first 20,000 runs count here.

    Examples
    --------
    >>> tester = explorer.plan("uniformity", n=6, epsilon=0.1, rho=0.1)
    >>> runs = explorer.simulate(tester, np.full(6, 1 / 6), runs=500)
    >>> runs.statistics.shape, runs.rejection.high < tester.rho
    ((500,), True)
    """

    tester: Tester
    scores: Scores = field(repr=False)

    @property
    def statistics(self) -> Floats:
        """One for each run: the last stage's."""
        return self.scores.values[:, -1]

    @property
    def disagreement(self) -> Estimate:
        """The chance that two labs with the same seed get different verdicts, over all seeds."""
        return self.over_seeds.disagreement

    @property
    def rejection(self) -> Estimate:
        return self.over_seeds.rejection

    @cached_property
    def rows(self) -> Estimate:
        statistic, waiting = self.tester.statistic, self.scores.waiting
        if waiting is None or not isinstance(statistic, Distance):
            return Estimate(*[float(statistic.rows)] * 3)
        levels = self.tester.laws[0].level(waiting[:, :-1], self.scores.freedom)
        used = statistic.looks[0] + (levels[..., 1] - levels[..., 0]) @ np.diff(statistic.looks)
        mean, half = float(used.mean()), Z_95 * float(used.std(ddof=1)) / math.sqrt(len(used))
        return Estimate(mean, max(mean - half, 0), min(mean + half, statistic.rows))

    @cached_property
    def over_seeds(self) -> Rates:
        return rates(self.levels)

    def at_seed(self, seed: int) -> Rates:
        """Disagreement and rejection under one seed's thresholds, to which the promise does not apply.

        Parameters
        ----------
        seed : int

        Returns
        -------
        Rates

        Examples
        --------
        >>> tester = explorer.plan("uniformity", n=6, epsilon=0.1, rho=0.1)
        >>> runs = explorer.simulate(tester, *explorer.family("half", tester, 0.05))
        >>> max(runs.at_seed(seed).disagreement.value for seed in range(100)) > 0.4
        True
        """
        seed = checks.seed(seed)
        quantiles = [randomness.threshold_quantile(seed, stage) for stage in range(len(self.tester.laws))]
        return rates((self.levels > quantiles).any(axis=1, keepdims=True).astype(float))

    def unanimous(self, labs: int) -> Estimate:
        """The chance that this many labs with one seed all reach the same verdict, over all seeds.

        Parameters
        ----------
        labs : int
            From 1 up to the number of runs.

        Returns
        -------
        Estimate

        Examples
        --------
        >>> tester = explorer.plan("uniformity", n=6, epsilon=0.1, rho=0.1)
        >>> runs = explorer.simulate(tester, *explorer.family("half", tester, 0.05))
        >>> runs.unanimous(10).value < runs.unanimous(2).value
        True
        """
        labs = checks.whole(labs, "labs", "The number of labs", 1)
        if labs > len(self.levels):
            message = f"{labs:,} labs need as many runs, and there are {len(self.levels):,}."
            raise InputError(f"{message} Simulate more runs.", "runs")
        return many_labs.unanimous(self.levels, labs) if labs > 1 else Estimate(1, 1, 1)

    def disagreement_with(self, other: "Runs") -> Estimate:
        """The chance that one lab from these runs and one from the others disagree, over all shared seeds.

        Parameters
        ----------
        other : Runs
            Of the same tester, on any truth. The promise holds only where the two truths are the same.

        Returns
        -------
        Estimate

        Examples
        --------
        >>> tester = explorer.plan("uniformity", n=6, epsilon=0.1, rho=0.1)
        >>> here = explorer.simulate(tester, *explorer.family("half", tester, 0.03), seed=1)
        >>> drifted = explorer.simulate(tester, *explorer.family("half", tester, 0.07), seed=2)
        >>> here.disagreement_with(drifted).low > tester.rho
        True
        """
        if not isinstance(other, Runs) or other.tester != self.tester:
            raise InputError(
                "Both labs must use one tester. Pass runs of the same one, from `simulate`.", "other"
            )
        return many_labs.disagreement_between(self.levels, other.levels)

    @cached_property
    def levels(self) -> Floats:
        """For each run and stage, the share of seeds at which that stage rejects."""
        return self.tester.levels(self.scores)


class Stream:
    """An endless sequence of runs. Each block has a generator of its own, so the sequence is the same
    however it is cut into batches or shared among workers."""

    def __init__(self, seed: int, traced: int = TRACED_RUNS) -> None:
        self._seed, self._traced = seed, traced
        self._blocks: list[Scores] = []
        self._drawn = self.runs = 0

    def grow(self, source: Sampler, blocks: int = 1, map_blocks: Callable[..., Any] = map) -> None:
        numbers, size = range(self._drawn, self._drawn + blocks), min(-(-blocks // THREADS), BLOCKS_PER_TASK)
        tasks = [numbers[start : start + size] for start in range(0, blocks, size)]
        for scores in map_blocks(partial(self._draw, source), tasks):
            if scores.waiting is not None:
                scores = scores._replace(waiting=scores.waiting[: max(self._traced - self.runs, 0)].copy())
            self._blocks.append(scores)
            self.runs += len(scores.values)
        self._drawn += blocks

    def blocks_short_of(self, runs: int) -> int:
        return -((self.runs - runs) * self._drawn // self.runs) if self.runs else 1

    def first(self, runs: int) -> Scores:
        if len(self._blocks) > 1:
            self._blocks = [Scores.joined(self._blocks)]
        return self._blocks[0].first(runs)

    def _draw(self, source: Sampler, numbers: range) -> Scores:
        blocks = [source.block(randomness.sampling_stream(self._seed, i)) for i in numbers]
        return Scores.joined(blocks).checked()


def simulate(
    tester: Tester, *truth: Any, runs: int = 2000, seed: int = 0, workers: int | None = None
) -> Runs:
    """Runs a tester on fresh data sets of its planned size, drawn from a known truth.

    Parameters
    ----------
    tester : Tester
    *truth : array_like, Series or mapping
        Probabilities, in the number and shape of the counts that `Tester.test` takes, and matched by label
        as those are.
    runs : int
        More runs extend fewer.
    seed : int
        Drives the sampling only, and not the thresholds.
    workers : int, optional
        Threads. They change no number.

    Returns
    -------
    Runs

    Examples
    --------
    >>> tester = explorer.plan("uniformity", n=6, epsilon=0.1, rho=0.1)
    >>> runs = explorer.simulate(tester, *explorer.family("half", tester, 0.05), seed=1)
    >>> runs.disagreement.value < tester.rho
    True
    """
    check_tester(tester)
    runs = checks.whole(runs, "runs", "The number of runs", 2, MOST_SIMULATED_RUNS)
    stream = Stream(checks.seed(seed))
    matched = tester.matched(truth, "probabilities", partial(checks.probabilities, field="probabilities"))
    source = sampler(tester, tester.kind.checked_truth(matched, tester.domain))
    if workers is None:
        workers = THREADS if source.gains_from_threads else 1
    with ThreadPoolExecutor(checks.whole(workers, "workers", "The number of workers", 1)) as pool:
        while stream.runs < runs:
            stream.grow(source, min(stream.blocks_short_of(runs), 32 * BLOCKS_PER_TASK), pool.map)
    scores = stream.first(runs)
    scores.values.flags.writeable = False
    return Runs(tester, scores)
