"""A file gives the clean file's result however it was saved, in each shape."""

import csv
import gzip
import io

import pytest

from explorer.tables import Source

PAIRS = {("Zürich", "no"): 3, ("Zürich", "yes"): 2, ("New York", "no"): 4, ("New York", "yes"): 1}
SHAPES = {
    "rows": [["city", "answer"], *(list(pair) for pair, count in PAIRS.items() for _ in range(count))],
    "counts": [["city", "answer", "count"], *([*pair, count] for pair, count in PAIRS.items())],
    "table": [["city", "no", "yes"], ["Zürich", 3, 2], ["New York", 4, 1]],
}


def written(rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **{"lineterminator": "\n", **dialect}).writerows(rows)
    return text.getvalue()


def padded(row, rows):
    return row + [""] * (len(rows[0]) - len(row))


LAYOUTS = {
    "clean": lambda rows: rows,
    "title": lambda rows: [["Survey"], *rows],
    "title and gap": lambda rows: [["Survey, 2024"], [], *rows],
    "padded title": lambda rows: [padded(["Survey"], rows), padded([], rows), *rows],
    "export details": lambda rows: [["Exported by", "Ann"], ["Wave", 3], [], *rows],
    "blank rows": lambda rows: [[], *rows[:2], [], ["  "], *rows[2:], [], []],
    "gap under header": lambda rows: [rows[0], [], *rows[1:]],
    "bare delimiters": lambda rows: [*rows[:2], padded([], rows), *rows[2:], padded([], rows)],
    "spaces": lambda rows: [[f" {cell} " for cell in row] for row in rows],
    "empty first column": lambda rows: [["", *row] for row in rows],
    "empty last column": lambda rows: [[*row, ""] for row in rows],
    "trailing delimiter in body": lambda rows: [rows[0], *([*row, ""] for row in rows[1:])],
    "reversed rows": lambda rows: [rows[0], *rows[:0:-1]],
    "remarks": lambda rows: [[*rows[0], "Remarks"], *([*row, "checked"] for row in rows[1:])],
    "units": lambda rows: [rows[0], ["(-)"] * len(rows[0]), *rows[1:]],
    "separate accents": lambda rows: [[str(cell).replace("ü", "u\u0308") for cell in row] for row in rows],
}
TEXTS = {
    "semicolons": lambda rows: written(rows, delimiter=";"),
    "tabs": lambda rows: written(rows, delimiter="\t"),
    "pipes": lambda rows: written(rows, delimiter="|"),
    "declared delimiter": lambda rows: "sep=;\n" + written(rows, delimiter=";"),
    "quoted": lambda rows: written(rows, quoting=csv.QUOTE_ALL),
    "spaces before quotes": lambda rows: written(rows, quoting=csv.QUOTE_ALL).replace(",", ", "),
    "crlf": lambda rows: written(rows, lineterminator="\r\n"),
    "cr": lambda rows: written(rows, lineterminator="\r"),
    "doubled cr": lambda rows: written(rows, lineterminator="\r\r\n"),
    "no last line end": lambda rows: written(rows).rstrip(),
    "code fence": lambda rows: f"```csv\n{written(rows)}```\n",
    "gzip": lambda rows: gzip.compress(written(rows).encode()),
    "gzip of utf-16": lambda rows: gzip.compress(written(rows).encode("utf-16")),
    "pasted": lambda rows: Source(text=written(rows, delimiter="\t")),
}


@pytest.fixture(params=SHAPES)
def rows(request):
    return SHAPES[request.param]


@pytest.mark.parametrize("layout", LAYOUTS)
def test_layouts_in_text_and_excel(counts, workbook, rows, layout):
    assert counts(written(LAYOUTS[layout](rows)), variables=2) == PAIRS
    assert counts(workbook(Data=LAYOUTS[layout](rows)), variables=2) == PAIRS


@pytest.mark.parametrize("form", TEXTS)
def test_forms_of_text(counts, rows, form):
    assert counts(TEXTS[form](rows), variables=2) == PAIRS


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"])
def test_encodings(counts, rows, encoding):
    assert counts(written(rows).encode(encoding), variables=2) == PAIRS


def test_header_names_match_in_any_case(counts):
    assert counts("COLOUR , Votes\nred,2\nblue,3\n", columns=["colour"], count_column="votes")["blue"] == 3


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("k,count\na,12.0\nb,1e3\nc,9.893E+03\n", [12, 1000, 9893]),
        ("k;count\na;12,0\nb;1.234,0\n", [12, 1234]),
        ('k,count\na,"1,234"\nb,5\n', [1234, 5]),
        ("k;count\na;1.234\nb;5\n", [1234, 5]),
        ("k\tcount\na\t1.234\nb\t1.234.567\n", [1234, 1234567]),
        ("k;count\na;1\u202f234\nb;1'234\nc;1 000\n", [1234, 1234, 1000]),
        ('k,count\na,"12,34,567"\nb,１２\n', [1234567, 12]),
        ("k,count\na,5000000001\nb,7000000000003\n", [5_000_000_001, 7_000_000_000_003]),
    ],
)
def test_spellings_of_counts(counts, text, expected):
    assert list(counts(text).values()) == expected


def test_the_decimal_mark_settles_an_ambiguous_count(counts):
    assert counts("k,count\na,12.000\nb,5\n", decimal=",") == {"a": 12000, "b": 5}
    assert counts("k,count\na,12.000\nb,5\n", decimal=".") == {"a": 12, "b": 5}
