import numpy as np
import pytest

from explorer.testers.errors import InputError


def column(values, name="k"):
    return "\n".join([name, *map(str, values)])


def test_labels_are_text(counts):
    labels = ["NA", "None", "007", "7", "7.0", "True", "Infinity", "nan", "null", '5" disk']
    assert counts(column(labels * 2)) == dict.fromkeys(labels, 2)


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
        ("k\na\nNA\na\n", "categories: 'NA'"),
        ('k\na\n"b\nc"\na\n', "several lines"),
        ("k,count\na,1\nb,2\na,4\n", "repeat a label"),
        ("k,count\na,1\nb,2\nTotal,3\n", "dropped 'Total'"),
        ("k,count\na,1\nb,2\nTotal,4\n", "'Total' is not the sum"),
        ("k,count\nü,1\n".encode("cp1252"), "windows-1252"),
    ],
)
def test_notes_point_out_what_may_surprise(notes, text, words):
    assert words in notes(text)


def test_a_total_is_dropped_only_if_it_is_the_sum(counts):
    assert counts("k,count\nTOTAL,6\na,1\n,3\nb,2\n") == {"a": 1, "b": 2}
    assert counts("k,count\nTotal,5\nShell,1\nBP,2\n") == {"BP": 2, "Shell": 1, "Total": 5}


def test_samples_with_no_common_label_are_pointed_out(notes):
    assert "no label in common" in notes("day,n\n2024-01-31,5\n", "day,n\n31.01.2024,5\n", samples=2)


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
    with pytest.raises(InputError, match=f"looks like {kind}.*--shape rows"):
        read(text)
    assert f"looks like {kind}" in notes(text, shape="rows")


@pytest.mark.parametrize(("rows", "domain"), [(45_000, 100_000), (3000, 100_000)])
def test_sparse_categories_are_not_ids(read, rows, domain):
    draws = np.random.default_rng(2).integers(domain, size=rows)
    dataset = read(column(draws))
    assert (len(dataset.labels[0]), dataset.rows) == (len(set(draws)), (rows,))


def test_half_sizes_are_categories(counts):
    assert counts(column([size / 2 for size in range(60, 100)] * 5))["42.5"] == 5
