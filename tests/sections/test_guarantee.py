import numpy as np

import explorer
from explorer.charts.chart import Dots, Line
from explorer.sections.view import finished
from explorer.workspace import experiment_file
from tests.jobs import job

DIE = explorer.Experiment(n=6, epsilon=0.2, runs=600)


def shown(experiment):
    return finished(job(experiment, "guarantee"))


def test_the_families_lie_within_both_proved_limits_but_for_chance():
    view = shown(DIE.edited(n=50, method="paper"))
    assert view.headline.startswith("Proved") and len(view.charts) == 2
    for chart in view.charts:
        ((limit,), (dots,)) = (
            [mark for mark in chart.marks if isinstance(mark, kind)] for kind in (Line, Dots)
        )
        shares = dots.y / np.interp(dots.x, limit.x, limit.y)
        assert len(shares) > 30 and 0.8 < shares.max() < 1.1


def test_a_bound_above_rho_is_shown_as_it_is_with_an_offer_to_meet_rho():
    experiment = DIE.edited(property="closeness", n=2, epsilon=0.5, runs=20)
    view = shown(experiment)
    assert "at most 11." in view.headline
    ((_, changes),) = view.offers
    mended = shown(experiment.edited(**changes))
    assert "at most 10% of the time" in mended.headline and not mended.offers
    assert mended.solved["rows"] > view.solved["rows"]


def test_without_a_proof_the_section_says_why_and_still_simulates():
    for changes, reason in ({"method": "sequential"}, "no proof"), ({"rows": 10**11}, "Proofs reach up to"):
        view = shown(DIE.edited(runs=20, **changes))
        assert reason in view.detail and "Proved" not in view.headline
        assert [chart.title for chart in view.charts] == ["Disagreement on every family"]


def test_the_tick_is_saved_and_waits_under_a_method_without_a_proof(tmp_path):
    proved = DIE.edited(proved=True)
    experiment_file.save(proved, tmp_path / "proved.json")
    assert proved.tester.bounds and explorer.load(tmp_path / "proved.json").tester == proved.tester
    assert proved.edited(method="sequential").tester.bounds is None
    assert proved.edited(threshold=5.0).tester.promised_rho is None
