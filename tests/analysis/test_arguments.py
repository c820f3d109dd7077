"""`analyse` and `compare` take their arguments as people write them in Python."""

import pandas as pd
import pyarrow as pa
import pytest

import explorer

PLAN = {"epsilon": 0.2, "rho": 0.1, "seed": 7}
TRIAL = pd.DataFrame({"arm": [0, 1, 1, 2] * 9, "score": [1, 2, -99] * 12, "paid": [True, True, False] * 12})


@pytest.mark.parametrize(
    ("keywords", "rows"),
    [
        ({"columns": "score", "group_column": "arm", "groups": [1.0, 0]}, (18, 9)),
        ({"columns": TRIAL.columns[:1], "group_column": "paid", "groups": [False, True]}, (12, 24)),
        ({"columns": 2, "group_column": 1, "groups": TRIAL.arm.unique()[1:]}, (18, 9)),
    ],
)
def test_columns_and_groups_may_be_named_by_values(keywords, rows):
    assert explorer.analyse("closeness", TRIAL, **keywords, **PLAN).dataset.rows == rows
    assert explorer.compare(TRIAL, **keywords, **PLAN).rows == rows


@pytest.mark.parametrize(("column", "code", "left"), [("score", [-99], 24), ("arm", 0, 27)])
def test_a_missing_code_may_be_a_number(column, code, left):
    keywords = {"columns": column, "missing": code} | PLAN
    assert explorer.analyse("closeness", TRIAL, TRIAL, **keywords).dataset.rows == (left, left)
    counts = explorer.compare(TRIAL, TRIAL, **keywords).columns[column].result.dataset.counts[0]
    assert counts[-1] == len(TRIAL) - left


def test_an_index_of_labels_is_compared_as_a_column():
    table = {"site": ["Bern", "Basel"] * 5, "size": ["S"] * 10}
    report = explorer.compare(table, pd.DataFrame(table).set_index("site"), **PLAN)
    assert report.columns["site"].remark == "nothing"


@pytest.mark.parametrize(
    ("keywords", "field"), [({"groups": ["a", "b"]}, "group_column"), ({"colums": "arm"}, "colums")]
)
def test_a_keyword_that_would_do_nothing_is_refused(keywords, field):
    with pytest.raises(explorer.InputError) as refusal:
        explorer.compare(TRIAL, TRIAL, **keywords, **PLAN)
    assert refusal.value.field == field


@pytest.mark.parametrize(
    ("name", "failing"),
    [("t.csv", "csv.read_csv"), ("t.parquet", "parquet.ParquetFile"), (None, "compute.value_counts")],
)
def test_running_out_of_memory_gets_its_own_message(name, failing, tmp_path, monkeypatch):
    def exhausted(*arguments, **keywords):
        raise pa.ArrowMemoryError("malloc of size 64 failed")

    TRIAL.to_csv(tmp_path / "t.csv")
    TRIAL.to_parquet(tmp_path / "t.parquet")
    monkeypatch.setattr(f"pyarrow.{failing}", exhausted)
    table = tmp_path / name if name else TRIAL
    with pytest.raises(explorer.InputError, match="not enough memory"):
        explorer.analyse("uniformity", table, columns="arm", **PLAN)
    with pytest.raises(explorer.InputError, match="not enough memory"):
        explorer.compare(table, table, **PLAN)
