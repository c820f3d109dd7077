import csv
import time
from itertools import product
from pathlib import Path

import numpy as np
import pytest

import explorer
from explorer.cli import main
from explorer.export.scripts import script
from explorer.sections.view import finished
from explorer.tables.dataset import Reference
from explorer.workspace import loading, sweep_grid
from tests.jobs import job

PEAS = Reference(("a", "b", "c"), (0.5, 0.3, 0.2))
ASKED = {"epsilon": 0.2, "rho": 0.1}


def test_each_row_is_what_plan_and_simulate_give():
    lists = {
        "n": [4, 30],
        "rho": [0.1, 0.2],
        "method": ["tuned", "paper", "sequential"],
        "distance": [0, 0.1],
    }
    rows = explorer.sweep("closeness", epsilon=0.2, family="heavy", runs=40, seed=3, **lists).to_pylist()
    assert [tuple(row[name] for name in lists) for row in rows] == list(product(*lists.values()))
    for row in rows:
        tester = explorer.plan("closeness", **{name: row[name] for name in ("n", "epsilon", "rho", "method")})
        runs = explorer.simulate(tester, *explorer.family("heavy", tester, row["distance"]), runs=40, seed=3)
        assert (row["rows"], row["problem"]) == (tester.rows, None)
        for name, rate in ("disagreement", runs.disagreement), ("rejection", runs.rejection):
            assert explorer.Estimate(row[name], row[f"{name}_low"], row[f"{name}_high"]) == rate


def test_a_pair_of_sizes_or_a_list_of_probabilities_is_one_value():
    assert explorer.sweep("independence", n=(4, 3), **ASKED).num_rows == 1
    assert explorer.sweep("independence", n=[(4, 3), (2, 2)], **ASKED)["n2"].to_pylist() == [3, 2]
    assert explorer.sweep("identity", reference=[0.5, 0.3, 0.2], **ASKED)["n"].to_pylist() == [3]
    assert (
        explorer.sweep("identity", reference=["zipf", "uniform"], n=np.array([5, 9]), **ASKED).num_rows == 4
    )


def test_it_solves_for_what_is_left_out_and_says_what_cannot_be_planned():
    hopeless, fine = explorer.sweep("uniformity", n=100, rows=[5, 5000], rho=0.1).to_pylist()
    assert hopeless["epsilon"] is None and "afford no ε" in hopeless["problem"]
    assert fine["epsilon"] == explorer.plan("uniformity", n=100, rows=5000, rho=0.1).epsilon


def test_a_statistic_of_ones_own_is_swept_beside_a_method():
    def spread(counts):
        return max(counts) - min(counts)

    table = explorer.sweep("uniformity", n=4, epsilon=0.3, rho=0.3, statistic=spread, method=["own", "tuned"])
    assert (
        table["rows"][0].as_py()
        == explorer.plan("uniformity", n=4, epsilon=0.3, rho=0.3, statistic=spread).rows
    )


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"n": [10, 1]}, "2 to"),
        ({"rho": []}, "empty"),
        ({"method": ["tuned", "tunde"]}, "tunde"),
        ({"epsilom": 0.1}, "epsilom"),
        ({"rho": None}, "two of"),
        ({"distance": 0.99}, "reaches no farther"),
        ({"n": range(2, 200), "epsilon": np.linspace(0.1, 0.2, 20)}, "3,960 combinations"),
    ],
)
def test_bad_input_is_refused(changes, words):
    with pytest.raises(explorer.InputError, match=words):
        explorer.sweep("uniformity", **{"n": 10, **ASKED} | changes)


@pytest.mark.parametrize(("n", "rows"), [(2, 30), (6, 5000), (100, 10**6), (100, 10**9)])
def test_the_worst_case_of_chi_square_splits_half_of_the_labs(n, rows):
    settings = {"n": n, "rows": rows, "epsilon": 0.1, "rho": 0.1}
    (row,) = explorer.sweep("uniformity", method="classical", distance="worst", **settings).to_pylist()
    assert row["disagreement"] > 0.485
    view = finished(
        job(explorer.Experiment(solve_for="nothing", runs=500, worst_for="classical", **settings))
    )
    assert view.solved["distance"] == row["distance"]
    assert float(view.detail.split("χ² ")[-1].rstrip("%.")) > 48.5


def test_worst_over_all_distances_looks_beyond_epsilon():
    view = finished(job(explorer.Experiment(n=2, rows=30, solve_for="nothing")))
    assert float(view.detail.split("χ² ")[-1].rstrip("%.")) > 49


