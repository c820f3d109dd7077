import numpy as np
import pandas as pd
import pytest
from scipy import stats

import explorer
from explorer.analysis.sites import Sites
from explorer.export.reports import labs_report
from explorer.sections.view import finished
from explorer.tables import Source
from explorer.workspace.data_settings import DataSettings
from tests.jobs import job

PLAN = {"epsilon": 0.1, "rho": 0.1}


def groups(first, second, rows=10_000):
    return [{"yes": round(rate * rows), "no": rows - round(rate * rows)} for rate in (first, second)]


@pytest.mark.parametrize(
    ("second", "rows", "margin", "finding"),
    [
        (0.7, 10_000, 0, "large"),
        (0.55, 10_000, 0, "small"),
        (0.55, 10_000, 0.06, "below"),
        (0.6, 10_000, 0, "present"),
        (0.5, 10_000, 0, "below"),
        (0.55, 60, 0, "unclear"),
    ],
)
def test_the_finding_follows_the_interval_under_any_seed(second, rows, margin, finding):
    results = [
        explorer.analyse("closeness", *groups(0.5, second, rows), margin=margin, seed=seed, **PLAN)
        for seed in (1, 2)
    ]
    assert [result.to_dict()["finding"] for result in results] == [finding] * 2
    assert results[0].summary()[:2] == results[1].summary()[:2]


def test_effects_are_scipys():
    effect = explorer.analyse("closeness", *groups(0.04, 0.06), **PLAN).effects["yes"]
    assert (effect.second.low, effect.second.high) == pytest.approx(
        stats.binomtest(600, 10_000).proportion_ci(method="wilson")
    )
    katz = stats.contingency.relative_risk(600, 10_000, 400, 10_000).confidence_interval()
    assert (effect.ratio.value, effect.ratio.low, effect.ratio.high) == pytest.approx((1.5, *katz), rel=0.002)
    half = 1.96 * np.sqrt((0.04 * 0.96 + 0.06 * 0.94) / 10_000)
    assert (effect.difference.low, effect.difference.high) == pytest.approx(
        (0.02 - half, 0.02 + half), abs=5e-5
    )


def test_a_rate_of_nought_gives_an_endless_ratio_and_valid_json():
    result = explorer.analyse("closeness", *groups(0, 0.2, 100), **PLAN)
    assert result.effects["yes"].ratio.low > 4 and result.effects["yes"].ratio.value == np.inf
    assert result.to_dict()["effects"]["yes"]["ratio"]["high"] > 1e300 and "inf" not in result.summary()[0]


@pytest.mark.parametrize(
    "data", [("independence", [[9900, 0], [0, 100]]), ("closeness", *groups(0, 0.02, 50_000))]
)
def test_a_tolerance_that_the_totals_cannot_reach_gives_no_reassurance(data):
    result = explorer.analyse(*data, **PLAN)
    assert (result.verdict.reject, result.finding) == (False, "present")
    assert "too coarse" in result.summary()[1] and "no reassurance" in result.summary()[2]


@pytest.mark.parametrize("method", ["sequential", "tuned", "classical"])
def test_the_rejecting_seeds_are_those_that_reject(method):
    result = explorer.analyse("closeness", *groups(0.5, 0.56, 8300), method=method, **PLAN)
    looks = [result.tester.look(*result.counts, seed=seed).verdict for seed in range(300)]
    assert result.rejecting_seeds == pytest.approx(
        np.mean([bool(each and each.reject) for each in looks]), abs=0.07
    )


def test_ordered_answers_say_which_group_lies_higher(rng):
    low, high = rng.integers(1, 6, 300), np.minimum(rng.integers(1, 8, 400), 5)
    table = pd.DataFrame({"group": ["a"] * 400 + ["b"] * 300, "score": [*high, *low]})
    result = explorer.analyse("closeness", table, columns="score", group_column="group", **PLAN)
    assert 1 - result.found.lying_higher.value == pytest.approx(
        stats.mannwhitneyu(high, low).statistic / 120_000
    )
    assert result.summary()[0].startswith("“score” lies higher for “a” than for “b”")
    words = table.assign(score=np.take(list("vwxyz"), table["score"] - 1))
    assert (
        explorer.analyse("closeness", words, columns="score", group_column="group", **PLAN).found.lying_higher
        is None
    )


