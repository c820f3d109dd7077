import gzip

import pytest

from explorer.common.errors import InputError
from explorer.tables import ReadOptions, Source, limits


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("k,count\na,1\n\nb,-2\n", "line 4.*negative"),
        ("Title\nk,count\na,1\nb,2.5\n", "line 4.*fractional"),
        ("k;count\na;1\nb;2,5\n", "line 3.*fractional"),
        ("k,count\na,1\nb,\nc,3\n", "line 3.*empty"),
        ("k,count\na,\nb,\n", "line 2.*empty"),
        ("k,count\na,1\nb,NaN\nc,3\n", "line 3.*not a plain number"),
        ("k,count\na,1\nb,12¹\n", "line 3.*not a plain number"),
        ("k,count\na,1\nk,count\nb,2\n", "line 3.*not a plain number"),
        ('[\n"a",\n"b",\n"a"\n]', "not a CSV"),
        ("k,count\na,1\nb,5%\n", "line 3.*not a plain number"),
        ("k,count\na,1\nb,1e300\n", "line 3.*limit"),
        ("k,count\na,1\nb,1.234\n", "line 3.*decimal mark"),
        ("k;count\na;1\nb;1,234\n", "line 3.*decimal mark"),
        ('k,count\n"a\nb",1\nc,-1\n', "line 4.*negative"),
        ("k,count\na,1\nb\nc,3\n", "line 3.*1 cell,"),
        ("k,count\na,1\nb,1,234\nc,3\n", "line 3.*3 cells"),
        ("k,count\na,1,234\nb,2,345\n", "line 2.*3 cells"),
        ("k,count,\na,1,\nb,1,234,\nc,3,\n", "line 3.*cells"),
        ("height\n1,75\n1,82\n1,69\n", "line 2.*2 cells"),
        ('k\na\n"b\na\na\n', "line 3.*never closed"),
        ('k\na\na\n"b', "line 4.*never closed"),
        ('k\na\n"b\na\n"a"\n', "line 3.*never closed"),
        (b"k,count\na,1\nb,1\nc,1\n\x81,2\n", "line 5.*Choose the encoding"),
        ("", "no cells"),
        ("k,count\n", "no rows"),
        ("k,count\na,0\n", "no observations"),
        (bytes(range(256)) * 4, "not a CSV"),
        ('[{"k": "a"}]', "not a CSV"),
        (gzip.compress(b"k\n" + b"a\n" * 100, mtime=0)[:-9], "gzip file is damaged"),
        (b"PK\x03\x04 and no more", "workbook"),
        (b"PAR1 and no more", "Parquet file is damaged"),
    ],
    ids=lambda value: repr(value)[:30],
)
def test_faults_are_named_with_their_line(read, text, message):
    with pytest.raises(InputError, match=f"^data1.csv.*{message}"):
        read(text)


def test_an_empty_count_in_a_list_of_two_samples_is_refused(read):
    with pytest.raises(InputError, match=r"line 3.*'b' is empty"):
        read("k,a,b\nx,1,2\ny,3,\nz,5,6\n", samples=2)


@pytest.mark.parametrize(
    "options", [{"encoding": "hex"}, {"delimiter": "::"}, {"header": 9}, {"count_column": "z"}]
)
def test_a_bad_option_is_named_in_the_error(read, options):
    with pytest.raises(InputError) as refusal:
        read("k,count\na,1\n", **options)
    assert [refusal.value.field] == list(options)


@pytest.mark.parametrize("options", [{"shape": "wide"}, {"decimal": ";"}, {"header": -1}])
def test_options_are_checked_when_made(options):
    with pytest.raises(InputError) as refusal:
        ReadOptions(**options)
    assert [refusal.value.field] == list(options)


def test_missing_files_and_folders(read, tmp_path):
    with pytest.raises(InputError, match=r"absent\.csv.*cannot be read"):
        read(Source(tmp_path / "absent.csv"))
    with pytest.raises(InputError, match="folder"):
        read(Source(tmp_path))


@pytest.mark.parametrize("limit", ["CATEGORIES", "COMBINATIONS", "LINE_BYTES", "TEXT_BYTES", "OBSERVATIONS"])
def test_limits(read, monkeypatch, limit):
    monkeypatch.setattr(limits, limit, 3)
    with pytest.raises(InputError, match="limit"):
        read("k,count\na,1\nb,1\nc,1\nd,1\n")


def test_workbook_limit(read, workbook, monkeypatch):
    monkeypatch.setattr(limits, "WORKBOOK_BYTES", 100)
    with pytest.raises(InputError, match="unpacks to more"):
        read(workbook(Data=[["k"], ["a"]]))


def test_an_endless_line_is_refused_by_its_number(read):
    with pytest.raises(InputError, match=r"line 3.*longer than the limit"):
        read(gzip.compress(b"k\na\n" + b"x" * 3 * limits.LINE_BYTES, 1))
