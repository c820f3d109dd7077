"""Excel and Parquet, whose cells have types."""

from datetime import date, datetime, time

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from explorer.common.errors import InputError
from explorer.tables import Source

LIST = [["k", "count"], ["a", 1], ["b", 2]]


@pytest.fixture
def parquet(tmp_path):
    def parquet(**columns):
        pq.write_table(pa.table(columns), tmp_path / "data.bin")
        return Source(tmp_path / "data.bin")

    return parquet


def test_excel_cells_read_as_they_would_in_text(counts, workbook):
    cells = [1, 2.5, "007", "None", date(2024, 1, 31), datetime(2024, 1, 31, 9, 30), time(9, 30)]
    labels = ["1", "2.5", "007", "None", "2024-01-31", "2024-01-31 09:30:00", "09:30:00"]
    source = workbook("named.csv", Data=[["k", "count"], *([cell, 5_000_000_001] for cell in cells)])
    assert counts(source) == dict.fromkeys(labels, 5_000_000_001)


def test_the_first_sheet_with_data_is_read_unless_one_is_chosen(read, workbook):
    source = workbook(Empty=[], Notes=[["About"], ["Collected in May"]], Data=LIST, More=[*LIST, ["c", 4]])
    assert read(source).readings[0].sheet == "Data"
    assert "'More'" in read(source).notes[0].text
    assert read(source, sheet="more").rows == read(source, sheet="4").rows == (7,)
    with pytest.raises(InputError, match="'Notes', 'Data'") as refusal:
        read(source, sheet="Other")
    assert refusal.value.field == "sheet"


def test_excel_faults_have_the_sheet_s_own_row_number(read, workbook):
    with pytest.raises(InputError, match=r"sheet 'Data', line 6.*negative"):
        read(workbook(Data=[[], [], *LIST, ["c", -1]]))


def test_an_excel_error_in_a_cross_table_is_not_a_zero(read, workbook):
    with pytest.raises(InputError, match=r"line 3.*#DIV/0!"):
        read(workbook(Data=[["k", "x", "y"], ["a", 1, 2], ["b", "#DIV/0!", 4], ["c", 5, 6]]), variables=2)


@pytest.mark.parametrize(
    ("values", "label"),
    [
        ([1, None, 1], "1"),
        ([1.0, float("nan"), 1.0], "1"),
        ([4006381333931.0, None, 4006381333931.0], "4006381333931"),
        ([0.0, None, -0.0], "0"),
        ([1e300, None, 1e300], "1e+300"),
        (pa.array([0.1, None, 0.1], pa.float32()), "0.1"),
        (pa.array([123456792.0, None, 123456792.0], pa.float32()), "123456792"),
        (pa.array([" a", None, "a"]).dictionary_encode(), "a"),
        ([date(2024, 1, 31), None, date(2024, 1, 31)], "2024-01-31"),
        ([datetime(2024, 1, 31), None, datetime(2024, 1, 31)], "2024-01-31"),
    ],
)
def test_parquet_values_read_as_text(read, parquet, values, label):
    dataset = read(parquet(k=values, tags=[[1], [], [2]]), columns=["k"])
    assert (dataset.labels, dataset.rows, dataset.readings[0].left_out) == (((label,),), (2,), 1)


def test_parquet_counts(read, counts, parquet):
    assert counts(parquet(k=["a", "b"], count=[1.0, 12345678901234.0])) == {"a": 1, "b": 12345678901234}
    with pytest.raises(InputError, match=r"row 2.*negative"):
        read(parquet(k=["a", "b"], count=[1, -1]))


def test_bytes_that_are_no_text_leave_the_other_labels_alone(counts, parquet):
    assert counts(parquet(k=[b"a", b"\xff", b"a"])) == {"a": 2, r"b'\xff'": 1}


def test_lists_stand_in_the_way_only_when_chosen(read, counts, parquet):
    source = parquet(k=["a", "a"], visits=pa.array([[1], [2]], pa.list_(pa.timestamp("ns"))))
    assert counts(source, columns=["k"]) == {"a": 2}
    with pytest.raises(InputError, match="'visits' holds lists"):
        read(source, columns=["visits"])


def test_an_empty_parquet_file_is_not_told_to_choose_a_header(read, parquet):
    with pytest.raises(InputError, match="no rows in it"):
        read(parquet(k=pa.array([], pa.string())))


def test_times_in_a_workbook_that_counts_from_1904(counts, workbook):
    source = workbook(Data=[["k", "count"], [time(9, 30), 1]])
    book = openpyxl.load_workbook(source.path)
    book.epoch = datetime(1904, 1, 1)
    book.save(source.path)
    assert counts(source) == {"09:30:00": 1}
