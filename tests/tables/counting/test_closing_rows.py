"""What stands over and under rows of observations, for one column and for all columns alike."""

import pytest

from explorer.common import InputError
from explorer.tables import ReadOptions
from explorer.tables.counting.all_columns import read_columns
from explorer.tables.formats import decoding

HEADER = "city,size,price\n"
BODY = "".join(f"{('Bern', 'Le Havre')[row % 2]},{'SML'[row % 3]},${row}.50\n" for row in range(60))


@pytest.fixture(params=["one column", "all columns"])
def counted(request, read):
    """The number of rows in a source, and the text of its warnings."""

    def counted(source):
        if request.param == "one column":
            dataset = read(source, columns=["city"])
            rows, notes = dataset.rows[0], dataset.notes
        else:
            tables = read_columns([source, source], ReadOptions())
            rows, notes = tables.rows[1], tables.notes
        return rows, " ".join(note.text for note in notes if note.severity != "routine")

    return counted


@pytest.mark.parametrize(
    ("ending", "word"),
    [
        ("Total,,1800\n", "Total"),
        ('Total,,"$1,800.00"\n', "Total"),
        ("Total,,(1800)\n", "Total"),
        ("All,,1800\n", "All"),
        ("Mean,3,5\n", "Mean"),
        (",Sum:,1800 kr\n", "Sum:"),
        ("Total,,1800\nAverage,,30\n\n,,\nPrices as of May,,\n", "Average"),
    ],
)
def test_totals_averages_and_footnotes_are_dropped_and_named(counted, save, ending, word):
    rows, warnings = counted(save(HEADER + BODY + ending))
    assert rows == 60 and f"'{word}'" in warnings


@pytest.mark.parametrize(
    "ending",
    [
        "New York,,\n",
        "Oslo,,\n",
        "All,S,5\n",
        "Max,,\n",
    ],
)
def test_what_could_be_an_observation_is_kept(counted, save, ending):
    assert counted(save(HEADER + BODY + ending))[0] == 60 + ending.count("\n")


@pytest.mark.parametrize("ending", ["Total,S,5\n", "Total,,5\nBern,S,5\n", "Total,,5\nTotal,,6\n"])
def test_a_total_that_could_be_an_observation_is_asked_about(counted, save, ending):
    with pytest.raises(InputError, match="'Total' stands in"):
        counted(save(HEADER + BODY + ending))


@pytest.mark.parametrize("piece", [40, 97, 300])
def test_closing_rows_may_lie_in_several_blocks(counted, save, monkeypatch, piece):
    monkeypatch.setattr(decoding, "PIECE_BYTES", piece)
    ending = "Total,,1800\nAverage,,30\nPrices as of May,,\nSource: our own shops\nNote: before tax\n"
    assert counted(save(HEADER + BODY + ending))[0] == 60


def test_a_workbook_s_closing_rows_are_dropped(counted, workbook):
    rows = [line.split(",") for line in (HEADER + BODY).splitlines()]
    assert counted(workbook(Sales=[*rows, [], ["Total", None, 1800], ["Prices as of May"]]))[0] == 60


@pytest.mark.parametrize("units", [",,USD\n", "-,-,$\n", "name,code,per piece\n"])
def test_a_row_of_units_over_amounts_is_skipped_and_named(counted, save, units):
    rows, warnings = counted(save(HEADER + units + BODY))
    assert rows == 60 and "skipped line 2" in warnings


def test_a_first_row_with_an_amount_is_no_row_of_units(counted, save):
    assert counted(save(HEADER + "Oslo,XL,($7.25)\n" + BODY))[0] == 61


def test_all_columns_together_tell_the_header_of_a_joined_file(save):
    source = save((HEADER + BODY.replace("$", "")) * 2)
    assert list(read_columns([source, source], ReadOptions()).columns["city"].counts[0].values()) == [60, 60]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("k\nnone\nNote: 1\nnone\nNote: 1\nNote: 2\n", {"none": 2, "Note: 1": 2, "Note: 2": 1}),
        ("k\n" + "Source: web\nSource: mail\n" * 3, {"Source: web": 3, "Source: mail": 3}),
        ("k,count\nTime: 5 min,30\nTime: 10 min,40\n", {"Time: 5 min": 30, "Time: 10 min": 40}),
    ],
)
def test_labels_that_begin_like_a_footer_are_counted(counts, text, expected):
    assert counts(text) == expected
