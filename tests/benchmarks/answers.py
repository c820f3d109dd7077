"""The interval's coverage and the agreement's accuracy: python -m tests.benchmarks.answers [PART] [PROPERTY]

The parts are interval, agreement, truth, classical and speed.
"""

import itertools
import sys
import time
from typing import NamedTuple

import numpy as np
import scipy

import explorer
from explorer.analysis.agreement import SUREST, agreement, forecast
from explorer.analysis.distance import distance_estimate
from explorer.simulation.truths import families
from tests.benchmarks.settings import Setting, header, row

LEAST_COVERAGE, WIDEST_GAP = 0.93, 0.05
CLOSE = 0.8  # a lower agreement is a close call
SEEDS = 200  # under which each first lab is judged


def shares(*weights):
    weights = np.concatenate([np.ravel(each) for each in weights]).astype(float)
    return weights / weights.sum()


def zipf(n):
    return shares(1 / np.arange(1, n + 1))


def tilted(p, tilt):
    return shares(p * (1 + tilt * (-1) ** np.arange(len(p))))


def diagonal(margin, weight):
    return weight * np.diag(margin) + (1 - weight) * np.outer(margin, margin)


def two_groups(share, first, second):
    return np.array([[1 - first, first], [1 - second, second]]) * [[share], [1 - share]]


def draw(truth, rows, rng):
    sizes = np.broadcast_to(rows, len(truth))
    return [rng.multinomial(size, p.ravel()).reshape(p.shape) for size, p in zip(sizes, truth, strict=True)]


class Case(NamedTuple):
    property: str
    name: str
    truth: tuple
    rows: tuple  # each is a number, or a pair for unequal samples
    reference: np.ndarray | None = None

    def plan(self, method="sequential", epsilon=0.1, rho=0.1):
        domain = {"n": self.truth[0].shape} if self.reference is None else {"reference": self.reference}
        return explorer.plan(self.property, epsilon=epsilon, rho=rho, method=method, **domain)

    def distance(self):
        p = self.truth[0]
        if self.property == "independence":
            null = np.outer(p.sum(axis=1), p.sum(axis=0))
        elif self.property == "identity":
            null = np.pad(self.reference, (0, len(p) - len(self.reference)))
        else:
            null = self.truth[1] if self.property == "closeness" else 1 / len(p)
        return np.abs(p - null).sum() / 2


def even(n):
    return np.full(n, 1 / n)


def rate(p):
    return np.array([1 - p, p])


