"""A single test and a comparison put a column into the same categories, and so give it the same verdict."""

import json

import numpy as np
import pandas as pd
import pytest

import explorer
from explorer.cli import main
from explorer.tables.counting import all_columns

ASKED = {"epsilon": 0.3, "rho": 0.2}
DAY = pd.Timestamp("2024-01-01")
# From whole numbers to cells, as the first table and as the second writes them.
KINDS = {
    "labels": [lambda k: "abcdefg"[k % 7]] * 2,
    "codes": [lambda k: str(1000 + 7 * (k % 25)), lambda k: f"{1000 + 7 * (k % 25)}.0"],
    "booleans": [lambda k: str(k > 300), lambda k: str(k > 300).upper()],
    "prices": [lambda k: str(500 * (k // 150)), lambda k: f"${500 * (k // 150):,}"],
    "few decimals": [lambda k: f"{k // 100}.5", lambda k: f"{k // 100},5"],
    "decimals": [lambda k: str(k / 8), lambda k: f"{k / 8} kg"],
    "a heap": [lambda k: str(max(k - 300, 0) / 4)] * 2,
    "infinities": [lambda k: str(k / 4) if k < 550 else "inf"] * 2,
    "dates": [
        lambda k: f"{DAY + pd.Timedelta(days=k):%Y-%m-%d}",
        lambda k: f"{DAY + pd.Timedelta(days=k):%m/%d/%Y}",
    ],
}


def table(rng, write, shift, gaps):
    cells = [write(int(k)) for k in rng.integers(shift, 600 + shift, rng.integers(500, 900))]
    for row in np.flatnonzero(rng.random(len(cells)) < 0.04 * bool(gaps)):
        cells[row] = gaps[row % len(gaps)]
    return pd.DataFrame({"x": cells, "other": "same"})


def numbers(result):
    counts = [rows.tolist() for rows in result.dataset.counts]
    return result.dataset.labels, counts, result.tester.n, result.look, result.distance


def compared(first, second, **settings):
    return explorer.compare({"x": first}, {"x": second}, **ASKED | settings).columns["x"]


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("kind", KINDS)
def test_analyse_and_compare_agree(kind, seed):
    rng = np.random.default_rng([seed, len(kind)])
    gaps = [(), ("",), ("NA", "", "null"), ("n/a", "-99")][seed]
    first, second = (
        table(rng, write, shift, gaps) for write, shift in zip(KINDS[kind], (0, seed % 2 * 250), strict=True)
    )
    settings = ASKED | {"columns": "x", "missing": -99, "count_missing": bool(rng.integers(2))}
    settings["bins"] = 5 if seed == 3 and kind not in ("labels", "booleans") else None
    data = first, second
    if seed == 2:  # one table, in one notation
        second = table(rng, KINDS[kind][0], 0, gaps)
        data, settings["group_column"] = [pd.concat([first.assign(g="a"), second.assign(g="b")])], "g"
    single = explorer.analyse("closeness", *data, method="sequential", **settings)
    assert numbers(explorer.compare(*data, **settings).columns["x"].result) == numbers(single)
    assert seed % 2 or single.distance.value < 0.15  # one source, however it is written
    if len(data) == 2:
        swapped = explorer.analyse("closeness", second, first, method="sequential", **settings)
        assert swapped.dataset.codings == single.dataset.codings


def test_missing_answers_are_left_out_but_a_change_in_their_share_is_not_called_steady():
    old, new = ["a", "b"] * 900, ["a", "b", "NA"] * 900
    column = compared(old, new)
    assert (column.status, column.distance.value, column.missing) == ("undecided", 0, (0, 1 / 3))
    assert "0% → 33.3%" in column.remark and "count_missing" in column.remark
    assert compared(old, new, count_missing=True).status == "changed"
    assert compared(old, [*old, *[""] * 200]).status == "steady"
    assert "left out 900 rows (33.3%)" in str(explorer.analyse("closeness", old, new, **ASKED))


def test_a_column_without_answers_spoils_no_other():
    old = {"x": ["a", "b"] * 50, "gone": ["a"] * 100, "never": [""] * 100}
    report = explorer.compare(old, old | {"gone": [""] * 100}, **ASKED)
    assert [report.columns[name].status for name in ("gone", "never")] == ["undecided", "skipped"]


def test_the_flag_counts_the_missing_and_the_protocol_keeps_that(tmp_path, capsys):
    (data := tmp_path / "a.csv").write_text("answer\n" + "yes\nno\nNA\n" * 900)
    saved = str(tmp_path / "p.json")
    main(["test", "uniformity", str(data), "--epsilon=0.3", "--rho=0.2", "--count-missing", "--save", saved])
    capsys.readouterr()
    main(["test", "--protocol", saved, str(data), "--json"])
    assert json.loads(capsys.readouterr().out)["rows_read"] == [2700]


@pytest.mark.parametrize(
    ("others", "word", "is_label"),
    [(["DE", "FR"], "NA", True), (["YES", "NO"], "NA", False), (["+"], "-", True), (["1", "2"], "-", False)],
)
def test_the_column_can_show_that_a_word_is_a_label(others, word, is_label):
    cells = [*others, word] * 50
    assert (word in compared(cells, cells).result.dataset.labels[0]) == is_label


def test_a_references_label_is_never_missing():
    data, reference = ["NA", "other"] * 900, {"NA": 0.5, "other": 0.5}
    result = explorer.analyse("identity", data, reference=reference, **ASKED)
    assert result.distance.value == explorer.analyse(data, protocol=result.protocol).distance.value == 0


def test_more_labels_are_kept_until_the_pooled_ones_hold_under_half_of_epsilon():
    common = [f"c{k}" for k in range(30)] * 100
    old, new = (common + [f"{side}{k}" for k in range(100)] * 40 for side in "ab")
    column = compared(old, new)
    pooled = [rows[-1] / 7000 for rows in column.result.dataset.counts]
    assert column.status == "changed" and 0.14 < max(pooled) < 0.15


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (["$50", "$1,000"], ["$50", "$1"]),
        ([f"{k}.49" for k in range(8)], [f"{k}.99" for k in range(8)]),
        (list(range(10_001, 10_100, 2)), list(range(10_002, 10_101, 2))),
        ([0.0] * 150 + [k + 5.5 for k in range(100)], [0.99] * 150 + [k + 5.5 for k in range(100)]),
    ],
    ids=["thousands", "few values", "codes", "a heap"],
)
def test_the_categories_hide_no_change(old, new):
    times = 4000 // len(old)
    assert compared(old * times, new * times).status == "changed"


def test_codes_that_seldom_repeat_are_steady_only_in_chosen_bins(rng):
    old, new = rng.integers(10**5, 2 * 10**5, size=(2, 3000))
    statuses = [compared(old, new), compared(old, new, bins=10), compared(old, new + 50_000)]
    assert [column.status for column in statuses] == ["undecided", "steady", "changed"]


def test_a_column_too_varied_to_hold_is_still_counted_exactly(monkeypatch, rng):
    monkeypatch.setattr(all_columns, "MOST_CELLS", 500)
    cells = [f"rare {k}" for k in range(3000)] + ["a"] * 30_000 + ["b"] * 20_000 + [""] * 700
    column = compared(rng.permutation(cells), cells, count_missing=True)
    assert [rows.tolist() for rows in column.result.dataset.counts] == [[30_000, 20_000, 3000, 700]] * 2


def test_a_new_label_under_a_protocol_keeps_the_threshold():
    old, new = {"x": ["a", "b"] * 900}, {"x": ["a", "b", "c"] * 900}
    first = explorer.compare(old, old, **ASKED)
    column = explorer.compare(old, new, protocol=first.protocol).columns["x"]
    assert (column.status, column.new_labels) == ("changed", ("c",))
    assert column.result.look.threshold == first.columns["x"].result.look.threshold


@pytest.mark.parametrize(
    "edit", [('"seed": 7', '"seed": 8'), ('"b"', '"c"'), ('"count_missing": false', '"count_missing": true')]
)
def test_an_edited_comparison_protocol_is_refused(edit, tmp_path):
    cells, path = {"x": ["a", "b"] * 50}, tmp_path / "p.json"
    protocol = explorer.compare(cells, cells, seed=7, **ASKED).protocol
    path.write_text(json.dumps(json.loads(protocol.text()), sort_keys=True, indent=1))
    assert explorer.load(path).fingerprint() == protocol.fingerprint()
    path.write_text(protocol.text().replace(*edit))
    with pytest.raises(explorer.InputError, match="changed after it was saved"):
        explorer.load(path)
