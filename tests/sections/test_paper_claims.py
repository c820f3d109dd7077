"""What the Paper page says is true of the state on screen, for every property and method."""

import math
import re

import numpy as np
import pytest

import explorer
from explorer.lower_bounds.instances import hard_instance
from explorer.sections.paper.lower_bound import simulated_steps
from explorer.sections.paper.results import open_questions
from explorer.sections.view import finished
from explorer.simulation import Cache
from explorer.testers import PROPERTIES
from explorer.workspace import resources
from explorer.workspace.experiment import Experiment
from tests.jobs import job

CACHE = Cache()  # the theorems draw the same plans under every method
PAIRS = [(name, method) for name, kind in PROPERTIES.items() for method in kind.methods]
SIZES = {"n": 4, "n1": 2, "n2": 3}, {"n": 300, "n1": 6, "n2": 4}
THEOREMS = {"1.3": "uniformity", "1.4": "closeness", "1.5": "closeness", "1.6": "independence"}


@pytest.fixture(autouse=True)
def few_instances(monkeypatch):
    monkeypatch.setattr(simulated_steps, "INSTANCES", 3)


def lower_bound(step, **settings):
    return finished(job(Experiment(runs=160).edited(**settings), "lower-bound", bound_step=step))


def result(name, **settings):
    return finished(job(Experiment(runs=10).edited(**settings), "results", CACHE, result=name))


def statement(view):
    return " ".join(entry.text for entry in view.charts[0].marks[0].entries)


@pytest.mark.parametrize(("property", "method"), PAIRS)
def test_a_theorem_quotes_and_draws_the_rows_of_the_method_that_it_names(property, method):
    name = next((name for name, own in THEOREMS.items() if own == property), "1.3")
    for sizes in SIZES:
        view = result(name, property=property, method=method, epsilon=0.2, rho=0.2, **sizes)
        named = view.headline.split()[0].lower()
        assert named == (method if method != "classical" else "tuned")
        n = (sizes["n1"], sizes["n2"]) if name == "1.6" else sizes["n"]
        rows = explorer.plan(THEOREMS[name], n=n, epsilon=0.2, rho=0.2, method=named).rows
        assert f"{rows:,} rows" in view.headline
        assert [mark.role for mark in view.charts[1].marks if mark.role in PROPERTIES[property].methods] == [
            named
        ]
        assert ("largest term" in view.headline) == (len(view.charts) == 3) == (name != "1.3")


@pytest.mark.parametrize(("epsilon", "rho"), [(0.2, 0.2), (0.25, 0.2), (0.2, 0.3)])
def test_settings_outside_the_papers_range_are_named(epsilon, rho):
    goal = {"epsilon": epsilon, "rho": rho, "n": 8}
    steps = finished(job(Experiment("closeness", "paper", **goal), "algorithms"))
    for words in statement(result("1.5", **goal)), lower_bound("instance", **goal).footnote, steps.footnote:
        assert ("do not cover" in words) == (max(epsilon, rho) >= 0.25)


def test_the_chance_that_the_rows_would_buy_makes_the_two_rates_equal():
    assert result("high-confidence", rho=0.2).headline.endswith("10⁻¹¹.")
    assert math.sqrt(math.log(10**11)) == pytest.approx(1 / 0.2, rel=0.02)


def test_the_slopes_of_the_open_question_are_those_of_the_plans(monkeypatch):
    monkeypatch.setattr(open_questions, "SIDES", (2, 4))
    theorem, tuned, _ = result("open", property="independence", n1=8, n2=4).charts[1].marks
    rows = [explorer.plan("independence", n=(n1, 4), epsilon=0.1, rho=0.1).rows for n1 in (8, 16)]
    rates = [(n1**2 * 4 / 0.1**6) ** (1 / 3) + math.sqrt(4 * n1) / 0.1**3 + 1 / 0.1**4 for n1 in (8, 16)]
    assert tuned.heights[0] == pytest.approx(math.log2(rows[1] / rows[0]))
    assert theorem.heights[0] == pytest.approx(math.log2(rates[1] / rates[0]))


@pytest.mark.parametrize(("property", "method"), PAIRS)
def test_a_tester_is_called_correct_only_where_its_curve_shows_that(property, method):
    said = set()
    for m in 10, 2000:
        settings = {"n": 5000 if property == "closeness" else 200, "epsilon": 0.24, "rho": 0.2, "m": m}
        view = lower_bound("acceptance", property=property, method=method, **settings)
        accepted = view.charts[0].marks[1].y
        is_correct = accepted[0] >= 0.9 and accepted[-1] <= 0.1
        assert ("is correct" in view.headline) == is_correct != ("does not apply" in view.headline)
        assert ("is open" in view.detail) == (property == "independence")
        said.add(is_correct)
    assert False in said


@pytest.mark.parametrize(("m", "applies"), [(1000, True), (5000, False)])
def test_lemma_e1_is_drawn_only_within_its_range(m, applies):
    view, reach = lower_bound("information", n=1000, m=m), 1000 / (0.1 * math.log(1000)) ** 2
    claimed = view.charts[0].marks[0]
    assert np.array_equal(np.isfinite(claimed.y), claimed.x < reach)
    assert ("does not apply" not in view.caption) == applies


def test_the_consequence_quotes_only_rows_at_which_the_tester_is_correct():
    view = lower_bound("consequence", n=200, epsilon=0.2, rho=0.2)
    errors = next(mark for mark in view.charts[1].marks if mark.role == "tuned")
    quoted = [int(each.replace(",", "")) for each in re.findall(r"with ([\d,]+\d)", view.headline)]
    assert quoted and set(quoted) <= set(errors.x[errors.y <= 0.1]) < set(errors.x)


@pytest.mark.parametrize("property", ["uniformity", "closeness"])
@pytest.mark.parametrize("m", [20, 400])
def test_the_histogram_of_counts_leaves_none_out(property, m):
    for bars in lower_bound("instance", property=property, n=1000, m=m).charts[2].marks:
        assert bars.heights.sum() == pytest.approx(1)


def test_the_last_scene_of_the_papers_lesson_takes_closeness():
    experiment = resources.lesson("paper").scenes[-2].work.experiment.edited(property="closeness")
    assert next(job(experiment, "lower-bound", bound_step="consequence")).headline


def test_a_statistic_of_one_category_meets_it_likelier_and_rarer_equally_often():
    hard, rng = hard_instance("uniformity", n=50, m=500, epsilon=0.2, xi=0.3), np.random.default_rng(0)
    first = np.array([hard.masses(rng)[0, 0] for _ in range(400)])
    assert np.mean(first > 1 / 50) == pytest.approx(0.5, abs=0.08)

    tester = explorer.plan(
        "uniformity", n=50, rows=500, epsilon=0.2, rho=0.2, statistic=lambda counts: counts[0]
    )
    for _ in range(4):
        truth = hard.truth(rng)
        runs = explorer.simulate(tester, *truth, runs=200)
        assert runs.statistics.mean() == pytest.approx(500 * truth[0][0], abs=0.8)
