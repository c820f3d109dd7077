"""The sequential method's statistic, intervals and plans."""

import itertools
import math
import tracemalloc
from fractions import Fraction

import numpy as np
import pytest
import scipy

import explorer

REFERENCE = [0.5, 0.3, 0.2]
DOMAINS = {
    "uniformity": {"n": 4},
    "identity": {"reference": REFERENCE},
    "closeness": {"n": 4},
    "independence": {"n": (4, 3)},
}
TITANIC = [[126, 344], [1364, 367]]
every_property = pytest.mark.parametrize("name", DOMAINS)


def planned(name, **changes):
    given = DOMAINS[name] | {"epsilon": 0.1, "rho": 0.1} | changes
    return explorer.plan(name, method="sequential", **given)


def drawn(tester, rows, seed=0):
    """Uneven counts. For identity, the last entry is outside the reference."""
    rng, shape = np.random.default_rng(seed), (4,) if tester.property == "identity" else tester.domain.shape
    shares = rng.dirichlet(np.ones(math.prod(shape)), tester.kind.data_sets)
    return [rng.multinomial(rows, each).reshape(shape) for each in shares]


def numbers(look):
    return look.statistic, look.low, look.high


def transcribed(name, first, second=None):
    rows = first.sum()
    if name == "independence":
        cells = itertools.product(*map(range, first.shape))
        gaps = [first[i, j] - first[i].sum() * first[:, j].sum() / rows for i, j in cells]
        return sum(map(abs, gaps)) / 2 / (rows - 1)
    null = {"uniformity": [0.25] * 4, "identity": [*REFERENCE, 0]}.get(name) or second / second.sum()
    return sum(abs(count / rows - share) for count, share in zip(first, null, strict=True)) / 2


def subsets(counts, rows):
    """Every subset's counts, with its chance."""
    for taken in itertools.product(*(range(count + 1) for count in counts.flat)):
        if sum(taken) == rows:
            ways = math.prod(map(math.comb, counts.flat, taken))
            yield np.reshape(taken, counts.shape), float(Fraction(ways, math.comb(counts.sum(), rows)))


@every_property
@pytest.mark.parametrize("rows", [2, 7, 300])
def test_the_statistic_is_the_distance_of_the_data(name, rows):
    tester = planned(name)
    counts = drawn(tester, rows)
    counts[-1] = counts[-1] * len(counts)  # two samples may differ in size
    assert tester.look(*counts, seed=1).statistic == pytest.approx(transcribed(name, *counts))


@pytest.mark.parametrize(
    ("name", "counts"),
    [
        ("uniformity", [[7, 1, 0, 4]]),
        ("identity", [[3, 5, 2, 2]]),
        ("closeness", [[5, 1, 0, 3], [2, 4, 2, 0]]),
        ("closeness", [[5, 3, 1, 3], [1, 2, 0, 0]]),
        ("independence", [[[4, 1, 0], [1, 3, 0], [0, 1, 2], [0, 0, 0]]]),
    ],
)
def test_surplus_rows_give_the_mean_over_subsets(name, counts):
    tester, counts = planned(name, rows=5), list(map(np.array, counts))
    choices = itertools.product(*(subsets(each, min(each.sum(), 5)) for each in counts))
    exact = sum(
        transcribed(name, *(taken for taken, _ in choice)) * math.prod(chance for _, chance in choice)
        for choice in choices
    )
    is_exact = name in ("uniformity", "identity")
    found = np.mean([tester.look(*counts, seed=seed).statistic for seed in range(1 if is_exact else 40)])
    assert found == pytest.approx(exact, abs=1e-12 if is_exact else 0.015)


@pytest.mark.parametrize("rows", [50, 50_000])
def test_the_order_of_labels_and_of_files_changes_nothing(rows):
    order = [2, 0, 3, 1]
    for name in ("uniformity", "closeness"):
        tester = planned(name)
        counts = [each * (i + 1) for i, each in enumerate(drawn(tester, rows))]
        moved = [each[order] for each in reversed(counts)]
        assert numbers(tester.look(*moved, seed=1)) == pytest.approx(numbers(tester.look(*counts, seed=1)))
    (counts,) = drawn(planned("identity"), rows)
    moved = planned("identity", reference=REFERENCE[::-1]).look(counts[[2, 1, 0, 3]], seed=1)
    assert numbers(moved) == pytest.approx(numbers(planned("identity").look(counts, seed=1)))


