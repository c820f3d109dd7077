"""Every example renders, and what its text claims holds for its numbers."""

import math
import re
from dataclasses import replace
from unittest.mock import patch

import numpy as np
import pytest
from PySide6.QtGui import QImage

import explorer
from explorer.gui.rendering import render
from explorer.sections.explore.what_if import WhatIf
from explorer.sections.plan import terrain
from explorer.sections.view import finished
from explorer.simulation import Cache
from explorer.workspace import resources
from tests.jobs import job

CACHE = Cache()  # scenes share their runs, as they do in the window


def mark(view, chart, label):
    return next(each for each in view.charts[chart].marks if each.label.startswith(label))


def scene(name, index):
    """The one so far after the named one."""
    lesson, place = resources.examples()[name]
    return resources.lesson(lesson).scenes[(place or 0) + index]


def view_of(scene, cache=CACHE):
    return finished(job(scene.work.experiment, scene.work.section, cache, **scene.work.inquiry))


def percentages(text):
    return [float(each) for each in re.findall(r"([\d.]+)%", text)]


def runs_of(experiment):
    return explorer.simulate(experiment.tester, *experiment.truth, runs=experiment.runs, seed=experiment.seed)


def why_labs_disagree(example, view):
    assert runs_of(example).disagreement.value > 0.49


def random_threshold(example, view):
    assert mark(view, 2, "Tuned").y.max() < 0.1
    fixed = scene("random-threshold", 1).work.experiment
    assert runs_of(fixed).disagreement.value > 0.48


def blind_spot(example, view):
    runs = runs_of(example)
    assert runs.disagreement.value < 0.1 < 0.45 < runs.at_seed(7).disagreement.value
    assert np.median([runs.at_seed(seed).disagreement.value for seed in range(20)]) < 0.1


def proof(example, view):
    limit, dots = mark(view, 0, "Proved limit"), mark(view, 0, "Simulated")
    assert (dots.y < 1.05 * np.interp(dots.x, limit.x, limit.y)).all() and len(dots.x) > 30
    assert mark(view, 1, "Simulated").y.max() < mark(view, 1, "Proved limit").y.max() < 0.1


def draw_a_threshold(example, view):
    assert runs_of(example.edited(band_low=0.4, band_high=0.4)).disagreement.value > 0.47
    wide = example.edited(band_low=-0.2, band_high=1.5)
    assert runs_of(wide.edited(distance=0)).rejection.value > 0.15
    assert runs_of(wide.edited(distance=wide.epsilon)).rejection.value < 0.8


def sweep(example, view):
    loose, middle, tight = (mark(view, 0, f"ρ = {rho}").y for rho in (0.2, 0.1, 0.05))
    assert middle[-1] / middle[-2] == pytest.approx(10**0.5, rel=0.1) and middle[1] < 1.2 * middle[0]
    assert middle[-1] / loose[-1] == pytest.approx(2, rel=0.1) and 3.5 < tight[0] / middle[0] < 4


def price_of_rho(example, view):
    assert mark(view, 0, "Tuned").y[0] / example.tester.rows == pytest.approx(50, rel=0.1)


def too_few_rows(example, view):
    assert (example.tester.rows * 4, example.edited(solve_for="rows").tester.rows) == (7448, 7448)
    assert runs_of(example).disagreement.value > 2 * example.rho


def one_heavy_category(example, view):
    chi_square = mark(view, 3, "χ²")
    assert np.interp(example.epsilon / 5, chi_square.x, chi_square.y) > 0.99
    assert mark(view, 2, "Tuned").y.max() < 0.1
    near, far = (runs_of(example.edited(distance=distance)).statistics.mean() for distance in (0.04, 0.08))
    assert far / near == pytest.approx(2, rel=0.1)


def paper_against_tuned(example, view):
    assert max(mark(view, 2, label).y.max() for label in ("Paper", "Tuned")) < 0.1
    assert round(example.tester.rows / example.pinned[0].tester.rows) == 5


def flattening(example, view):
    assert mark(view, 2, "After").y[0] < mark(view, 2, "Before").y[0] / 3
    single, averaged = (float(each.label.split()[-1][:-1]) for each in view.charts[3].marks)
    assert averaged < single / 2


def lower_bound(example, view):
    assert "is correct" in view.headline and percentages(view.headline)[0] > 10


def high_probability(example, view):
    replicable, confident = (mark(view, 1, name) for name in ("Replicable", "Wrong"))
    assert np.interp(0.01, replicable.x, replicable.y) > 100 * np.interp(0.01, confident.x, confident.y)


def open_independence(example, view):
    theorem, tuned = (mark(view, 1, name).heights for name in ("Theorem", "Tuned"))
    assert np.abs(theorem - tuned).max() < 0.4


def variance_lemma(example, view):
    bound, *variances = view.charts[1].marks
    assert all((each.y < bound.y).all() for each in variances) and len(variances) == 2


def stop_early(example, view):
    assert mark(view, 0, "Sequential").y.max() / mark(view, 0, "Tuned").value == pytest.approx(
        1 / 6, abs=0.02
    )
    fixed = finished(job(example.edited(threshold=0.05), "stopping-early"))
    rows, split = (mark(fixed, chart, "Sequential") for chart in (0, 1))
    assert (rows.x[rows.y.argmax()], split.x[split.y.argmax()]) == pytest.approx((0.05, 0.05), abs=0.002)
    assert (rows.y.max() > example.tester.rows / 2, split.y.max() > 0.47) == (True, True)


