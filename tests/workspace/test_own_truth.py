import numpy as np
import openpyxl
import pytest

import explorer
from explorer import Experiment
from explorer.tables import Reference
from explorer.workspace import experiment_file, typed_truth


def typed(text, property="uniformity", **settings):
    experiment = Experiment(property, **settings)
    return experiment.edited(**typed_truth.from_text(text, experiment)[0])


@pytest.mark.parametrize(
    "text",
    [
        "0.5, 0.3, 0.2",
        ".5 .3 .2",
        "50,30,20",
        "5\n3\n\n2\n",
        "50 %; 30%; 20%",
        "1/2, 30%, 2e-1",
        "[1 / 2, 3/10, 1/5]",
        "0,5 0,3 0,2",
        "0,5\n0,3\n0,2",
        "5,000, 3,000, 2,000",
        "label,p\nNew York,0.5\nGroup 2,0.3\n18-24,0.2",
        "red 50\ndark blue 30\ngreen 20",
        "{'a': 0.5, 'b': 0.3, 'c': 0.2}",
        "a 5, b 3, c 2",
        "1 0.5\n2 0.3\n3 0.2",
        "1,500\n2,300\n3,200",
        "1\t50\n2\t30\n3+\t20",
        "a\tb\tc\n0,5\t0,3\t0,2",
    ],
)
def test_one_distribution_in_many_forms(text):
    experiment = typed(text)
    assert (experiment.n, experiment.true_distance) == (3, pytest.approx(1 / 6))
    assert experiment.truth[0] == pytest.approx([0.5, 0.3, 0.2])


@pytest.mark.parametrize(
    "text",
    [
        "5 3 2\n1 1 2",
        "5,1\n3,1\n2,2",
        "p: 50% 30% 20%\nq: 1/4 1/4 1/2",
        "label,Lab 1,Lab 2\na,5,1\nb,3,1\nc,2,2",
        "1 5 1\n2 3 1\n3 2 2",
    ],
)
def test_closeness_takes_two_lines_or_two_columns(text):
    assert np.allclose(typed(text, "closeness").truth, [[0.5, 0.3, 0.2], [0.25, 0.25, 0.5]])


@pytest.mark.parametrize("text", [".4 .6\n.7 .3", ".4 .7\n.6 .3", "answer,A,B\nyes,4,14\nno,6,6"])
def test_two_by_two_goes_by_its_titles_or_its_sums(text):
    assert np.allclose(typed(text, "closeness").truth, [[0.4, 0.6], [0.7, 0.3]])


@pytest.mark.parametrize(
    "text",
    [
        "1 2 3\n2 8 4",
        "[[1, 2, 3], [2, 8, 4]]",
        "\ta\tb\tc\nx\t1\t2\t3\ny\t2\t8\t4",
        ",1,2,3\nx,1,2,3\ny,2,8,4",
        "class,1,2,3\n0,1,2,3\n1,2,8,4",
    ],
)
def test_independence_takes_a_table(text):
    experiment = typed(text, "independence")
    assert (experiment.n1, experiment.n2) == (2, 3)
    assert np.allclose(experiment.truth[0], np.array([[1, 2, 3], [2, 8, 4]]) / 20)


def test_labels_are_matched_to_a_reference_that_has_them():
    settings = {"reference": "file", "reference_file": Reference(("a", "b", "c"), (0.2, 0.3, 0.5))}
    assert np.allclose(typed("c 1\na 3", "identity", **settings).truth[0][:3], [0.75, 0, 0.25])
    for text, words in (("a 1\nd 3", "no label 'd'"), ("1 3", "has 3 labels")):
        with pytest.raises(explorer.InputError, match=words):
            typed(text, "identity", **settings)


@pytest.mark.parametrize(
    ("property", "text", "words"),
    [
        ("uniformity", " \n", "no numbers"),
        ("uniformity", "0.5", "two categories or more"),
        ("uniformity", "0.5, 0.3x, 0.2", "“0.3x” is no number"),
        ("uniformity", "0.5x 0.3 0.2", "“0.5x” is no number"),
        ("uniformity", "0.5x\n0.3\n0.2", "“0.5x” is no number"),
        ("uniformity", "0.5\nnan\n0.2", "“nan” is no number"),
        ("uniformity", "0.5 -0.3", "0 or more"),
        ("uniformity", "1/0 1", "0 or more"),
        ("uniformity", "1e999 1", "0 or more"),
        ("uniformity", "0 0 0", "is 0"),
        ("uniformity", "a 1\na 2", "stands twice"),
        ("uniformity", "10 20\n30 40", "2 lines of 2 numbers"),
        ("closeness", "1 2 3", "two lines or two columns"),
        ("closeness", "5 2 3\n1 2", "as many"),
        ("independence", "1 2 3", "a table"),
    ],
)
def test_bad_input_is_refused(property, text, words):
    with pytest.raises(explorer.InputError, match=words):
        typed(text, property)


def test_files_keep_their_order(tmp_path):
    (tmp_path / "p.csv").write_text("país;p\nzäh;0,75\nEspaña;0,25\n", "utf-16")
    book = openpyxl.Workbook()
    for row in (("label", "p"), ("z", 0.75), ("a", 0.25)):
        book.active.append(row)
    book.save(tmp_path / "p.xlsx")
    for name in ("p.csv", "p.xlsx"):
        changes, _ = typed_truth.from_file(tmp_path / name, Experiment())
        assert (changes["own"], changes["own_name"]) == (((0.75, 0.25),), name)


def test_a_truth_is_stretched_both_ways_and_comes_back_exactly(tmp_path):
    drawn = typed("4 2 1 1")
    assert drawn.edited(n=8).truth[0] == pytest.approx(np.array([4, 4, 2, 2, 1, 1, 1, 1]) / 16)
    assert drawn.edited(n=2).truth[0] == pytest.approx([0.75, 0.25])
    experiment_file.save(drawn.edited(n=1000).edited(n=3), tmp_path / "three.json")
    assert explorer.load(tmp_path / "three.json").edited(n=4) == drawn
    assert not drawn.edited(n=8).edited(property="closeness").own


def test_tables_pairs_and_references_are_stretched_too():
    table = typed("3 1\n1 3", "independence").edited(n1=4)
    assert np.allclose(table.truth[0], np.array([[3, 1], [3, 1], [1, 3], [1, 3]]) / 16)
    pair = typed("3 1 0 0\n1 1 1 1", "closeness").edited(n=2)
    assert np.allclose(pair.truth, [[1, 0], [0.5, 0.5]])
    assert typed("1 1/2 1/3", "identity").edited(n=50).true_distance == pytest.approx(0)


def test_bars_drawn_after_a_change_of_n_are_not_stretched():
    redrawn = typed("4 2 1 1").edited(n=3).edited(own=((1.0, 1.0, 2.0),))
    assert redrawn.truth[0] == pytest.approx([0.25, 0.25, 0.5])
