import math
from itertools import islice

import numpy as np
import pytest

import explorer
from explorer.charts.chart import Line
from explorer.charts.readout import readout
from explorer.export.csv_text import chart_csv
from explorer.sections.plan import terrain
from explorer.sections.plan.rows_map import MAPS
from explorer.sections.view import finished
from explorer.simulation import Cache
from explorer.tables.dataset import Reference
from explorer.testers import METHODS
from explorer.workspace.experiment import Experiment
from tests.jobs import job


def mapping(axes, cache=None, **settings):
    return job(Experiment(**settings), "map", cache, map_axes=axes)


def read(chart, x, y):
    return chart.marks[0].at(chart.x.share(x), chart.y.share(y))


def test_the_map_and_its_contours_agree_with_the_planner(monkeypatch):
    monkeypatch.setattr(terrain, "GRIDS", (3, 5, 9))
    view = finished(mapping("n-rho"))
    (chart,) = view.charts

    def rows(n, rho):
        return explorer.plan("uniformity", n=round(n), epsilon=0.1, rho=rho).rows

    assert f"{rows(100, 0.1):,} rows" in view.headline and view.progress == 1
    for n, rho in ((7, 0.3), (450, 0.017), (60_000, 0.12)):
        assert read(chart, n, rho) == pytest.approx(rows(n, rho), rel=0.04)
    contour = next(mark for mark in chart.marks if isinstance(mark, Line) and mark.label == "10,000")
    assert rows(contour.x[40], contour.y[40]) == pytest.approx(10_000, rel=0.04)


@pytest.mark.parametrize("axes", MAPS)
def test_a_click_leads_to_the_rows_that_the_readout_gave(axes):
    settings = {"property": "independence", "method": "sequential", "margin": 0.02, "solve_for": "epsilon"}
    (chart,) = finished(mapping(axes, **settings)).charts
    x, y = chart.x.at(0.37), chart.y.at(0.61)
    there = Experiment(**settings).edited(**chart.move_to(x, y))
    said = float(readout(chart, x, y)[-1][1].split()[-1].replace(",", ""))
    assert (there.solve_for, there.n2) == ("rows", 4)
    assert there.tester.rows == pytest.approx(said, rel=0.05)


@pytest.mark.parametrize("method", METHODS, ids=lambda method: f"{method.property} {method.name}")
def test_every_method_begins_with_a_coarse_map_of_its_own_rows(method):
    settings = {"property": method.property, "method": method.name, "n": 4, "n1": 2, "n2": 2}
    (chart,) = next(filter(None, mapping("epsilon-rho", **settings))).charts
    middle = {"epsilon": chart.x.at(0.5), "rho": chart.y.at(0.5)}
    assert read(chart, *middle.values()) == pytest.approx(
        Experiment(**settings, **middle).tester.rows, rel=1e-3
    )


def test_places_that_cannot_be_planned_are_marked_and_refuse_a_click():
    (chart,) = finished(mapping("n-epsilon", method="sequential", rho=0.001)).charts
    for n, epsilon in ((2, 0.7), (10**6, 0.001)):  # no distribution is so far, and too many rows
        with pytest.raises(explorer.InputError):
            explorer.plan("uniformity", n=n, epsilon=epsilon, rho=0.001, method="sequential")
        assert readout(chart, n, epsilon)[-1][1] == "Cannot be planned"
        assert chart.move_to(n, epsilon) == {}
    assert math.isfinite(read(chart, 10, 0.7))
    assert "Cannot be planned" in chart_csv(chart)


def test_a_reference_from_a_file_falls_back_to_epsilon_and_rho():
    reference = Reference(("a", "b", "c"), (0.5, 0.3, 0.2))
    settings = {"property": "identity", "method": "sequential", "reference": "file"}
    view = finished(mapping("n-rho", reference_file=reference, **settings))
    (chart,) = view.charts
    assert (chart.moves.x, chart.moves.y) == ("epsilon", "rho") and "fixes n" in view.caption
    assert np.isnan([read(chart, 0.75, 0.1), read(chart, 0.85, 0.1)]).tolist() == [False, True]


def test_moving_within_the_map_plans_nothing_anew():
    cache = Cache()
    finished(mapping("n-rho", cache, method="sequential"))
    moved, other = (
        next(islice(mapping("n-rho", cache, method="sequential", **change), 1))
        for change in ({"n": 30, "rho": 0.2}, {"epsilon": 0.2})
    )
    assert (moved.progress, other.progress) == (1, 0)


def test_a_new_tolerance_first_moves_the_last_map(monkeypatch):
    monkeypatch.setattr(terrain, "GRIDS", (3, 5))
    cache = Cache()
    finished(mapping("n-rho", cache))
    first, *_, last = filter(None, mapping("n-rho", cache, epsilon=0.25))
    assert first.predicted and first.charts[0].title.endswith("predicted")
    assert not last.predicted and "predicted" not in last.charts[0].title
    for n, rho in ((7, 0.3), (450, 0.017), (60_000, 0.12)):
        rows = explorer.plan("uniformity", n=n, epsilon=0.25, rho=rho).rows
        assert read(first.charts[0], n, rho) == pytest.approx(rows, rel=0.2)
        assert read(last.charts[0], n, rho) == pytest.approx(rows, rel=0.1)
