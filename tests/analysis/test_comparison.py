"""Two tables, column by column."""

import json

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

import explorer
from explorer.cli import main
from explorer.tables.coding.bins import equal_bins
from explorer.tables.counting import all_columns

SETTINGS = {"epsilon": 0.2, "rho": 0.1, "margin": 0.05, "seed": 7}


def table(seed, rows=3000):
    rng = np.random.default_rng(seed)
    return pd.DataFrame(
        {
            "id": np.arange(rows) + seed * rows,
            "code": [f"{each:x}" for each in rng.integers(2**60, size=rows)],
            "comment": [f"it was about {each} of them" for each in rng.integers(10**9, size=rows)],
            "colour": rng.choice(["red", "green", "blue"], rows),
            "score": rng.integers(1, 6, rows),
            "weight": rng.normal(70, 10, rows).round(2),
            "rate": 9.93,
            "site": "Bern",
            "day": pd.Timestamp("2024-01-01") + pd.to_timedelta(rng.integers(300, size=rows), "D"),
            "hour": [f"{each // 60}:{each % 60:02}" for each in rng.integers(360, 1200, rows)],
            "paid": rng.random(rows) < 0.3,
        }
    )


def statuses(report):
    return {name: column.status for name, column in report.columns.items()}


def distances(report):
    return {name: column.distance and column.distance.value for name, column in report.columns.items()}


def test_two_samples_of_one_source_are_steady_and_names_of_rows_are_skipped():
    report = explorer.compare(table(1), table(2), **SETTINGS)
    skipped = {name: column.remark for name, column in report.columns.items() if column.status == "skipped"}
    assert list(skipped) == ["id", "code", "comment"] and skipped["comment"] == "free text"
    assert set(statuses(report).values()) == {"steady", "skipped"}
    assert report.summary()[0] == "0 of 8 columns changed."


def test_real_changes_are_found_and_named():
    new = table(2).assign(site="Basel", extra=1).drop(columns="paid")
    new.loc[:1200, "score"] = np.nan
    new.loc[:900, "colour"] = "pink"
    new["weight"] += 10
    report = explorer.compare(
        table(1), new[new.columns[::-1]].rename(columns={"day": " Day"}), count_missing=True, **SETTINGS
    )
    assert [name for name, status in statuses(report).items() if status == "changed"] == [
        "site",
        "score",
        "weight",
        "colour",
    ]
    assert (statuses(report)["rate"], statuses(report)["day"], report.columns["colour"].new_labels) == (
        "steady",
        "steady",
        ("pink",),
    )
    assert report.columns["score"].remark == "(missing): 0% → 40%"
    assert (report.columns["extra"].remark, report.columns["paid"].remark) == (
        "only in second",
        "not in second",
    )
    assert statuses(explorer.compare(table(1), table(2).assign(rate=9.92), **SETTINGS))["rate"] == "changed"


def test_counts_are_numpys_and_the_verdict_is_the_sequential_testers():
    old, new = table(1), table(2)
    report = explorer.compare(old, new, columns=["weight"], **SETTINGS)
    (coding,) = report.protocol.codebook.codings
    counts = [np.histogram(each.weight, [-np.inf, *coding.bins.edges, np.inf])[0] for each in (old, new)]
    result = report.columns["weight"].result
    assert np.array_equal(result.dataset.counts, counts) and (abs(counts[0] / 3000 - 0.1) < 0.045).all()
    tester = explorer.plan("closeness", n=10, method="sequential", epsilon=0.2, rho=0.1, margin=0.05)
    assert result.look == tester.look(*counts, seed=7)


def test_every_way_of_saving_a_table_gives_the_same_report(tmp_path):
    old, new = table(1, 600), table(2, 600)
    new.loc[:50, ["score", "weight", "colour"]] = np.nan
    expected = distances(explorer.compare(old, new, **SETTINGS))
    old.to_parquet(tmp_path / "old.parquet")
    old.to_csv(tmp_path / "old.csv.gz", index=False, date_format="%d.%m.%Y")
    new.to_csv(tmp_path / "new.csv", index=False, sep=";", decimal=",", na_rep="NA")
    for first in (tmp_path / "old.parquet", tmp_path / "old.csv.gz", pa.table(old)):
        assert distances(explorer.compare(first, tmp_path / "new.csv", **SETTINGS)) == expected
    both = pd.concat([old.assign(half="a"), new.assign(half="b")])
    assert distances(explorer.compare(both, group_column="half", **SETTINGS)) == expected


@pytest.mark.parametrize("form", ["%d %B %Y", "%d-%b-%Y", "%b %d, %Y", "%m/%d/%Y"])
def test_dates_in_any_usual_form_and_a_row_of_totals_change_nothing(form, tmp_path):
    old, path = table(1, 300)[["colour", "day", "weight"]], tmp_path / "saved.csv"
    path.write_text(old.to_csv(index=False, date_format=form) + "Total,,21000\n")
    report = explorer.compare(old, path, **SETTINGS)
    assert (report.rows, set(distances(report).values())) == ((300, 300), {0})
    assert any("'Total'" in note.text for note in report.notes)


def test_stray_words_among_numbers_are_missing_and_named():
    weights = table(1).weight.astype(str).mask(np.arange(3000) < 30, "unknown")
    report = explorer.compare({"weight": weights}, {"weight": table(2).weight}, **SETTINGS)
    assert report.columns["weight"].missing == (0.01, 0)
    assert any("'unknown'" in note.text for note in report.notes)


