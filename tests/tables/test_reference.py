import pytest

from explorer.common.errors import InputError
from explorer.tables import ReadOptions, read_reference


@pytest.mark.parametrize(
    ("text", "normalised"),
    [
        ("k,probability\n2,0.875\n1,0.125\n3,0\n", False),
        ("k;p\n1;0,125\n2;0,875\n3;0\n", False),
        ("1,0.125\n2,0.875\n3,0\n", False),
        ("p,k\n0.125,1\n0.875,2\n0,3\n", False),
        ("k,p\n1,12.5%\n2,0.875\n3,0\n", False),
        ("k,share\n1,12.5%\n2,87.5 %\n3,0%\nTotal,100%\n", True),
        ("k;expected\n1;12,500\n2;87,500\n3;0\n", True),
        ("k,cars\n1,1\n2,7\n3,0\n", True),
        ("k,count,percent\n1,1,12.5\n2,7,87.5\n3,0,0\n", True),
    ],
)
def test_weights_become_probabilities_sorted_by_label(save, text, normalised):
    reference = read_reference(save(text))
    assert (reference.labels, reference.probabilities) == (("1", "2", "3"), (0.125, 0.875, 0))
    assert any("normalised" in note.text for note in reference.notes) == normalised


def test_excel_keeps_small_probabilities(workbook):
    reference = read_reference(workbook(Data=[["k", "p"], ["007", 1e-12], [8, 1 - 1e-12]]))
    assert reference.labels == ("007", "8")
    assert reference.probabilities[0] == pytest.approx(1e-12, rel=1e-9, abs=0)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("k,p\na,0.5\nb,-0.1\n", "line 3.*negative"),
        ("k,p\na,0.5\nb,\n", "line 3.*empty"),
        ("k,p\na,0\nb,0\n", "every weight is 0"),
        ("p\n0.5\n0.5\n", "one column of labels"),
        ("k,p\na,1/6\nb,5/6\n", "numbers such as 0.25"),
        ("k,p\na,0.5\nb,half\n", "line 3.*in the file itself"),
    ],
)
def test_bad_references(save, text, message):
    with pytest.raises(InputError, match=message) as refusal:
        read_reference(save(text))
    assert refusal.value.note.settings == ("reference",)


def test_only_notes_that_advise_a_setting_point_to_the_file_where_none_can_be_given(save):
    notes = read_reference(save("k,count\nNA,1\nb,2\n")).notes
    assert [(note.settings, "in the file itself" in note.text) for note in notes] == [
        ((), True),
        ((), False),
    ]


@pytest.mark.parametrize("total", ["", "Total,100%\n"])
def test_a_small_percentage_that_lost_its_sign_is_not_a_fraction(save, total):
    reference = read_reference(save(f"k,p\na,60%\nb,39.5\nc,0.5\n{total}"))
    assert reference.probabilities == pytest.approx((0.6, 0.395, 0.005))


@pytest.mark.parametrize(
    ("content", "options"),
    [
        ("k,p\nчай,0.25\nкофе,0.75\n".encode("cp1251"), {"encoding": "cp1251"}),
        ("k,p\nчай,0.25\nкофе,0.75\n", {"encoding": "cp1251", "header": 3, "delimiter": ";", "decimal": ","}),
        ("k:p\nчай:0.25\nкофе:0.75\n", {"delimiter": ":", "header": 2}),
        ("чай,0.25\nкофе,0.75\n", {"header": 1}),
        ("k,p\nчай,1\nкофе,3\nNA,4\n", {"missing": ["NA"]}),
        ("чай,кофе\n0.25,0.75\n", {}),
        ("k,observed,expected\nчай,9,1\nкофе,2,3\n", {}),
    ],
)
def test_the_options_of_the_data_apply_only_where_the_reference_needs_them(save, content, options):
    reference = read_reference(save(content), data_options=ReadOptions(**options))
    assert (reference.labels, reference.probabilities) == (("кофе", "чай"), (0.75, 0.25))


def test_its_own_options_always_apply(workbook):
    source = workbook(Old=[["k", "p"], ["a", 1], ["b", 1]], New=[["k", 2017], ["a", 1], ["b", 3]])
    assert read_reference(source, ReadOptions(sheet="New", header=1)).probabilities == (0.25, 0.75)
    with pytest.raises(InputError) as refusal:
        read_reference(source, ReadOptions(sheet="New"))
    assert refusal.value.note.settings == ("reference", "header")
