import numpy as np
import pytest
import scipy.stats

import explorer
from explorer.simulation.samplers import cell_samplers
from explorer.simulation.samplers.lookup import poisson_lookup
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
