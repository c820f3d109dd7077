"""Proofs of planned testers, and plans that are proved."""

import json
from dataclasses import astuple, replace

import numpy as np
import pytest

import explorer
from explorer.analysis import sentences
from explorer.analysis.plan_wording import promised
from explorer.cli import main
from explorer.export.reports import report
from explorer.testers import Bounds

BENFORD = explorer.reference("benford", 9)
DIE = {"n": 6, "epsilon": 0.2, "rho": 0.1}


@pytest.mark.parametrize(
    ("property", "method", "domain", "most"),
    [
        ("uniformity", "tuned", {"n": 2}, 1.03),
        ("uniformity", "tuned", {"n": 100_000}, 1.01),
        ("uniformity", "paper", {"n": 100}, 1),
        ("closeness", "tuned", {"n": 10}, 1.1),
        ("closeness", "tuned", {"n": 10_000}, 1.02),
        ("closeness", "paper", {"n": 1000}, 1.1),
        ("identity", "tuned", {"reference": BENFORD}, 1.08),
        ("identity", "tuned", {"reference": explorer.reference("zipf", 20_000)}, 1),
        ("identity", "paper", {"reference": BENFORD}, 1),
    ],
)
def test_a_default_plan_is_proved_near_its_rho_and_above_its_simulation(property, method, domain, most):
    tester = explorer.plan(property, epsilon=0.1, rho=0.1, method=method, **domain)
    proof = tester.proof()
    assert proof.disagreement <= most * 0.1 and max(proof.false_rejection, proof.false_acceptance) < 0.07
    runs = explorer.simulate(tester, *explorer.family("half", tester, 0.06), runs=100)
    assert 0 < runs.disagreement.low < proof.disagreement
    assert tester.bounds is None


@pytest.mark.parametrize(
    "settings",
    [
        {"property": "independence", "n": (2, 2)},
        {"property": "closeness", "n": 5, "method": "classical"},
        {"property": "uniformity", "n": 5, "method": "sequential"},
    ],
)
def test_other_methods_have_no_proof(settings):
    assert explorer.plan(epsilon=0.2, rho=0.1, **settings).proof() is None
    with pytest.raises(explorer.InputError, match="Only the Tuned and Paper methods") as error:
        explorer.plan(epsilon=0.2, rho=0.1, proved=True, **settings)
    assert error.value.field == "proved"


def test_a_fixed_threshold_splits_some_source_evenly_and_cannot_be_planned_as_proved():
    assert explorer.plan("uniformity", threshold=20, **DIE).proof().disagreement == 0.5
    with pytest.raises(explorer.InputError, match="planned threshold"):
        explorer.plan("uniformity", threshold=20, proved=True, **DIE)


def test_too_many_rows_are_refused():
    with pytest.raises(explorer.InputError, match="up to 10,000,000,000 rows"):
        explorer.plan("uniformity", rows=10**11, **DIE).proof()


@pytest.mark.parametrize(
    ("property", "method", "domain", "most"),
    [
        ("uniformity", "tuned", {"n": 1000}, 1.03),
        ("closeness", "tuned", {"n": 2}, 1.3),
        ("closeness", "paper", {"n": 10}, 1.35),
        ("identity", "tuned", {"reference": [0.5, 0.5]}, 1.3),
    ],
)
def test_a_proved_plan_has_the_fewest_rows_that_meet_rho(property, method, domain, most):
    settings = {"epsilon": 0.4, "rho": 0.1, "method": method, **domain}
    default, tester = (explorer.plan(property, proved=proved, **settings) for proved in (False, True))
    assert (
        tester.bounds == tester.proof().bounds and max(astuple(tester.bounds)) == tester.promised_rho <= 0.1
    )
    assert tester.rows <= most * default.rows
    assert explorer.plan(property, rows=int(0.98 * tester.rows), proved=True, **settings).promised_rho > 0.1
    assert len(tester.laws[0].knots) == len(default.laws[0].knots)  # the paper's law stays even


def test_a_proved_plan_solves_for_epsilon_or_rho_too():
    rows = explorer.plan("uniformity", proved=True, **DIE).rows
    assert explorer.plan("uniformity", n=6, rows=rows, rho=0.1, proved=True).epsilon == pytest.approx(
        0.2, 0.01
    )
    solved = explorer.plan("uniformity", n=6, rows=rows, epsilon=0.2, proved=True)
    assert 0.099 < solved.rho == solved.proof().disagreement <= 0.1


def test_a_quoted_bound_is_never_rounded_down():
    tester = explorer.plan("uniformity", n=6, epsilon=0.2, rho=0.0125, proved=True)
    assert promised(tester) == 0.013


def test_a_protocol_keeps_the_bounds_and_a_report_quotes_them(tmp_path, capsys):
    path = tmp_path / "protocol.json"
    flags = ["plan", "uniformity", "--n", "6", "--epsilon", "0.2", "--rho", "0.1", "--proved"]
    main([*flags, "--seed", "7", "--save", str(path), "--json"])
    printed, protocol = json.loads(capsys.readouterr().out), explorer.load(path)
    assert protocol.tester == explorer.plan("uniformity", proved=True, **DIE)
    assert (
        Bounds(**printed["bounds"])
        == protocol.tester.bounds
        == Bounds(**json.loads(path.read_text())["bounds"])
    )
    main(flags)
    assert "disagree at most 10% of the time (proved)" in capsys.readouterr().out

    page = report(explorer.analyse(dict.fromkeys("abcdef", 500), protocol=protocol), lambda chart: b"")
    assert "at most 10% of the time (proved)" in page and "A lab falsely rejects at most" in page


def test_only_a_proof_that_still_applies_is_called_one():
    counts = [{"yes": 900, "no": 900}] * 3
    settings = {"n": 2, "epsilon": 0.4, "rho": 0.1}
    default, proved = (explorer.plan("closeness", proved=each, **settings) for each in (False, True))

    def promise(tester, groups):
        return sentences.promise(explorer.analyse(*counts[:groups], protocol=explorer.Protocol(tester, 7)))

    assert "10% of the time (proved)" in promise(proved, 2)
    assert "(simulated)" in promise(default, 2) and "(simulated)" in promise(proved, 3)
    overstated = replace(default, bounds=Bounds(0.01, 0.01, 0.01), promised_rho=0.01)
    assert f"{np.ceil(1000 * default.proof().disagreement) / 10:g}% of the time (proved)" in promise(
        overstated, 2
    )
