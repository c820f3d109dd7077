import re
from dataclasses import replace

import numpy as np
import pytest

import explorer
from explorer import Experiment
from explorer.charts.chart import Line
from explorer.charts.readout import readout
from explorer.common import words
from explorer.export.csv_text import chart_csv
from explorer.export.scripts import script
from explorer.sections.explore.exploration import Exploration
from explorer.sections.paper.algorithms.flattening import FIRST_STAGE_FIRES
from explorer.sections.paper.lower_bound import simulated_steps
from explorer.sections.plan import typical
from explorer.sections.view import finished
from explorer.simulation.cache import Cache
from explorer.simulation.truths.families import FAMILIES
from explorer.tables import Source
from explorer.testers.properties.registry import METHOD_TITLES
from explorer.workspace import experiment_file
from explorer.workspace.data_settings import DataSettings
from explorer.workspace.numbered_places import named_place
from tests.jobs import job

QUICK = Experiment(runs=100)
ALGORITHM_2 = {
    "property": "independence",
    "method": "paper",
    "epsilon": 0.3,
    "rho": 0.2,
    "pool": 3,
    "repetitions": 9,
}


def printed(code, capsys):
    exec(code, {})
    return capsys.readouterr().out


@pytest.mark.parametrize(
    "changes",
    [
        {},
        {"property": "closeness", "method": "paper", "family": "noisiest", "threshold": 400.0},
        {"property": "identity", "method": "classical", "alpha": 0.01, "solve_for": "epsilon"},
        {"property": "independence", "marginals": "zipf", "worst_for": "classical"},
        {"law": "bell", "band_low": 0.1, "band_high": 0.4},
        {"law": "point"},
        {"property": "independence", "family": "light", "marginals": "zipf", "distance": 0.9},
        {"method": "sequential", "n": 3, "margin": 0.01, "rho": 0.005},
        {"family": "own", "own": ((1.0, 1.2, 0.9),), "own_name": "'''", "distance": None},
    ],
)
def test_the_copied_script_gives_the_numbers_on_screen(changes, capsys):
    view = finished(job(QUICK.edited(**changes)))
    own, rival = re.findall(r"disagreement: (.*?)% (\(.*\))", printed(script(view, None), capsys))
    shown = re.findall(r"([\d.]+)%", re.sub(r"\(.*?\)", "", view.headline))
    expected = [min(float(each[0]), 50) for each in (own, rival)]
    assert sorted(map(float, shown)) == pytest.approx(sorted(expected), abs=0.051)


def test_the_other_pages_scripts_give_their_numbers(data, capsys):
    plan = next(job(QUICK, "costs"))
    assert plan.headline.startswith(f"{int(printed(script(plan, None), capsys).split()[0]):,} rows")
    for step, digits in (("walk", 3), ("information", 2)):
        view = finished(job(QUICK, "lower-bound", bound_step=step))
        assert (
            words.number(float(printed(script(view, None), capsys).split()[3 - digits]), digits)
            in view.headline
        )
    files = DataSettings((Source(data("flights_origin_month")),), method="paper")
    view = finished(job(QUICK.edited(**ALGORITHM_2), "answer", data=files))
    assert printed(script(view, None), capsys).strip() == str(view.subject.verdict)


def test_the_script_of_an_older_plan_loads_it(tmp_path, capsys):
    older = replace(QUICK, saved_tester=QUICK.edited(rows=9999).tester)
    experiment_file.save(older, tmp_path / "e.json")
    assert printed(script(next(job(older, "costs")), tmp_path / "e.json"), capsys).startswith("9999 ")


def curve(view, label):
    return next(
        mark for mark in view.charts[2].marks if isinstance(mark, Line) and mark.label.startswith(label)
    )


def test_predicted_curves_come_first_and_are_near_the_simulated_ones():
    frames = job(Experiment())
    first, last = next(frames), finished(frames)
    assert (first.predicted, last.predicted, last.progress) == (True, False, 1)
    predicted, simulated = curve(first, "Tuned"), curve(last, "Tuned")
    assert np.interp(simulated.x, predicted.x, predicted.y) == pytest.approx(simulated.y, abs=0.012)


def test_a_fixed_threshold_climbs_to_a_half_even_where_the_peak_is_narrow():
    view = finished(job(Experiment(rho=0.01, runs=500, threshold=700.0)))
    assert curve(view, "Tuned").y.max() > 0.48
    assert "Nothing is promised" in view.detail


def test_the_numbers_do_not_depend_on_what_ran_before():
    finished(job(QUICK.edited(runs=700, distance=0.05), cache=(cache := Cache())))
    warm, cold = finished(job(QUICK, cache=cache)), finished(job(QUICK))
    assert list(map(chart_csv, warm.still(40))) == list(map(chart_csv, cold.still(40)))


def inside(experiment, cache=None):
    return job(experiment, "algorithms", cache, algorithm="Inside Algorithm 2")


def test_the_offered_setting_makes_the_first_stage_fire():
    experiment = QUICK.edited(property="independence", method="paper")
    assert "cannot fire" in next(inside(experiment)).caption
    firing = next(view for view in inside(experiment.edited(**FIRST_STAGE_FIRES)) if view and view.charts)
    stage = firing.charts[0]
    assert not firing.offers
    assert stage.laws[0].level(stage.scores.values[:, 0], 0).mean() > 0.2


