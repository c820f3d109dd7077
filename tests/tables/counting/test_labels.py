import numpy as np
import pytest

from explorer.common.errors import InputError


def column(values, name="k"):
    return "\n".join([name, *map(str, values)])


def test_labels_are_text(counts):
    labels = ["None", "007", "7", "7.50", "true", "Infinity", "Na", '5" disk']
    assert counts(column(labels * 2)) == dict.fromkeys(labels, 2)


def test_a_grade_of_plus_signs_is_no_rule_under_the_header(counts):
    assert counts(column(["+++", "+", "++", "+"])) == {"+": 2, "++": 1, "+++": 1}


def test_whole_numbers_saved_as_floats_match_whole_numbers(counts):
    assert counts("k\n1.0\n\n2.0\n1.0\n", "k\n1\n2\n1\n", samples=2) == [{"1": 2, "2": 1}] * 2


@pytest.mark.parametrize("text", ["k\na\n\nNA\na\n\n\n", "k,m\na,x\n,x\n\n,\nNA,x\na,x\n"])
def test_empty_and_missing_labels_are_counted_but_blank_rows_are_not(read, text):
    dataset = read(text, columns=["k"], missing=["NA"])
    assert (dataset.labels, dataset.readings[0].left_out) == ((("a",),), 2)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("k\nYes\nyes\nyes\n", "Yes / yes"),
        ("k\n1\n01\n1\n", "01 / 1"),
        ("k\na\nNA\na\n", "1 row (33.3%) with 'k' missing: 'NA'"),
        ('k\na\n"b\nc"\na\n', "several lines"),
        ("k,count\na,1\nb,2\na,4\n", "repeat a label"),
        ("k,count\na,1\nb,2\nTotal,3\n", "dropped 'Total'"),
        ("k,count\nü,1\n".encode("cp1252"), "Windows-1252"),
        ("k\nü\nü\n".encode() + "ü\nü\n".encode("cp1252"), "garbled: 'Ã¼'"),
        ("k,count\na,10\n(blank),3\n", "missing: '(blank)'"),
        ("k,count\nWorld,35\na,10\nb,25\n", "'World' equals the sum"),
        ("k,percent\na,25\nb,35\nc,40\n", "If it holds percentages"),
        ("1010\n980\n1003\n995\n", "occurs once"),
        (column(["a", "b"] * 20 + ["Asked in May"]), "only one row has 'Asked in May'"),
    ],
)
def test_notes_point_out_what_may_surprise(notes, text, words):
    assert words in notes(text)


def test_a_total_is_dropped_only_if_it_is_the_sum(counts):
    assert counts("k,count\nTOTAL,6\na,1\n,3\nb,2\n") == {"a": 1, "b": 2}
    assert counts("k,count\nTotal,5\nShell,1\nBP,2\n", header=1) == {"BP": 2, "Shell": 1, "Total": 5}


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("k,m,count\na,x,10\n,y,20\nb,x,5\n,y,6\n", "fill it down"),
        ("x,y,z\n10,20,5\n30,40,6\n17,8,9\n", "'x' were read as labels"),
    ],
)
def test_notes_point_out_what_may_surprise_in_a_table(notes, text, words):
    assert words in notes(text, variables=2)


@pytest.mark.parametrize(
    ("text", "options"),
    [
        ("k,0-10%,10-20%\na,50,70\nb,90,30\n", {"variables": 2}),
        ("year,x,y\n1990,50,70\n2000,90,30\n2020,5,8\n", {"variables": 2}),
        ("k,count\na,50\nb,50\n", {}),
        (column(["a"] * 30 + ["b"] * 4 + ["SÃO PAULO"]), {}),
    ],
)
def test_ordinary_files_get_no_warning(read, text, options):
    assert all(note.severity == "routine" for note in read(text, **options).notes)


def test_a_total_with_gaps_is_dropped_if_it_is_the_sum_where_it_is_filled(read):
    table = "k,yes,no,unsure\na,120,340,15\nb,221,198,9\nTotal,{},,24\n"
    assert read(table.format(341), variables=2).labels[0] == ("a", "b")
    assert "Total" in read(table.format(77), variables=2, header=1).labels[0]


