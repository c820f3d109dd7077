import numpy as np
import pytest
import scipy.stats

import explorer
from explorer.simulation.samplers import cell_samplers, looks
from explorer.simulation.samplers.lookup import category_lookup, poisson_lookup
from explorer.simulation.samplers.plain import TableSampler
from explorer.testers.statistic import Scores
from tests.benchmarks.settings import Setting
from tests.laws import assert_same_law


def drawn(source, runs, rng):
    blocks = []
    while sum(len(block.values) for block in blocks) < runs:
        blocks.append(source.block(rng))
    return Scores.joined(blocks).values[:, -1]


@pytest.mark.parametrize("fast", [cell_samplers.LookupSampler, cell_samplers.OccupancySampler])
@pytest.mark.parametrize("name", ["uniformity", "closeness", "identity"])
@pytest.mark.parametrize("method", ["tuned", "paper", "classical"])
@pytest.mark.parametrize(("n", "rows", "family"), [(3, 6, "half"), (30, 16, "heavy")])
def test_fast_samplers_have_the_plain_samplers_law(fast, name, method, n, rows, family, rng):
    tester = Setting(name, n, 0.3, 0.3, "uniform").plan(method, rows=rows)
    kinds = cell_samplers.CellKinds(
        tester.statistic, tester.kind.checked_truth(explorer.family(family, tester, 0.2), tester.domain)
    )
    assert_same_law(drawn(fast(kinds), 4000, rng), drawn(cell_samplers.PlainSampler(kinds), 4000, rng))


def test_lookup_draws_poisson_counts_even_from_a_tiny_table(rng):
    counts = poisson_lookup(np.array([0.3, 12.0]), 4).draw(np.arange(2), 40_000, rng)
    for rate, column in zip((0.3, 12.0), counts.T, strict=True):
        assert_same_law(column, rng.poisson(rate, 40_000))


@pytest.mark.parametrize("rows", [9, 500])
def test_tables_are_multinomial(rows, rng):
    tester = explorer.plan("independence", n=(4, 3), epsilon=0.3, rho=0.3, rows=rows)
    joint, total = rng.dirichlet(np.ones(12)).reshape(4, 3), np.zeros((4, 3))
    for _ in range(1000):
        table = TableSampler(tester.statistic, joint).table(rng)
        total[table.row, table.column] += table.counts
    assert scipy.stats.chisquare(total.ravel(), 1000 * rows * joint.ravel()).pvalue > 1e-3


@pytest.mark.parametrize("name", ["uniformity", "closeness", "identity"])
@pytest.mark.parametrize("method", ["tuned", "classical"])
def test_a_coin_has_the_plain_samplers_law(name, method, rng):
    tester = Setting(name, 2, 0.3, 0.3, "uniform").plan(method, rows=12)
    truth = tester.kind.checked_truth(explorer.family("half", tester, 0.2), tester.domain)
    coin = cell_samplers.fastest(tester.statistic, truth)
    plain = cell_samplers.PlainSampler(cell_samplers.CellKinds(tester.statistic, truth))
    assert isinstance(coin, cell_samplers.CoinSampler)
    assert_same_law(drawn(coin, 4000, rng), drawn(plain, 4000, rng))


@pytest.mark.parametrize(
    ("chance", "rows"), [(0, 7), (0.3, 7), (0.9, 7), (1, 10**6), (1e-5, 10**6), (0.5, 10**6), (0.999, 10**6)]
)
def test_a_coins_counts_are_binomial(chance, rows, rng):
    tester = explorer.plan("uniformity", n=2, epsilon=0.3, rho=0.3, rows=rows)
    coin = cell_samplers.fastest(tester.statistic, [np.array([chance, 1 - chance])])
    counts = coin.counts(0, rng)
    assert (counts.sum(axis=1) == rows).all()
    if chance in (0, 1):
        assert (counts[:, 0] == chance * rows).all()
    else:
        assert_same_law(counts[:, 0], rng.binomial(rows, chance, 4000))


def test_the_rows_between_looks_are_multinomial_whether_drawn_singly_or_as_counts(rng):
    shares, steps = np.array([0.6, 0, 0.3, 0.0999, 0.0001, 0]), np.array([[1], [40], [60], [3]])
    counts = looks._fresh(steps, shares, category_lookup(shares), 3000, rng)
    assert (counts.sum(axis=2) == steps).all() and not counts[..., shares == 0].any()
    for look, (rows,) in enumerate(steps):
        assert_same_law(
            counts[look] @ [1, 0, 7, 50, 0, 0], rng.multinomial(rows, shares, 3000) @ [1, 0, 7, 50, 0, 0]
        )
