"""Which column plays which part, given or worked out."""

import numpy as np
import pytest

from explorer.common.errors import InputError

COLOURS = {"blue": 1, "red": 2}
PAIRS = {("a", "1"): 5, ("a", "2"): 70, ("b", "1"): 9, ("b", "2"): 31}
TWO = [{"x": 2, "y": 1}, {"x": 1, "y": 2}]


@pytest.mark.parametrize(
    ("text", "options"),
    [
        ("colour\nred\nblue\nred\n", {}),
        ("red\nblue\nred\n", {}),
        ("blue\nred\nred\n", {"header": 0}),
        ("Survey\ncolour\nred\nblue\nred\n", {"header": 2}),
        ("Survey\ncolour\nred\nblue\nred\n", {"columns": ["colour"]}),
        ("id,colour\n1,red\n2,blue\n3,red\n", {}),
        (",colour\n0,red\n1,blue\n2,red\n", {}),
        ("age,colour\n30,red\n41,blue\n52,red\n", {"columns": ["2"]}),
        ("age,colour\n30,red\n41,blue\n52,red\n123,Total\n", {"columns": ["colour"], "shape": "rows"}),
        ("colour,count\nred,2\nblue,1\n", {}),
        ("colour,count\nred,2\nblue,1\n", {"columns": ["colour"]}),
        ("colour,cars\nred,2\nblue,1\n", {}),
        ("colour,cars\nred,2\nblue,1\n", {"columns": ["colour"]}),
        ("colour,Total\nred,2\nblue,1\n", {}),
        ("n,colour\n2,red\n1,blue\n", {}),
        (",count\nred,2\nblue,1\n", {}),
        ("red,2\nblue,1\n", {}),
        ("| colour | count |\n|:---|---:|\n| red | 2 |\n| blue | 1 |\n", {}),
        ("colour\n------\nred\nblue\nred\n", {}),
        ("colour,size,count\nred,S,2\nred,All,2\nblue,S,1\n", {"columns": ["colour"], "missing": ["All"]}),
        ("red 2\nblue 1\n", {}),
        ("      2 red\n      1 blue\n", {}),
        ("colour,count\nred,1\nblue,1\nred,1\n", {}),
        ('"","colour","Freq"\n"1","red",2\n"2","blue",1\n', {}),
        ("colour,count,share\nred,2,66.7%\nblue,1,33.3%\n", {}),
        ("colour,cars,share\nred,2,0.67\nblue,1,0.33\n", {}),
        ("colour,size,count\nred,S,1\nred,M,1\nblue,S,1\n", {"columns": ["colour"]}),
        ("colour,size,count\nred,S,2\nred,Total,2\nblue,S,1\nblue,Total,1\n", {"columns": ["colour"]}),
        ("colour,2016,2017\nred,9,2\nblue,9,1\n", {"columns": ["colour"], "count_column": "2017"}),
        ("colour,colour\nred,x\nblue,x\nred,y\n", {"columns": ["colour [1]"]}),
    ],
)
def test_one_variable(counts, text, options):
    assert counts(text, **options) == COLOURS


@pytest.mark.parametrize(
    ("text", "options"),
    [
        ("k,m,count\na,1,5\na,2,70\nb,1,9\nb,2,31\n", {}),
        ("k,m,flights\na,1,5\na,2,70\nb,1,9\nb,2,31\n", {}),
        ("k,m,flights\na,1,5\na,2,70\nb,1,9\nb,2,31\n", {"columns": ["k", "m"]}),
        ("k,m,flights\na,1,5\na,2,70\nb,1,9\nb,2,31\n", {"count_column": "flights"}),
        ("a,1,5\na,2,70\nb,1,9\nb,2,31\n", {}),
        ("k,m,count\na,1,5\na,2,70\nb,1,9\nb,2,31\nTotal,,115\n", {}),
        ("k,1,2\na,5,70\nb,9,31\n", {}),
        (",1,2\na,5,70\nb,9,31\n", {}),
        ("k,1,2,Total\na,5,70,75\nb,9,31,40\nTotal,14,101,115\n", {}),
        (",1,2,All\na,5,70,75\nb,9,31,40\nAll,14,101,115\n", {}),
        ("k,1,2,Total\na,5,70,75\nb,9,31,40\nGrand Total,14,101,\n", {}),
        ("k,1,2,3\na,5,70,0\nb,9,31,0\nc,0,0,0\n", {}),
        ("Count,Column Labels,\nRow Labels,1,2\na,5,70\nb,9,31\n", {}),
        ("k,1,2,2\na,5,69,1\nb,9,30,1\n", {"header": 1}),
        ("k,1,2\na,4,69\nb,9,31\na,1,1\n", {"shape": "table"}),
    ],
)
def test_two_variables(read, counts, text, options):
    assert counts(text, variables=2, **options) == PAIRS
    assert read(text, variables=2, **options).labels == (("a", "b"), ("1", "2"))


