"""The statistics one row at a time, as they are defined, sharing no code with the product."""

import math
from collections import Counter

import scipy.stats


def rows_of(counts):
    return [label for label, count in enumerate(counts) for _ in range(count)]


def clipped_cell(k, e, smoothing, deviations, share):
    w, d = e + smoothing, k - e
    clip = max(1, deviations * math.sqrt(w), share * w)
    c = min(max(d, -clip), clip)
    return (c * (2 * d - c) - c) / w


def centred(cell, rows, reference):
    m, counts = len(rows), Counter(rows)
    return sum(
        cell(counts[i], m * q) - sum(scipy.stats.binom.pmf(k, m, q) * cell(k, m * q) for k in range(m + 1))
        for i, q in enumerate(reference)
    )


def normalised_difference(first, second):
    x, y = Counter(first), Counter(second)
    return sum(((x[i] - y[i]) ** 2 - x[i] - y[i]) / (x[i] + y[i]) for i in x | y)


def four_way(x, x2, y, y2):
    x, x2, y, y2 = map(Counter, (x, x2, y, y2))
    labels = x | x2 | y | y2
    return sum(abs(x[i] - y[i]) + abs(x2[i] - y2[i]) - abs(x[i] - x2[i]) - abs(y[i] - y2[i]) for i in labels)


def algorithm_3(first, second, rng):
    first, second, half = rng.permutation(first), rng.permutation(second), len(first) // 2
    return four_way(first[:half], first[half:], second[:half], second[half:])


def clipped_independence(pairs, cell):
    m, counts = len(pairs), Counter(pairs)
    total = 0
    for a, in_row in Counter(a for a, _ in pairs).items():
        for b, in_column in Counter(b for _, b in pairs).items():
            e, law = in_row * in_column / m, scipy.stats.hypergeom(m, in_row, in_column)
            total += cell(counts[a, b], e) - sum(law.pmf(k) * cell(k, e) for k in range(m + 1))
    return total


def goldreich(rows, reference, rng):
    """Each row's sub-bin among 4n."""
    n = len(reference)
    ideal = [4 * n * (q + 1 / n) / 2 for q in reference]
    bins = [math.floor(each + 1e-9) for each in ideal]
    result = []
    for label in rows:
        label = label if rng.random() < 0.5 else rng.integers(n)
        if rng.random() < bins[label] / ideal[label]:
            result.append(sum(bins[:label]) + rng.integers(bins[label]))
        else:
            result.append(rng.integers(sum(bins), 4 * n))
    return result


def algorithm_1(from_p, from_q, shape, m, pool, rng):
    """Z and N of one run, on lists of (row, column)."""
    rates = [min(size / (pool * m), 1 / pool) for size in shape]
    samples = [(side, pair) for side, pairs in enumerate((from_p, from_q)) for pair in pairs]
    splits, spent, left = (Counter(), Counter()), [0, 0], ([], [])
    for index in rng.permutation(len(samples)):
        side, pair = samples[index]
        flattens = [rng.random() < rate for rate in rates]
        for axis in (0, 1):
            spent[axis] += flattens[axis]
        if not any(flattens):
            left[side].append([index, pair])
        samples[index] = side, pair, flattens
    # Rows and columns are each cut, in a random order of their own, at the flattening samples.
    sub_bin = [{}, {}]
    for axis in (0, 1):
        for index in rng.permutation(len(samples)):
            _, pair, flattens = samples[index]
            splits[axis][pair[axis]] += flattens[axis]
            sub_bin[axis][index] = pair[axis], splits[axis][pair[axis]]
    wanted = rng.poisson(m, 2)
    too_few = any(count > len(each) for count, each in zip(wanted, left, strict=True))
    if too_few or any(used > 10 * size for used, size in zip(spent, shape, strict=True)):
        return 0, 0
    kept = [
        [(sub_bin[0][i], sub_bin[1][i]) for i, _ in each[:count]]
        for each, count in zip(left, wanted, strict=True)
    ]
    marked = [([], []), ([], [])]
    for side, cells in enumerate(kept):
        for cell in cells:
            marked[side][rng.integers(2)].append(cell)
    collided = sum(count for count in Counter(kept[0] + kept[1]).values() if count > 1)
    return four_way(*marked[0], *marked[1]), collided
