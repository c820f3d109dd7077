import numpy as np
import pytest
from scipy import stats

import explorer
from explorer.sections.view import finished
from tests.jobs import job

DIE = explorer.plan("uniformity", n=6, epsilon=0.2, rho=0.1)


@pytest.mark.parametrize(
    "law",
    [stats.norm(30, 8), stats.uniform(5, 40), stats.expon(0, 15), stats.cauchy(30, 2), stats.poisson(25)],
)
def test_the_thresholds_follow_the_law(law):
    tester = DIE.with_threshold(law)
    places = np.arange(-10.1, 90, 0.25)
    assert tester.laws[0].level(places, 0) == pytest.approx(law.cdf(places), abs=3e-4)
    assert np.median([tester.thresholds(seed)[0] for seed in range(400)]) == pytest.approx(
        law.median(), abs=2.5
    )
    assert (tester.rows, tester.promised_rho) == (DIE.rows, None)


def test_a_protocol_keeps_a_law_with_gaps(tmp_path):
    tester = DIE.with_threshold(stats.rv_discrete(values=([10, 40], [0.5, 0.5])))
    explorer.Protocol(tester, 7).save(tmp_path / "p.json")
    assert explorer.load(tmp_path / "p.json").tester == tester
    assert {round(tester.thresholds(seed)[0], 3) for seed in range(30)} == {10, 40}


@pytest.mark.parametrize("law", ["wide", None, stats.norm(0, -1), float("nan")])
def test_what_is_no_law_is_refused(law):
    with pytest.raises(explorer.InputError):
        DIE.with_threshold(law)


@pytest.mark.parametrize(
    "changes",
    [
        {"law": "drawn", "drawn_law": (0.1, 0, 0.5, 0.9, 0, 0.2)},
        {"law": "bell", "band_low": 0.2, "band_high": 0.6},
        {"law": "planned", "band_low": 0.3, "band_high": 0.9},
        {"law": "point", "band_low": 0.4, "band_high": 0.4},
    ],
)
def test_the_disagreement_on_show_is_that_of_real_verdicts(rng, changes):
    experiment = explorer.Experiment(n=6, epsilon=0.2, family="heavy", distance=0.1, **changes)
    tester, (truth,), pairs = experiment.tester, experiment.truth, 1200
    verdicts = [
        [tester.test(counts, seed=seed).reject for counts in rng.multinomial(tester.rows, truth, 2)]
        for seed in range(pairs)
    ]
    splits = sum(first != second for first, second in verdicts)
    view = finished(job(experiment, "threshold"))
    curve = next(mark for mark in view.charts[1].marks if mark.label == "Your band")
    assert stats.binomtest(splits, pairs, np.interp(0.1, curve.x, curve.y)).pvalue > 0.002
    assert 0.1 < splits / pairs < tester.proof().disagreement + 0.03
