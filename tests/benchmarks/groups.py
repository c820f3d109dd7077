"""Three or more groups, as part of the audit: python -m tests.benchmarks.audit groups

The first table has the promise for the overall verdict, with labs that look after every 8% more rows. The
second has the interval and the agreement, through `analyse`.
"""

import itertools

import numpy as np

import explorer
from explorer.simulation.samplers.looks import closed
from explorer.testers import Interval, Scores, groups, plan
from tests.benchmarks.defaults import even, tilted, zipf
from tests.benchmarks.settings import header, row, shown

EPSILON = 0.2
SETTINGS = [
    (3, 2, 0.1),
    (12, 2, 0.1),
    (12, 2, 0.01),
    (12, 2, 0.4),
    (3, 10, 0.3),
    (6, 10, 0.1),
    (12, 100, 0.1),
]


def truths(count, n, distance):
    """One group apart, half of them, two on either side of the rest, and all evenly spread."""
    places = (
        np.arange(count) == 0,
        np.arange(count) % 2,
        np.array([0, 1] + [0.5] * (count - 2)),
        np.linspace(0, 1, count),
    )
    for shares, own in itertools.product({2: [even(2)]}.get(n, [even(n), zipf(n, 1)]), places):
        yield [tilted(shares, distance * (place - 0.5)) for place in own]


def simulated(tester, truth, runs, rng):
    statistic, pairs = tester.statistic, list(itertools.combinations(range(len(truth)), 2))
    if statistic.stops_early:
        added, rows = np.diff(statistic.looks, prepend=0)[:, None], [statistic.looks[:, None]] * 2
        counts = [rng.multinomial(added, shares, (len(added), runs)).cumsum(axis=0) for shares in truth]
        glances = (statistic.glance([counts[a], counts[b]], rows) for a, b in pairs)
        intervals = [statistic.interval(glance, rows, groups.lift(len(truth))) for glance in glances]
        return explorer.Runs(tester, closed(Interval(*np.max(intervals, axis=0))))
    parts = tester.rows // statistic.part_rows
    counts = [list(rng.multinomial(statistic.part_rows, shares, (parts, runs))) for shares in truth]
    values = [statistic.terms(counts[a] + counts[b], statistic.expected)[0].sum(axis=1) for a, b in pairs]
    return explorer.Runs(tester, Scores(np.max(values, axis=0)[:, None].astype(float), np.zeros(runs)))


def worst(tester, count, n, distances, harm):
    rng, runs = np.random.default_rng(1), 40 if n > 10 else 200
    every = [truth for distance in distances for truth in truths(count, n, distance)]
    leader = max(every, key=lambda truth: harm(simulated(tester, truth, runs, rng)).value)
    return harm(simulated(tester, leader, 10 * runs, rng))


def promise():
    header("groups", "n", "ρ", "method", "rows ÷ two groups'", "disagreement", "false reject", "false accept")
    held = True
    for (count, n, rho), method in itertools.product(SETTINGS, ("sequential", "tuned", "paper")):
        asked = {"n": n, "epsilon": EPSILON, "rho": rho, "method": method}
        tester = plan("closeness", count, **asked).among(count)
        harms = (
            worst(tester, count, n, np.linspace(0, EPSILON, 6), lambda runs: runs.disagreement),
            worst(tester, count, n, [0], lambda runs: runs.rejection),
            worst(tester, count, n, [EPSILON], lambda runs: runs.rejection.complement()),
        )
        broken = any(harm.low > rho for harm in harms)
        held &= not broken
        more = f"{tester.rows / plan('closeness', **asked).rows:.2f}"
        row(count, n, rho, method + " **broken**" * broken, more, *map(shown, harms))
    return held


def answers(count, n, method, surplus, labs=120):
    """How often all pairs' intervals cover at once, and the agreement said and seen."""
    rng, covered, said, seen = np.random.default_rng(2), [], [], []
    tester = plan("closeness", count, n=n, epsilon=EPSILON, rho=0.15, method=method)
    for seed in range(labs):
        truth = list(truths(count, n, EPSILON * rng.choice([0, 0.3, 0.6])))[seed % 4]
        counts = [rng.multinomial(int(surplus * tester.rows), shares) for shares in truth]
        result = explorer.analyse(*counts, shape="counts", protocol=explorer.Protocol(tester, seed))
        distances = [np.abs(p - q).sum() / 2 for p, q in itertools.combinations(truth, 2)]
        intervals = [pair.distance for pair in result.pairs.values()]
        covered.append(
            all(each.low <= true <= each.high for each, true in zip(intervals, distances, strict=True))
        )
        if result.verdict:
            rejection = simulated(result.tester, truth, 100, rng).at_seed(seed).rejection.value
            said.append(result.agreement)
            seen.append(rejection if result.reject else 1 - rejection)
    return f"{np.mean(covered):.0%}", f"{np.mean(said):.3f}", f"{np.mean(seen):.3f}"


def main():
    held = promise()
    header("groups", "n", "method", "rows ÷ planned", "all intervals cover", "agreement said", "seen")
    for (count, n), (method, surplus) in itertools.product(
        [(3, 10), (12, 2)], [("sequential", 0.4), ("sequential", 3), ("tuned", 1), ("tuned", 3)]
    ):
        row(count, n, method, surplus, *answers(count, n, method, surplus))
    return held
