"""One value is one label in every format, and a workbook's oddities do no harm."""

import subprocess
import sys
import zipfile
from datetime import date, datetime, time, timedelta, timezone
from decimal import Decimal

import numpy as np
import openpyxl
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pyreadstat
import pytest

from explorer.common.errors import InputError
from explorer.common.labels import respellings
from explorer.tables import ReadOptions, Source, dataset_of
from explorer.tables.formats import typed
from explorer.tables.formats.opening import opened
from explorer.tables.objects.recognising import frame_of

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


def cells_of(data):
    """The first column as the format writes it, before any coding."""
    source = data if isinstance(data, Source) else frame_of(data, ReadOptions(), 1)
    with opened(source, ReadOptions()) as grid:
        return [row.cell(0) for row in grid.rows()][1:]


def test_one_duration_in_every_format(tmp_path, workbook, ods):
    values = [timedelta(hours=25), timedelta(seconds=-1.5), timedelta(days=500), timedelta(0)]
    sources = [values, pd.Series(values), pl.Series(values), [*map(pd.Timedelta, values)]]
    for unit in ("ms", "us", "ns"):
        pq.write_table(pa.table({"k": pa.array(values, pa.duration(unit))}), tmp_path / unit)
        array = np.array(values, f"m8[{unit}]")
        sources += [Source(tmp_path / unit), array, list(array)]
    sources.append(workbook(Data=[[], [None, "k", "n"], *([None, value, 1] for value in values)]))
    spans = "PT25H00M00S", "-PT00H00M01.5S", "P500DT0H", "PT0S"
    sources.append(ods(cell("string", "k"), *(cell("time", span) for span in spans)))
    for source in sources:
        assert cells_of(source) == ["25:00:00", "-00:00:01.5", "12000:00:00", "00:00:00"]


def test_a_workbook_s_numbers_keep_their_digits(workbook):
    values = [-1e-12, 1e-10, 2e-10, 1 / 3, 2.5]
    labels = ["-1e-12", "1e-10", "2e-10", "0.3333333333333333", "2.5"]
    assert cells_of(workbook(Data=[["k"], *([value] for value in values)])) == cells_of(values) == labels
    assert cells_of(workbook(Data=[["k"], [3.000000000000001], ["1.50"]])) == ["3", "1.50"]


def test_the_coarsest_and_the_finest_units():
    assert cells_of(np.array([2, "NaT"], "m8[D]")) == ["48:00:00", ""]
    assert cells_of([pd.Timedelta(1, "ns"), pd.NaT]) == ["00:00:00.000000001", ""]
    moments = ["2024-01", "2024-01-31T09", "2024-01-31T00:00:00.000000001"]
    labels = ["2024-01", "2024-01-31 09:00:00", "2024-01-31 00:00:00.000000001"]
    assert cells_of([*map(np.datetime64, moments)]) == labels


@pytest.mark.parametrize("epoch", [datetime(1899, 12, 30), datetime(1904, 1, 1)])
def test_an_early_date_in_a_workbook_is_no_duration(workbook, epoch):
    source = workbook(Data=[["k"], [datetime(1904, 1, 2, 1)], [timedelta(hours=25)]])
    book = openpyxl.load_workbook(source.path)
    book.epoch = epoch
    book.save(source.path)
    assert cells_of(source) == ["1904-01-02 01:00:00", "25:00:00"]


@pytest.mark.parametrize("frequency", ["Y", "Q", "Q-MAR", "2M", "W", "W-WED", "D", "h", "15min", "s", "ms"])
def test_periods_read_as_pandas_prints_them(tmp_path, frequency):
    periods = [pd.Period(start, frequency) for start in ("1969-02-03", "2024-01-31 09:30")]
    frame = pd.DataFrame({"k": [*periods, pd.NaT]})
    frame.to_parquet(tmp_path / "data")
    polars = pl.read_parquet(tmp_path / "data")
    for source in (Source(tmp_path / "data"), frame, pa.table(frame), polars, polars["k"]):
        assert cells_of(source) == [*map(str, periods), ""]


def test_periods_need_no_pandas(tmp_path):
    pd.DataFrame({"k": pd.period_range("2024-01", periods=2, freq="M")}).to_parquet(tmp_path / "data")
    (tmp_path / "pandas.py").write_text("raise ImportError")
    script = """if True:
        import sys
        sys.path.insert(0, sys.argv[1])
        from explorer.tables import ReadOptions, Source
        from explorer.tables.previews import preview
        print(preview(Source(sys.argv[1] + "/data"), ReadOptions()).rows)
    """
    run = subprocess.run([sys.executable, "-c", script, tmp_path], capture_output=True, text=True)
    assert run.stdout.strip() == "(('2024-01',), ('2024-02',))"


def test_ordered_categories_are_declared(tmp_path):
    order, cells = ["low", "unseen", "high"], ["high", "low", None]
    frame = pd.DataFrame({"k": pd.Categorical(cells, order, ordered=True)})
    enum = pl.DataFrame({"k": pl.Series(cells, dtype=pl.Enum(order))})
    frame.to_parquet(tmp_path / "pandas")
    enum.write_parquet(tmp_path / "polars")

    def declared(data):
        source = data if isinstance(data, Source) else frame_of(data, ReadOptions(), 1)
        with opened(source, ReadOptions()) as grid:
            return list(grid.declared(0).items())

    files = Source(tmp_path / "pandas"), Source(tmp_path / "polars")
    for data in (frame, frame.k, frame.k.array, enum, enum["k"], *files):
        assert declared(data) == [(label, None) for label in order]
        assert cells_of(data) == ["high", "low", ""]
    assert declared(frame.k.value_counts()) == declared(frame)
    assert declared(pd.Categorical(cells, order)) == []


def test_types_that_only_polars_has():
    wide, objects = (
        pl.Series("w", [2**100, 1], pl.Int128),
        pl.Series("o", [date(2024, 1, 31), 1.0], pl.Object),
    )
    assert cells_of(wide) == cells_of(pl.DataFrame([wide, objects])) == [str(2**100), "1"]
    assert cells_of(objects) == cells_of(pl.DataFrame([objects, wide])) == ["2024-01-31", "1"]
    with pytest.raises(InputError, match="cast it to text"):
        cells_of(pl.DataFrame([wide.implode()]))


@pytest.mark.parametrize("width", [1, 2])
def test_hidden_rows_are_named_and_can_be_left_out(read, counts, notes, workbook, width):
    source = workbook(Data=[[], ["k", "m"][:width], *([label, "x"][:width] for label in "abbaccb")])
    book = openpyxl.load_workbook(source.path)
    for row in (1, 4, 7, 8, 50):
        book.active.row_dimensions[row].hidden = True
    book.save(source.path)
    chosen = {"columns": ["k"], "count_missing": True}
    assert counts(source, **chosen) == {"a": 2, "b": 3, "c": 2}
    (note,) = (note for note in read(source, **chosen).notes if "skip_hidden" in note.settings)
    assert "counted 3 hidden rows" in note.text
    assert counts(source, skip_hidden=True, **chosen) == {"a": 2, "b": 2}


def test_hidden_rows_in_opendocument(counts, notes, ods):
    one, two = cell("boolean", "true"), cell("boolean", "false")
    hidden = (
        f'<table:table-row table:visibility="filter" table:number-rows-repeated="3">{one}</table:table-row>'
    )
    assert "3 hidden rows" in notes(ods(one, hidden, two), header=0)
    assert counts(ods(one, hidden, two), header=0, skip_hidden=True) == {"true": 1, "false": 1}
