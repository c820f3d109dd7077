"""The product at its defaults, as part of the audit: python -m tests.benchmarks.audit defaults [WORD]

Labs call `analyse` with no n, method, seed or protocol, so each plans from its own data. They share only the
column's name. Each case is screened along its distances, and the worst is measured again on fresh data.
"""

import itertools
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from typing import NamedTuple

import numpy as np
import pandas as pd

import explorer
from explorer.testers.randomness import question_seed, threshold_quantile
from tests.benchmarks.settings import header, row

SCREENED, CONFIRMED = 40, 150  # questions, each of which has a seed of its own
LABS = 3  # for each question
SHARES_OF_EPSILON = (0, 0.1, 0.25, 0.45, 0.7, 1)
ASKED = "asked"


class Case(NamedTuple):
    title: str
    property: str
    truth: Callable  # from a distance to each data set's probabilities
    rows: int
    epsilon: float = 0.1
    rho: float = 0.1


def even(n):
    return np.full(n, 1 / n)


def zipf(n, power):
    weights = np.arange(1.0, n + 1) ** -power
    return weights / weights.sum()


def with_stray(shares, expected, rows):
    return np.append(shares * (1 - expected / rows), expected / rows)


def tilted(shares, distance, among=None):
    """Moves this much from every other one of the first labels to their neighbours."""
    moved, up, down = shares.copy(), slice(1, among, 2), slice(0, among, 2)
    moved[up] *= 1 + distance / shares[up].sum()
    moved[down] *= 1 - distance / shares[down].sum()
    return moved.clip(0)


def two(shares, among=None):
    return lambda distance: [shares, tilted(shares, distance, among)]


def own_dust(shares, n):
    """Each sample has labels of its own, which hardly ever repeat."""

    def truth(distance):
        common, dust = shares * (1 - distance), even(n) * distance
        return [np.concatenate([common, dust, 0 * dust]), np.concatenate([common, 0 * dust, dust])]

    return truth


def table(shares, among=None):
    return lambda distance: [np.stack(two(shares, among)(2 * distance)).T / 2]


def die(strays, rows):
    return lambda distance: [with_stray(tilted(even(6), distance), strays, rows)]


def groups(count, shares, differing):
    return lambda distance: [shares] * (count - differing) + [tilted(shares, distance)] * differing


CASES = [
    Case("sparse: 1,000 rows of 100,000 labels", "closeness", two(even(100_000)), 1000),
    Case("sparse: 60 rows of 300 labels", "closeness", two(even(300)), 60, 0.5, 0.2),
    Case("sparse: 400 rows of 200 labels", "closeness", two(even(200)), 400, 0.5, 0.2),
    Case("sparse: 4,000 rows of 5,000 labels", "closeness", two(even(5000)), 4000, 0.4, 0.2),
    Case("sparse: labels of each sample's own", "closeness", own_dust(even(3000), 300_000), 9000, 0.4, 0.2),
    Case("sparse: disjoint", "closeness", own_dust(even(2), 20_000), 3000, 1.0, 0.2),
    Case("sparse: 2,000 × 2", "independence", table(even(2000)), 5000, 0.25, 0.3),
    Case("long tail: Zipf 1 on 10,000", "closeness", two(zipf(10_000, 1)), 12_000, 0.3, 0.2),
    Case("long tail: Zipf 2", "closeness", two(zipf(10_000, 2)), 3000, 0.2, 0.2),
    Case("long tail: Zipf 1.5, at the limit of 200", "closeness", two(zipf(10_000, 1.5), 4), 1000, 0.4, 0.3),
    Case("long tail: Zipf 2, at the limit of 200", "closeness", two(zipf(10_000, 2), 4), 10_500, 0.2),
    Case("long tail: Zipf 2 × 2", "independence", table(zipf(10_000, 2)), 5000, 0.2),
    Case("stray: a die, 0.7 rows expected", "uniformity", die(0.7, 6000), 6000),
    Case("stray: a die, 4 rows expected", "uniformity", die(4, 6000), 6000),
    Case("stray: two rates", "closeness", two(with_stray(even(2), 0.35, 10_000), 2), 10_000),
    Case("stray: two rates, few rows", "closeness", two(with_stray(even(2), 0.35, 200), 2), 200, 0.4, 0.2),
    Case("stray: after 200 labels", "closeness", two(with_stray(even(200), 0.35, 8000), 200), 8000, 0.2),
    Case("stray: 2 × 2", "independence", table(with_stray(even(2), 0.7, 5000), 2), 5000),
    Case("groups: 3 of 2 labels", "closeness", groups(3, even(2), 1), 11_000),
    Case("groups: 6 of 10 labels", "closeness", groups(6, even(10), 3), 14_000),
    Case("groups: 12 of 2 labels", "closeness", groups(12, even(2), 1), 11_000),
    Case("groups: 12 of 2 labels, early", "closeness", groups(12, even(2), 6), 3000),
    Case("groups: 4 with a long tail", "closeness", groups(4, zipf(2000, 1), 1), 9000, 0.3, 0.2),
]


