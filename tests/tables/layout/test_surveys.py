"""Exports of surveys: their second headings, blank answers, and questions that are named like counts."""

import pytest

from explorer.common import InputError
from explorer.tables import ReadOptions
from explorer.tables.counting.all_columns import read_columns


@pytest.mark.parametrize("pairs", [1, 30])
@pytest.mark.parametrize("options", [{}, {"header": 1}])
@pytest.mark.parametrize(
    ("headings", "row"),
    [
        ("Respondent ID,Drink\n,Response\n", "{id},{drink}\n"),
        ("Drink\nResponse\n", "{drink}\n"),
        ("Drink,Why\nResponse,Open-Ended Response\n", "{drink},taste\n"),
        ("Respondent ID,Drink,Rate us,\n,Response,Price,Speed\n", "{id},{drink},good,bad\n"),
    ],
)
def test_surveymonkey_s_second_heading_is_no_answer(counts, save, headings, row, pairs, options):
    drinks = ["Tea", "Milk"] * pairs
    source = save(headings + "".join(row.format(id=at + 100, drink=d) for at, d in enumerate(drinks)))
    assert counts(source, columns=["Drink"], shape="rows", **options) == {"Tea": pairs, "Milk": pairs}
    assert read_columns([source, source], ReadOptions(columns=["Drink"], **options)).rows[0] == 2 * pairs


def test_the_parts_of_a_question_are_named_after_it(counts):
    text = "ID,Drink,Rate us,\n,Response,Price,Speed\n1,Tea,good,bad\n2,Tea,good,bad\n3,Milk,bad,good\n"
    assert counts(text, columns=["Rate us, Speed"]) == {"bad": 2, "good": 1}


def test_a_response_to_treatment_is_an_answer(counts):
    assert counts("outcome\nResponse\nNo response\nNo response\n", header=1) == {
        "Response": 1,
        "No response": 2,
    }


def test_questions_over_a_few_rows_are_no_answers(counts):
    assert counts("Q1,Q2\nWhich drink?,Why?\nTea,taste\nMilk,price\nTea,price\n", columns=["Q1"]) == {
        "Tea": 2,
        "Milk": 1,
    }


def test_words_over_a_few_numbers_are_asked_about(counts):
    text = "Q1,Q2\nDrink,Age\nTea,31\nMilk,45\nTea,28\nTea,31\nMilk,31\n"
    with pytest.raises(InputError, match="header line 2 if it is a heading, or 1 if it is data"):
        counts(text, columns=["Q1"], shape="rows")
    assert counts(text, columns=["1"], shape="rows", header=2) == {"Tea": 3, "Milk": 2}
    assert counts(text, columns=["1"], shape="rows", header=1) == {"Drink": 1, "Tea": 3, "Milk": 2}


def test_only_merged_cells_are_to_be_filled_down(notes):
    assert "fill it down" not in notes("q1,q2\n" + "yes,a\n,b\nno,b\nyes,b\nno,a\n" * 10, variables=2)
    assert "fill it down" in notes("q1,q2\nyes,a\n" + ",b\n,a\n" * 9 + "no,b\n" + ",a\n" * 9, variables=2)


@pytest.mark.parametrize(("title", "rare"), [("freq", "Never"), ("Frequency", "1-2 times"), ("count", "few")])
def test_words_under_a_name_for_counts_are_labels(counts, title, rare):
    text = f"group,{title}\n" + f"a,{rare}\na,Often\nb,{rare}\n" * 3
    assert counts(text, variables=2) == {("a", rare): 3, ("a", "Often"): 3, ("b", rare): 3}
