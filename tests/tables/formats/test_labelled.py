"""What SPSS and Stata files declare: display formats, value labels and weights."""

import struct

import pandas as pd
import pyreadstat
import pytest

from explorer.common.errors import InputError
from explorer.tables import ENCODINGS, ReadOptions, Source
from explorer.tables.counting.all_columns import read_columns
from explorer.tables.formats import labelled
from explorer.tables.formats.opening import opened

SPSS_DAY, STATA_DAY = 13_926_038_400, 23_406  # 31 January 2024


@pytest.fixture
def written(tmp_path):
    def written(columns, format="sav", **declared):
        path = tmp_path / f"data.{format}"
        getattr(pyreadstat, f"write_{format}")(pd.DataFrame(columns), path, **declared)
        return Source(path)

    return written


@pytest.fixture
def weighted(written):
    def weighted(weights, votes=("yes", "no", "no", "maybe")):
        columns = {"remark": "x" * 20, "age": 1, "vote": votes, "w": weights, "after": 7}
        source = written(columns, column_labels={"remark": "Said"}, missing_ranges={"age": [8, 9]})
        content = bytearray(source.path.read_bytes())
        struct.pack_into("<i", content, 76, 6)  # the header's weight: the remark takes three records
        source.path.write_bytes(content)
        return source

    return weighted


def cells_of(source, **options):
    with opened(source, ReadOptions(**options)) as grid:
        return [row.cell(0) for row in grid.rows()][1:]


@pytest.mark.parametrize(
    ("display", "number", "label"),
    [
        *((name, SPSS_DAY, "2024-01-31") for name in ("DATE9", "ADATE10", "EDATE8", "JDATE7", "SDATE10")),
        ("DATETIME23.2", SPSS_DAY + 34_200.1, "2024-01-31 09:30:00.1"),
        ("YMDHMS19", SPSS_DAY + 60, "2024-01-31 00:01:00"),
        ("MOYR8", SPSS_DAY, "2024-01"),
        ("QYR8", SPSS_DAY, "2024Q1"),
        *((name, 90_000, "25:00:00") for name in ("TIME10", "DTIME11", "MTIME8")),
        ("TIME11.2", -1.5, "-00:00:01.5"),
        ("DATE11", 1e15, "1000000000000000"),
        ("DOLLAR8.2", 5, "5"),
        *((name, STATA_DAY, "2024-01-31") for name in ("%td", "%tdnn/dd/CCYY", "%-td", "%d")),
        ("%td", -20_454, "1904-01-01"),
        ("%tcDDmonCCYY_HH:MM", STATA_DAY * 86_400_000 + 1, "2024-01-31 00:00:00.001"),
        ("%tcHH:MM:SS", 34_200_000, "09:30:00"),
        ("%tcHH:MM", STATA_DAY * 86_400_000 + 34_200_000, "2024-01-31 09:30:00"),
        ("%tw", 3328, "2024w01"),
        ("%tm", 768, "2024-01"),
        ("%tq", -1, "1959Q4"),
        ("%th", 129, "2024h2"),
        ("%ty", 2024, "2024"),
        ("%9.0g", 5, "5"),
    ],
)
def test_a_number_is_read_by_its_display_format(written, display, number, label):
    format = "dta" if display.startswith("%") else "sav"
    source = written({"k": [float(number), None]}, format, variable_format={"k": display})
    assert cells_of(source) == [label, ""]


def test_value_labels_are_declared_in_order_with_their_numbers(written):
    labels = {"k": {80: "80 or older", 1: "same", 2: "same", 99: "refused"}, "s": {"b": "Bee", "a": "Zed"}}
    source = written({"k": [80], "s": "a", "n": 1}, variable_value_labels=labels, missing_ranges={"k": [99]})
    with opened(source, ReadOptions()) as grid:
        assert list(grid.declared(0).items()) == [("same (1)", 1), ("same (2)", 2), ("80 or older", 80)]
        assert list(grid.declared(1).items()) == [("Zed", None), ("Bee", None)]
        assert grid.declared(2) == {}
    labels, missing = {"k": {2: "often", 1: "never", "a": "refused"}}, {"k": ["a"]}
    source = written({"k": [1, "a"]}, "dta", variable_value_labels=labels, missing_user_values=missing)
    with opened(source, ReadOptions()) as grid:
        assert list(grid.declared(0).items()) == [("never", 1), ("often", 2)]


def test_whole_weights_count_once(counts, notes, weighted):
    source = weighted([10**12, 2, 3, None])
    assert counts(source, columns=["vote"]) == {"yes": 10**12, "no": 5}
    assert "applied its weight 'w'" in notes(source, columns=["vote"])
    assert counts(source, columns=["vote"], unweighted=True) == {"yes": 1, "no": 2, "maybe": 1}
    assert counts(weighted([4, 2, 3, 1]), columns=["vote"], count_column="w") == {
        "yes": 4,
        "no": 5,
        "maybe": 1,
    }


def test_weights_count_in_a_comparison(weighted, monkeypatch):
    source = weighted([300_000, 20, 30, 0])
    counted = read_columns([source, source], ReadOptions())
    assert counted.columns["vote"].counts == ({"yes": 300_000, "no": 50},) * 2
    monkeypatch.setattr(labelled, "MOST_REPEATED_CELLS", 1000)
    with pytest.raises(InputError, match="limit of 1,000 cells"):
        read_columns([source, source], ReadOptions())


@pytest.mark.parametrize("weight", [0.5, -1, 1e300])
def test_other_weights_are_asked_about(counts, weighted, weight):
    with pytest.raises(InputError, match="weighted by 'w'") as refusal:
        counts(weighted([1, 1, weight, 1]), columns=["vote"])
    assert refusal.value.field == "unweighted"


def test_weights_that_are_all_zero_leave_nothing(counts, weighted):
    source = weighted([0, 0, 0, 0])
    with pytest.raises(InputError, match="every case"):
        counts(source, columns=["vote"])
    with pytest.raises(InputError, match="every case"):
        read_columns([source, source], ReadOptions())


@pytest.mark.parametrize("format", ["sav", "dta"])
@pytest.mark.parametrize("encoding", ENCODINGS)
def test_every_encoding_works_or_is_refused(written, format, encoding):
    source = written({"k": ["QQQQQQQQ"]}, format)
    if encoding.startswith(("utf-16", "utf-32", "cp1255", "cp1258")):
        with pytest.raises(InputError, match="Choose another encoding"):
            cells_of(source, encoding=encoding)
        return
    word = "z" + "éжαשعก中한".encode(encoding, "ignore").decode(encoding)[-1]
    source.path.write_bytes(source.path.read_bytes().replace(b"QQQQQQQQ", word.encode(encoding).ljust(8)))
    assert cells_of(source, encoding=encoding) == [word]
