"""Measurements are binned, in the open."""

import msgspec
import numpy as np
import pytest

import explorer
from explorer.common import InputError
from explorer.tables import ReadOptions
from explorer.workspace.data_file import SavedCounts
from explorer.workspace.data_settings import Snapshot

PLAN = {"epsilon": 0.3, "rho": 0.3, "seed": 1}
X, Y = np.random.default_rng(5).normal(170, 9, (2, 3000)).round(2)


def histogram(values, edges):
    return np.histogram(values, [-np.inf, *edges, np.inf])[0].tolist()


def bins_of(dataset):
    return [coding.bins for coding in dataset.codings]


@pytest.fixture
def csv(tmp_path):
    def write(name, delimiter=",", **columns):
        lines = [columns, *zip(*columns.values(), strict=True)]
        path = tmp_path / f"{name}.csv"
        path.write_text("".join(delimiter.join(map(str, line)) + "\n" for line in lines))
        return path

    return write


@pytest.mark.parametrize(("bins", "n"), [(None, 10), (4, 4), ("4", 4), ("0,160,170", 4), ([165.5], 2)])
def test_samples_share_the_same_bins(bins, n):
    result = explorer.analyse("closeness", X, Y + 5, bins=bins, **PLAN)
    (found,) = bins_of(result.dataset)
    assert result.dataset.labels == (found.labels,)
    assert len(found.labels) == n
    assert [each.tolist() for each in result.dataset.counts] == [
        histogram(v, found.edges) for v in (X, Y + 5)
    ]
    assert any(note.settings == ("bins",) and "edges" in note.text for note in result.notes)
    assert result.summary()


@pytest.mark.parametrize("columns", [(), ("x", "y")])
@pytest.mark.parametrize("method", ["classical", None])
def test_two_measurements_make_a_table(csv, columns, method):
    result = explorer.analyse("independence", csv("a", x=X, y=Y / 7), columns=columns, method=method, **PLAN)
    edges = [[-np.inf, *bins.edges, np.inf] for bins in bins_of(result.dataset)]
    assert (result.dataset.counts[0].toarray() == np.histogram2d(X, Y / 7, edges)[0]).all()


@pytest.mark.parametrize("bins", [None, 4, "0,165,175"])
@pytest.mark.parametrize("arms", [[0, 1], ["a", "b"]])
def test_categories_beside_measurements_stay(csv, bins, arms):
    path = csv("a", arm=arms * 1500, height=X)
    result = explorer.analyse("independence", path, bins=bins, method="classical", **PLAN)
    assert bins_of(result.dataset)[0] is None
    assert result.verdict is not None
    assert explorer.analyse("closeness", path, bins=bins, **PLAN).dataset.rows == (1500, 1500)


def test_decimal_commas_and_stray_words(csv):
    cells = [str(value).replace(".", ",") for value in X[3:]] + ["n/a", "broken", "broken"]
    path = csv("a", ";", arm=["a", "b"] * 1500, height=cells)
    result = explorer.analyse("closeness", path, bins="160,5; 170,5", **PLAN)
    assert sum(result.dataset.counts).tolist() == histogram(X[3:], [160.5, 170.5])
    assert result.dataset.readings[0].left_out == 3
    assert any("'broken'" in note.text for note in result.notes)


def test_three_decimals_are_binned():
    values = X + 0.001, Y + 0.001
    samples = [[f"{value:.3f}" for value in each] for each in values]
    dataset = explorer.analyse("closeness", *samples, **PLAN).dataset
    assert dataset.counts[1].tolist() == histogram(values[1], dataset.codings[0].bins.edges)


def test_measurements_that_never_repeat_are_no_list_of_counts(csv):
    x, y = np.random.default_rng(2).normal(size=(2, 500))
    path = csv("a", arm=["a", "b"] * 250, x=x, y=y)
    dataset = explorer.analyse("closeness", path, columns="x", group_column="arm", **PLAN).dataset
    assert dataset.counts[0].tolist() == histogram(x[::2], dataset.codings[0].bins.edges)


def test_dates(csv):
    days = np.datetime64("2020-01-01") + np.arange(400)
    paths = csv("a", day=days), csv("b", day=days + 30)
    assert explorer.analyse("closeness", *paths, **PLAN).dataset.codings[0].bins.quantity == "date"
    result = explorer.analyse("closeness", *paths, bins="2020-02-01,2021-01-01", **PLAN)
    assert result.dataset.counts[0].tolist() == [31, 335, 34]


def test_one_sample_needs_edges():
    values = np.random.default_rng(1).random(2000) * 3
    for bins in None, 5:
        with pytest.raises(InputError, match="edges"):
            explorer.analyse("uniformity", values, bins=bins, **PLAN)
    result = explorer.analyse("uniformity", values, bins="0,1,2,3,4", **PLAN)
    assert result.dataset.counts[0].tolist() == np.histogram(values, range(5))[0].tolist()
    reference = {"< 1": 1 / 3, "≥ 1": 2 / 3}
    assert not explorer.analyse("identity", values, bins=[1], reference=reference, **PLAN).verdict.reject


@pytest.mark.parametrize("choice", [{"bins": 0}, {"shape": "rows"}])
def test_bins_can_be_declined(choice):
    result = explorer.analyse("closeness", X, Y, **choice, **PLAN)
    assert len(result.dataset.labels[0]) == len({*X, *Y})
    assert explorer.analyse(X, Y, protocol=result.protocol).dataset.labels == result.dataset.labels


@pytest.mark.parametrize("bins", [None, 5])
def test_identifiers_are_refused(csv, bins):
    with pytest.raises(InputError, match="IDs"):
        explorer.analyse("closeness", csv("a", id=range(99)), csv("b", id=range(99)), bins=bins, **PLAN)


@pytest.mark.parametrize("bins", [1, -2, 101, 2.5, "3,2", "few", ",", "1,inf", "2020-01-01,"])
def test_bad_bins_are_refused(bins):
    with pytest.raises(InputError) as refusal:
        explorer.analyse("closeness", X, Y, bins=bins, **PLAN)
    assert "bins" in refusal.value.note.settings


def test_a_second_lab_uses_the_same_edges(csv, tmp_path):
    first = explorer.analyse("independence", csv("a", x=X, y=Y / 7), columns=("x", "y"), **PLAN)
    first.protocol.save(path := tmp_path / "protocol.json")
    other = csv("b", y=X / 7, x=Y + 3)
    for choice in {}, {"bins": 3}:
        assert bins_of(explorer.analyse(other, protocol=path, **choice).dataset) == bins_of(first.dataset)
    swapped = explorer.analyse(other, protocol=path, columns=("y", "x"))
    assert bins_of(swapped.dataset) == bins_of(first.dataset)[::-1]


def test_a_protocol_without_edges_is_pointed_out():
    protocol = explorer.Protocol(explorer.plan("closeness", n=12, epsilon=0.3, rho=0.3), 1)
    assert any("does not hold" in note.text for note in explorer.analyse(X, Y, protocol=protocol).notes)


def test_saved_counts_keep_their_bins():
    dataset = explorer.analyse("closeness", X, Y, **PLAN).dataset
    saved = SavedCounts.of(Snapshot((), ReadOptions(), (), dataset, None))
    assert msgspec.convert(msgspec.to_builtins(saved), SavedCounts).dataset().codings == dataset.codings
    for options in (ReadOptions(bins=bins) for bins in (0, 5, "1,2")):
        assert msgspec.convert(msgspec.to_builtins(options), ReadOptions) == options
