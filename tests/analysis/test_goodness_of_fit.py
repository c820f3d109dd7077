"""Ratios, the binomial, the Poisson and fitted parameters, against scipy."""

import json

import numpy as np
import pytest
import scipy.stats

import explorer
from explorer.cli import main
from explorer.export.scripts import _for_verdict

ASKED = {"epsilon": 0.1, "rho": 0.1}
PEAS = {"RY": 315, "Rg": 108, "wY": 101, "wg": 32}
DICE = dict(enumerate([185, 1149, 3265, 5475, 6114, 5194, 3067, 1331, 403, 105, 18]))
GENOTYPES = {"AA": 309, "Aa": 463, "aa": 228}
EQUILIBRIUM = {"AA": 292.14, "Aa": 496.72, "aa": 211.14}


def fit(counts, reference, **more):
    return explorer.analyse("identity", counts, reference=reference, **ASKED | more)


@pytest.mark.parametrize(
    "ratio", [[9, 3, 3, 1], "9:3:3:1", " 4.5 : 3/2 : 1.5 : 0.5", np.array([900, 300, 300, 100])]
)
def test_weights_are_probabilities_in_a_plan_and_a_sweep(ratio):
    tester = explorer.plan("identity", reference=ratio, **ASKED)
    assert tester == explorer.plan("identity", reference=[9 / 16, 3 / 16, 3 / 16, 1 / 16], **ASKED)
    assert explorer.sweep("identity", reference=ratio, **ASKED)["rows"].to_pylist() == [tester.rows]


@pytest.mark.parametrize("ratio", [{"wg": 1, "RY": 9, "Rg": 3, "wY": 3}, "wg:RY:Rg:wY = 1:9:3:3"])
def test_a_ratio_is_matched_by_label(ratio):
    result, (value, p) = (
        fit(PEAS, ratio),
        scipy.stats.chisquare([*PEAS.values()], np.array([9, 3, 3, 1]) * 556 / 16),
    )
    assert result.chi_square == pytest.approx((value, 3, p))
    assert result.cramers_v == pytest.approx((value / 556 / 3) ** 0.5)


@pytest.mark.parametrize(
    ("reference", "more", "words"),
    [
        ([0.56, 0.19, 0.19, 0.05], {}, "add up to 1, not 0.99"),
        ([0, 0], {}, "adds up to 0"),
        ("9:3:3:1", {}, "RY:Rg:wY:wg = …:…:…:…"),
        ("a:b = 9:3:1", {}, "2 labels and 3 numbers"),
        ("9::1", {}, "is no ratio"),
        ("a:b = x:y", {}, "is no ratio"),
        ("binomal", {}, "or one of: uniform"),
        ("nowhere.csv", {}, "cannot be read"),
        ("9:-1", {}, "negative"),
        ("poisson", {}, "needs its mean"),
        ("binomial", {}, "needs its number of trials"),
        ("binomial", {"trials": 3, "chance": "1/0"}, "success is '1/0'"),
        ("binomial", {"trials": 3, "n": 3}, "one more category"),
        ("zipf", {"n": 4, "mean": 2}, "Only the reference 'poisson'"),
        (PEAS, {"fitted": 3}, "nothing to test"),
        (PEAS, {"fitted": -1}, "whole number"),
    ],
)
def test_refusals(reference, more, words):
    with pytest.raises(explorer.InputError, match=words):
        fit(PEAS, reference, **more)


def test_a_binomial_counts_from_zero_however_it_is_given():
    shares = scipy.stats.binom(12, 1 / 3).pmf(range(13))
    value, p = scipy.stats.chisquare([*DICE.values(), 0, 0], shares * 26306)
    array = explorer.reference("binomial", trials=12, chance=1 / 3)
    assert (array, type(array.sum()), type(2 * array)) == (pytest.approx(shares), np.float64, np.ndarray)
    for result in fit(DICE, array), fit(DICE, "binomial", trials=12, chance="1/3"):
        assert result.chi_square == pytest.approx((value, 12, p))
    assert "12 trials and chance 1/3" in result.domain_note.text
    assert explorer.reference("binomial", 5) == pytest.approx(scipy.stats.binom(4, 0.5).pmf(range(5)))


