"""Sequential labs with different habits of looking, and how often any two of them disagree."""

import itertools

import numpy as np

import explorer
from explorer.simulation.estimates import Z_95
from explorer.simulation.samplers.looks import closed
from explorer.simulation.samplers.plain import multinomial
from explorer.testers.stopping import Interval

SINGLE_LOOKS = 12  # sizes, from one row to nearly the most, at which a lab may take its only early look
CELLS_AT_ONCE = 1 << 18


def sizes(tester, growth):
    """After every row at first, then after every `growth` more, up to the most rows."""
    steps = np.arange(np.log(tester.rows) // np.log1p(growth) + 2)
    return np.unique(np.ceil(tester.rows / (1 + growth) ** steps).astype(np.int64))


def intervals(tester, truth, rows, runs, rng):
    """Looks × runs. `rows` has each data set's size at every look."""
    at_once, parts = max(CELLS_AT_ONCE // (len(rows[0]) * truth[0].size), 1), []
    rows = [each[:, None] for each in rows]
    for start in range(0, runs, at_once):
        shape = len(rows[0]), min(at_once, runs - start)
        counts = [
            multinomial(np.diff(each, axis=0, prepend=0), p.ravel(), shape, rng)
            .cumsum(axis=0)
            .reshape(*shape, *p.shape)
            for each, p in zip(rows, truth, strict=True)
        ]
        parts.append(tester.statistic.interval(tester.statistic.glance(counts, rows), rows))
    return Interval(*(np.hstack(column) for column in zip(*parts, strict=True)))


def levels(tester, looks):
    """For each run, the share of seeds under which it rejects."""
    return tester.levels(closed(looks))[:, 0]


def habits(tester, truth, runs, rng, growth=0.02, ratio=1):
    """The levels of each kind of lab. Its first data set grows `ratio` times as fast, up to the most rows."""
    second = sizes(tester, growth)
    rows = [np.minimum(ratio * second, tester.rows), second][-len(truth) :]
    looks, name = intervals(tester, truth, rows, runs, rng), f" at 1:{ratio}" * (ratio > 1)
    chosen = {f"often{name}": slice(None), "at the end": [-1]}
    for back in np.geomspace(2, len(second), SINGLE_LOOKS).round().astype(int):
        chosen[f"once{name} ({second[-back]:,})"] = [-back, -1]
    return {kind: levels(tester, Interval(*(part[at] for part in looks))) for kind, at in chosen.items()}


def with_surplus(tester, truth, runs, rng):
    """The levels of labs whose first data set has thrice the most rows. Any second one grows to the most."""
    second = np.array([0.02, 0.3, 1][-1 if len(truth) == 1 else 0 :]) * tester.rows
    second, found = np.ceil(second).astype(np.int64), []
    for _ in range(runs):
        first = multinomial(3 * tester.rows, truth[0].ravel(), 1, rng).reshape(truth[0].shape)
        others = multinomial(np.diff(second, prepend=0), truth[-1].ravel(), len(second), rng).cumsum(axis=0)
        looks = [tester.look(*[first, other][: len(truth)], seed=0) for other in others]
        found.append([(look.statistic, look.low, look.high) for look in looks])
    return levels(tester, Interval(*np.transpose(found)))


def mean(terms, order=1):
    value, half = terms.mean(), order * Z_95 * terms.std(ddof=1) / np.sqrt(len(terms))
    return explorer.Estimate(value, value - half, value + half)


def _gaps(first, second):
    """Each of the first's summed distances from all of the second."""
    ordered = np.sort(second)
    below, sums = ordered.searchsorted(first), np.append(0, ordered.cumsum())
    return first * (2 * below - len(second)) + sums[-1] - 2 * sums[below]


def disagreement(first, second):
    """E|G(X) − G(X′)|. Runs with the same number may share their data, so those pairs are left out."""
    first, second = first[: len(second)], second[: len(first)]
    both = _gaps(first, second) + _gaps(second, first) - 2 * np.abs(first - second)
    return mean(both / (2 * len(first) - 2), order=2)


def worst_pair(labs):
    pairs = itertools.combinations_with_replacement(labs, 2)
    return max(pairs, key=lambda pair: disagreement(labs[pair[0]], labs[pair[1]]).value)