CORNERS = [
    {
        "property": name,
        "method": method,
        "family": family,
        "n": 2,
        "n1": 2,
        "n2": 2,
        "epsilon": 0.3,
        "rho": 0.5,
        "distance": 1.0,
    }
    for name, families in FAMILIES.items()
    for method, family in zip(list(METHOD_TITLES) * 3, families, strict=False)
] + [
    {"property": "identity", "method": "classical", "family": "outside", "sweep": "rows"},
    {"property": "identity", "reference": "binomial", "n": 3000, "distance": 0.0},
    {"family": "own", "own": ((1.0, 1.0),), "distance": None},
    {"rows": 2, "threshold": -1e9},
    *(
        {"method": "sequential", "n": 2, "n1": 2, "n2": 2, "page": page, "section": section} | more
        for page, section in (("explore", 0), ("explore", 1), ("plan", 0), ("plan", 1), ("bounds", 4))
        for more in (
            {"rows": 2, "margin": 0.09},
            {"property": "independence", "epsilon": 0.001, "rho": 0.001},
        )
    ),
    {"page": "plan", "section": 1, "property": "independence", "method": "classical"},
    {"page": "plan", "property": "independence", "plan_axis": "epsilon", "rho": 0.5},
    *({"page": "bounds", "section": step, "property": "closeness", "n": 2, "xi": 0.0} for step in range(6)),
    *(
        {"page": "bounds", "section": step, "property": "identity", "m": 10**7, "xi": 1.0}
        for step in range(4)
    ),
]


@pytest.mark.parametrize("changes", CORNERS, ids=lambda changes: " ".join(map(str, changes.values())))
def test_corners_give_charts_with_sound_axes(changes, monkeypatch):
    monkeypatch.setattr(typical, "SIMULATED_CELLS", 0)  # the fewest runs, as on the other pages
    monkeypatch.setattr(typical, "WORST_SHARES", (0.5,))
    monkeypatch.setattr(simulated_steps, "INSTANCES", 4)
    experiment = Experiment(runs=10).edited(**changes)
    section, inquiry = named_place(vars(experiment))
    frames = job(experiment, section, **inquiry)
    first = next(view for view in frames if view)
    last = finished(iter([first, *frames]))
    assert last.charts
    for chart in (*first.still(3), *last.still(3), *last.beside):
        assert all(-np.inf < axis.low < axis.high < np.inf for axis in (chart.x, chart.y))
        assert (
            "nan" not in str(readout(chart, chart.x.at(0.5), chart.y.at(0.5))) + last.headline + last.detail
        )


def test_stopping_early_shows_the_plan_before_slow_runs():
    first = next(job(Experiment(method="sequential", n=10_000), "stopping-early"))
    assert "slow at this size" in first.headline


def test_chi_squares_peak_does_not_wait_for_algorithm_2():
    found = Exploration(Experiment(n1=30, n2=20).edited(**ALGORITHM_2), Cache())
    slow, rival = found.curves
    while max((point.rates().disagreement.value for _, point in rival.measured()), default=0) < 0.45:
        next(found.work)
    assert np.median([point.count for point in slow.points.values()]) < 30


def test_a_slow_algorithm_2_draws_predicted_curves_before_any_run():
    first = next(job(Experiment(n1=30, n2=20).edited(**ALGORITHM_2)))
    assert first.predicted and first.progress == 0
    assert any(getattr(chart, "marks", ()) for chart in first.charts)


def test_inside_a_slow_algorithm_2_shows_its_plan_before_any_run_but_not_once_it_has_some():
    experiment = Experiment(n1=30, n2=20, runs=10).edited(**ALGORITHM_2)
    frames = inside(experiment, cache := Cache())
    first = next(frames)
    assert (first.charts, first.solved["rows"]) == ((), experiment.tester.rows)
    assert next(filter(None, frames)).charts
    assert next(inside(experiment.edited(threshold=5.0), cache)).charts


@pytest.mark.parametrize("family", FAMILIES["independence"])
def test_the_picture_of_a_large_table_shows_its_dependence(family):
    view = next(job(QUICK.edited(property="independence", n1=240, n2=80, family=family)))
    joint, product = (chart.marks[0].values for chart in view.beside)
    assert np.abs(joint / product - 1).max() > 0.05


def test_predicted_mean_rows_are_near_the_simulated_ones():
    frames = job(Experiment(method="sequential", n=10, margin=0.01, runs=100), "stopping-early")
    predicted, simulated = (
        next(mark for mark in view.charts[0].marks if mark.label == "Sequential")
        for view in (next(frames), finished(frames))
    )
    assert np.interp(simulated.x, predicted.x, predicted.y) == pytest.approx(simulated.y, rel=0.2)


def test_the_plan_page_gives_sequentials_typical_rows_and_their_slope(monkeypatch):
    monkeypatch.setattr(typical, "MOST_CELLS", 2)  # the means at other n are not read here
    view = finished(job(Experiment("closeness", "sequential", n=2, margin=0.02), "costs"))
    tester = view.experiment.tester
    at_null = explorer.simulate(tester, [0.5, 0.5], [0.5, 0.5]).rows.value
    assert float(re.search(r"([\d,]+) at 0", view.headline)[1].replace(",", "")) == pytest.approx(
        at_null, rel=0.08
    )
    assert "the margin of 0.02 is 5% against 7%" in view.detail
    lines = {mark.label: mark for mark in view.charts[0].marks}
    for label, slope in (("Sequential, at most", -2), ("Mean at the worst distance", -1.1)):
        assert np.polyfit(np.log(lines[label].x[:5]), np.log(lines[label].y[:5]), 1)[0] == pytest.approx(
            slope, abs=0.1
        )


def test_a_terms_name_keeps_clear_of_the_setting():
    chart = finished(job(Experiment(n=10_000), "results", result="1.4")).charts[2]
    _, *names, dot = chart.marks
    assert len(names) == 3
    for name in names:
        across, up = (
            chart.x.share(name.x) - chart.x.share(dot.x[0]),
            chart.y.share(name.y) - chart.y.share(dot.y[0]),
        )
        assert max(abs(across), abs(up)) > 0.15