@pytest.mark.parametrize("method", ["tuned", "paper", "sequential"])
def test_the_worst_case_of_a_random_threshold_is_near_the_top_of_its_curve(method):
    distances = ["worst", *np.linspace(0, 0.2, 15)]
    table = explorer.sweep("uniformity", n=6, method=method, family="heavy", distance=distances, **ASKED)
    worst, *others = table["disagreement"].to_pylist()
    assert worst > 0.9 * max(others)


def test_closing_a_sweep_stops_its_threads(monkeypatch):
    stops = []
    monkeypatch.setattr(sweep_grid, "_row", lambda each, stop: stops.append(stop) or stop.wait())
    running = sweep_grid.measured([sweep_grid.Combination(explorer.Experiment(), 0.0)] * 50, workers=2)
    while len(stops) < 2:
        next(running)
    running.close()
    time.sleep(0.05)
    assert stops[0].is_set() and len(stops) <= 4


def test_the_command_writes_the_whole_table(tmp_path, capsys):
    flags = ["sweep", "uniformity", "--n", "10,100", "--epsilon", "0.1", "--rho", "10%", "--runs", "50"]
    assert main([*flags, "--distance", "0,worst", "--csv", str(tmp_path / "out.csv")]) == 0
    table = explorer.sweep("uniformity", n=[10, 100], epsilon=0.1, rho=0.1, runs=50, distance=[0, "worst"])
    with (tmp_path / "out.csv").open(newline="", encoding="utf-8") as file:
        written = list(csv.DictReader(file))
    assert list(written[0]) == table.column_names
    assert [float(row["disagreement"]) for row in written] == table["disagreement"].to_pylist()
    assert main([*flags, "--rows", "1,000"]) == 2 and "comma" in capsys.readouterr().err


@pytest.mark.parametrize("height", ["disagreement", "worst", "false-acceptance", "rows"])
def test_the_section_and_its_script_give_the_same_table(height):
    experiment = explorer.Experiment(n=6, runs=30, sweep="rows", **ASKED)
    view = finished(
        job(experiment, "sweep", sweep_height=height, sweep_values="500, 2,000", curve_values="tuned, paper")
    )
    names = {}
    exec(script(view, None), names)
    assert names["table"].to_pylist() == view.subject.rows and len(view.subject.rows) == 4


def test_a_released_sweep_of_rows_opens_on_the_sweep_section():
    work = loading.load_whole(Path(__file__).parents[1] / "released" / "0.2.0" / "experiment-classical.json")
    assert (work.section, work.experiment.sweep) == ("sweep", "rows")
    view = finished(job(work.experiment.edited(runs=8), work.section, **work.inquiry))
    assert view.subject.axes["method"] == ["classical", "tuned"] and len(view.subject.axes["rows"]) == 13


@pytest.mark.parametrize(
    ("settings", "values"),
    [
        ({"property": "identity", "n": 6, "sweep": "reference"}, "zipf, benford, binomial, poisson"),
        ({"property": "identity", "sweep": "reference", "reference": "file", "reference_file": PEAS}, ""),
        ({"property": "identity", "n": 6, "reference": "binomial", "chance": 0.3, "sweep": "n"}, "4, 9"),
        ({"property": "independence", "sweep": "n1"}, "2, 5"),
        ({"property": "independence", "sweep": "marginals"}, ""),
        ({"property": "closeness", "n": 6, "method": "sequential", "sweep": "margin"}, "0, 0.05"),
        ({"n": 6, "sweep": "family"}, "half, heavy"),
        ({"n": 6, "sweep": "distance"}, "0, 0.1"),
        ({"n": 6, "sweep": "epsilon", "solve_for": "epsilon"}, "0.2, 0.3"),
    ],
)
def test_the_script_of_any_sweep_gives_its_numbers(settings, values):
    experiment = explorer.Experiment(runs=20, **ASKED, **settings)
    view, names = finished(job(experiment, "sweep", sweep_values=values, sweep_curves="")), {}
    exec(script(view, None), names)
    for column in "rows", "disagreement", "rejection":
        assert names["table"][column].to_pylist() == [row[column] for row in view.subject.rows]
    assert len(view.subject.rows) > 1 and not any(row["problem"] for row in view.subject.rows)


def test_the_command_names_a_reference_file_that_is_missing(capsys):
    assert main(["sweep", "identity", "--reference", "absent.csv", "--epsilon", "0.2", "--rho", "0.2"]) == 2
    assert "absent.csv: cannot be read" in capsys.readouterr().err
