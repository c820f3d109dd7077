"""Totals, means and repeated headers are left out or asked about, and labels with such names are counted."""

import pytest

import explorer
from explorer.common import InputError
from explorer.tables import ReadOptions
from explorer.tables.counting.all_columns import read_columns

DIE = {"1": 990, "2": 1012, "3": 1003, "4": 970, "5": 1025, "6": 1001}
PETS = {"cat": 400, "dog": 250, "fox": 101}
TABLE = {("a", "x"): 10, ("a", "y"): 21, ("b", "x"): 31, ("b", "y"): 50, ("c", "x"): 19, ("c", "y"): 20}
ROLLS = "".join(f"{roll % 6 + 1}\n" for roll in range(60))
NAMES = "Ann,3\nBob,4\nEve,5\n" * 20


def listing(counts, ending=""):
    return "k,count\n" + "".join(f"{label},{count}\n" for label, count in counts.items()) + ending


@pytest.fixture
def compared(save):
    def compared(text, **options):
        source = save(text)
        columns = read_columns([source, source], ReadOptions(**options)).columns
        return {name: column.counts[0] for name, column in columns.items()}

    return compared


@pytest.mark.parametrize(
    ("data", "ending"),
    [
        (DIE, "Total,6001\nAverage,1000\n"),
        (DIE, "All,6004\n"),
        (DIE, "Average,1000.17\n"),
        (DIE, "Min,970\nMax,1025\n"),
        (DIE, "Sum,6001\nMean,1000.2\nMedian,1002\nMinimum,970\nMaximum,1025\nStd. Dev.,18.9\nCount,6\n"),
        (PETS, "Total,751\nAverage per pet,250\n"),
        (PETS, "Total,750\n"),
        (PETS, "Mean,250\nSD,150\n"),
        (PETS, "Min,101\nMax,400\nAverage,250\n"),
        (PETS, "Average,250.33\nMax,400\nTotal,751\n"),
    ],
)
def test_evident_summaries_of_a_list_are_dropped(counts, data, ending):
    assert counts(listing(data, ending)) == data


@pytest.mark.parametrize(
    "text",
    [
        "k,x,y,Total,Average\na,10,21,31,15.5\nb,31,50,81,40.5\nc,19,20,39,19.5\n"
        "Total,60,91,151,75.5\nAverage,20,30.3,50.3,25.2\n",
        "k,x,y,Total\na,10,21,31\nb,31,50,81\nc,19,20,39\nTotal,60,92,152\n",
        "k,x,y\na,10,21\nb,31,50\nc,19,20\nMedian,19,21\nMin,10,20\nMax,31,50\n",
        "k,x,y,Mean,Max\na,10,21,16,21\nb,31,50,40,50\nc,19,20,20,20\n",
    ],
)
def test_summary_rows_and_columns_of_a_cross_table_are_dropped(counts, text):
    assert counts(text, variables=2) == TABLE


@pytest.mark.parametrize(
    ("label", "count"),
    [
        ("All", 755),
        ("Average", 250),
        ("Max", 400),
        ("Total", 90),
        ("All pets", 751),
        ("Together", 751),
        ("Count", 3),
    ],
)
def test_a_doubtful_label_is_asked_about_and_either_answer_holds(counts, label, count):
    text = listing(PETS | {label: count})
    with pytest.raises(InputError, match=f"'{label}'.*header line 1") as refusal:
        counts(text)
    assert refusal.value.note.settings == ("missing", "header")
    assert counts(text, missing=[label]) == PETS
    assert counts(text, header=1) == PETS | {label: count}


@pytest.mark.parametrize("has_total", [False, True])
@pytest.mark.parametrize(
    "data",
    [
        {"Poor": 100, "Average": 100, "Good": 100},
        {"Average": 100, "Good": 101, "Poor": 99},
        {"Good": 300, "Poor": 200, "Average": 120},
        {"None": 100, "Some": 105, "All": 98},
        {"All": 100, "Some": 100},
        {"Ann": 50, "Eve": 44, "Max": 31},
        {"Minimum": 30, "Medium": 50, "Maximum": 20},
    ],
)
def test_labels_with_the_name_of_a_summary_are_counted(counts, data, has_total):
    assert counts(listing(data, f"Total,{sum(data.values())}\n" * has_total)) == data