def test_a_source_under_a_list_of_counts_is_skipped(counts):
    assert counts('k,n\na,1\nb,2\n\nSource: our logs\n"Note: May, 2024",\n') == {"a": 1, "b": 2}


@pytest.mark.parametrize(
    ("first", "second", "labels"),
    [
        (["1000", "1500"], ["1,000", "1,500"], 2),
        (["1", "1.5"], ["1,000", "1,500"], 2),
        (["10176", "950"], ["10.176", "950"], 2),
        (["2024-01-02", "2024-01-03"], ["01/02/2024", "01/03/2024"], 2),
        (["2024-01-02", "2024-02-01"], ["01/02/2024", "02/01/2024"], 2),  # either way, the counts are equal
        (["7", "1,5"], ["007", "1,5"], 3),
        (["1.9", "1.1"], ["1.9", "1.100"], 3),
        (["01/02/2024", "01/03/2024"], ["02/01/2024", "04/01/2024"], 4),  # written alike, so other days
        (["01/02/2024", "01/03/2024"], ["1/2/2024", "1/3/2024"], 2),
        (["13/02/2024", "01/03/2024"], ["02/13/2024", "03/01/2024"], 2),
        (["$5", "$10", "$20"], ["$5", "$10", "€20"], 4),
        (["5", "+1234567890123456788"], ["5", "+1234567890123456789"], 3),
    ],
)
def test_the_other_sample_settles_a_notation(read, first, second, labels):
    texts = ["k\tcount\n" + "".join(f"{label}\t5\n" for label in side) for side in (first, second)]
    assert len(read(*texts, samples=2).labels[0]) == labels


def test_a_pivot_table_s_subtotals_are_dropped(counts):
    text = "k,m,count\na,x,10\na,y,20\na Total,,30\nb,x,5\nb,y,6\nb Total,,11\nGrand Total,,41\n"
    assert counts(text, columns=["k"]) == {"a": 30, "b": 11}
    assert counts("k,count\nColgate,5\nColgate Total,5\n") == {"Colgate": 5, "Colgate Total": 5}


@pytest.mark.parametrize("code", ["-99", "-99.0"])
def test_a_missing_code_matches_whole_numbers_saved_as_floats(counts, code):
    assert counts("k\n1.0\n2.0\n-99.0\n1.0\n", missing=[code]) == {"1": 2, "2": 1}


def test_samples_with_no_common_label_are_pointed_out(notes):
    assert "no label in common" in notes("day,n\n2024-01-31,5\n", "day,n\nWednesday,5\n", samples=2)


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        (column(f"P{row}" for row in range(200)), "IDs"),
        (column([*range(200), 1, 2, 3], "order_id"), "IDs"),
        (column(np.random.default_rng(1).normal(170, 9, 2000).round(1)), "measurements"),
        (column(f"2024-01-01 10:{row % 60:02}:00" for row in range(200)), "measurements"),
    ],
    ids=["distinct", "named", "heights", "times"],
)
def test_ids_and_measurements_get_advice_and_a_way_through(read, notes, text, kind):
    with pytest.raises(InputError, match=f"looks like {kind}.*shape 'rows'") as refusal:
        read(text)
    assert refusal.value.note.settings == ("bins",) * (kind == "measurements") + ("columns", "shape")
    assert f"looks like {kind}" in notes(text, shape="rows")


@pytest.mark.parametrize(("rows", "domain"), [(45_000, 100_000), (3000, 100_000)])
def test_sparse_categories_are_not_ids(read, rows, domain):
    draws = np.random.default_rng(2).integers(domain, size=rows)
    dataset = read(column(draws))
    assert (len(dataset.labels[0]), dataset.rows) == (len(set(draws)), (rows,))


def test_half_sizes_are_categories(counts):
    assert counts(column([size / 2 for size in range(60, 100)] * 5))["42.5"] == 5


def test_it_asks_where_two_readings_pair_the_counts_differently(read):
    texts = "k,count\n2024-01-02,5\n2024-02-01,50\n", "k,count\n01/02/2024,5\n02/01/2024,50\n"
    with pytest.raises(InputError, match="order of dates"):
        read(*texts, samples=2)
    assert [own.tolist() for own in read(*texts, samples=2, dates="month-first").counts] == [[5, 50]] * 2
