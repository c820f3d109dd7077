from functools import partial
from itertools import combinations, product

import numpy as np
import pytest
import scipy.sparse
import scipy.stats

import explorer
from explorer.testers import randomness
from explorer.testers.numerics.cells import AbsoluteDeviation, ClippedPearson
from explorer.testers.properties.algorithm_2 import flattening
from tests.laws import assert_same_law
from tests.testers.properties import transcriptions as plain
from tests.testers.properties.transcriptions import rows_of

COUNTS, OTHER = [19, 0, 6, 2, 13], [4, 9, 0, 12, 15]
REFERENCE = [0.5, 0.3, 0.15, 0.05, 0]
TABLE = np.array([[9, 1, 0], [2, 7, 3], [0, 0, 11], [5, 1, 1]])


def planned(name, rows, method="tuned", **domain):
    return explorer.plan(name, rows=rows, epsilon=0.4, rho=0.3, method=method, **domain)


def test_uniformity_matches_its_definitions():
    rows, uniform = rows_of(COUNTS), [0.2] * 5
    clipped = partial(plain.clipped_cell, smoothing=40 / 20, deviations=1.5, share=0)
    assert planned("uniformity", 40, n=5).test(COUNTS).statistic == pytest.approx(
        plain.centred(clipped, rows, uniform)
    )
    total = plain.centred(lambda k, e: abs(k - e), rows, uniform)
    assert planned("uniformity", 40, "paper", n=5).test(COUNTS).statistic == pytest.approx(total)


def test_identity_matches_its_definition():
    tester = planned("identity", 40, reference=REFERENCE)
    constants = tester.statistic.constants()
    cell = partial(plain.clipped_cell, **constants | {"smoothing": constants["smoothing"] * 40 / 6})
    assert tester.test(COUNTS).statistic == pytest.approx(plain.centred(cell, rows_of(COUNTS), REFERENCE))


def test_closeness_matches_its_definition():
    expected = plain.normalised_difference(rows_of(COUNTS), rows_of(OTHER))
    assert planned("closeness", 40, n=5).test(COUNTS, OTHER).statistic == pytest.approx(expected)


def test_independence_matches_its_definition_dense_or_sparse():
    tester = planned("independence", 40, n=(6, 3))
    constants = tester.statistic.constants()
    cell = partial(plain.clipped_cell, **constants | {"smoothing": constants["smoothing"] * 40 / 18})
    expected = plain.clipped_independence([divmod(i, 3) for i in rows_of(TABLE.ravel())], cell)
    for table in (TABLE, scipy.sparse.csr_array(TABLE), scipy.sparse.coo_matrix(TABLE)):
        assert tester.test(table).statistic == pytest.approx(expected)


def test_algorithm_3_has_the_law_of_its_transcription(rng):
    tester = planned("closeness", 40, "paper", n=5)
    ours = [tester.test(COUNTS, OTHER, seed=seed).statistic for seed in range(600)]
    assert_same_law(ours, [plain.algorithm_3(rows_of(COUNTS), rows_of(OTHER), rng) for _ in range(600)])


def test_goldreichs_reduction_has_the_law_of_its_transcription(rng):
    statistic, counts = (
        planned("identity", 40, "paper", reference=REFERENCE).statistic,
        np.array([*COUNTS, 0]),
    )
    ours = np.array([statistic.reduce(counts, rng, np.arange(6)) for _ in range(1500)])
    theirs = np.array(
        [np.bincount(plain.goldreich(rows_of(COUNTS), [*REFERENCE, 0], rng), minlength=24) for _ in ours]
    )
    assert scipy.stats.chi2_contingency([ours.sum(axis=0), theirs.sum(axis=0)]).pvalue > 1e-3
    assert_same_law(*(np.abs(each - 40 / 24).sum(axis=1) for each in (ours, theirs)))


@pytest.mark.parametrize("n", [5, 48, 49])
def test_goldreichs_reduction_turns_the_reference_into_uniform(n):
    for name in ("uniform", "zipf"):
        reference = explorer.reference(name, n)
        parts = planned("identity", 40, "paper", reference=reference).statistic.parts(
            [np.append(reference, 0)]
        )
        assert parts[0] == pytest.approx(np.full(4 * (n + 1), 1 / (4 * (n + 1))))