def test_the_arrow_table_is_tidy():
    table = explorer.analyse("closeness", *groups(0.04, 0.06), **PLAN).table()
    assert table.select(["label", "count", "expected_share"]).to_pylist()[-1] == {
        "label": "yes",
        "count": 600,
        "expected_share": 0.05,
    }


def site(protocol, placebo, drug, names=("placebo", "drug")):
    rows = [
        (name, label, count)
        for name, counts in zip(names, groups(placebo, drug, 2000), strict=True)
        for label, count in counts.items()
    ]
    table = pd.DataFrame(rows, columns=["arm", "died", "count"])
    return explorer.analyse(
        table, protocol=protocol, columns="died", group_column="arm", count_column="count"
    )


def test_labs_agree_only_if_their_effects_point_the_same_way(tmp_path):
    protocol = explorer.Protocol(explorer.plan("closeness", n=2, method="sequential", **PLAN), 7)
    helps, helps_less, harms = (site(protocol, *rates) for rates in ((0.3, 0.1), (0.3, 0.12), (0.1, 0.3)))
    harms.save(tmp_path / "harms.json")
    opposed = Sites([helps.for_other_labs(), explorer.load(tmp_path / "harms.json")], "yes")
    assert "opposite" in opposed.headline() and "the sites differ" in opposed.pooled_in_words()
    assert opposed.effects[0].value == pytest.approx(-0.2)

    alike = Sites([helps.for_other_labs(), helps_less.for_other_labs()], "yes")
    assert alike.headline().startswith("Both labs agree")
    variances = np.array([0.21 + 0.09, 0.21 + 0.12 * 0.88]) / 2000
    pooled, p = alike.pooled
    assert pooled.value == pytest.approx(np.average([-0.2, -0.18], weights=1 / variances), abs=1e-4)
    assert p == pytest.approx(2 * stats.norm.sf(0.02 / np.sqrt(variances.sum())), abs=0.01)
    assert "Cochran" in labs_report(helps, [harms.for_other_labs("<b>")], lambda chart: b"")


def test_a_saved_result_holds_no_rare_label():
    result = explorer.analyse("closeness", {"a": 900, "b": 900, "Zebedee": 2}, {"a": 800, "b": 990}, **PLAN)
    assert set(result.for_other_labs().differences) == {"a", "b"}


@pytest.mark.parametrize(
    ("rates", "epsilon"), [((0.04, 0.04), 0.01), ((0.01, 0.07), 0.01), ((0.3, 0.5), 0.1)]
)
def test_the_windows_starting_epsilon_follows_the_pooled_totals(rates, epsilon):
    texts = ("answer,count\nyes,{yes}\nno,{no}".format(**each) for each in groups(*rates))
    sources = tuple(Source(text=text) for text in texts)
    for is_chosen, expected in (False, epsilon), (True, 0.1):
        data = DataSettings(sources, is_epsilon_chosen=is_chosen)
        assert (
            finished(job(explorer.Experiment("closeness"), "answer", data=data)).subject.tester.epsilon
            == expected
        )


def test_a_rare_baseline_needs_fewer_rows():
    experiment = explorer.Experiment("closeness", "sequential", n=2, epsilon=0.02)
    rare, even = (next(job(experiment, "costs", baseline=rate)).headline for rate in (0.04, 0.5))
    assert "against 6%" in rare
    rows = [int(each.split("it uses ")[1].split()[0].replace(",", "")) for each in (rare, even)]
    assert rows[0] < rows[1] / 2


def test_a_narrow_interval_gets_the_digits_that_tell_its_ends_apart():
    counts = {str(label): 10_000 + 200 * (label == 55) for label in range(100)}
    result = explorer.analyse("uniformity", counts, epsilon=0.05, rho=0.1)
    assert "1.020% of the rows (1.000 to 1.040%), against 1.000% expected" in str(result)


def test_successes_among_trials_are_worded_as_a_rate(tmp_path):
    (tmp_path / "ab.csv").write_text("variant,visitors,conversions\nA,20000,800\nB,20000,1200\n")
    result = explorer.analyse("closeness", tmp_path / "ab.csv", epsilon=0.01, rho=0.1)
    assert str(result).startswith("The rate of “conversions” is 6% for “B” and 4% for “A”: 2.0 points more")
