"""A tester's coins have the right laws, and fall alike under any NumPy."""

import numpy as np
import pandas  # noqa: F401  (Arrow imports it late, which fails once a test has hidden `Generator`)
import pytest
from scipy import stats

import explorer
from explorer.testers import coins, randomness
from explorer.testers.coins import Coins
from tests.released import observe


@pytest.mark.parametrize(("trials", "chance"), [(40, 0.3), (10**9, 0.5), (10**15, 0.9), (10**12, 5e-11)])
def test_binomials_have_their_law_at_any_size(trials, chance):
    drawn = Coins(1).binomial(np.full(4000, trials), chance)
    law = stats.binom(trials, chance)
    evened = law.cdf(drawn - 1) + np.random.default_rng(1).random(len(drawn)) * law.pmf(drawn)
    assert stats.kstest(evened, "uniform").pvalue > 0.001


def test_breaking_trials_down_is_exact(monkeypatch):
    monkeypatch.setattr(coins, "LARGEST", 1)
    seen = np.bincount(Coins(2).binomial(np.full(20_000, 6), 0.4), minlength=7)
    assert stats.chisquare(seen, 20_000 * stats.binom.pmf(range(7), 6, 0.4)).pvalue > 0.001
    assert Coins(2).binomial(np.array([9, 9]), np.array([0.0, 1.0])).tolist() == [0, 9]


def test_multinomials_have_their_law_and_spare_impossible_categories():
    shares = np.array([0.2, 0, 0.5, 0.3, 0])
    drawn = Coins(3).multinomial(3, shares, 20_000)
    outcomes, seen = np.unique(drawn[:, shares > 0], axis=0, return_counts=True)
    chances = stats.multinomial.pmf(outcomes, 3, shares[shares > 0])
    assert stats.chisquare(seen, 20_000 * chances).pvalue > 0.001
    assert Coins(3).multinomial(10**13, shares) / 10**13 == pytest.approx(shares, abs=1e-5)


def test_a_rate_past_32_bits_has_its_mean_and_variance():
    drawn = Coins(4).poisson(3e9, (1000, 2)).ravel()
    assert stats.kstest((drawn - 3e9) / 3e9**0.5, "norm").pvalue > 0.001


def test_subsets_are_hypergeometric():
    flipped = Coins(5)
    seen = np.bincount([randomness.subset(np.array([4, 9]), 6, flipped)[0] for _ in range(4000)])
    assert stats.chisquare(seen, 4000 * stats.hypergeom.pmf(range(5), 13, 4, 6)).pvalue > 0.001


@pytest.mark.parametrize("method", observe.METHODS)
@pytest.mark.parametrize("name", observe.DOMAINS)
def test_no_result_draws_on_a_stream_that_numpy_may_change(name, method, monkeypatch):
    tester = observe.planned(name, method)
    counts = observe.counts(tester, 3 * tester.rows)
    protocol = explorer.Protocol(tester, 7)
    expected = protocol.test(*counts)
    for changeable in ("default_rng", "Generator"):
        monkeypatch.delattr(np.random, changeable)
    result = explorer.analyse(*counts, protocol=protocol, shape="table" if counts[0].ndim == 2 else "counts")
    assert result.verdict == expected
    assert result.distance.low <= result.distance.value and result.agreement > 0


# Each of these came out under NumPy 2.0, 2.4 and 2.5.
@pytest.mark.parametrize(
    ("name", "method", "statistic"),
    [
        ("closeness", "paper", 340.5),
        ("closeness", "sequential", 0.177813163),
        ("identity", "paper", 1021.03781),
        ("independence", "tuned", 11.2614258),
        ("independence", "paper", 17.4883568),
        ("independence", "sequential", 0.147375793),
    ],
)
def test_the_statistics_that_flip_coins_never_move(name, method, statistic):
    tester = observe.planned(name, method)
    verdict = tester.test(*observe.counts(tester, 3 * tester.rows), seed=7)
    assert verdict.statistic == pytest.approx(statistic, rel=1e-7)