def test_algorithm_1_on_counts_has_the_law_of_its_transcription(rng):
    other, runs = np.array([[5, 3, 2], [3, 4, 5], [4, 3, 4], [2, 2, 3]]), 1500
    pools = flattening.Pools(*np.divmod(np.arange(12), 3), np.stack([TABLE.ravel(), other.ravel()]))
    samples = [[divmod(i, 3) for i in rows_of(counts)] for counts in pools.counts]
    values, collided = np.array([plain.algorithm_1(*samples, (4, 3), 10, 4, rng) for _ in range(runs)]).T
    repetition, counts = flattening.flatten(pools, (4, 3), 10, 4, runs, rng)
    assert_same_law(np.bincount(repetition, flattening.marked(counts, rng), runs), values)
    assert_same_law(np.bincount(repetition, flattening.non_singletons(counts), runs), collided)


@pytest.mark.parametrize(("a", "b"), [(0, 0), (1, 0), (1, 1), (0, 4), (3, 2), (5, 5)])
def test_the_markings_closed_form_is_its_mean_over_all_markings(a, b):
    def value(marks):
        x, y = sum(marks[:a]), sum(marks[a:])
        return plain.four_way([0] * x, [0] * (a - x), [0] * y, [0] * (b - y))

    exact = np.mean([value(marks) for marks in product((0, 1), repeat=a + b)])
    assert flattening.marking_mean(np.array([[a], [b]]))[0] == pytest.approx(exact, abs=1e-12)


def test_classical_uses_every_row_and_matches_scipy():
    def check(verdict, truth):
        assert verdict.statistic == pytest.approx(truth.statistic)
        assert verdict.reject == (truth.pvalue < 0.05)

    for counts in (COUNTS, [9, 8, 7, 6, 10]):
        check(planned("uniformity", 10, "classical", n=5).test(counts), scipy.stats.chisquare(counts))
    fit = scipy.stats.chisquare([20, 9, 8, 3], 40 * np.array(REFERENCE[:4]))
    check(planned("identity", 10, "classical", reference=REFERENCE).test([20, 9, 8, 3, 0]), fit)
    pair = [COUNTS, [8, 1, 3, 2, 9]]
    check(planned("closeness", 10, "classical", n=9).test(*pair), scipy.stats.chi2_contingency(pair))
    verdict = planned("independence", 10, "classical", n=(9, 9)).test(TABLE)
    check(verdict, scipy.stats.chi2_contingency(TABLE))
    assert verdict.threshold == pytest.approx(scipy.stats.chi2.isf(0.05, 6))
    assert planned("identity", 10, "classical", reference=REFERENCE).test([20, 12, 6, 2, 0, 1]).reject


def subsets(counts, size):
    return [np.bincount(each, minlength=len(counts)) for each in combinations(rows_of(counts), size)]


@pytest.mark.parametrize(
    ("name", "method"), [("uniformity", "tuned"), ("uniformity", "paper"), ("identity", "tuned")]
)
def test_surplus_rows_give_the_exact_mean_over_all_subsets(name, method):
    domain = {"reference": [0.6, 0.3, 0.1]} if name == "identity" else {"n": 3}
    tester = planned(name, 5, method, **domain)
    exact = np.mean([tester.test(each).statistic for each in subsets([5, 1, 3], 5)])
    assert tester.test([5, 1, 3]).statistic == pytest.approx(exact)


def test_surplus_rows_of_two_data_sets_give_the_exact_mean():
    pairs = product(subsets([4, 0, 3], 4), subsets([1, 3, 2], 4))
    exact = np.mean([plain.normalised_difference(*map(rows_of, pair)) for pair in pairs])
    assert planned("closeness", 4, n=3).test([4, 0, 3], [1, 3, 2]).statistic == pytest.approx(exact, abs=1e-7)


def test_a_subset_is_hypergeometric_even_among_trillions(rng):
    drawn = [randomness.subset(np.array([7, 2, 11]), 8, rng)[0] for _ in range(2000)]
    assert_same_law(drawn, rng.hypergeometric(7, 13, 8, 2000))
    assert randomness.subset(np.array([3, 1]) * 10**12, 10**6, rng) == pytest.approx(
        [750_000, 250_000], abs=2000
    )


@pytest.mark.parametrize("cell", [ClippedPearson(0.7, 1.5, 0.2), AbsoluteDeviation()])
@pytest.mark.parametrize(("rate", "expected"), [(0, 2), (0.01, 0.02), (3, 0), (9, 7.5), (420, 400)])
def test_cell_moments_equal_direct_sums(cell, rate, expected):
    counts = np.arange(900)
    chances, values = scipy.stats.poisson.pmf(counts, rate), cell(counts, np.array([expected], float))
    mean = chances @ values
    exact = mean, chances @ (values - mean) ** 2, chances @ (values * (counts - rate))
    assert np.ravel(cell.moments(np.array([rate], float), np.array([expected], float))) == pytest.approx(
        exact, abs=1e-8
    )
