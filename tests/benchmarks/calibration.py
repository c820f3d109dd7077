"""Measures the constants of Algorithm 2: python -m tests.benchmarks.calibration

Each is the worst ratio of a simulated quantity to its model, over shapes, marginals, families and
distances. `explorer/testers/two_stage.py` holds them, with a margin.
"""

import itertools

import numpy as np

import explorer
from explorer.simulation import families, joints
from explorer.testers import two_stage
from tests.benchmarks.settings import header, row

SETTINGS = [  # shape, ε, ρ, and rows if not the planned ones
    ((2, 2), 0.3, 0.2, None),
    ((3, 3), 0.15, 0.1, None),
    ((4, 4), 0.6, 0.1, None),
    ((20, 10), 0.2, 0.1, None),
    ((20, 10), 0.4, 0.3, None),
    ((200, 3), 0.3, 0.2, None),
    ((300, 300), 0.9, 0.5, 24_000),  # so sparse that the first stage matters
    ((2000, 2), 0.4, 0.5, 12_000),
]
RUNS = 100
NAMES = ("COLLISIONS", "COLLISION_VARIANCE", "VARIANCE", "SIGNAL")


def ratios(shape, epsilon, rho, rows):
    tester = explorer.plan("independence", n=shape, epsilon=epsilon, rho=rho, rows=rows, method="paper")
    statistic = tester.statistic
    gap, variance, flattening_noise = two_stage.model(shape, tester.rows, epsilon, statistic.pool)
    modelled = variance / statistic.pool + (variance + flattening_noise) / statistic.repetitions
    collisions, collision_variance, spread, signal = [0], [0], [0], [np.inf]
    for name, marginals in itertools.product(families.FAMILIES["independence"], joints.MARGINALS):
        path = families.path(name, tester, marginals)
        for distance in [0] * (name == "diagonal") + [epsilon / 3, 0.7 * epsilon, epsilon]:
            if distance > path.reach:
                continue
            count, value = explorer.simulate(tester, *path.at(distance), runs=RUNS).scores.values.T
            if distance == 0:
                collisions.append(count.mean() / two_stage.collision_scale(shape, statistic.samples))
            noise = count.mean() + count.mean() ** 2 / (min(shape) * statistic.repetitions)
            collision_variance.append(count.var(ddof=1) / noise)
            if tester.promised_rho and distance == epsilon:
                signal.append(value.mean() / gap)
            # Beyond the threshold's band, variance splits no labs.
            if tester.promised_rho and value.mean() <= two_stage.SIGNAL * gap:
                spread.append(value.var(ddof=1) / modelled)
    return tester.rows, max(collisions), max(collision_variance), max(spread), min(signal)


def main():
    header("n", "ε", "ρ", "rows", *NAMES)
    found = []
    for setting in SETTINGS:
        rows, *values = ratios(*setting)
        found.append(values)
        row(*setting[:3], f"{rows:,}", *(f"{value:.2f}" for value in values))
    for name, value in zip(NAMES, [*np.max(found, axis=0)[:3], np.min(found, axis=0)[3]], strict=True):
        print(f"{name}: measured {value:.2f}, in use {getattr(two_stage, name)}")


if __name__ == "__main__":
    main()