CASES = [
    Case("uniformity", "fair coin", (even(2),), (10, 50, 1000)),
    Case("uniformity", "bent coin", (rate(0.3),), (10, 30, 1000)),
    Case("uniformity", "one side is rare", (rate(0.02),), (20, 200)),
    Case("uniformity", "even", (even(10),), (20, 1000)),
    Case("uniformity", "even, sparse", (even(1000),), (50, 1000)),
    Case("uniformity", "tilted", (tilted(even(10), 0.4),), (30, 5000)),
    Case("uniformity", "one heavy label", (shares(200, np.ones(199)),), (20, 2000)),
    Case("identity", "Zipf", (zipf(100),), (30, 3000), zipf(100)),
    Case("identity", "Zipf, tilted", (tilted(zipf(10), 0.5),), (20, 3000), zipf(10)),
    Case("identity", "rare, as stated", (rate(0.002),), (50, 1000, 20_000), rate(0.002)),
    Case("identity", "rarer than stated", (rate(0.003),), (1000, 5000), rate(0.02)),
    Case("identity", "less rare than stated", (rate(0.004),), (500, 1000, 20_000), rate(0.0005)),
    Case("identity", "outside labels", (shares(0.5, 0.45, 0.05),), (20, 2000), even(2)),
    Case("closeness", "equal coins", (even(2), even(2)), (10, 50, 1000, (15, 5000))),
    Case("closeness", "30% and 60%", (rate(0.3), rate(0.6)), (10, 25, 1000, (12, 5000))),
    Case("closeness", "5% and 6%", (rate(0.05), rate(0.06)), (50, 20_000, (100, 10**6))),
    Case("closeness", "rare", (rate(0.001), rate(0.004)), (1000, (10**6, 1000), (300, 10**6))),
    Case("closeness", "equal, sparse", (zipf(1000), zipf(1000)), (50, 1000, (30, 10**5))),
    Case("closeness", "tilted", (even(10), tilted(even(10), 0.5)), (30, 5000)),
    Case("closeness", "nearly disjoint", (rate(0.05), rate(0.95)), (10, 50)),
    Case("independence", "independent", (diagonal(even(2), 0),), (10, 20, 50, 1000)),
    Case("independence", "independent, uneven", (np.outer(zipf(6), zipf(4)),), (20, 2000)),
    Case("independence", "independent, sparse", (np.outer(zipf(100), even(30)),), (50, 1000)),
    Case("independence", "30% and 70%", (two_groups(0.5, 0.3, 0.7),), (10, 30, 1000)),
    Case("independence", "rare outcome", (two_groups(0.5, 0.002, 0.01),), (500, 20_000)),
    Case("independence", "small group", (two_groups(0.03, 0.6, 0.05),), (30, 100, 300, 3000)),
    Case("independence", "heavy diagonal", (diagonal(even(5), 0.8),), (10, 30, 1000)),
    Case("independence", "pure diagonal", (diagonal(rate(0.2), 1),), (10, 20, 50, 500)),
    Case(
        "independence",
        "heavy cell, light diagonal",
        (diagonal(shares(30, np.ones(10)), 1),),
        (10, 20, 50, 1000),
    ),
    Case("independence", "Zipf diagonal", (diagonal(zipf(20), 0.4),), (30, 5000)),
]


def coverage(case, rows, runs, seed=0):
    """The share of the intervals that hold the true distance, and their mean ends."""
    tester, distance, rng = case.plan(), case.distance(), np.random.default_rng(seed)
    found = [distance_estimate(tester, draw(case.truth, rows, rng)) for _ in range(runs)]
    low, high = np.array([(each.low, each.high) for each in found]).T
    return np.mean((low <= distance + 1e-12) & (distance <= high + 1e-12)), low.mean(), high.mean()


def intervals(wanted):
    header("property", "truth", "rows", "distance", "covered", "mean low", "mean high")
    held = True
    for case in (each for each in CASES if each.property in wanted):
        for rows in case.rows:
            found = coverage(case, rows, 100)
            if found[0] < 0.955:  # the least of many noisy figures is too low, so these get fresh runs
                found = coverage(case, rows, 1000, seed=1)
            held &= found[0] >= LEAST_COVERAGE
            row(case.property, case.name, rows, f"{case.distance():.4f}", *(f"{each:.3f}" for each in found))
    return held


def calls(tester, truth, sizes, labs, second_labs, rng):
    """For each size of first lab: what each one says under each seed, and what real second labs then do."""
    seconds = explorer.simulate(tester, *truth, runs=second_labs, seed=int(rng.integers(2**31)), workers=1)
    for size in sizes:
        said, seen = [], []
        for _ in range(labs):
            seeds = rng.integers(10**9, size=SEEDS).tolist()
            thresholds = np.array([tester.thresholds(seed) for seed in seeds])
            counts = draw(truth, np.ceil(np.multiply(size, tester.rows)).astype(int), rng)
            # The forecast depends on a seed only through the tester's other coins, so one serves them all.
            look = tester.look(*counts, seed=seeds[0])
            if look.low < look.high:
                statistics, rejects = [look.statistic], thresholds[:, 0] < look.low
                decided = rejects | (thresholds[:, 0] >= look.high)
            else:
                statistics = [stage.statistic for stage in look.verdict.stages]
                rejects, decided = (statistics > thresholds).any(axis=1), np.full(SEEDS, True)
            accepts = forecast(tester, tester.observed(counts), statistics)(thresholds)
            accepted = (seconds.scores.values <= thresholds[:, None]).all(axis=2).mean(axis=1)
            said.append(np.minimum(np.abs(rejects - accepts), SUREST)[decided])
            seen.append(np.abs(rejects - accepted)[decided])
        yield np.array([np.concatenate(said), np.concatenate(seen)])


