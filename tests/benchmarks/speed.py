"""Simulation and planning against what a user would write: python -m tests.benchmarks.speed

The baseline is `Generator.multinomial` in batches with a vectorised statistic. Sequential's is
drawn once for each look. Everything runs on one thread.
"""

import time

import numpy as np
import scipy.stats

import explorer
from explorer.testers.planning import search
from tests.benchmarks.settings import TARGETS, Setting, header, row

BATCH_CELLS = 200_000
WORK = [("half", 1000, 0.1, 4), ("half", 100_000, 0.2, 50), ("zipf", 1000, 0.1, 2)]
ONE_VARIABLE = ("uniformity", "identity", "closeness")


def rate(work, seconds=1.0):
    """Runs a second, from a call long enough to hide its set-up."""
    runs = 8
    while True:
        start = time.perf_counter()
        work(runs)
        if (elapsed := time.perf_counter() - start) > seconds:
            return runs / elapsed
        runs = int(runs * min(10, 1.3 * seconds / elapsed))


def simulated(tester, truth):
    explorer.simulate(tester, *truth, runs=2)  # fills the tables that every simulation shares
    return rate(lambda runs: explorer.simulate(tester, *truth, runs=runs, workers=1))


def looks(tester):
    return len(getattr(tester.statistic, "looks", [tester.rows]))


def statistic_of(tester):
    expected = tester.rows / tester.n

    def clipped(x, axis=-1):
        clip, d = 1.5 * np.sqrt(1.25 * expected), x - expected
        c = np.clip(d, -clip, clip)
        return (c * (2 * d - c - 1)).sum(axis=axis)

    def difference(x, y, axis=-1):
        return (((x - y) ** 2 - x - y) / np.maximum(x + y, 1)).sum(axis=axis)

    return difference if tester.property == "closeness" else clipped


def baseline(tester, truth):
    rng, statistic, batch = np.random.default_rng(0), statistic_of(tester), BATCH_CELLS // tester.n

    def work(runs):
        for start in range(0, runs, batch):
            statistic(*(rng.multinomial(tester.rows, p, min(batch, runs - start)) for p in truth))

    return rate(work) / looks(tester)


def with_scipy(tester, truth):
    rng, statistic = np.random.default_rng(0), statistic_of(tester)
    draws = [lambda size, p=p: rng.multinomial(tester.rows, p, size[:-1]) for p in truth]
    sizes, options = [tester.n] * len(truth), {"vectorized": True, "batch": BATCH_CELLS // tester.n}

    def test(*counts, axis):
        return statistic(*counts, axis=axis)

    return rate(lambda runs: scipy.stats.power(test, draws, sizes, n_resamples=runs, **options))


def simulation_row(name, family, n, epsilon, target):
    tester = Setting(name, n, epsilon, 0.1).plan()
    truth = explorer.family(family, tester, epsilon / 2)
    ours = simulated(tester, truth)
    plain, theirs = baseline(tester, truth), with_scipy(tester, truth)
    rates = (f"{each:,.0f}" for each in (ours, plain, theirs))
    row(f"{name}, {family}, n = {n:,}", *rates, f"{ours / plain:.1f}", target)
    return plain


def every_method():
    methods = "tuned", "paper", "classical", "sequential"
    header("× baseline", *methods)
    for name in ONE_VARIABLE:
        for n in (2, 10, 1000):
            testers = [Setting(name, n, 0.1, 0.1).plan(method) for method in methods]
            truth = explorer.family("half", testers[0], 0.05)
            ratios = [simulated(tester, truth) / baseline(tester, truth) for tester in testers]
            row(f"{name}, n = {n:,}", *(f"{ratio:.2f}" for ratio in ratios))


def planning_seconds(setting):
    times = []
    for _ in range(7):
        search._design.cache_clear()
        start = time.perf_counter()
        setting.plan()
        times.append(time.perf_counter() - start)
    return np.median(times)


def main():
    header("`simulate`", "runs a second", "baseline", "`scipy.stats.power`", "× baseline", "target")
    baselines = [simulation_row(name, *work) for work in WORK for name in ("uniformity", "closeness")]
    seconds, slowest = max((planning_seconds(setting), setting) for setting in TARGETS)
    print(
        f"\nThe slowest uncached plan ({slowest.property}, n = {slowest.n}) takes {1000 * seconds:.0f} ms: ",
        end="",
    )
    print(f"{seconds * baselines[0]:.0f} baseline runs of uniformity at n = 1,000. The target is 2,000.")
    every_method()


if __name__ == "__main__":
    main()
