import pickle

import numpy as np
import pytest
import scipy.sparse
import scipy.stats

import explorer
from explorer.testers import randomness
from explorer.testers.properties.registry import METHOD_TITLES

EVERY_METHOD = pytest.mark.parametrize("method", METHOD_TITLES)
SURPLUS = pytest.mark.parametrize("surplus", [0, 17])


@EVERY_METHOD
@SURPLUS
def test_the_order_of_labels_and_files_changes_nothing(method, surplus, rng):
    shares, order = rng.dirichlet(np.ones(12)), rng.permutation(12)
    common = {"rows": 480, "epsilon": 0.3, "rho": 0.3, "method": method}
    x, y = rng.multinomial(480 + surplus, shares, 2)

    closeness = explorer.plan("closeness", n=20, **common)
    assert closeness.test(x, y, seed=1) == closeness.test(
        np.append(y[order], 0), np.append(x[order], 0), seed=1
    )
    uniformity = explorer.plan("uniformity", n=12, **common)
    assert uniformity.test(x, seed=1) == uniformity.test(x[order], seed=1)
    first, second = (explorer.plan("identity", reference=each, **common) for each in (shares, shares[order]))
    assert first.test(x, seed=1) == second.test(x[order], seed=1)
    table, independence = x.reshape(4, 3), explorer.plan("independence", n=(4, 4), **common)
    assert independence.test(table, seed=1) == independence.test(table[[2, 0, 3, 1]][:, [1, 2, 0]].T, seed=1)


def test_thresholds_follow_their_law_over_seeds():
    tester = explorer.plan("uniformity", n=50, epsilon=0.2, rho=0.1)
    thresholds = np.array([tester.thresholds(seed)[0] for seed in range(2000)])
    assert scipy.stats.kstest(tester.laws[0].level(thresholds, 0), "uniform").pvalue > 1e-3
    assert randomness.threshold_quantile(7, 0) != randomness.threshold_quantile(7, 1)


def test_too_few_rows_say_what_they_afford():
    tester = explorer.plan("uniformity", n=10, epsilon=0.1, rho=0.1)
    with pytest.raises(explorer.InputError, match=f"{tester.rows:,} are needed for each lab") as refusal:
        tester.test([100] * 10)
    epsilon, rho = refusal.value.epsilon, refusal.value.rho
    assert f"ε = {epsilon:g}" in str(refusal.value)
    for offer in ({"epsilon": epsilon, "rho": 0.1}, {"epsilon": 0.1, "rho": rho}):
        assert 980 < explorer.plan("uniformity", n=10, **offer).rows <= 1000


@pytest.mark.parametrize(
    ("counts", "cause"),
    [
        ([[5, -1, 90], [40, 30, 30]], "negative"),
        ([[5, 1.5, 90], [40, 30, 30]], "fraction"),
        ([[5, np.nan, 90], [40, 30, 30]], "NaN"),
        ([["5", "1", "90"], [40, 30, 30]], "numbers"),
        ([[50, 50], [40, 30, 30]], "shapes"),
        ([[50] * 4, [50] * 4], "larger n"),
        ([[50, 50, 50]], "two arrays"),
        ([[0, 0, 0], [50, 50, 50]], "Too few rows"),
    ],
)
def test_bad_counts_name_their_cause(counts, cause):
    with pytest.raises(explorer.InputError, match=cause):
        explorer.plan("closeness", n=3, epsilon=0.6, rho=0.3).test(*counts)


def test_a_huge_sparse_table_costs_its_rows(rng):
    tester = explorer.plan("independence", n=(1_000_000, 100_000), epsilon=0.9, rho=0.5, rows=5000)
    labels = rng.integers(300, size=(2, 5000)) * 333

    def verdict(rows, columns):
        return tester.test(
            scipy.sparse.coo_array((np.ones(5000, int), (rows, columns)), shape=tester.n), seed=1
        )

    assert verdict(labels[0], labels[0]).statistic > 10 * abs(verdict(*labels).statistic)


def test_algorithm_2_says_which_stage_decided(rng):
    tester = explorer.plan("independence", n=(3, 3), epsilon=0.5, rho=0.3, method="paper")
    verdict = tester.test(np.eye(3, dtype=int) * tester.rows, seed=1)
    assert [stage.reject for stage in verdict.stages] == [False, True]
    assert (verdict.stage, verdict.statistic) == (verdict.stages[1].name, verdict.stages[1].statistic)

    sparse = explorer.plan("independence", n=(900, 900), epsilon=0.8, rho=0.3, rows=21_600, method="paper")
    verdicts = [sparse.test(np.eye(900, dtype=int) * 24, seed=seed) for seed in range(4)]
    early = [each for each in verdicts if each.stages[0].reject]
    assert early
    assert all(each.reject and "N_a" in each.stage for each in early)


def test_a_tester_can_be_sent_to_another_process():
    tester = explorer.plan("identity", reference=[0.7, 0.3], epsilon=0.3, rho=0.2)
    verdict = tester.test([500, 500], seed=1)
    assert pickle.loads(pickle.dumps(tester)).test([500, 500], seed=1) == verdict


def test_the_offer_keeps_algorithm_2s_chosen_repetitions():
    chosen = {"n": (4, 3), "rho": 0.2, "method": "paper", "repetitions": 3}
    with pytest.raises(explorer.InputError) as refusal:
        explorer.plan("independence", epsilon=0.2, **chosen).test(np.full((4, 3), 1000))
    assert explorer.plan("independence", epsilon=refusal.value.epsilon, **chosen).rows <= 12_000


def test_numbers_of_any_type_are_taken_but_gaps_are_not():
    tester = explorer.plan("uniformity", n=np.int8(2), epsilon=0.5, rho=np.float32(0.01))
    assert tester.test(np.array([9000, 8000], object), seed=1) == tester.test([9000.0, 8000.0], seed=1)
    with pytest.raises(explorer.InputError, match="gaps"):
        tester.test(np.ma.array([9000, 8000], mask=[0, 1]))


def test_a_seed_of_another_type_gives_the_same_thresholds():
    tester = explorer.plan("uniformity", n=6, epsilon=0.3, rho=0.2)
    by_float = tester.thresholds(70_707.0)
    randomness.threshold_quantile.cache_clear()
    assert by_float == tester.thresholds(70_707)


@pytest.mark.parametrize(
    "call",
    [
        lambda: explorer.family("half", None, 0.1),
        lambda: explorer.Protocol(None, 1),
        lambda: explorer.Experiment(method="x").tester,
        lambda: explorer.plan("uniformity", n=6, epsilon=10**400, rho=0.1),
        lambda: explorer.Experiment().tester.thresholds("abc"),
    ],
)
def test_arguments_of_the_wrong_kind_are_input_errors(call):
    with pytest.raises(explorer.InputError):
        call()
