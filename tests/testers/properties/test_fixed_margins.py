"""The quick ways to a large table's statistic, against scipy and against one subset at a time."""

import numpy as np
import pytest
from scipy import stats

import explorer
from explorer.testers.numerics import fixed_margins
from explorer.testers.numerics.cells import ClippedPearson
from explorer.testers.numerics.sparse_table import SparseTable


@pytest.mark.parametrize("rows", [30, 5000, 10**7])
@pytest.mark.parametrize("cell", [ClippedPearson(0.4, 1.5, 0.1), ClippedPearson(30, 1.5, 0.6)])
def test_summing_up_to_the_clip_gives_the_hypergeometric_mean(cell, rows, monkeypatch):
    monkeypatch.setattr(fixed_margins, "FEWEST_CELLS", 0)
    totals = np.append(0, np.geomspace(1, min(rows, 20_000), 8).astype(int))
    marked, drawn = (each.ravel() for each in np.meshgrid(totals, totals))
    means = fixed_margins.null_means(cell, rows, marked, drawn)
    for a, b, mean in zip(marked, drawn, means, strict=True):
        expected = a * b / rows
        counts = np.arange(max(int(expected) - 300, 0), int(expected) + 300)
        chances = np.exp(stats.hypergeom.logpmf(counts, rows, a, b))
        assert mean == pytest.approx(chances @ cell(counts, np.array(expected)), abs=1e-6)


@pytest.mark.parametrize("fewest_cells", [0, 10**9])
def test_subsets_that_share_their_null_means_have_the_mean_of_their_statistics(fewest_cells, monkeypatch):
    tester = explorer.plan("independence", n=(40, 30), epsilon=0.2, rho=0.1)
    (joint,) = explorer.family("diagonal", tester, 0.1, marginals="zipf")
    rng, statistic = np.random.default_rng(0), tester.statistic
    table = SparseTable.of(rng.multinomial(2 * tester.rows, joint.ravel()).reshape(joint.shape))
    subsets = [table.subset(tester.rows, rng) for _ in range(5)]
    singly = np.mean([statistic.measure(subset, rng).values for subset in subsets])
    monkeypatch.setattr(fixed_margins, "FEWEST_CELLS", fewest_cells)
    assert statistic.averaged(subsets, rng).values[0, 0] == pytest.approx(singly, rel=1e-8)