def test_a_poissons_tail_takes_larger_values_also_under_its_protocol(tmp_path):
    law, counts = scipy.stats.poisson(1.2), {0: 300, 1: 350, 2: 230, 3: 80, 4: 30, 5: 9, 11: 1}
    result = fit(counts, "poisson", mean=1.2, n=4)
    value, p = scipy.stats.chisquare([300, 350, 230, 120], 1000 * np.append(law.pmf(range(3)), law.sf(2)))
    assert (result.chi_square, result.warnings()) == (pytest.approx((value, 3, p)), [])
    result.protocol.save(tmp_path / "p.json")
    again = explorer.analyse({"0": 300, "1": 350, "2": 230, "3": 80, "4+": 40}, protocol=tmp_path / "p.json")
    assert again.chi_square == result.chi_square
    assert again.protocol.tester.look(counts, seed=result.protocol.seed) == result.look
    with pytest.raises(explorer.InputError, match="n = 3 categories"):
        fit({"0": 300, "1": 350, "2 or more": 350}, "poisson", mean=1.2)


@pytest.mark.parametrize("mean", [0.001, 0.61, 3.87, 500])
def test_a_poissons_usual_tail_is_the_last_with_one_per_cent(mean):
    shares, law = explorer.reference("poisson", mean=mean), scipy.stats.poisson(mean)
    start = len(shares) - 1
    assert shares == pytest.approx(np.append(law.pmf(range(start)), law.sf(start - 1)))
    assert law.sf(start) < 0.01 <= (shares[-1] if start > 1 else 1)


def test_a_fitted_parameter_takes_a_degree_of_freedom_and_the_promise(tmp_path, capsys):
    value, p = scipy.stats.chisquare([*GENOTYPES.values()], [*EQUILIBRIUM.values()], ddof=1)
    plain, result = (fit(GENOTYPES, EQUILIBRIUM, method="classical", fitted=each) for each in (0, 1))
    assert result.chi_square == pytest.approx((value, 1, p))
    assert (plain.reject, result.reject, result.cramers_v) == (False, True, plain.cramers_v)
    result.protocol.save(tmp_path / "p.json")
    assert explorer.load(tmp_path / "p.json").test(GENOTYPES).reject
    assert "fitted" not in plain.protocol.text()
    exec(_for_verdict(result, None), {})
    assert "Reject" in capsys.readouterr().out

    assert "afford" not in str(fit(GENOTYPES, EQUILIBRIUM, fitted=1, epsilon=0.02, method="tuned").shortage)
    result = fit(GENOTYPES, EQUILIBRIUM, fitted=1, epsilon=0.3)
    assert result.verdict
    assert (result.to_dict()["promised_rho"], result.agreement) == (None, None)
    assert "another lab would fit another reference" in repr(result)
    assert "Replicable verdict" not in repr(result)
    with pytest.raises(explorer.InputError, match="no reference whose parameters"):
        explorer.analyse("uniformity", GENOTYPES, fitted=1, **ASKED)


def test_there_is_no_cramers_v_where_it_measures_no_size():
    assert fit(DICE, "binomial", trials=99).cramers_v is None
    assert fit({"a": 5000, "b": 5000, "c": 1}, {"a": 1e8, "b": 1e8, "c": 1}).cramers_v is None
    assert fit({"a": 100}, {"a": 1, "b": 1}).cramers_v == pytest.approx(1)


def test_the_commands(tmp_path, capsys):
    data, protocol = tmp_path / "dice.csv", tmp_path / "p.json"
    data.write_text("hits,count\n" + "".join(f"{label},{count}\n" for label, count in DICE.items()))
    asked = "--epsilon=0.1", "--rho=0.1", "--json"
    binomial = "--reference=binomial", "--trials=12", "--chance=1/3"

    def freedom(*words):
        assert main(["test", *map(str, words)]) == 0
        return json.loads(capsys.readouterr().out)["chi_square"]["freedom"]

    assert freedom("identity", data, *binomial, *asked, "--fitted=1") == 11
    assert (
        main(["plan", "identity", "--reference=poisson", "--mean=4", "--n=8", *asked, f"--save={protocol}"])
        == 0
    )
    capsys.readouterr()
    assert freedom(data, "--protocol", protocol, "--json") == 7
    assert main(["plan", "identity", "--reference=9:3:3:1", *asked]) == 0
    assert json.loads(capsys.readouterr().out)["n"] == 4