@pytest.mark.parametrize(
    "ending", ["Total\n", "Average\n3.5\n", "Total\n210\nMean\n3.5\n", "Total: 210\nn = 60\n", "Max 6\n"]
)
def test_summaries_under_one_column_are_dropped(counts, compared, ending):
    expected = dict.fromkeys("123456", 10)
    assert counts("face\n" + ROLLS + ending) == compared("face\n" + ROLLS + ending)["face"] == expected


@pytest.mark.parametrize("ending", ["Average,4.2\n", "All,240\n", "Min,3\nMax,5\n", "Count,60\nSD,0.8\n"])
def test_summaries_under_two_columns_are_dropped(counts, compared, ending):
    text, expected = "name,score\n" + NAMES + ending, dict.fromkeys("345", 20)
    assert counts(text, columns=["score"]) == compared(text)["score"] == expected


def test_a_last_observation_with_the_name_of_a_summary_is_counted(counts):
    assert counts("name,score\n" + NAMES + "Max,4\n", columns=["name"])["Max"] == 1
    assert counts("rating\n" + "Poor\nGood\n" * 20 + "Average\n")["Average"] == 1
    assert counts("brand\n" + "Shell\nBP\nTotal\n" * 20)["Total"] == 20


def test_a_subtotal_among_observations_is_asked_about(counts, compared):
    text = "name,score\n" + (NAMES + "Subtotal,240\n") * 5
    for read in (compared, lambda text: counts(text, columns=["name"])):
        with pytest.raises(InputError, match="'Subtotal' stands in 5 rows"):
            read(text)
    assert compared(text, missing=["Subtotal"])["score"] == dict.fromkeys("345", 100)
    assert compared(text, header=1)["name"]["Subtotal"] == 5
    assert counts(text, columns=["name"], missing=["Subtotal"]) == dict.fromkeys(["Ann", "Bob", "Eve"], 100)


@pytest.mark.parametrize("size", [3, 4, 7, 20, 60, 1500])
@pytest.mark.parametrize("zeros", ["", ".0"])
def test_the_place_of_a_summary_is_known_in_a_list_of_any_length(counts, size, zeros):
    data = {f"w{label}": 1000 + label % 7 for label in range(size)}
    summaries = {"Total": sum(data.values()), "Average": 1003, "Max": max(data.values())}
    assert counts(listing({label: f"{count}{zeros}" for label, count in (data | summaries).items()})) == data


def test_a_total_in_python_data_is_asked_about():
    data = {"name": ["Ann", "Bob"] * 20 + ["Total"]}
    with pytest.raises(InputError, match="'Total' stands in 1 row"):
        explorer.compare(data, data, epsilon=0.3, rho=0.3)


def test_a_repeated_header_is_dropped_among_numbers_and_asked_about_among_words(counts, compared):
    rolls = ("face\n" + ROLLS) * 2
    assert counts(rolls) == compared(rolls)["face"] == dict.fromkeys("123456", 20)
    pets = "pet\n" + "cat\ndog\n" * 600 + "pet\ncat\ndog\n"
    for read in (counts, compared):
        with pytest.raises(InputError, match="'pet' stands in 1 row"):
            read(pets)
    assert counts(pets, missing=["pet"]) == compared(pets, missing=["pet"])["pet"] == {"cat": 601, "dog": 601}


@pytest.mark.parametrize(
    ("text", "column"),
    [
        (listing(PETS), "count"),
        (listing(DIE, "Total,6001\n"), "count"),
        ("k,n\n" + "".join(f"w{row},{row % 3 + 1}\n" for row in range(90)), "n"),
        ("k,x,y\na,10,21\nb,31,50\nc,19,20\n", "x"),
        ("k,m,Freq\na,x,10\na,y,21\nb,x,31\nb,y,50\n", "Freq"),
    ],
)
def test_a_comparison_asks_before_it_takes_counts_for_observations(compared, text, column):
    with pytest.raises(InputError, match=f"labels with counts in '{column}'"):
        compared(text)
    assert column in compared(text, columns=[column])


def test_a_count_among_many_variables_is_compared(compared):
    text = "day,sky,wind,count\n" + "Mo,sun,3,7\nTu,rain,4,9\n" * 20
    assert compared(text)["count"] == {"7": 20, "9": 20}
