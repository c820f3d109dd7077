"""Calibrates familiar statistics, and measures them on fresh runs.

Run `python -m tests.benchmarks.own_statistics [RHO [EPSILON]]`.
"""

import sys
import time

import numpy as np
import scipy

import explorer
from explorer.simulation.truths import families

DOMAINS = {
    "uniformity": {"n": 50},
    "identity": {"reference": explorer.reference("zipf", 20)},
    "closeness": {"n": 20},
    "independence": {"n": (4, 3)},
}
# Each of observed and expected counts.
MEASURES = {
    "Pearson's χ²": lambda seen, due: ((seen - due) ** 2 / np.maximum(due, 1e-9)).sum(),
    "total variation": lambda seen, due: np.abs(seen - due).sum() / (2 * seen.sum()),
    "G": lambda seen, due: 2 * scipy.special.xlogy(seen, seen / np.maximum(due, 1e-9)).sum(),
    # Under a uniform null, these two are the number of collisions and the maximum count, up to constants.
    "collisions": lambda seen, due: ((seen - due) ** 2 - seen).sum(),
    "maximum count": lambda seen, due: (seen - due).max(),
}


def statistic(property, name):
    measure, reference = MEASURES[name], DOMAINS["identity"]["reference"]
    return {
        "uniformity": lambda k: measure(k, k.sum() / len(k)),
        "identity": lambda k: measure(k, k.sum() * reference),
        "closeness": lambda x, y: measure(np.array([x, y]), (x + y) / 2),
        "independence": lambda k: measure(k, np.outer(k.sum(axis=1), k.sum(axis=0) / k.sum())),
    }[property]


def worst(tester, shares, runs):
    """Disagreement, rejection at the null and acceptance from ε on, at these multiples of ε."""
    split = wrong = missed = 0
    for seed, (name, marginals, _) in enumerate(families.every_truth(tester.property)):
        path = families.path(name, tester, marginals)
        for share in shares:
            if share * tester.epsilon <= path.reach:
                found = explorer.simulate(tester, *path.at(share * tester.epsilon), runs=runs, seed=seed)
                split = max(split, found.disagreement.value)
                wrong = max(wrong, found.rejection.value * (share == 0))
                missed = max(missed, (1 - found.rejection.value) * (share >= 1))
    return split, wrong, missed


def main(rho=0.1, epsilon=0.2):
    shares = [0, 0.03, 0.06, 0.1, 0.15, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 1, 2]
    for property, domain in DOMAINS.items():
        tuned = explorer.plan(property, **domain, epsilon=epsilon, rho=rho).rows
        for name in MEASURES:
            start, function = time.process_time(), statistic(property, name)
            tester = explorer.plan(property, **domain, epsilon=epsilon, rho=rho, statistic=function)
            seconds = time.process_time() - start
            rates = " | ".join(f"{rate:.1%}" for rate in worst(tester, shares, 2000))
            rows = f"{tester.rows:,} | {tester.rows / tuned:.1f}"
            print(f"| {property} | {name} | {rows} | {rates} | {seconds:.1f} |", flush=True)


if __name__ == "__main__":
    main(*map(float, sys.argv[1:]))
