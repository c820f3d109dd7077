"""Findings on real tables, and the coverage of effects: python -m tests.benchmarks.findings TABLES.jsonl

Each line of the file has a cross-table under "counts".
"""

import json
import sys
from collections import Counter
from itertools import product
from pathlib import Path

import numpy as np

import explorer
from explorer.analysis.effects import chance_of_lying_higher, effects_between, rates
from tests.benchmarks.settings import header, row

RUNS = 2000


def findings(path):
    tally = Counter()
    for line in path.read_text("utf-8").splitlines():
        try:
            result = explorer.analyse(
                "independence", np.array(json.loads(line)["counts"]), epsilon=0.1, rho=0.1
            )
            tally[result.finding] += 1
        except explorer.InputError:
            tally["asked"] += 1
    header(*tally, "with a finding")
    row(*tally.values(), f"{1 - (tally['unclear'] + tally['asked']) / tally.total():.1%}")


def coverage(rng):
    covered = {"difference": [], "ratio": [], "lying higher": []}
    for sizes in (30, 30), (50, 500), (1000, 1000), (100_000, 3000):
        for first, factor in product((0.01, 0.04, 0.2, 0.45), (1, 1.5, 2)):
            chances = first, first * factor
            both = (rates(rng.binomial(size, p, RUNS), size) for size, p in zip(sizes, chances, strict=True))
            effects = effects_between(*both)
            for name, truth in ("difference", chances[1] - first), ("ratio", factor):
                ends = [getattr(effect, name) for effect in effects]
                covered[name].append(np.mean([each.low <= truth <= each.high for each in ends]))
        for tilt in 0, 0.2, 0.6:
            p, q = np.full(5, 0.2), np.exp(tilt * np.arange(5)) / np.exp(tilt * np.arange(5)).sum()
            truth = q @ (np.cumsum(p) - p / 2)
            pairs = zip(rng.multinomial(sizes[0], p, RUNS), rng.multinomial(sizes[1], q, RUNS), strict=True)
            ends = [chance_of_lying_higher(*pair) for pair in pairs]
            covered["lying higher"].append(np.mean([each.low <= truth <= each.high for each in ends]))
    header("interval", "settings", "mean coverage", "least")
    for name, shares in covered.items():
        row(name, len(shares), f"{np.mean(shares):.1%}", f"{min(shares):.1%}")


if __name__ == "__main__":
    findings(Path(sys.argv[1]))
    coverage(np.random.default_rng(0))