def test_a_column_called_n_in_a_cross_table_is_a_category(counts):
    assert counts("sex,Y,N\nf,10,20\nm,30,\n", variables=2) == {
        ("f", "N"): 20,
        ("f", "Y"): 10,
        ("m", "Y"): 30,
    }


@pytest.mark.parametrize(
    ("texts", "options"),
    [
        (["k\nx\nx\ny\n", "k,count\ny,2\nx,1\n"], {}),
        (["a,c\nx,p\nx,p\ny,p\n", "c,b\np,x\np,y\np,y\n"], {"columns": ["a", "b"]}),
        (["a,b\nx,x\nx,y\ny,y\n"], {}),
        (["a,b\nx,x\nx,y\ny,\n,y\n"], {"columns": ["a", "b"]}),
        (["g,k\nb,x\na,x\na,x\na,y\nb,y\nb,y\n"], {"group_column": "g"}),
        (["g,k,count\nc,x,9\nb,x,2\nb,y,1\na,x,1\na,y,2\n"], {"group_column": "g", "groups": ["B", "a"]}),
        (["k,a,b\nx,2,1\ny,1,2\n"], {}),
        (["k,a,b,Total\nx,2,1,3\ny,1,2,3\nTotal,3,3,6\n"], {}),
        (["k,a,b,c\nx,1,2,7\ny,2,1,7\n"], {"columns": ["b", "a"]}),
        (["k,a,b,c\nx,2,1,7\ny,1,2,7\n"], {"groups": ["a", "b"]}),
        (["g,x,y\na,2,1\nb,1,2\nc,5,5\n"], {"groups": ["a", "b"]}),
    ],
)
def test_two_samples(counts, texts, options):
    assert counts(*texts, samples=2, **options) == TWO


@pytest.mark.parametrize(
    ("texts", "options"),
    [
        (["k\nx\nx\ny\n", "k,count\ny,2\nx,1\n", "k\nz\nx\nz\n"], {}),
        (["k,m\nx,p\nx,p\ny,p\n", "k\nx\ny\ny\n", "m,k\np,z\np,x\np,z\n"], {"columns": ["k"]}),
        (["a,m\nx,p\nx,p\ny,p\n", "b\nx\ny\ny\n", "m,c\np,z\np,x\np,z\n"], {"columns": ["a", "b", "c"]}),
        (["a,b,c\nx,x,z\nx,y,x\ny,y,z\n"], {"columns": ["a", "b", "c"]}),
        (["g,k\nc,z\nc,x\nc,z\nb,x\na,x\na,x\na,y\nb,y\nb,y\n"], {"group_column": "g"}),
        (["k,a,b,c,Total\nx,2,1,1,4\ny,1,2,0,3\nz,0,0,2,2\n"], {}),
        (["k,d,c,b,a\nx,9,1,1,2\ny,8,0,2,1\nz,7,2,0,0\n"], {"columns": ["a", "b", "c"]}),
        (["g,x,y,z\nd,5,5,5\nc,1,0,2\na,2,1,0\nb,1,2,0\n"], {"groups": ["a", "b", "c"]}),
    ],
)
def test_three_samples(counts, texts, options):
    three = [{"x": 2, "y": 1, "z": 0}, {"x": 1, "y": 2, "z": 0}, {"x": 1, "y": 0, "z": 2}]
    assert counts(*texts, samples=2, **options) == three


def test_twelve_samples_are_the_most(read):
    names = [f"g{number}" for number in range(13)]
    grouped = "g,k\n" + "".join(f"{name},x\n" for name in names)
    side_by_side = ",".join(names) + "\n" + ",".join("x" * 13)
    assert read(grouped, samples=2, group_column="g", groups=names[:12]).sample_names == tuple(names[:12])
    for texts, options in (
        ([grouped], {"group_column": "g"}),
        ([side_by_side], {"columns": names}),
        (["k\nx\n"] * 13, {}),
    ):
        with pytest.raises(InputError, match=r"limit of 12.*test independence"):
            read(*texts, samples=2, **options)


def test_a_sample_that_shares_no_label_is_pointed_out(notes):
    assert "any label of 'data3.csv'" in notes("k\nx\n", "k\nx\n", "k\ny\n", samples=2)


@pytest.mark.parametrize(
    ("head", "names"),
    [
        ("sex \\ survived,no,yes", ("sex", "survived")),
        ("sex/survived,no,yes", ("sex", "survived")),
        (",survived,\nsex,no,yes", ("sex", "survived")),
        ("km/h,no,yes", ("km/h", "columns")),
        (",no,yes", ("rows", "columns")),
        ("Count,Column Labels,\nRow Labels,no,yes", ("rows", "columns")),
    ],
)
def test_a_cross_table_names_its_variables(read, head, names):
    assert read(f"{head}\nf,81,233\nm,468,109\n", variables=2).variable_names == names