@pytest.mark.parametrize("rows", [50, 50_000])
@pytest.mark.parametrize("shape", [(4, 3), (2, 5), (2, 2)])
def test_a_table_may_be_reordered_transposed_or_sparse(shape, rows):
    tester = planned("independence", n=shape)
    (table,) = drawn(tester, rows)
    looks = [
        tester.look(table[::-1, ::-1], seed=1),
        tester.look(scipy.sparse.coo_array(table), seed=1),
        planned("independence", n=shape[::-1]).look(table.T, seed=1),
    ]
    assert list(map(numbers, looks)) == [pytest.approx(numbers(tester.look(table, seed=1)))] * 3


@every_property
def test_the_interval_closes_at_the_most_rows(name):
    tester = planned(name)
    short, *enough = (tester.look(*drawn(tester, tester.rows + more), seed=1) for more in (-1, 0, 1, 9999))
    assert short.low < short.statistic < short.high < short.low + 0.002
    assert all(look.low == look.statistic == look.high and look.verdict for look in enough)


def test_a_surplus_in_one_sample_does_not_make_up_for_the_other():
    look = planned("closeness", n=2).look([10**9, 10**9], [11, 9], seed=1)
    assert (look.verdict, look.high - look.low > 0.5) == (None, True)


@every_property
@pytest.mark.parametrize("rows", [0, 1, 2])
def test_next_to_no_rows_give_no_verdict(name, rows):
    tester = planned(name)
    for seed in range(5):
        look = tester.look(*drawn(tester, rows, seed), seed=seed)
        assert (look.verdict, look.statistic is None) == (None, rows == 0)
        assert look.low < 0 and tester.epsilon < look.high and rows < look.likely_rows <= tester.rows


@every_property
@pytest.mark.parametrize("rows", [10**10, 10**12])
def test_huge_counts_fit_in_memory_and_keep_their_distance(name, rows):
    tester = planned(name, epsilon=0.004, rho=0.001)
    counts = drawn(tester, rows)
    tracemalloc.start()
    look = tester.look(*counts, seed=1)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    distance = transcribed(name, *(each.astype(float) for each in counts))
    assert numbers(look) == pytest.approx([distance] * 3, abs=1e-4)
    assert look.verdict.reject and peak < 2**28


def test_the_titanic_is_rejected_under_every_seed():
    tester = planned("independence", n=(2, 2))
    assert tester.look(TITANIC, seed=0).low > tester.epsilon >= tester.laws[0].at(1)
    assert all(tester.test(TITANIC, seed=seed).reject for seed in range(20))


def test_a_margin_turns_a_small_difference_into_none():
    counts = [95_000, 5_000], [92_000, 8_000]
    for margin, reject in [(0, True), (0.04, False)]:
        tester = planned("closeness", n=2, epsilon=margin + 0.02, margin=margin)
        assert {tester.test(*counts, seed=seed).reject for seed in range(20)} == {reject}


@pytest.mark.parametrize("margin", [-0.01, 0.0995, 0.1, 0.5, 2, math.nan, "0.02"])
def test_a_margin_must_lie_between_0_and_epsilon(margin):
    with pytest.raises(explorer.InputError, match=r"(?i)margin"):
        planned("closeness", margin=margin)


@pytest.mark.parametrize("method", ["tuned", "paper", "classical"])
def test_no_other_method_takes_a_margin(method):
    with pytest.raises(explorer.InputError, match="Only the sequential method"):
        explorer.plan("closeness", n=4, epsilon=0.1, rho=0.1, method=method, margin=0.02)


def test_the_most_rows_follow_the_formula_down_to_the_least_gap_and_rho():
    tester = planned("uniformity", n=5, epsilon=0.051, margin=0.05, rho=0.001)
    assert tester.rows == pytest.approx(((1.27 * 0.5 / 0.001 + 0.43 * 2) / 0.001) ** 2)


@every_property
def test_epsilon_and_rho_are_solved_for_with_a_margin(name):
    given = {"margin": 0.05, "epsilon": 0.15, "rho": 0.02}
    rows = planned(name, **given).rows
    for unknown in ("epsilon", "rho"):
        tester = planned(name, rows=rows, **given | {unknown: None})
        assert getattr(tester, unknown) == pytest.approx(given[unknown], rel=1e-4)
        assert tester.margin == 0.05 < tester.laws[0].at(0)
