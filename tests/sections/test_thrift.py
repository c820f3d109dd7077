"""The curve of a costly method takes fewer runs, unless that would leave it rough."""

from collections import deque

import numpy as np

import explorer
from explorer.sections.explore.exploration import Exploration
from explorer.sections.truths import truths_of
from explorer.simulation import Cache, Point
from explorer.workspace.experiment import Experiment

COSTLY = Experiment(method="sequential", n=20, distance=0.05)


def filled(experiment, cache, is_thrifty=True):
    point = Point(truths_of(experiment, cache), experiment.tester, experiment.distance, is_thrifty)
    deque(point.fill(experiment.runs), 0)
    return point


def test_a_thrifty_point_has_the_first_runs_of_simulate_whatever_was_remembered():
    filled(COSTLY, cache := Cache(), is_thrifty=False)
    fresh, again = filled(COSTLY, Cache()), filled(COSTLY, cache)
    whole = explorer.simulate(COSTLY.tester, *COSTLY.truth, seed=COSTLY.seed)
    assert fresh.count == again.count < COSTLY.runs
    assert np.array_equal(fresh.runs().statistics, whole.statistics[: fresh.count])
    assert fresh.rates().disagreement.high < COSTLY.rho


def test_a_rough_point_takes_all_the_runs():
    fixed = COSTLY.edited(threshold=0.054)
    assert filled(fixed, Cache()).count == fixed.runs


def test_the_headlines_point_and_a_quick_method_take_all_the_runs():
    exploration = Exploration(COSTLY, Cache())
    slow, quick = ({point.goal for point in curve.grid} for curve in exploration.curves)
    assert (exploration.here[0].goal, slow, quick) == (2000, {250}, {2000})