def first_verdicts(tester, truth, labs, second_labs, rng):
    """The same for labs that stop as soon as they can, each under a seed of its own."""
    seconds = explorer.simulate(tester, *truth, runs=second_labs, seed=int(rng.integers(2**31)), workers=1)
    statistic, pairs = tester.statistic, []
    rows = [statistic.looks] * len(truth)
    for seed in rng.integers(10**9, size=labs).tolist():
        (threshold,), added = tester.thresholds(seed), np.diff(statistic.looks, prepend=0)
        grown = [rng.multinomial(added, p.ravel()).cumsum(axis=0).reshape(-1, *p.shape) for p in truth]
        _, low, high = statistic.interval(statistic.glance(grown, rows), rows)
        counts = [each[np.argmax((threshold < low) | (threshold >= high))] for each in grown]
        look = tester.look(*counts, seed=seed)
        same = (seconds.statistics > threshold) == look.verdict.reject
        pairs.append((agreement(tester, counts, look), same.mean()))
    return np.array(pairs).T


def compared(pairs):
    """The mean said and seen, among the close calls and among the rest. None where there are too few."""
    close = pairs[0] < CLOSE
    return [pairs[:, part].mean(axis=1) if part.sum() >= 30 else None for part in (close, ~close)]


def is_near(comparisons):
    return all(abs(means[0] - means[1]) <= WIDEST_GAP for means in comparisons if means is not None)


def shown(means):
    return "none" if means is None else f"{means[0]:.3f} / {means[1]:.3f}"


def family_truths(setting, *names):
    """The null, and each family in the middle of the gap and near its end."""
    tester = setting.plan()
    for name, share in [(names[0], 0), *itertools.product(names, (0.5, 0.85))]:
        path = families.path(name, tester, "zipf" if name == "diagonal" else "uniform")
        yield setting, f"{name}, {share:g}ε", path.at(min(share * setting.epsilon, path.reach))


def agreement_truths(property, method):
    def setting(n, epsilon=0.1, rho=0.15):
        return Setting(property, n, epsilon, rho)

    if (property, method) == ("independence", "paper"):
        yield from family_truths(setting((2, 2), 0.3, 0.3), "checkerboard")
        yield from family_truths(setting((8, 4), 0.3, 0.3), "diagonal")
    elif property == "independence":
        yield from family_truths(setting((2, 2)), "checkerboard")
        yield from family_truths(setting((10, 6)), "heavy", "diagonal")
        yield setting((2, 2)), "rare outcome", (two_groups(0.5, 0.01, 0.07),)
        if method == "tuned":
            yield from list(family_truths(setting((2000, 2), 0.4, 0.25), "checkerboard"))[:2]
    else:
        yield from family_truths(setting(2), "half")
        yield from family_truths(setting(100), "half", "heavy")
        if method == "tuned":  # fewer rows than labels
            yield from list(family_truths(setting(3000, 0.4, 0.25), "half"))[:2]
        if property == "closeness":
            yield setting(2), "rare outcome", (rate(0.01), rate(0.05))


def lab_sizes(property, method):
    """As multiples of the planned rows."""
    sizes = {"planned": 1, "surplus": 3}
    if method == "sequential":
        sizes |= {"early": 0.25, "late": 0.85} | ({"unequal": (0.4, 5)} if property == "closeness" else {})
    return {"planned": 1, "surplus": 1.05} if (property, method) == ("independence", "paper") else sizes