def spread_names(case, count):
    """Names of columns whose seeds put the threshold at evenly spread places."""
    names = {}
    for number in itertools.count():
        name = f"answer {number}"
        names.setdefault(int(count * threshold_quantile(question_seed(case.property, [name]), 0)), name)
        if len(names) == count:
            return [names[place] for place in range(count)]


def verdict(case, truth, name, rng):
    data = []
    for shares in truth:
        counts = rng.multinomial(case.rows, shares.ravel()).reshape(shares.shape)
        seen = np.flatnonzero(counts.reshape(len(counts), -1).any(axis=1))
        index = pd.Index(seen, name=name)
        if counts.ndim == 2:
            data.append(pd.DataFrame(counts[seen], index, pd.Index(["no", "yes"], name="columns")))
        else:
            data.append(pd.Series(counts[seen], index, name="count"))
    try:
        return explorer.analyse(case.property, *data, epsilon=case.epsilon, rho=case.rho).reject
    except explorer.InputError as error:
        assert "n" in error.note.settings, error
        return ASKED


def outcomes(case, distance, questions, seed):
    """Questions × labs."""
    rng, truth = np.random.default_rng(seed), case.truth(distance)
    return [[verdict(case, truth, name, rng) for _ in range(LABS)] for name in spread_names(case, questions)]


def mean(values):
    """With the half-width of a 95% interval. Neighbouring questions have much the same threshold."""
    return np.mean(values), 1.96 * np.sqrt(np.mean(np.diff(values) ** 2) / 2 / len(values))


def opposite(seen):
    return mean(
        [np.mean([{a, b} == {True, False} for a, b in itertools.combinations(labs, 2)]) for labs in seen]
    )


def share(seen, outcome):
    return mean([labs.count(outcome) / LABS for labs in seen])


def audit(index):
    case = CASES[index]
    distances = [part * case.epsilon for part in SHARES_OF_EPSILON]
    worst = max(distances, key=lambda distance: opposite(outcomes(case, distance, SCREENED, 1))[0])
    seen = {each: outcomes(case, each, CONFIRMED, 2) for each in {worst, 0, case.epsilon}}
    harms = (
        max(map(opposite, seen.values())),
        share(seen[0], True),
        share(seen[case.epsilon], False),
    )
    everything = [labs for each in seen.values() for labs in each]
    return harms, share(everything, ASKED)[0], share(everything, None)[0]


def main(wanted):
    chosen = [index for index, case in enumerate(CASES) if all(word in case.title for word in wanted)]
    header(
        "source | rows | ε | ρ", "opposite verdicts", "false reject", "false accept", "asked", "no verdict"
    )
    held = True
    with ProcessPoolExecutor() as pool:
        for index, (harms, asked, waiting) in zip(chosen, pool.map(audit, chosen), strict=True):
            case = CASES[index]
            broken = any(value - half > case.rho for value, half in harms)
            held &= not broken
            setting = case.title + " **broken**" * broken, f"{case.rows:,}", case.epsilon, case.rho
            row(
                *setting,
                *(f"{value:.3f} ± {half:.3f}" for value, half in harms),
                f"{asked:.0%}",
                f"{waiting:.0%}",
            )
    return held
