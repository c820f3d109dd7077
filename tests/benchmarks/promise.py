"""Every family at 21 distances: python -m tests.benchmarks.promise [PROPERTY] [METHOD]

Each point is simulated until its intervals are no wider than ±ρ/20 (independence is slow, and takes 7
distances and ±ρ/8). The greatest of many noisy estimates is biased upwards, so the worst points are measured
again on fresh runs, and those are shown.
"""

import itertools
import sys

import numpy as np

import explorer
from explorer.simulation.truths import dependent_tables, families
from tests.benchmarks.settings import SETTING, TARGETS, Setting, header, row, shown

ALGORITHM_2 = Setting("independence", (8, 4), 0.3, 0.2)
FEWER_ROWS_THAN_LABELS = Setting("independence", (30_000, 2), 0.4, 0.25)


def paths(tester):
    marginals = dependent_tables.MARGINALS if tester.kind.variables == 2 else ["uniform"]
    for name, each in itertools.product(families.FAMILIES[tester.property], marginals):
        yield f"{name}, {each}" if len(marginals) > 1 else name, families.path(name, tester, each)
    if tester.kind.variables == 2 and tester.n != (2, 2):  # n only bounds the labels
        corner = [np.pad([0.5, 0.5], (0, size - 2)) for size in tester.n]
        yield "diagonal of two labels each", dependent_tables.diagonal(*corner)


def precise(tester, truth, seed, width):
    runs = int(2 / width)
    while True:
        result = explorer.simulate(tester, *truth, runs=runs, seed=seed)
        widest = max((e.high - e.low) / 2 for e in (result.disagreement, result.rejection))
        if widest <= width:
            return result
        runs = int(runs * 1.15 * (widest / width) ** 2)


def worst_points(tester, distances, width):
    """The worst disagreement, false rejection and false acceptance, each with its family."""
    split, false_reject, false_accept = [], [], []
    for name, path in paths(tester):
        for distance in np.linspace(0, tester.epsilon, distances):
            if distance <= path.reach:
                runs = precise(tester, path.at(distance), 1, width)
                split.append((runs.disagreement.value, name, path, distance))
                if distance == 0:
                    false_reject.append((runs.rejection.value, name, path, distance))
                if distance == tester.epsilon:
                    false_accept.append((-runs.rejection.value, name, path, distance))
    worst = [max(found, key=lambda point: point[0]) for found in (split, false_reject, false_accept)]
    again = [precise(tester, path.at(distance), 2, width / 2) for _, _, path, distance in worst]
    power = again[2].rejection
    missed = power.complement()
    return (again[0].disagreement, again[1].rejection, missed), worst[0][1]


def chi_square_peak(setting, rows):
    """χ²'s disagreement where it rejects half the time, found by bisection."""
    tester = setting.plan("classical", rows=rows)
    _, path = next(paths(tester))
    low, high = 0, setting.epsilon
    for _ in range(10):
        runs = explorer.simulate(tester, *path.at((low + high) / 2), runs=1000, seed=3)
        low, high = (low, (low + high) / 2) if runs.rejection.value > 0.5 else ((low + high) / 2, high)
    return runs.disagreement.value


def main(wanted):
    header(SETTING, "method", "rows", "worst family", "disagreement", "false reject", "false accept", "χ²")
    work = [
        (s, m) for s in TARGETS for m in ("tuned", "paper") if (s.property, m) != ("independence", "paper")
    ]
    work += [(FEWER_ROWS_THAN_LABELS, "tuned"), (ALGORITHM_2, "paper")]
    held = True
    for setting, method in work:
        if wanted <= {setting.property, method}:
            tester = setting.plan(method)
            slow = setting.property == "independence"
            estimates, name = worst_points(tester, 7 if slow else 21, setting.rho / (8 if slow else 20))
            held &= all(estimate.low <= setting.rho for estimate in estimates)
            peak = chi_square_peak(setting, tester.rows)
            row(setting, method, f"{tester.rows:,}", name, *map(shown, estimates), f"{peak:.2f}")
    return 0 if held else 1


if __name__ == "__main__":
    sys.exit(main(set(sys.argv[1:])))