def test_the_last_day_of_the_calendar_gets_a_bin():
    ends = {"valid_to": [*map(str, np.datetime64("2024-01-31") + np.arange(60)), *["9999-12-31"] * 20]}
    dataset = explorer.compare(ends, ends, **SETTINGS).columns["valid_to"].result.dataset
    assert dataset.counts[0].tolist()[-2:] == [20, 0]


def test_a_number_is_missing_only_if_it_is_named_so():
    old, new = {"score": ["1", "2", "-99"] * 9}, {"score": ["1", "2", "NA"] * 9}
    assert explorer.compare(old, new, **SETTINGS).columns["score"].distance.value > 0
    assert explorer.compare(old, new, missing=-99, **SETTINGS).columns["score"].distance.value == 0


@pytest.mark.parametrize(
    ("cells", "words"),
    [
        (["a", "-", ""], "missing: '-' and empty cells"),
        (["EU", "NA", "US"], "counted as categories: 'NA'"),
    ],
)
def test_labels_that_may_be_miscounted_are_named(cells, words):
    warning = explorer.compare({"k": cells}, {"k": cells}, **SETTINGS).warnings()[0]
    assert words in warning.text


def test_a_group_may_be_called_na_and_rows_outside_the_groups_are_counted():
    sales = {"region": ["NA", "EU", "", "EU", "AS"], "size": list("SMLSM")}
    report = explorer.compare(sales, group_column="region", groups=["NA", "EU"], **SETTINGS)
    assert report.rows == (1, 2) and "left out 2 rows" in report.warnings()[0].text
    assert explorer.compare(sales, group_column="region", **SETTINGS).tables.names == ("AS", "EU", "NA")


def test_a_sorted_table_larger_than_the_sample_still_gets_equal_bins(monkeypatch, tmp_path):
    monkeypatch.setattr(all_columns, "MOST_CELLS", 2000)
    values = {"x": np.linspace(0, 1, 300_000)}
    counts = explorer.compare(values, values, **SETTINGS).columns["x"].result.dataset.counts[0]
    assert np.array_equal(counts, [30_000] * 10)


@pytest.mark.parametrize("values", [[1e-9, 2e-9], [5.5] * 90 + [1e12], [-3.25, -3.25, 7.5], [1e300, -1e300]])
def test_odd_values_get_bins_that_keep_them_apart(values):
    distinct = np.unique(values)
    assert len(set(equal_bins("number", np.array(values), 10, np.ones(len(values))).places(distinct))) == len(
        distinct
    )


def test_a_protocol_judges_the_next_table_in_the_same_way(tmp_path, capsys):
    for number in (1, 2, 3):
        table(number).assign(weight=lambda frame, shift=number: frame.weight + 8 * shift).to_csv(
            tmp_path / f"{number}.csv", index=False
        )
    one, two, three, saved, page = (
        str(tmp_path / name) for name in ("1.csv", "2.csv", "3.csv", "p.json", "r.html")
    )
    flags = [f"--{name}={value}" for name, value in SETTINGS.items()]
    assert main(["compare", one, two, *flags, "--save", saved, "--json"]) == 0
    first = json.loads(capsys.readouterr().out)
    assert main(["compare", "--protocol", saved, two, three, "--json"]) == 0
    second = json.loads(capsys.readouterr().out)
    assert (
        first["fingerprint"]
        == second["fingerprint"]
        != explorer.compare(two, three, **SETTINGS).protocol.fingerprint()
    )
    assert second["columns"]["weight"]["status"] == "changed" and second["columns"]["id"]["distance"] is None
    assert explorer.compare(one, two, protocol=explorer.load(saved)).to_dict() == first
    assert main(["compare", one, two, *flags, "--report", one]) == 2 and not (tmp_path / page).exists()


@pytest.mark.parametrize(
    ("tables", "settings", "words"),
    [
        ([{"a": [1, 2]}], SETTINGS, "two tables"),
        ([{"a": [1, 2]}, {"b": [1, 2]}], SETTINGS, "No column"),
        ([{"a": [1, 2]}, [1, 2]], SETTINGS, "data frame"),
        ([{"a": [1, 2], "b": [1]}] * 2, SETTINGS, "one length"),
        ([{"a": [1, 2]}] * 2, {"rho": 0.1}, "needs ε"),
        ([{"a": [1, 2]}] * 2, {"protocol": "p.json", "seed": 1}, "fixes 'seed'"),
        (
            [{"a": [1, 2, 3], "g": ["x", "y", "z"]}],
            SETTINGS | {"group_column": "g", "groups": ["x"]},
            "two or more",
        ),
        ([{"a": [1, 2] * 401, "g": list(range(401)) * 2}], SETTINGS | {"group_column": "g"}, "limit is 400"),
        ([{"a": [1, 2]}, {"a": [1, 2]}, {"b": [1, 2]}], SETTINGS, "third: it has none of the columns"),
        ([{f"c{i}": [1, 2] for i in range(5001)}] * 2, SETTINGS, "limit is 5,000"),
    ],
)
def test_bad_input_is_refused_with_its_cure(tables, settings, words):
    with pytest.raises(explorer.InputError, match=words):
        explorer.compare(*tables, **settings)
