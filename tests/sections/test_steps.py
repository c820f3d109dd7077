"""Step by step shows the tester's own computation."""

import numpy as np
import pytest
from scipy import stats

import explorer
from explorer.charts.chart import Bars, Dots, Words
from explorer.sections.paper.algorithms import algorithm_1, algorithm_2, algorithm_3, pictures
from explorer.sections.paper.algorithms.section import recorded_run
from explorer.sections.truths import truths_of
from explorer.sections.view import finished
from explorer.simulation import Cache
from explorer.testers import METHODS
from explorer.testers.properties.algorithm_2 import flattening
from tests.jobs import job


def small(property, method, **changes):
    settings = {
        "n": 8,
        "n1": 2,
        "n2": 3,
        "epsilon": 0.4,
        "rho": 0.3,
        "distance": 0.2,
    }
    return explorer.Experiment(property, method, **settings | changes)


def run_of(experiment):
    return recorded_run(experiment, truths_of(experiment, Cache()))


def heights(chart):
    return [mark.heights for mark in chart.marks if isinstance(mark, Bars)]


@pytest.mark.parametrize("large", [{}, {"n": 300, "n1": 14, "n2": 30}], ids=["small", "large"])
@pytest.mark.parametrize("method", METHODS, ids=lambda method: f"{method.property} {method.name}")
def test_every_step_draws_and_the_last_has_the_testers_own_statistic(method, large):
    experiment, cache = small(method.property, method.name, **large), Cache()
    for algorithm in ("Algorithm 1", "Algorithm 2"):
        views = [
            finished(job(experiment, "algorithms", cache, step=step, algorithm=algorithm))
            for step in range(9)
        ]
        assert len({view.headline for view in views}) == views[0].limits["step"] + 1
        assert all(
            chart.x.low < chart.x.high and chart.y.low < chart.y.high
            for view in views
            for chart in view.charts
        )
    verdict = experiment.tester.test(*run_of(experiment).counts, seed=experiment.seed)
    (dot,) = (mark for mark in views[-1].charts[1].marks if isinstance(mark, Dots))
    assert dot.x == verdict.statistic
    assert views[-1].headline.startswith("Reject" if verdict.reject else "Accept")


@pytest.mark.parametrize(
    "method",
    [each for each in METHODS if each.statistic.formula],
    ids=lambda method: f"{method.property} {method.name}",
)
def test_the_terms_add_up_to_the_statistic_less_their_mean_under_the_null(method):
    run = run_of(small(method.property, method.name))
    statistic = run.tester.statistic
    total = statistic.contributions(run.notes.get("reduced", run.counts)).sum()
    centre = getattr(getattr(statistic, "uniform", statistic), "centre", 0)
    if (method.property, method.name) == ("independence", "tuned"):
        (table,) = run.counts
        shuffled = stats.random_table(table.sum(axis=1), table.sum(axis=0), seed=1).rvs(4000)
        centre = np.mean([statistic.contributions([each]).sum() for each in shuffled])
    assert total - centre == pytest.approx(
        run.verdict.statistic, abs=0.1 if method.name == "tuned" and run.counts[0].ndim == 2 else 1e-9
    )


@pytest.mark.parametrize("seed", range(6))
def test_algorithm_3s_halves_are_of_the_data_in_its_own_order(seed):
    run = run_of(small("closeness", "paper", seed=seed, rows=20, solve_for="nothing"))
    _, halving, terms, *_ = algorithm_3.steps(run)
    (x, x2), (y, y2) = map(heights, halving.charts)
    assert np.array_equal([x + x2, y + y2], run.counts)
    shown = terms.charts[1].marks[1].to
    assert np.array_equal(shown, abs(x - y) + abs(x2 - y2) - abs(x - x2) - abs(y - y2))
    assert shown.sum() == run.verdict.statistic


@pytest.mark.parametrize("seed", range(4))
def test_algorithm_1s_pieces_are_those_of_a_run_that_algorithm_2_averaged(seed, monkeypatch):
    monkeypatch.setattr(algorithm_1, "FINEST", (0, 0))
    run = run_of(small("independence", "paper", seed=seed))
    steps, pools = list(algorithm_1.steps(run)), run.notes["stage_pools"][0][1]
    pieces = [mark for mark in steps[4].charts[0].marks if isinstance(mark, Words)]
    counts = np.array([piece.text.split(":") for piece in pieces], int).T
    values = run.notes["stage_runs"][0][1]
    assert np.isclose(values, flattening.marking_mean(counts).sum()).any()
    assert values.mean() == run.verdict.stages[1].statistic
    rows, columns = np.array([(int(3 - piece.y), int(piece.x)) for piece in pieces]).T
    for side in (0, 1):  # each piece lies in the cell that its samples came from
        drawn = algorithm_2.dense(rows, columns, counts[side], (3, 2))
        assert (drawn <= algorithm_2.dense(pools.row, pools.column, pools.counts[side], (3, 2))).all()


def test_differences_of_counts_have_whole_ticks():
    assert pictures.stems("", "paper", np.array([0, -1])).y.whole
    assert not pictures.stems("", "paper", np.array([0, -0.5])).y.whole
