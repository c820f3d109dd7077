"""The speed of independence: python -m tests.benchmarks.tables

The baseline is `Generator.multinomial` in batches with a vectorised χ², once for each look.
Everything runs on one thread.
"""

import timeit
from unittest import mock

import numpy as np

import explorer
from explorer.simulation.samplers import two_stage
from tests.benchmarks.settings import Setting, header, row
from tests.benchmarks.speed import BATCH_CELLS, looks, rate, simulated

SHAPES = [(2, 2), (5, 5), (24, 8), (80, 24)]
ALGORITHM_2 = [
    ((2, 2), 0.3, 0.1, "uniform"),
    ((6, 4), 0.2, 0.1, "uniform"),
    ((20, 10), 0.3, 0.1, "uniform"),
    ((20, 10), 0.1, 0.1, "uniform"),
    ((20, 10), 0.3, 0.03, "zipf"),
    ((80, 24), 0.3, 0.1, "uniform"),
    ((80, 24), 0.3, 0.1, "zipf"),
]


def baseline(tester, joint):
    rng, batch, rows = np.random.default_rng(0), BATCH_CELLS // joint.size, tester.rows

    def work(runs):
        for start in range(0, runs, batch):
            tables = rng.multinomial(rows, joint.ravel(), min(batch, runs - start)).reshape(-1, *joint.shape)
            expected = tables.sum(axis=2, keepdims=True) * tables.sum(axis=1, keepdims=True) / rows
            ((tables - expected) ** 2 / expected).sum(axis=(1, 2))

    return rate(work) / looks(tester)


def against_the_baseline():
    header("`simulate`, independence", "runs a second", "baseline", "× baseline", "target")
    for method in ("tuned", "classical", "sequential"):
        for shape in SHAPES:
            tester = Setting("independence", shape, 0.1, 0.1).plan(method)
            truth = explorer.family("checkerboard", tester, 0.05)
            ours, theirs = simulated(tester, truth), baseline(tester, *truth)
            target = 0.5 if method == "sequential" or np.prod(shape) > 200 else 0.25
            name = f"{method}, {shape[0]} × {shape[1]}"
            row(name, f"{ours:,.0f}", f"{theirs:,.0f}", f"{ours / theirs:.2f}", target)


def algorithm_2():
    header("Algorithm 2: n", "ε", "ρ", "margins", "runs a second", "one at a time", "ratio", "target")
    for shape, epsilon, rho, margins in ALGORITHM_2:
        tester = Setting("independence", shape, epsilon, rho).plan("paper")
        truth = explorer.family("checkerboard", tester, epsilon / 2, marginals=margins)
        ours = simulated(tester, truth)
        with mock.patch.object(two_stage, "LARGEST_RUN", 0):
            singly = simulated(tester, truth)
        name = f"{shape[0]} × {shape[1]}"
        row(name, epsilon, rho, margins, f"{ours:,.0f}", f"{singly:,.0f}", f"{ours / singly:.1f}", 5)


def verdict_seconds(tester, joint, rows):
    counts = np.random.default_rng(0).multinomial(rows, joint.ravel()).reshape(joint.shape)
    return min(timeit.repeat(lambda: tester.test(counts, seed=0), number=1))


def surplus():
    header("Tuned on 300 × 300: ε", "margins", "planned rows", "ms", "ms at twice", "ratio", "target")
    for epsilon in (0.05, 0.1, 0.2):
        for margins in ("uniform", "zipf"):
            tester = Setting("independence", (300, 300), epsilon, 0.1).plan()
            (joint,) = explorer.family("checkerboard", tester, epsilon / 2, marginals=margins)
            once, twice = (1000 * verdict_seconds(tester, joint, k * tester.rows) for k in (1, 2))
            row(epsilon, margins, f"{tester.rows:,}", round(once), round(twice), f"{twice / once:.1f}", 5)


if __name__ == "__main__":
    against_the_baseline()
    algorithm_2()
    surplus()