def agreements(wanted):
    header("property", "method", "first lab", "close calls: said / seen", "the rest", "worst truth")
    held, stopped = True, []
    for property, method in itertools.product(wanted, ("tuned", "paper", "sequential")):
        rng, sizes, found = np.random.default_rng(0), lab_sizes(property, method), {}
        labs, second_labs = (10, 150) if (property, method) == ("independence", "paper") else (20, 400)
        for setting, name, truth in agreement_truths(property, method):
            tester = setting.plan(method)
            pairs = dict(
                zip(sizes, calls(tester, truth, sizes.values(), labs, second_labs, rng), strict=True)
            )
            if tester.statistic.stops_early:
                stopped.append(first_verdicts(tester, truth, 2 * labs, second_labs // 2, rng))
            found[f"{setting.n}, {name}"] = pairs
        for size in sizes:
            pooled = compared(np.hstack([each[size] for each in found.values()]))
            held &= is_near(pooled)
            each = [(m, name) for name in found for m in compared(found[name][size]) if m is not None]
            worst, name = max(each, key=lambda pair: abs(pair[0][0] - pair[0][1]), default=(None, ""))
            row(property, method, size, *map(shown, pooled), f"{shown(worst)} ({name})")
    # These labs have one seed each, so one property alone has too few close calls to judge.
    pooled = compared(np.hstack(stopped))
    row("together", "sequential", "first verdict", *map(shown, pooled), "")
    return held and is_near(pooled)


def one_truth(wanted):
    """A large ρ spreads the threshold over only a few standard deviations, so its ends matter."""
    header("ρ", "distance", "close calls: said / seen", "the rest")
    for rho, distance in itertools.product((0.05, 0.1, 0.3), (0, 0.06, 0.1)):
        tester = Setting("uniformity", 6, 0.1, rho).plan()
        truth = explorer.family("half", tester, distance)
        (pairs,) = calls(tester, truth, [1], 300, 2000, np.random.default_rng(0))
        row(rho, distance, *map(shown, compared(pairs)))
    return True


def classical(wanted):
    """χ²'s threshold is fixed, so here the truth is spread instead, from the null to well past it."""
    header("property", "close calls: said / seen", "the rest")
    for property in wanted:
        tester = Setting(property, (4, 3) if property == "independence" else 10, 0.1, 0.1).plan("classical")
        path = families.path(next(iter(families.FAMILIES[property])), tester)
        rng, pairs = np.random.default_rng(0), []
        for distance in np.linspace(0, 0.2, 400):
            truth = path.at(min(distance, path.reach))
            counts = draw(truth, 500, rng)
            look = tester.look(*counts, seed=0)
            seconds = [tester.test(*draw(truth, 500, rng), seed=0).reject for _ in range(8)]
            pairs.append((agreement(tester, counts, look), np.mean(np.equal(seconds, look.verdict.reject))))
        row(property, *map(shown, compared(np.array(pairs).T)))
    return True


def speed(wanted):
    header("property", "n", "method", "rows", "interval, ms", "agreement, ms")
    rng = np.random.default_rng(0)
    small = [(p, (40, 25) if p == "independence" else 1000) for p in wanted]
    work = [(p, n, m, None) for p, n in small for m in ("tuned", "paper", "sequential")]
    work += [(p, n, "sequential", 10**12) for p, n in small]
    work += [("closeness", 10**6, "tuned", None)] * ("closeness" in wanted)
    work += [("independence", (10**6, 1000), "classical", 10**6)] * ("independence" in wanted)
    for property, n, method, rows in work:
        tester = Setting(property, n, 0.1, 0.1).plan(method)
        rows = rows or tester.rows
        if np.prod(n) > 10**6:
            counts = [scipy.sparse.coo_array((np.ones(rows, int), rng.integers(n, size=(rows, 2)).T), n)]
        else:
            counts = draw([even(np.prod(n)).reshape(n)] * tester.kind.data_sets, rows, rng)
        look, times = tester.look(*counts, seed=0), [time.process_time()]
        distance_estimate(tester, counts)
        times.append(time.process_time())
        agreement(tester, counts, look)
        row(
            property,
            n,
            method,
            f"{rows:,}",
            *np.rint(1000 * np.diff([*times, time.process_time()])).astype(int),
        )
    return True


PARTS = {
    "interval": intervals,
    "agreement": agreements,
    "truth": one_truth,
    "classical": classical,
    "speed": speed,
}


def main(words):
    wanted = [name for name in families.FAMILIES if name in words] or list(families.FAMILIES)
    results = [PARTS[part](wanted) for part in [name for name in PARTS if name in words] or PARTS]
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
