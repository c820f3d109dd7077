import json
from collections import Counter

import numpy as np
import pandas as pd
import polars as pl
import pytest
import scipy.stats

import explorer
from explorer.analysis import sentences

PLAN = {"epsilon": 0.1, "rho": 0.1, "seed": 7}
TABLE = np.array([[300, 0, 120], [80, 410, 90]])


def test_the_description_is_scipys_and_habermans():
    result, expected = explorer.analyse("independence", TABLE, **PLAN), scipy.stats.chi2_contingency(TABLE)
    assert result.chi_square == pytest.approx((expected.statistic, 2, expected.pvalue))
    assert result.cramers_v == pytest.approx(scipy.stats.contingency.association(TABLE))
    free = np.outer(1 - TABLE.sum(axis=1) / 1000, 1 - TABLE.sum(axis=0) / 1000)
    adjusted = (TABLE - expected.expected_freq) / np.sqrt(expected.expected_freq * free)
    assert result.crosstab.residuals == pytest.approx(adjusted)
    assert result.distance.value == pytest.approx(np.abs(TABLE - expected.expected_freq).sum() / 2000)
    assert result.counts_table().rows[0][1:3] == pytest.approx((300, 100 * 300 / 420))


def test_chi_square_cautions_about_small_expected_counts_only():
    few, many = (explorer.analyse("independence", table, **PLAN) for table in ([[3, 1], [2, 40]], TABLE))
    assert "75% of the cells expect fewer than 5" in sentences.chi_square(few)
    assert "unreliable" not in sentences.chi_square(many)


def test_the_titanic_reads_alike_from_a_path_frames_a_crosstab_and_pairs(data):
    counts = pd.read_csv(data("titanic"))
    rows = counts.loc[counts.index.repeat(counts["count"])].drop(columns="count")
    chosen = PLAN | {"method": "sequential"}
    first, *others = (
        *(
            explorer.analyse("independence", each, columns=["sex", "survived"], **chosen)
            for each in (data("titanic"), rows, pl.from_pandas(rows))
        ),
        explorer.analyse("independence", pd.crosstab(rows.sex, rows.survived), **chosen),
        explorer.analyse("independence", Counter(zip(rows.sex, rows.survived, strict=True)), **chosen),
    )
    assert [other.to_dict() for other in others] == [first.to_dict()] * 4
    assert first.verdict.reject
    assert "“survived” is “Yes” for 21.2% of “Male” and 73.2% of “Female”" in str(first)


def test_too_few_rows_are_no_error_and_are_described():
    samples = {"yes": 40, "no": 60}, ["no"] * 70 + ["yes"] * 30
    result = explorer.analyse("closeness", *samples, method="tuned", **PLAN)
    values = json.loads(json.dumps(result.to_dict(), allow_nan=False))
    assert (result.verdict, result.agreement, values["reject"], values["agreement"]) == (None,) * 4
    assert result.distance.low < values["distance"]["value"] == pytest.approx(0.1)
    assert f"needs {result.protocol.tester.rows:,} rows in each data set" in str(result)


def test_a_close_call_is_called_one_and_rho_is_only_ever_an_average():
    threshold = explorer.plan("uniformity", n=2, epsilon=0.1, rho=0.1, method="sequential").thresholds(7)[0]
    close, clear = (
        explorer.analyse(
            "uniformity",
            {"a": round(4600 * share), "b": round(4600 * (1 - share))},
            method="sequential",
            **PLAN,
        )
        for share in (0.502 + threshold, 0.8)
    )
    assert (close.agreement < 0.65, "close call" in close.summary()[2]) == (True, True)
    assert (clear.agreement > 0.99, "close call" in str(clear)) == (True, False)
    assert [line[:23] for line in close.summary() if "at most 10%" in line] == ["Averaged over all seeds"]


def test_a_labelled_reference_keeps_its_labels_in_a_saved_protocol(tmp_path):
    reference, counts = pd.Series({"z": 0.7, "a": 0.3}), {"a": 3000, "z": 7000}
    tester = explorer.plan("identity", reference=reference, epsilon=0.1, rho=0.1)
    for protocol in (
        explorer.Protocol(tester, 7),
        explorer.analyse("identity", counts, reference=reference, **PLAN).protocol,
    ):
        protocol.save(tmp_path / "p.json")
        again = explorer.load(tmp_path / "p.json")
        assert again.reference.labels == ("z", "a")
        assert (
            again.test(counts) == again.test([7000, 3000]) == explorer.analyse(counts, protocol=again).verdict
        )


def test_a_notebook_shows_labels_as_text():
    html = explorer.analyse("uniformity", {"<script>": 30, "b": 20}, **PLAN)._repr_html_()
    assert ("<script>" in html, "<td>&lt;script&gt;</td>" in html) == (False, True)


@pytest.mark.parametrize(
    ("arguments", "keywords", "cause"),
    [
        (("uniformity", {"a": 5}), {"epsilon": 0.1}, "a tolerance and a replicability"),
        (("uniformity", {"a": 5}), PLAN | {"colums": ["a"]}, "no keyword 'colums'"),
        (({"a": 5},), PLAN, "no property"),
        (
            ({"a": 5},),
            {"protocol": explorer.Protocol(explorer.Experiment().tester, 1), "seed": 2},
            "fixes seed",
        ),
    ],
)
def test_bad_calls_name_their_cause(arguments, keywords, cause):
    with pytest.raises(explorer.InputError, match=cause):
        explorer.analyse(*arguments, **keywords)
