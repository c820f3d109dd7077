"""The curves of rows during a drag, against the plans that follow."""

import numpy as np
import pytest

from explorer import Experiment
from explorer.charts.chart import Line
from explorer.sections.view import finished
from explorer.simulation import Cache
from tests.jobs import job

START = Experiment(property="uniformity")


@pytest.fixture(scope="module")
def cache():
    return Cache()


def after_the_start(cache, section, **changes):
    finished(job(START, section, cache))
    return [view for view in job(START.edited(**changes), section, cache) if view]


def curves(view):
    return {mark.label: mark.y for chart in view.charts for mark in chart.marks if isinstance(mark, Line)}


@pytest.mark.parametrize("section", ["costs", "results"])
@pytest.mark.parametrize("changes", [{"epsilon": 0.3}, {"rho": 0.03}])
def test_a_prediction_is_marked_and_lies_near_the_plans(cache, section, changes):
    first, last = after_the_start(cache, section, **changes)
    assert first.predicted and first.progress < 1
    assert any(chart.title.endswith(", predicted") for chart in first.charts)
    assert not any("predicted" in chart.title for chart in last.charts)
    assert curves(first).keys() == curves(last).keys() != set()
    for label, heights in curves(first).items():
        np.testing.assert_allclose(heights, curves(last)[label], rtol=0.3)


def test_a_move_along_the_axis_needs_no_prediction(cache):
    (view,) = after_the_start(cache, "costs", n=50)
    assert view.charts and not view.predicted


def test_another_propertys_curves_predict_nothing(cache):
    finished(job(START, "costs", cache))
    assert not next(job(START.edited(property="independence"), "costs", cache)).charts


@pytest.mark.parametrize("rho", [0.3, 0.31])
def test_no_plot_is_empty_and_a_missing_one_is_explained(cache, rho):
    view = finished(job(START.edited(rho=rho), "costs", cache))
    lines = [mark for chart in view.charts for mark in chart.marks if isinstance(mark, Line)]
    assert lines and all(np.isfinite(line.y).any() for line in lines)
    assert (len(view.charts) == 1) == ("no ordinary test" in view.caption) == (rho > 0.3)
