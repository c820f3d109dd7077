"""Simulating independence and the sequential method: python -m tests.benchmarks.tables

The baseline is `Generator.multinomial` in batches with a vectorised χ², once for each look.
Everything runs on one thread.
"""

import numpy as np

import explorer
from tests.benchmarks.settings import header, row
from tests.benchmarks.speed import BATCH_CELLS, rate

WORK = [
    (method, shape, 0.25 if np.prod(shape) <= 200 else 0.5)
    for method in ("tuned", "classical")
    for shape in ((5, 5), (24, 8), (80, 24))
]
WORK += [("sequential", (2, 2), 0.5), ("sequential", (5, 5), 0.5), ("sequential", (24, 8), 0.5)]


def main():
    header("independence", "runs a second", "baseline", "× baseline", "target")
    rng = np.random.default_rng(0)
    for method, shape, target in WORK:
        tester = explorer.plan("independence", n=shape, epsilon=0.1, rho=0.1, method=method)
        (joint,) = explorer.family("checkerboard", tester, 0.05)
        batch, looks = BATCH_CELLS // joint.size, len(getattr(tester.statistic, "looks", [0]))

        def baseline(runs, rows=tester.rows, joint=joint, batch=batch, looks=looks):
            for start in range(0, runs * looks, batch):
                count = min(batch, runs * looks - start)
                tables = rng.multinomial(rows, joint.ravel(), count).reshape(count, *joint.shape)
                expected = tables.sum(axis=2, keepdims=True) * tables.sum(axis=1, keepdims=True) / rows
                ((tables - expected) ** 2 / expected).sum(axis=(1, 2))

        def simulated(runs, tester=tester, joint=joint):
            explorer.simulate(tester, joint, runs=runs, workers=1)

        ours, theirs = rate(simulated), rate(baseline)
        row(
            f"{method}, {shape[0]} × {shape[1]}",
            f"{ours:,.0f}",
            f"{theirs:,.0f}",
            f"{ours / theirs:.2f}",
            target,
        )


if __name__ == "__main__":
    main()
