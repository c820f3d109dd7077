"""Many tables at once give the tester's own statistic."""

import numpy as np
import pytest

import explorer
from explorer.simulation.samplers.dense_tables import table_sampler
from explorer.simulation.samplers.plain import TableSampler
from tests.laws import assert_same_law


@pytest.mark.parametrize("method", ["tuned", "classical"])
@pytest.mark.parametrize("marginals", ["uniform", "zipf"])
@pytest.mark.parametrize(
    ("shape", "rows"),
    [
        ((2, 2), 12),
        ((5, 5), 6000),
        ((3, 2), 10**7),
        ((24, 8), 9000),
        ((80, 24), 2000),
        ((80, 24), 25_000),
        ((2, 300), 700),
    ],
)
def test_each_table_gets_its_statistic_to_a_thousandth_of_a_deviation(shape, rows, marginals, method):
    tester = explorer.plan("independence", n=shape, epsilon=0.3, rho=0.1, rows=rows, method=method)
    (joint,) = explorer.family("diagonal", tester, 0.0, marginals=marginals)
    tables = np.random.default_rng(1).multinomial(rows, joint.ravel(), 12).reshape(12, *shape)
    fast = table_sampler(tester.statistic, joint).scores(tables)
    exact = [
        tester.statistic.score(tester.kind.checked_counts([table], tester.domain)[0], 0) for table in tables
    ]
    values = np.array([each.values[0, 0] for each in exact])
    assert fast.values[:, 0] == pytest.approx(values, abs=values.std() / 1000)
    assert fast.freedom.tolist() == [each.freedom[0] for each in exact]


@pytest.mark.parametrize("method", ["tuned", "classical"])
def test_a_batch_has_the_law_of_tables_drawn_one_at_a_time(method):
    tester = explorer.plan("independence", n=(6, 4), epsilon=0.3, rho=0.1, rows=600, method=method)
    (joint,) = explorer.family("diagonal", tester, 0.1, marginals="zipf")
    batched = explorer.simulate(tester, joint, runs=4000).statistics
    plain, rng, singly = TableSampler(tester.statistic, joint), np.random.default_rng(1), []
    while len(singly) < 600:
        singly.extend(plain.block(rng).values[:, 0])
    assert_same_law(batched, np.array(singly))
