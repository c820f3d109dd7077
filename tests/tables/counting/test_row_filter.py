"""Leaving out rows by a column's values, and whole columns."""

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import explorer
from explorer.common import InputError
from explorer.tables import Source

ROWS = [("Oslo", "7.0", "yes")] * 30 + [("Oslo", "8", "no")] * 20 + [("Rome", "7", "no")] * 10
ROWS += [("", "8", "yes")] * 5
NAMES = ("site", "dose", "answer")
TEXT = "\n".join(map(",".join, [NAMES, *ROWS]))
TABLE = dict(zip(NAMES, map(list, zip(*ROWS, strict=True)), strict=True))
PLAN = {"epsilon": 0.3, "rho": 0.2}


@pytest.mark.parametrize(
    ("where", "expected"),
    [
        ("site=Oslo", {"yes": 30, "no": 20}),
        (" Site != Oslo ", {"yes": 5, "no": 10}),
        (["site=Oslo", "site=Rome", "dose=7"], {"yes": 30, "no": 10}),
        ({"site": ["Rome", None]}, {"yes": 5, "no": 10}),
        ({"dose": 8}, {"yes": 5, "no": 20}),
        ("answer=no", {"no": 30}),
    ],
)
def test_every_format_keeps_the_same_rows(counts, workbook, tmp_path, where, expected):
    pq.write_table(pa.table(TABLE), tmp_path / "data.parquet")
    for source in (TEXT, workbook(data=[NAMES, *ROWS]), Source(tmp_path / "data.parquet")):
        assert counts(source, columns="answer", where=where) == expected


def test_the_rows_left_out_are_told(read, notes):
    assert "leaves out 15 of its 65 rows" in notes(TEXT, columns="answer", where="site=Oslo")
    assert read(TEXT, columns="answer", where="site=Oslo").readings[0].left_out == 15
    assert "names 'Olso', which no row has" in notes(TEXT, columns="answer", where="site!=Olso")


@pytest.mark.parametrize("where", ["site", "=Oslo", "town=Oslo", "site=oslo", ["site=Rome", "dose=8"]])
def test_a_filter_that_is_unclear_or_keeps_nothing_is_refused(read, where):
    with pytest.raises(InputError) as refusal:
        read(TEXT, columns="answer", where=where)
    assert refusal.value.field == "where"


def test_what_is_left_out_is_not_guessed_from(counts):
    assert counts(TEXT, where="site=Oslo", without="dose") == {"yes": 30, "no": 20}
    listed = "site,answer,count\nOslo,yes,30\nOslo,no,20\nRome,yes,1\nRome,no,9\n"
    assert counts(listed, where="site=Rome") == {"yes": 1, "no": 9}


def test_a_closing_row_that_the_filter_removed_takes_no_other_with_it(save):
    path = save(TEXT + "\nTotal,,\n").path
    for where, rows in (("site=Oslo", 50), ("site!=Rome", 55)):
        report = explorer.compare(path, path, where=where, columns="answer", **PLAN)
        assert report.tables.rows == (rows, rows)


def test_a_comparison_leaves_out_columns_and_its_protocol_keeps_no_filter():
    report = explorer.compare(TABLE, TABLE, where="site=Oslo", without="dose", **PLAN)
    assert list(report.columns) == ["answer"] and "Oslo" not in report.protocol.text()
    later = explorer.compare(TABLE, TABLE, protocol=report.protocol, without="answer")
    assert later.tables.rows == (65, 65)
    assert any("which the protocol compares" in note.text for note in later.notes)
