"""Measures the constants of Algorithm 2: python -m tests.benchmarks.calibration

Each is the largest ratio of a simulated quantity to its model, over shapes, marginals, families and
distances. `explorer/testers/two_stage.py` holds them, rounded up.
"""

import itertools

import numpy as np

import explorer
from explorer.simulation import families, joints
from explorer.testers import two_stage

SETTINGS = [
    ((2, 2), 0.3, 0.2),
    ((3, 3), 0.15, 0.1),
    ((20, 10), 0.2, 0.1),
    ((20, 10), 0.4, 0.3),
    ((200, 3), 0.3, 0.2),
    ((5000, 2), 0.4, 0.4),
    ((100, 50), 0.4, 0.3),
]
RUNS = 80


def ratios(shape, epsilon, rho):
    tester = explorer.plan("independence", n=shape, epsilon=epsilon, rho=rho, method="paper")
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
            if distance == epsilon:
                signal.append(value.mean() / gap)
            if value.mean() <= gap:  # beyond the threshold's band, variance splits no labs
                spread.append(value.var(ddof=1) / modelled)
            noise = count.mean() + count.mean() ** 2 / (min(shape) * statistic.repetitions)
            collision_variance.append(count.var(ddof=1) / noise)
    return tester.rows, max(collisions), max(collision_variance), max(spread), min(signal)


def main():
    print(
        "| n | ε | ρ | rows | COLLISIONS | COLLISION_VARIANCE | VARIANCE | least mean / gap |\n"
        + "|---" * 8
        + "|"
    )
    found = []
    for shape, epsilon, rho in SETTINGS:
        rows, *values = ratios(shape, epsilon, rho)
        found.append(values)
        print(
            f"| {shape} | {epsilon} | {rho} | {rows:,} |",
            " | ".join(f"{v:.2f}" for v in values),
            "|",
            flush=True,
        )
    for name, value in zip(
        ("COLLISIONS", "COLLISION_VARIANCE", "VARIANCE"), np.max(found, axis=0), strict=False
    ):
        print(f"{name}: measured {value:.2f}, in use {getattr(two_stage, name)}")


if __name__ == "__main__":
    main()
