"""Two labs shows real samples and real verdicts, for every property and method."""

import numpy as np
import pytest
from scipy import stats

import explorer
from explorer.charts.chart import Bars, Words
from explorer.sections.view import finished
from explorer.simulation import Cache
from explorer.testers import METHODS
from tests.jobs import job

DIE = explorer.Experiment(n=6, epsilon=0.2, family="heavy", distance=0.03)


def drawn(experiment, pairs, cache=None):
    return finished(job(experiment, "two-labs", cache, pairs=pairs))


def counts_on(chart):
    return [mark.heights for mark in chart.marks if isinstance(mark, Bars) and mark.style == "separate"]


def verdicts_on(chart):
    return ["Reject" in mark.text for mark in chart.marks if isinstance(mark, Words) and mark.bold]


@pytest.mark.parametrize("method", METHODS, ids=lambda method: f"{method.property} {method.name}")
def test_the_verdicts_on_screen_are_the_testers_on_the_counts_on_screen(method):
    experiment = explorer.Experiment(
        method.property, method.name, n=4, n1=2, n2=3, epsilon=0.4, rho=0.3, distance=0.2
    )
    film = drawn(experiment, 4).film
    for pair in range(4):
        _, charts = film(pair + 1)
        labs = [[each.reshape(experiment.shape) for each in counts_on(chart)] for chart in charts[:2]]
        assert verdicts_on(charts[2]) == [
            experiment.tester.test(*counts, seed=7 + pair).reject for counts in labs
        ]


def test_chi_square_judges_the_same_samples_and_the_tally_counts_what_was_shown():
    view, splits = drawn(DIE, 10), np.zeros(2, int)
    for pair in range(1, 11):
        headline, charts = view.film(pair)
        assert verdicts_on(charts[4]) == [
            stats.chisquare(*counts_on(lab)).pvalue < 0.05 for lab in charts[:2]
        ]
        splits += [len(set(verdicts_on(charts[index]))) == 2 for index in (2, 4)]
    assert f"in {splits[0]} of 10 pairs with Tuned, and in {splits[1]} with χ²" in headline
    assert splits[1] > 0


def test_nothing_is_given_away_before_its_moment():
    film = drawn(DIE, 1).film
    totals = [counts_on(film(moment)[1][0])[0].sum() for moment in (0, 0.1, 0.3, 0.5)]
    assert totals[0] == 0 < totals[1] < totals[2] < totals[3] == DIE.tester.rows
    headline, charts = film(0.7)
    assert headline.endswith("?") and not verdicts_on(charts[2]) and charts[3].title == "No pairs yet"


@pytest.mark.parametrize(
    "changes", [{}, {"method": "sequential", "distance": 0.1}, {"hold_seed": True, "distance": 0.1}]
)
def test_a_long_tally_ends_at_the_simulated_rate(changes):
    experiment = DIE.edited(**changes)
    runs = explorer.simulate(experiment.tester, *experiment.truth)
    rate = (runs.at_seed(7) if experiment.hold_seed else runs).disagreement.value
    view = drawn(experiment, 400)
    assert view.film.splits[:, 0].mean() == pytest.approx(rate, abs=3 * np.sqrt(rate * (1 - rate) / 400))
    assert ("Promised" in view.detail) != experiment.hold_seed


def test_the_pairs_are_the_same_however_they_were_drawn():
    cache = Cache()
    for pairs in (1, 30, 12):
        stepwise = drawn(DIE, pairs, cache)
    at_once = drawn(DIE, 12)
    assert stepwise.headline == at_once.headline
    assert np.array_equal(counts_on(stepwise.charts[1]), counts_on(at_once.charts[1]))
