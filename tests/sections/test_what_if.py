"""Each what-if's figure, against the verdicts of labs that draw counts and call `test`."""

import functools
import re
from dataclasses import replace

import numpy as np
import pytest
from scipy import stats

import explorer
from explorer.sections.explore.exploration import Exploration
from explorer.sections.explore.questions import WHAT_IFS, Inquiry
from explorer.sections.explore.what_if import WhatIf
from explorer.sections.view import finished
from explorer.simulation import Cache, Point
from tests.jobs import job

DIE = explorer.Experiment(n=6, epsilon=0.2, family="heavy", distance=0.1, runs=1000)
REPEATS = 900
rng = np.random.default_rng(5)


@functools.cache
def faces(distance):
    return DIE.edited(distance=distance).truth[0]


def roll(distance=0.1, factor=1):
    return rng.multinomial(round(DIE.tester.rows * factor), faces(distance))


def rejects(counts, seed, tester=DIE.tester):
    return tester.test(counts, seed=seed).reject


def asked(experiment=DIE, **inquiry):
    return finished(job(experiment, "what-if", **inquiry))


@pytest.fixture
def one_distance(monkeypatch):
    """Spares the curves by distance, for a test that reads only those along the question's control."""
    monkeypatch.setattr(WhatIf, "_by_distance", lambda *_: [])


def figure(view, label, at):
    line = next(mark for mark in view.charts[0].marks if mark.label == label)
    return np.interp(at, line.x, line.y)


def matches(shown, repeat):
    seen = np.mean([repeat(seed) for seed in range(REPEATS)])
    return shown == pytest.approx(seen, abs=0.012 + 3 * np.sqrt(shown * (1 - shown) / REPEATS))


def test_many_labs(one_distance):
    view = asked(labs=6)
    assert matches(figure(view, "Tuned", 6), lambda seed: len({rejects(roll(), seed) for _ in range(6)}) == 1)
    assert f"{figure(view, 'Tuned', 6):.1%}".replace(".0%", "%") in view.headline
    assert "at least 70%" in view.detail


def test_other_rows(one_distance):
    view = asked(DIE.edited(runs=400), what_if="rows", rows_factor=4)
    kept = figure(view, "Tuned, B keeps A's protocol", 4)
    assert kept < DIE.rho and matches(
        kept, lambda seed: rejects(roll(), seed) != rejects(roll(factor=4), seed)
    )
    own = DIE.edited(rows=round(DIE.tester.rows / 4)).tester
    again = figure(view, "Tuned, B plans again", 0.25)
    assert matches(again, lambda seed: rejects(roll(), seed) != rejects(roll(factor=0.25), seed, own))


def test_drift(one_distance):
    view = asked(what_if="drift", drift=0.05)
    assert matches(
        figure(view, "Tuned", 0.05), lambda seed: rejects(roll(), seed) != rejects(roll(0.15), seed)
    )
    assert "no longer applies" in view.detail
    assert "no longer" not in asked(DIE.edited(runs=20), what_if="drift", drift=0).detail


def test_a_seed_each():
    view = asked(DIE.edited(distance=0.04), what_if="unshared")
    assert matches(
        figure(view, "A seed each", 0.04),
        lambda seed: rejects(roll(0.04), seed) != rejects(roll(0.04), seed + REPEATS),
    )
    assert "no longer applies" in view.detail


def test_shopping_for_a_seed(one_distance):
    view = asked(what_if="seeds", seeds_tried=3)
    for label, keep in (("Wants Reject", any), ("Wants Accept", all)):

        def shop(seed, keep=keep):
            counts = roll()
            return keep(rejects(counts, 3 * seed + i) for i in range(3))

        assert matches(figure(view, label, 3), shop)


@pytest.mark.parametrize(("margin", "distance"), [(0, 0.04), (0.05, 0.085)])
def test_a_stricter_chi_square(margin, distance):
    view = asked(what_if="chi-square", strict_alpha=0.001, strict_margin=margin)
    shift = DIE.tester.rows * 6 * ((DIE.edited(distance=margin).truth[0] - 1 / 6) ** 2).sum()
    limit = stats.ncx2.isf(0.001, 5, shift) if margin else stats.chi2.isf(0.001, 5)
    line = next(mark for mark in view.charts[0].marks if mark.label.startswith("χ² at"))

    def split(_):
        first, second = (
            6 * counts.var() / counts.mean() > limit for counts in (roll(distance), roll(distance))
        )
        return first != second

    assert matches(np.interp(distance, line.x, line.y), split)
    assert line.y.max() > 0.48


@pytest.mark.parametrize("what_if", WHAT_IFS)
@pytest.mark.parametrize(
    "changes",
    [
        {"property": "closeness", "method": "sequential", "margin": 0.05},
        {"property": "independence", "n1": 2, "n2": 2, "method": "classical"},
        {"property": "identity", "threshold": 20.0, "distance": 1.0},
    ],
    ids=lambda changes: changes["property"],
)
def test_every_question_is_answered_for_other_testers(what_if, changes):
    experiment = replace(explorer.Experiment(n=4, epsilon=0.3, runs=12), family="half", **changes)
    view = asked(experiment, what_if=what_if, strict_margin=0.05)
    assert "…" not in view.headline + view.detail and view.progress == 1
    assert all(
        np.isfinite(mark.y).all() for chart in view.charts for mark in chart.marks if hasattr(mark, "y")
    )
    assert ("promise" in view.detail or what_if == "chi-square") and len(view.charts) == 2


def test_chi_square_does_not_wait_for_algorithm_2():
    experiment = explorer.Experiment("independence", "paper", epsilon=0.3, rho=0.2)
    found = Exploration(experiment, Cache(), swept=False)
    slow, quick = (Point(found.truths, tester, 0.0) for tester in found.testers)
    work = WhatIf(found, Inquiry()).work()
    while quick.count < 64:
        next(work)
    assert slow.count < 64
    here = Point(found.truths, found.tester, found.distance)
    assert 0 < slow.count == here.count  # nor do the curves wait for the headline


@pytest.mark.parametrize("votes", [4, 5])
def test_a_majority_is_what_labs_that_vote_get(rng, votes):
    experiment = explorer.Experiment(n=6, epsilon=0.2, distance=0.03, runs=4000)
    rival, (truth,) = experiment.rival_tester, experiment.truth
    rejects = stats.chisquare(rng.multinomial(rival.rows, truth, (4000, 2, votes)), axis=-1).pvalue < 0.05
    verdicts = rejects.sum(axis=-1) + rng.uniform(-0.4, 0.4, (4000, 2)) > votes / 2
    view = asked(experiment, what_if="majority", votes=votes)
    shown = float(re.search(r"in ([\d.]+)%", view.headline)[1])
    assert shown == pytest.approx(100 * np.mean(verdicts[:, 0] != verdicts[:, 1]), abs=3)
    assert view.charts[1].marks[2].y.max() > 0.48
