"""Figures about several labs, against enumeration and against real verdicts."""

from itertools import combinations, product

import numpy as np
import pytest

import explorer
from explorer.simulation import many_labs

GRID = (np.arange(40) + 0.5) / 40


def verdicts_by_seed(levels):
    """Runs × seeds, for levels that are multiples of 1/40."""
    seeds = np.array(list(product(GRID, repeat=levels.shape[1])))
    return (levels[:, None, :] > seeds).any(axis=2)


def coarse_levels(runs, stages, seed):
    return np.clip(np.random.default_rng(seed).integers(-15, 45, (runs, stages)), 0, 40) / 40


@pytest.mark.parametrize("stages", [1, 2])
@pytest.mark.parametrize("labs", [2, 3, 5, 9])
def test_unanimity_is_that_of_every_choice_of_runs_under_every_seed(stages, labs):
    levels = coarse_levels(9, stages, labs)
    verdicts = verdicts_by_seed(levels)
    alike = [
        (verdicts[list(chosen)] == verdicts[chosen[0]]).all(axis=0).mean()
        for chosen in combinations(range(9), labs)
    ]
    assert many_labs.unanimous(levels, labs).value == pytest.approx(np.mean(alike), abs=1e-8)


@pytest.mark.parametrize("stages", [1, 2])
def test_two_kinds_of_lab_disagree_as_every_pair_of_their_runs_does(stages):
    first, second = coarse_levels(7, stages, 1), coarse_levels(11, stages, 2)
    splits = verdicts_by_seed(first)[:, None] != verdicts_by_seed(second)
    assert many_labs.disagreement_between(first, second).value == pytest.approx(splits.mean(), abs=1e-8)


def test_the_intervals_cover():
    rng, covered = np.random.default_rng(0), []
    for _ in range(200):
        first, second = rng.random((2, 150, 1))
        # For uniform levels the range of k has mean (k − 1)/(k + 1); and E|U − V/2| = 1/3.
        estimates = many_labs.unanimous(first, 5), many_labs.disagreement_between(first, second / 2)
        covered.append([each.low <= 1 / 3 <= each.high for each in estimates])
    assert (np.mean(covered, axis=0) > 0.92).all()
    assert all(each.high - each.low < 0.25 for each in estimates)


def test_runs_of_two_labs_are_unanimous_unless_they_disagree_and_bad_arguments_are_refused():
    tester = explorer.plan("uniformity", n=6, epsilon=0.2, rho=0.1)
    runs = explorer.simulate(tester, *explorer.family("half", tester, 0.1), runs=300)
    assert runs.unanimous(2).value == pytest.approx(1 - runs.disagreement.value)
    assert runs.unanimous(1).value == 1
    other = explorer.simulate(explorer.plan("uniformity", n=6, epsilon=0.3, rho=0.1), [1 / 6] * 6, runs=10)
    for call, words in (
        (lambda: runs.unanimous(301), "more runs"),
        (lambda: runs.unanimous(0), "number of labs"),
        (lambda: runs.disagreement_with(other), "one tester"),
        (lambda: runs.disagreement_with(tester), "one tester"),
    ):
        with pytest.raises(explorer.InputError, match=words):
            call()
