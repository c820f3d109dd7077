"""Many tables at once give the tester's own statistic."""

import numpy as np
import pytest

import explorer
from explorer.simulation.samplers.dense_tables import table_sampler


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
