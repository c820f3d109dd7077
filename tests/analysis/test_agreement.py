"""The agreement, against closed forms and real second labs."""

import numpy as np
import pytest
import scipy

import explorer
from explorer.analysis.agreement import SUREST, agreement
from explorer.testers import PROPERTIES
from tests.benchmarks import answers
from tests.benchmarks.settings import Setting

EVERY = [(name, method) for name, kind in PROPERTIES.items() for method in kind.methods]


def plan(property, method, rho=0.3):
    return Setting(property, (3, 2) if property == "independence" else 6, 0.3, rho).plan(method)


def said(tester, counts, seed=0):
    return agreement(tester, counts, tester.look(*counts, seed=seed))


@pytest.mark.parametrize("method", ["tuned", "sequential"])
def test_without_a_verdict_there_is_none(method):
    assert said(plan("closeness", method), [[2, 1], [1, 2]]) is None


@pytest.mark.parametrize("surplus", [1, 4, 1000])
def test_a_coin_follows_the_normal_law(surplus):
    tester = explorer.plan("uniformity", n=2, epsilon=0.1, rho=0.1, method="paper")
    (threshold,), rows = tester.thresholds(0), tester.rows
    # The statistic is twice the heads above half, less a constant, so its standard deviation is √rows.
    heads = round(surplus * (rows + threshold + tester.statistic.centre + np.sqrt(rows)) / 2)
    expected = scipy.special.ndtr(1 / np.sqrt(1 + 1 / surplus))
    assert said(tester, [[heads, surplus * rows - heads]]) == pytest.approx(expected, abs=0.02)


@pytest.mark.parametrize(
    ("property", "method", "size"),
    [
        ("uniformity", "tuned", 1),
        ("identity", "paper", 1),
        ("closeness", "paper", 3),
        ("independence", "tuned", 1),
        ("closeness", "sequential", (0.85, 5)),
    ],
)
def test_real_second_labs_agree_as_often_as_was_said(property, method, size):
    tester, rng = plan(property, method, 0.1), np.random.default_rng(0)
    truth = explorer.family("checkerboard" if property == "independence" else "half", tester, 0.15)
    (pairs,) = answers.calls(tester, truth, [size], 80, 1000, rng)
    for stated, seen in answers.compared(pairs):
        assert stated == pytest.approx(seen, abs=answers.WIDEST_GAP)


def test_labs_that_stop_at_their_first_verdict_are_right_too():
    tester = plan("uniformity", "sequential", 0.1)
    truth = explorer.family("half", tester, 0.15)
    stated, seen = answers.first_verdicts(tester, truth, 150, 1000, np.random.default_rng(0)).mean(axis=1)
    assert stated == pytest.approx(seen, abs=answers.WIDEST_GAP)


@pytest.mark.parametrize(("property", "method"), EVERY)
def test_extreme_counts_give_a_chance_short_of_certainty(property, method):
    tester = plan(property, method)
    lone = np.eye(1, 6, dtype=np.int64).reshape(tester.domain.shape)
    for counts in (lone, lone * tester.rows, lone * 10**10, lone * 0 + tester.rows):
        found = said(tester, [counts] * tester.kind.data_sets)
        assert (found is None and counts.sum() == 1) or 0 < found <= SUREST


def test_an_infinite_chi_square_is_as_sure_as_the_rows_behind_it():
    tester = explorer.plan("identity", reference=[0.5, 0.5], epsilon=0.1, rho=0.1, method="classical")
    once, twice, often, only = (
        said(tester, [counts]) for counts in ([50, 50, 1], [50, 50, 2], [50, 50, 30], [0, 0, 30])
    )
    assert 0.5 < once < 0.7 < twice < often == only == SUREST


@pytest.mark.parametrize("method", ["tuned", "paper", "sequential", "classical"])
def test_no_order_matters(method):
    rng = np.random.default_rng(0)

    def both(tester, counts, other, reordered):
        found = [[said(*each, seed) for seed in range(2)] for each in ((tester, counts), (other, reordered))]
        assert found[0] == pytest.approx(found[1], abs=1e-12)

    def plan_for(property, **domain):
        return explorer.plan(property, epsilon=0.3, rho=0.3, method=method, **domain)

    reference, order = answers.zipf(6), rng.permutation(6)
    tester = plan_for("identity", reference=reference)
    (counts,) = answers.draw([answers.tilted(reference, 0.3)], tester.rows, rng)
    both(tester, [counts], plan_for("identity", reference=reference[order]), [counts[order]])
    tester = plan("closeness", method)
    first, second = answers.draw(explorer.family("half", tester, 0.15), (tester.rows, 2 * tester.rows), rng)
    both(tester, [first, second], tester, [second[order], first[order]])
    tester = plan("independence", method)
    (table,) = answers.draw(explorer.family("checkerboard", tester, 0.15), tester.rows, rng)
    both(tester, [table], plan_for("independence", n=(2, 3)), [scipy.sparse.coo_array(table[::-1].T)])


@pytest.mark.parametrize("method", ["tuned", "sequential", "classical"])
def test_a_large_sparse_table_with_a_plain_dependence_is_clear(method):
    tester = explorer.plan("independence", n=(1500, 1500), epsilon=0.5, rho=0.4, method=method)
    table = scipy.sparse.eye_array(1500, dtype=np.int64) * tester.rows
    assert said(tester, [table]) == SUREST
