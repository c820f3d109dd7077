"""Numbers, dates and times as people write them."""

from datetime import UTC, datetime

import numpy as np
import pytest

from explorer.tables.arrow import cells_of
from explorer.tables.notation import Habits, measured


def reading(*texts, **habits):
    measures = measured(cells_of(list(texts)), Habits(**habits))
    return measures and (measures.quantity, measures.values.tolist())


@pytest.mark.parametrize(
    "texts",
    [
        ("-1234.5", "0.25"),
        ("-1.2345E+03", "+.25"),
        ("−1,234.5", "０.２５"),
        ("(1,234.50)", " 0.25 "),
        ("1234.5-", "0.25"),
        ("-$1,234.50", "$0.25"),
        ("($1,234.50)", "$ 0.25"),
        ("-1.234,50 €", "0,25 €"),
        ("-1\u202f234,5", "0,25"),
        ("-1'234.5 CHF", "0.25 CHF"),
        ("USD -1,234.50", "USD 0.25"),
        ("-R$ 1.234,50", "R$ 0,25"),
        ("-1234,5", "0,25"),
        ("-1234.5 km/h", "0.25 km/h"),
        ("-1234.5%", "0.25 %"),
    ],
)
def test_numbers(texts):
    assert reading(*texts) == ("number", [-1234.5, 0.25])


@pytest.mark.parametrize(
    "text",
    [
        "2024-01-31 17:05",
        "2024-01-31T17:05:00.000Z",
        "2024-01-31 12:05:00-05:00",
        "2024/01/31 6:05:00 PM GMT+1",
        "2024-01-31 17:05:00 UTC",
        "1/31/2024 5:05 pm",
        "1/31/24 17:05",
        "31.01.24 17:05",
        "31-01-2024 17:05",
        "31-Jan-24 17:05",
        "31/Jan/2024:18:05:00 +0100",
        "Wed, 31 Jan 2024 17:05:00 GMT",
        "Wednesday, January 31, 2024 5:05 PM",
        "January 31, 2024, 5:05 PM",
    ],
)
def test_dates(text):
    assert reading(text) == ("date", [datetime(2024, 1, 31, 17, 5, tzinfo=UTC).timestamp()])


def test_times_and_dates_without_one():
    assert reading("12:30 AM", "12:30 PM", "9:05", "23:59:59.5") == ("time", [1800, 45_000, 32_700, 86_399.5])
    assert reading("13/01/1970", "13/01/1970 00:01")[1] == [12 * 86_400, 12 * 86_400 + 60]


@pytest.mark.parametrize(
    "texts",
    [("4.2.1", "4.2.10"), ("12A", "14A"), ("3 days", "3 weeks"), ("18-24", "25-34"), ("1:2", "1:100")],
)
def test_codes_are_no_measurements(texts):
    assert reading(*texts) is None


def test_the_delimiter_or_the_user_settles_three_decimals():
    assert reading("1,250")[1] == reading("1.250", delimiter=";")[1] == [1250]
    assert reading("1,250", decimal=",")[1] == reading("1.250")[1] == [1.25]


def test_one_late_date_shows_which_part_is_the_day():
    values = reading(*["01/02/1970"] * 1001, "01/13/1970")[1]
    assert np.unique(values).tolist() == [86_400, 12 * 86_400]
