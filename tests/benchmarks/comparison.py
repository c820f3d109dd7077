"""Comparing two tables: how often two labs differ, and how fast it reads.

python -m tests.benchmarks.comparison FIRST SECOND, with two tables that have a row for each observation.
"""

import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import pyarrow as pa
from pyarrow import csv
from scipy import stats

import explorer
from explorer.analysis.distance import distance_estimate

SETTINGS = {"epsilon": 0.1, "rho": 0.1, "margin": 0.02}
CUT_OFF, PAIRS = 0.06, 500  # the cut-off is midway between the margin and ε
RULES = ("this comparison", "cut-off that may abstain", "cut-off", "χ²")


def verdicts(tester, shares, rows, seed, rng):
    """One lab's, in the order of RULES. None is undecided."""
    counts = np.array([rng.multinomial(rows, each) for each in shares])
    look, distance = tester.look(*counts, seed=seed), distance_estimate(tester, counts)
    seen = counts[:, counts.any(axis=0)]
    expected = seen.mean(axis=0)
    p = stats.chi2.sf(((seen - expected) ** 2 / expected).sum(), max(len(expected) - 1, 1))
    by_interval = None if distance.low <= CUT_OFF < distance.high else distance.low > CUT_OFF
    return look.verdict and look.verdict.reject, by_interval, distance.value > CUT_OFF, p < 0.05


def repeatability(first, second):
    """Each pair of labs has a fresh seed, and fresh samples of both tables in one protocol's categories."""
    report, rng = explorer.compare(first, second, seed=0, **SETTINGS), np.random.default_rng(0)
    results = [column.result for column in report.columns.values() if column.result]
    print("rows | rule | any difference of status: worst column, mean | opposite: worst column | undecided")
    worst = 0
    for rows in (1000, 5000, 25_000):
        unlike, opposite, undecided = np.zeros((3, len(results), len(RULES)))
        for index, result in enumerate(results):
            shares = [counts / counts.sum() for counts in result.dataset.counts]
            for seed in range(PAIRS):
                labs = [verdicts(result.tester, shares, rows, seed, rng) for _ in range(2)]
                for rule, (one, other) in enumerate(zip(*labs, strict=True)):
                    unlike[index, rule] += (one != other) / PAIRS
                    opposite[index, rule] += (None not in (one, other) and one != other) / PAIRS
                    undecided[index, rule] += (one, other).count(None) / (2 * PAIRS)
        worst = max(worst, opposite[:, 0].max())
        for rule, name in enumerate(RULES):
            rates = (
                unlike[:, rule].max(),
                unlike[:, rule].mean(),
                opposite[:, rule].max(),
                undecided[:, rule].mean(),
            )
            print(f"{rows:,} | {name} | {' | '.join(f'{rate:.1%}' for rate in rates)}", flush=True)
    return worst <= SETTINGS["rho"]


def speed(first, second):
    """On a million rows of eight columns each: the tables' own last ones, and then six of distinct floats."""
    rng, rows, ratios = np.random.default_rng(0), 10**6, []
    resampled = [
        table.select(table.column_names[-8:]).take(rng.integers(len(table), size=rows))
        for table in map(csv.read_csv, (first, second))
    ]
    floats = [
        pa.table({f"x{i}": rng.normal(size=rows) if i < 6 else rng.integers(20, size=rows) for i in range(8)})
        for _ in range(2)
    ]
    for name, tables in (("resampled", resampled), ("floats", floats)):
        with tempfile.TemporaryDirectory() as folder:
            paths = [Path(folder) / f"{side}.csv" for side in "ab"]
            for table, path in zip(tables, paths, strict=True):
                csv.write_csv(table, path)
            theirs = best(lambda paths=paths: [csv.read_csv(path) for path in paths])
            ours = best(lambda paths=paths: explorer.compare(*paths, seed=0, **SETTINGS))
        ratios.append(ours / theirs)
        print(f"{name}: {ratios[-1]:.1f} × pyarrow's read ({ours:.2f} s against {theirs:.2f} s)", flush=True)
    return max(ratios) <= 5


def best(work):
    seconds = []
    for _ in range(3):
        start = time.perf_counter()
        work()
        seconds.append(time.perf_counter() - start)
    return min(seconds)


if __name__ == "__main__":
    sys.exit(not all([speed(*sys.argv[1:]), repeatability(*sys.argv[1:])]))
