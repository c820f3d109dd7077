"""The tilted tester, against normal theory and Lemma 3.9."""

import numpy as np
import pytest
from scipy import stats

from explorer.lower_bounds.asymmetric import TiltedTester, changes, disagreement


def tilted(signal, tilt):
    """`signal` is mξ²/n."""
    return TiltedTester(100, signal / 0.2**2, 0.2, tilt)


def fresh_verdicts(tester, instances, samples, rng):
    return tester.accepts(rng.poisson(instances[:, None], (len(instances), samples, tester.n)))


@pytest.mark.parametrize(("signal", "tilt"), [(0.1, 1), (1, 0.5), (10, 1), (10, 0)])
def test_the_walks_verdicts_change_as_often_as_lemma_3_9_allows(signal, tilt):
    tester, rng, steps = tilted(signal, tilt), np.random.default_rng(1), 5
    instances = tester.instances(500, rng)
    kappa = disagreement(fresh_verdicts(tester, instances, 20, rng))
    starts = rng.poisson(instances[:, None], (500, 8, tester.n))
    changed = changes(tester.walk(starts, steps, rng))
    assert changed.mean(axis=(1, 2)) == pytest.approx([kappa] * steps, abs=0.035)
    assert np.mean(changed.mean(axis=2).sum(axis=0) < 2 * steps * kappa) >= 0.5


@pytest.mark.parametrize("signal", [0.1, 1, 30])
def test_the_lopsided_testers_disagreement_is_that_of_two_correlated_normals(signal):
    tester, rng = tilted(signal, 1), np.random.default_rng(2)
    kappa = disagreement(fresh_verdicts(tester, tester.instances(3000, rng), 6, rng))
    assert kappa == pytest.approx(np.arccos(signal / (1 + signal)) / np.pi, abs=0.02)


def test_only_an_asymmetric_tester_with_many_rows_splits_the_instances():
    rng = np.random.default_rng(3)

    def share_apart(tester):
        rates = fresh_verdicts(tester, tester.instances(60, rng), 100, rng).mean(axis=1)
        return np.mean(abs(rates - rates.mean()) > 0.25)

    assert share_apart(tilted(0.01, 1)) == share_apart(tilted(100, 0)) == 0
    assert share_apart(tilted(100, 1)) > 0.8


def test_a_step_keeps_the_stationary_law():
    tester, rng = tilted(2, 1), np.random.default_rng(4)
    counts = tester.step(rng.poisson(tester.instances(500, rng)), rng)
    assert np.mean(counts <= 45) == pytest.approx(stats.poisson.cdf(45, [40, 60]).mean(), abs=0.01)