def test_samples_share_the_union_of_their_labels(read):
    dataset = read("k,count\nc,1\nz,0\n", "k,count\nb,2\nc,3\n", samples=2)
    assert dataset.labels == (("b", "c", "z"),)
    assert [sample.tolist() for sample in dataset.counts] == [[0, 1, 0], [2, 3, 0]]
    assert dataset.counts[0].dtype == np.int64
    assert (dataset.rows, dataset.sample_names) == ((1, 5), ("data1.csv", "data2.csv"))


def test_ratings_beside_ids_are_observations(counts):
    text = "patient_id,before,after\n" + "".join(f"P{row},{row % 2},{row % 3}\n" for row in range(12))
    found = counts(text, samples=2, columns=["before", "after"])
    assert found == [{"0": 6, "1": 6, "2": 0}, {"0": 4, "1": 4, "2": 4}]


@pytest.mark.parametrize(
    ("text", "options", "field", "words"),
    [
        ("a,b\nx,p\nx,q\n", {}, "columns", "'a', 'b'"),
        ("a,b\nx,p\nx,q\n", {"columns": ["c"]}, "columns", "no column 'c'"),
        ("a,a\nx,p\nx,q\n", {"columns": ["a"]}, "columns", "2 columns are called"),
        ("k,a,b\nx,20,10\ny,15,25\n", {"columns": ["k"]}, "count_column", "several columns"),
        ("k,count\nx,2\ny,3\n", {"columns": ["count"]}, "count_column", "seems to hold counts"),
        ("k,m,cars\na,p,5\na,q,70\nb,p,9\nb,q,31\n", {"columns": ["k"]}, "count_column", "may hold counts"),
        ("k,count\nx,2\ny,3\n", {"variables": 2}, "columns", "two columns"),
        ("k,cars\nx,2\ny,3\n", {"variables": 2}, "columns", "beside the counts"),
        ("k,cars\nx,2\ny,3\n", {"samples": 2}, "columns", "beside the counts"),
        ("k,cars\nx,2\ny,3\n", {"variables": 2, "columns": ["k", "cars"]}, "count_column", "hold counts"),
        ("name,2017\nAda,5\nBo,7\n", {}, "header", "header or data"),
        ("g,k\na,x\na,y\n", {"samples": 2, "group_column": "g"}, "groups", "two groups are needed"),
        ("g,k\na,x\nb,x\n", {"samples": 2, "group_column": "g", "groups": ["a", "z"]}, "groups", "'z'"),
    ],
)
def test_ambiguity_is_refused_with_the_option_that_cures_it(read, text, options, field, words):
    with pytest.raises(InputError, match=f"data1.csv.*{words}") as refusal:
        read(text, **options)
    assert refusal.value.field == field


def test_what_was_understood_is_reported(read):
    dataset = read("Title\n\nk,count\na,2\n,3\n?,4\n", missing=["?"])
    reading = dataset.readings[0]
    assert (reading.format, reading.header_line, reading.shape) == ("CSV", 3, "counts")
    assert (reading.columns, reading.count_column, reading.rows, reading.left_out) == (("k",), "count", 2, 7)
    assert any("counts in 'count'" in note.text for note in dataset.notes)
    assert any("left out 7 rows" in note.text for note in dataset.notes)


def test_sparse_observations_are_not_taken_for_a_list_of_counts(read):
    labels = np.random.default_rng(3).integers(20_000, size=900)
    body = "".join(f"{row},c{label},{label % 70}\n" for row, label in enumerate(labels))
    assert read("id,k,age\n" + body, columns=["k"]).rows == (900,)
    with pytest.raises(InputError, match="'age' may hold counts"):
        read("wave,k,age\n" + body, columns=["k"])


def test_a_sparse_cross_table_that_could_be_a_survey_asks_for_its_shape(read):
    table = np.random.default_rng(4).poisson(0.5, (60, 80))
    lines = [f"r{index:02}," + ",".join(map(str, row)) for index, row in enumerate(table)]
    text = "\n".join(["k," + ",".join(f"c{index:02}" for index in range(80)), *lines])
    with pytest.raises(InputError, match="could be a cross-table"):
        read(text, variables=2)
    assert read(text, variables=2, shape="table").counts[0].toarray().tolist() == table.tolist()


def test_numbers_beside_chosen_decimals_are_counts_only_where_the_decimals_are_in_order(read):
    lines = [f"{45300 + 7 * row},{row * 37 % 100}.25\n" for row in range(100)]
    shuffled = "day,amount\n" + "".join(lines)
    with pytest.raises(InputError, match="'day' may hold counts"):
        read(shuffled, shuffled, samples=2, columns="amount")
    assert read(shuffled, shuffled, samples=2, columns="amount", shape="rows", bins=5).rows == (100, 100)
    listed = "dose,mice\n" + "".join(f"{row}.25,{20 + row}\n" for row in range(40))
    assert read(listed, columns="dose").rows == (1580,)