def two_labs(example, view):
    chi_square = explorer.simulate(example.rival("classical", rows=example.tester.rows), *example.truth)
    assert runs_of(example).disagreement.value < 0.1 and chi_square.disagreement.value > 0.49
    assert (round(example.truth[0][0], 2), example.tester.rows) == (0.2, 1142)


def tour(example, view):
    scenes = resources.lesson("tour").scenes
    thirty, promised, held = (view_of(scenes[index]).film.splits for index in (1, 4, 5))
    assert thirty[-1, 0] and 0.4 < thirty.mean() < 0.6 and promised[:, 0].mean() < 0.1
    assert held[:, 0].mean() > 0.45 and not held[:, 1].any()
    point = scenes[2].work.experiment
    assert runs_of(point).disagreement.value > 0.48
    widened = finished(job(point.edited(band_high=1.0), "threshold"))
    assert 8 < percentages(widened.headline)[0] < 13
    rejection = mark(view_of(scenes[6]), 3, "Tuned")
    assert (np.interp([0, 0.03], rejection.x, rejection.y) < [0.1, 0.5]).all()
    assert rejection.y[rejection.x >= 0.2].min() > 0.9
    tighter = scenes[8].work.experiment.edited(rho=0.05)
    assert tighter.tester.rows / example.tester.rows == pytest.approx(3.5, abs=0.05)
    for distance in (0, 0.1, 0.2):
        assert (
            runs_of(tighter.edited(method="sequential", distance=distance)).rows.value < tighter.tester.rows
        )


def ten_labs(example, view):
    tuned, chi_square = percentages(view.headline)
    assert tuned == pytest.approx(80, abs=2) and chi_square < 1


def seed_shopping(example, view):
    honest, for_reject, for_accept = percentages(view.headline)
    assert (44 < honest < 50, for_reject > 99, for_accept < 1) == (True, True, True)


def drifting_source(example, view):
    assert percentages(view.headline)[0] > 10
    with patch.object(WhatIf, "_by_distance", return_value=[]):  # the headline needs no curves
        kept, _, chi_square = percentages(view_of(scene("drifting-source", 1), Cache()).headline)
    assert (kept < 10, chi_square < 1) == (True, True)
    assert percentages(view_of(scene("drifting-source", -1)).headline)[0] > 49


def stricter_chi_square(example, view):
    stricter, usual = percentages(view.headline)
    assert stricter > 48 > 2 * usual


def rows_map(example, view):
    rows = example.tester.rows
    assert example.edited(rho=0.01).tester.rows / rows == pytest.approx(50, rel=0.1)
    assert round(example.edited(n=1000).tester.rows / rows) == 2


def algorithm_3(example, view):
    assert view.charts[0].title == example.title.partition(",")[0]


algorithm_1 = algorithm_2 = algorithm_3


def asymmetric_tester(example, view):
    assert percentages(view.headline)[0] > 45 and " 0 of 24" in view.headline
    far_past = view_of(scene("asymmetric-tester", 1))
    assert percentages(far_past.headline)[0] < 10 and "argument stops" in far_past.detail


def paper(example, view):
    assert "Theorem 1.3" in view_of(scene("paper", 1)).charts[0].title
    largest = view_of(scene("paper", 2)).charts[2].marks[0]
    assert largest.values[-1, -1] == 2 != largest.values[0, 0]


def which_columns_changed(example, view):
    statuses = {name: column.status for name, column in view.subject.columns.items()}
    assert {name for name in statuses if statuses[name] == "changed"} == {
        "time_hour",
        "air_time",
        "dep_delay",
        "arr_delay",
    }
    assert (statuses["origin"], statuses["carrier"], statuses["tailnum"]) == ("steady", "steady", "skipped")


def titanic(example, view):
    assert runs_of(example).rejection.value > 0.999 and not view.film.splits.any()


penguins = titanic


def simulated(distance, rejects):
    def claim(example, view):
        assert example.true_distance == pytest.approx(distance, rel=0.05)
        assert abs(runs_of(example).rejection.value - rejects) < 0.1
        assert example.credit

    return claim


digits_of_pi, flight_destinations = simulated(0.004, False), simulated(0.047, True)
benford, airport_and_month = simulated(0.09, True), simulated(0.013, False)


# A lesson whose first scene has a name of its own is checked under that.
NAMES = sorted(resources.examples().keys() - {"what-can-go-wrong", "the-price", "the-proof", "real-data"})


@pytest.mark.parametrize("name", NAMES)
def test_an_example_renders_and_its_claims_hold(name, qapp, tmp_path, monkeypatch):
    monkeypatch.setattr(terrain, "GRIDS", (3, 5))  # no claim is read off the map
    monkeypatch.setattr("explorer.sections.view.FRAME_SECONDS", math.inf)  # nor off an unfinished frame
    monkeypatch.setattr("explorer.gui.rendering.Cache", lambda: CACHE)
    lesson, _ = resources.open_lesson(name)
    work = resources.pictured(lesson).work
    example = work.experiment.edited(runs=100) if name == "airport-and-month" else work.experiment
    assert example.title and all(scene.text for scene in lesson.scenes)
    view = render(replace(work, experiment=example), tmp_path / "figure.png")
    assert QImage(tmp_path / "figure.png").height() > 1000
    globals()[name.replace("-", "_")](example, view)
