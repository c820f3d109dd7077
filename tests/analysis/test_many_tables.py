"""Three or more tables or groups, and each column's finding."""

import json

import numpy as np
import pandas as pd
import pytest

import explorer
from explorer.cli import main
from explorer.tables.counting import all_columns
from explorer.tables.counting.series import in_sequence, is_sequence, telling_parts, told_apart

SETTINGS = {"epsilon": 0.2, "rho": 0.1, "margin": 0.05, "seed": 7}


def month(number, rows=2000):
    """The colour changes for good in month 9, and the weight in month 2 alone."""
    rng = np.random.default_rng(number)
    return pd.DataFrame(
        {
            "colour": rng.choice(["red", "blue"], rows, p=[0.2, 0.8] if number >= 9 else [0.7, 0.3]),
            "weight": rng.normal(90 if number == 2 else 70, 10, rows).round(2),
            "size": rng.choice(["S", "M", "L"], rows),
        }
    )


MONTHS = {number: month(number) for number in (1, 2, 3, 9, 10, 11)}
YEAR = pd.concat([table.assign(month=number) for number, table in MONTHS.items()])


def test_groups_rise_and_each_is_set_against_the_first():
    report = explorer.compare(YEAR.sample(frac=1, random_state=0), group_column="month", **SETTINGS)
    assert list(report.against) == ["2", "3", "9", "10", "11"] and report.rows == (2000,) * 6
    assert report.summary()[0] == (
        "2 of 3 columns differ from “month 1”: “weight” in month 2; “colour” in month 9 to 11."
    )
    assert "hange" not in report.text() and "of these 15 tests" in report.summary()[-1]
    for name, pair in report.against.items():
        first, later = ((MONTHS[number].colour == "red").mean() for number in (1, int(name)))
        assert pair.columns["colour"].distance.value == pytest.approx(abs(first - later))
        assert pair.protocol is report.protocol and list(pair.against.values()) == [pair]
    assert (report.columns["weight"].table, report.columns["size"].status) == ("2", "steady")


def test_a_pair_is_what_the_protocol_gives_for_those_two_tables():
    report = explorer.compare(*MONTHS.values(), **SETTINGS)
    for pair, table in zip(report.against.values(), list(MONTHS.values())[1:], strict=True):
        alone = explorer.compare(MONTHS[1], table, protocol=report.protocol)
        numbers = ["column", "status", "finding", "distance", "distance_low", "threshold", "remark"]
        assert pair.table().select(numbers).equals(alone.table().select(numbers))


def test_a_second_pass_counts_every_table(monkeypatch):
    tables = [MONTHS[1], MONTHS[2].drop(columns="weight"), MONTHS[3], MONTHS[9]]
    whole = explorer.compare(*tables, **SETTINGS)
    monkeypatch.setattr(all_columns, "MOST_CELLS", 300)
    assert explorer.compare(*tables, protocol=whole.protocol).table().equals(whole.table())


def test_a_column_is_compared_wherever_it_is_and_has_answers():
    lacking, empty = MONTHS[3].drop(columns="colour"), MONTHS[3].assign(size=None)
    report = explorer.compare(MONTHS[1], lacking, MONTHS[9], empty, **SETTINGS)
    rows = report.table().to_pandas().set_index(["column", "table"])
    assert list(rows.loc["colour"].status) == ["skipped", "changed", "steady"]
    assert rows.loc["colour", "second"].remark == "not in second" and rows.distance.isna().sum() == 2
    assert report.columns["size"].status == "undecided" and "size" in report.measured
    assert report.summary()[0].endswith("Of the 8 tests, 1 cannot be decided from these rows.")


def test_the_command_takes_many_files_and_its_report_names_no_rare_label(tmp_path, capsys):
    paths = [tmp_path / f"sales_{number:02}.csv" for number in MONTHS]
    for path, table in zip(paths, MONTHS.values(), strict=True):
        table = table.copy()
        if path is paths[-1]:
            table.loc[:1, "colour"], table.loc[2:40, "colour"] = "Secret", "<b>"
        table.to_csv(path, index=False)
    flags = [f"--{name}={value}" for name, value in SETTINGS.items()]
    assert main(["compare", *map(str, paths), *flags, "--json", "--report", str(tmp_path / "r.html")]) == 0
    printed, page = json.loads(capsys.readouterr().out), (tmp_path / "r.html").read_text("utf-8")
    assert printed["against"]["sales_11.csv"]["columns"]["colour"]["new_labels"] == ["<b>", "Secret"]
    assert printed["against"]["sales_10.csv"]["columns"]["colour"]["new_labels"] == []
    weight = printed["columns"]["weight"]
    assert (weight["table"], weight["finding"]) == ("sales_02.csv", "large")
    assert "lies higher for “sales_02.csv”" in weight["sentence"] and weight["sentence"] in page
    assert "changed in 09 to 11" in page and "Secret" not in page and "<b>" not in page


def test_a_small_group_is_not_named_in_a_report():
    table = pd.concat([YEAR.assign(month=YEAR.month.astype(str)), month(9, 3).assign(month="Secret")])
    report = explorer.compare(table, group_column="month", **SETTINGS).without_rare_labels()
    assert "Secret" not in repr(report) + json.dumps(report.to_dict()) + report.protocol.text()


def test_no_finding_reassures_where_a_change_could_hide():
    gaps = MONTHS[3].assign(size=MONTHS[3]["size"].where(np.arange(2000) % 2 == 0))
    column = explorer.compare(MONTHS[1], gaps, **SETTINGS).columns["size"]
    assert (column.result.finding, column.finding) == ("below", "unclear")
    old, new = ({"fault": ["yes"] * count + ["no"] * (5000 - count)} for count in (10, 60))
    assert "In “fault” one answer is so common" in explorer.compare(old, new, **SETTINGS).summary()[2]


def test_order_and_names():
    assert in_sequence(["Mar", "Jan", "Feb"]) == ["Jan", "Feb", "Mar"]
    assert in_sequence(["week 10", "week 9", "week 1"]) == ["week 1", "week 9", "week 10"]
    assert in_sequence(["0.5", "-1", "0.25"]) == ["-1", "0.25", "0.5"]
    assert is_sequence(["2024-01", "2024-02"]) and not is_sequence(["Chad", "Peru"])
    assert not is_sequence(["3", "1", "2"])
    assert len(set(told_apart(["a", "a", "a (1)"]))) == 3
    assert telling_parts(["a_jan.csv", "a_jul.csv"]) == ["jan", "jul"]
    assert telling_parts(["a.csv", "a.csv.gz"]) == ["a.csv", "a.csv.gz"]
