"""One value is one label in every format, and a workbook's oddities do no harm."""

import zipfile
from datetime import date, datetime, time, timedelta, timezone
from decimal import Decimal

import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pyreadstat
import pytest

from explorer.common.errors import InputError
from explorer.common.labels import respellings
from explorer.tables import ReadOptions, Source, dataset_of
from explorer.tables.formats import typed

ZONE = timezone(timedelta(hours=1))
VALUES = {
    ("false", "true"): [False, True],
    ("09:30:00", "12:00:00.25"): [time(9, 30), time(12, 0, 0, 250_000)],
    ("2024-01-31", "9999-12-31"): [date(2024, 1, 31), date(9999, 12, 31)],
    ("2024-01-31", "2024-01-31 09:30:00"): [datetime(2024, 1, 31), datetime(2024, 1, 31, 9, 30)],
    ("2024-01-31 00:00:00+01:00",): [datetime(2024, 1, 31, tzinfo=ZONE)],
    ("0", "1.5", "10"): [Decimal("0"), Decimal("1.5"), Decimal("10")],
}


@pytest.mark.parametrize("labels", VALUES)
def test_one_label_in_every_format(tmp_path, save, workbook, labels):
    values = VALUES[labels] * 2
    table = pa.table({"k": values})
    pq.write_table(table, tmp_path / "data.parquet")
    sources = [
        values,
        table,
        tmp_path / "data.parquet",
        save(pd.DataFrame({"k": values}).to_csv(index=False)),
    ]
    if not getattr(values[0], "tzinfo", None):
        sources.append(workbook(Data=[["k"], *([value] for value in values)]))
    for source in sources:
        assert dataset_of([source], ReadOptions(), samples=1, variables=1).labels == (labels,)


@pytest.mark.parametrize(
    ("labels", "known"),
    [
        (["true", "false"], ["True", "False"]),
        (["0", "1.5", "2"], ["0E-10", "1.5000000000", "2.0000000000"]),
        (["1", "1.25"], ["1.0", "1.25"]),
        (["09:30:00"], ["09:30:00.000000"]),
        (["09:30:00"], ["9:30"]),
        (["2024-01-31 09:30:00"], ["2024-01-31T09:30:00"]),
        (["2024-01-31 00:00:00+01:00", "2024-01-31 09:30:00+01:00"], ["2024-01-31", "2024-01-31 09:30:00"]),
        (["2024-01-31 09:30:00.5+00:00"], ["2024-01-31 09:30:00.500Z"]),
    ],
)
def test_other_spellings_of_a_value_match(labels, known):
    assert [respellings(labels, known).get(label, label) for label in labels] == known


@pytest.mark.parametrize(
    ("labels", "known"),
    [(["1.9", "1.10"], ["1.1"]), (["007", "1.5"], ["7"]), (["true", "True"], ["true"]), (["Yes"], ["yes"])],
)
def test_other_labels_do_not(labels, known):
    assert not respellings(labels, known)


def test_samples_are_matched_by_value(counts):
    assert counts("k,n\n1.5,1\n2,2\n", "k,n\n1.50,3\n2.00,4\n", samples=2)[1] == {"1.5": 3, "2": 4}


def test_parquet_timestamps_far_away(counts, tmp_path):
    path, odd = tmp_path / "data.parquet", pa.array([1], pa.timestamp("ms", "Mars/Olympus"))
    pq.write_table(pa.table({"k": [datetime(9999, 12, 31)]}), path, use_deprecated_int96_timestamps=True)
    assert counts(Source(path)) == {"9999-12-31": 1}
    pq.write_table(pa.table({"k": ["a"], "when": odd}), path)
    assert counts(Source(path), columns=["k"]) == {"a": 1}


@pytest.mark.parametrize("format", ["sav", "zsav", "dta"])
def test_spss_and_stata(read, counts, tmp_path, monkeypatch, format):
    monkeypatch.setattr(typed, "BLOCK_ROWS", 4)
    frame = pd.DataFrame({"q": [1, 2, 2, 3, 9] * 4, "day": date(2024, 1, 31), "word": "é"})
    source, labels = Source(tmp_path / "data"), {"q": {1: "yes", 2: "no"}}
    if format == "dta":
        frame["q"] = frame.q.astype(object).replace(9, "a")
        pyreadstat.write_dta(
            frame, source.path, variable_value_labels=labels, missing_user_values={"q": ["a"]}
        )
    else:
        declared = {"missing_ranges": {"q": [9]}, "compress": format == "zsav"}
        pyreadstat.write_sav(frame, source.path, variable_value_labels=labels, **declared)
    assert counts(source, columns=["q"]) == {"3": 4, "no": 8, "yes": 4}
    assert counts(source, columns=["word", "day"], variables=2) == {("é", "2024-01-31"): 20}
    source.path.write_bytes(source.path.read_bytes()[:300])
    with pytest.raises(InputError, match="file cannot be read"):
        read(source)


@pytest.fixture
def edited(workbook):
    def edited(rows, merges=(), **cells):
        source = workbook(Data=rows)
        book = openpyxl.load_workbook(source.path)
        for name, value in cells.items():
            book.active[name] = value
            book.active[name].data_type = "e" if value.startswith("#") else "s"
        for merge in merges:
            book.active.merge_cells(merge)
        book.save(source.path)
        return source

    return edited


@pytest.mark.parametrize("error", ["#SPILL!", "#NULL!"])
def test_an_error_is_a_missing_answer(counts, edited, error):
    assert counts(edited([["k"], ["a"], ["a"]], A4=error), count_missing=True) == {"(missing)": 1, "a": 2}


def test_merged_labels_hold_for_each_row_but_merged_counts_do_not(counts, edited):
    rows = [[], [None, "k", "m", "count"], [None, 2023, "x", 1], [None, None, "y", 2], [None, 2024, "x", 4]]
    assert counts(edited(rows, ["B3:B4"]), columns=["k"]) == {"2023": 3, "2024": 4}
    with pytest.raises(InputError, match="is empty"):
        counts(edited(rows, ["B3:B4", "D3:D4"]), columns=["k"])


def test_a_far_cell_is_named(read, edited):
    with pytest.raises(InputError, match="as far as Z900000"):
        read(edited([["k"], ["a"], ["a"]], Z900000="note"))


@pytest.fixture
def ods(tmp_path):
    def ods(*rows):
        body = "".join(
            row if "table-row" in row else f"<table:table-row>{row}</table:table-row>" for row in rows
        )
        table = f'<office:spreadsheet><table:table table:name="S">{body}</table:table></office:spreadsheet>'
        with zipfile.ZipFile(tmp_path / "data.ods", "w") as archive:
            archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
            archive.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
            archive.writestr("content.xml", f"<office:document-content>{table}</office:document-content>")
        return Source(tmp_path / "data.ods")

    return ods


def cell(kind, value):
    return f'<table:table-cell office:value-type="{kind}" office:{kind}-value="{value}"/>'


def test_opendocument(counts, ods):
    cells = cell("time", "PT09H30M00S"), cell("date", "2024-01-31T09:30:00"), cell("boolean", "true")
    gap = '<table:table-row table:number-rows-repeated="1000000"><table:table-cell/></table:table-row>'
    assert list(counts(ods(*cells, gap), header=0)) == ["09:30:00", "2024-01-31 09:30:00", "true"]
    with pytest.raises(InputError, match="as far as AA1000004"):
        counts(ods(*cells, gap, f'<table:table-cell table:number-columns-repeated="26"/>{cells[0]}'))
