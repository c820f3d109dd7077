"""Every example renders, and what its text claims holds for its numbers."""

import numpy as np
import pytest
from PySide6.QtGui import QImage

import explorer
from explorer.gui.rendering import render
from explorer.simulation.cache import Cache
from explorer.views.explore.page import explore
from explorer.views.view import finished
from explorer.workspace import resources


def mark(view, chart, label):
    return next(each for each in view.charts[chart].marks if each.label.startswith(label))


def runs_of(experiment):
    return explorer.simulate(experiment.tester, *experiment.truth, runs=experiment.runs, seed=experiment.seed)


def why_labs_disagree(example, view):
    assert runs_of(example).disagreement.value > 0.49


def random_threshold(example, view):
    assert mark(view, 2, "Tuned").y.max() < 0.1
    assert mark(finished(explore(example.edited(threshold=100.0), Cache())), 2, "Tuned").y.max() > 0.49


def blind_spot(example, view):
    runs = runs_of(example)
    assert runs.disagreement.value < 0.1 < 0.45 < runs.at_seed(7).disagreement.value
    assert np.median([runs.at_seed(seed).disagreement.value for seed in range(20)]) < 0.1


def price_of_rho(example, view):
    assert mark(view, 0, "Tuned").y[0] / example.tester.rows == pytest.approx(50, rel=0.1)


def too_few_rows(example, view):
    line = mark(view, 2, "Tuned")
    assert np.interp(example.tester.rows / 4, line.x, line.y) > 2 * example.rho


def one_heavy_category(example, view):
    chi_square = mark(view, 3, "Classical")
    assert np.interp(example.epsilon / 5, chi_square.x, chi_square.y) > 0.99
    assert mark(view, 2, "Tuned").y.max() < 0.1
    near, far = (runs_of(example.edited(distance=distance)).statistics.mean() for distance in (0.04, 0.08))
    assert far / near == pytest.approx(2, rel=0.1)


def paper_against_tuned(example, view):
    assert max(mark(view, 2, label).y.max() for label in ("Paper", "Pin 1")) < 0.1
    assert round(example.tester.rows / example.pinned[0].tester.rows) == 5


def flattening(example, view):
    assert mark(view, 2, "After").y[0] < mark(view, 2, "Before").y[0] / 3
    single, averaged = (float(each.label.split()[-1][:-1]) for each in view.charts[3].marks)
    assert averaged < single / 2


def lower_bound(example, view):
    line = mark(view, 0, "Tuned")
    assert np.ptp(line.x[(line.y > 0.25) & (line.y < 0.75)]) > line.x[-1] / 4


def stop_early(example, view):
    assert mark(view, 0, "Sequential").y.max() / mark(view, 0, "Tuned").value == pytest.approx(
        1 / 6, abs=0.02
    )
    fixed = finished(explore(example.edited(threshold=0.05), Cache()))
    rows, split = (mark(fixed, chart, "Sequential") for chart in (0, 1))
    assert (rows.x[rows.y.argmax()], split.x[split.y.argmax()]) == pytest.approx((0.05, 0.05), abs=0.002)
    assert (rows.y.max() > example.tester.rows / 2, split.y.max() > 0.47) == (True, True)


def real_data(distance, rejects):
    def claim(example, view):
        assert example.true_distance == pytest.approx(distance, rel=0.05)
        assert abs(runs_of(example).rejection.value - rejects) < 0.1
        assert example.credit

    return claim


digits_of_pi, flight_destinations = real_data(0.004, False), real_data(0.047, True)
benford, airport_and_month = real_data(0.09, True), real_data(0.013, False)


@pytest.mark.parametrize("name", resources.examples())
def test_an_example_renders_and_its_claims_hold(name, qapp, tmp_path):
    example = resources.open_experiment(name)
    example = example.edited(runs=100) if name == "airport-and-month" else example
    assert example.title and example.question and example.watch
    view = render(example, tmp_path / "figure.png")
    assert QImage(tmp_path / "figure.png").height() > 1000
    globals()[name.replace("-", "_")](example, view)
