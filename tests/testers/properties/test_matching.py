"""Labelled input gives what the same numbers give as plain lists in one order."""

import pickle
from collections import Counter

import numpy as np
import pandas as pd
import pytest

import explorer

SHARES = {"red": 0.2, "blue": 0.5, "green": 0.3}


def plan(property, **domain):
    return explorer.plan(property, **domain, epsilon=0.2, rho=0.2, method="classical")


def value_counts(counts, name=None, **options):
    return pd.Series(list(Counter(counts).elements()), name=name).value_counts(**options)


def assert_same(tester, labelled, plain):
    assert tester.test(*labelled, seed=1) == tester.test(*plain, seed=1)


@pytest.mark.parametrize("make", [dict, pd.Series, value_counts, lambda counts: value_counts(counts, "k")])
def test_two_data_sets_meet_on_their_labels(make):
    tester = plan("closeness", n=4)
    women, men = make({1: 233, 0: 81}), make({0: 468, 1: 109})
    assert_same(tester, [women, men], [[81, 233], [468, 109]])
    assert_same(tester, [women, make({"2": 5, "1": 7})], [[81, 233, 0], [0, 7, 5]])
    assert_same(
        tester, [women, [468, 109]], [np.array(women) if make is pd.Series else [81, 233], [468, 109]]
    )


def test_row_numbers_are_no_labels():
    frame = pd.DataFrame({"site": list("aabb"), "n": [10, 30, 25, 15]})
    for column in (frame.n, frame.n.rename("count")):
        parts = column[frame.site == "a"], column[frame.site == "b"]
        assert_same(plan("closeness", n=4), parts, [[10, 30], [25, 15]])
    assert_same(plan("identity", reference={1: 0.4, 2: 0.6}), [frame.n[:2]], [[10, 30]])


def test_uniformity_counts_unseen_labels_as_0():
    for counts in ({"a": 30, "b": 50}, value_counts({"a": 30, "b": 50})):
        assert_same(plan("uniformity", n=3), [counts], [[30, 50, 0]])
    with pytest.raises(explorer.InputError, match="plan is for 2"):
        plan("uniformity", n=2).test(dict.fromkeys("abc", 9))


@pytest.mark.parametrize("make", [dict, pd.Series])
def test_a_reference_keeps_its_labels(make):
    tester = explorer.plan("identity", reference=make(SHARES), epsilon=0.2, rho=0.2)
    assert tester.labels == pickle.loads(pickle.dumps(tester)).labels == tuple(SHARES)
    counts = {"green": 3000, "pink": 10, "red": 2000, "grey": 5}
    for given in (counts, value_counts(counts), [2000, 0, 3000, 15]):
        assert_same(tester, [given], [[2000, 0, 3000, 15]])
    with pytest.raises(explorer.InputError, match="No label of the data"):
        tester.test({"Red": 5000})


def test_a_reference_without_labels():
    tester = plan("identity", reference=[0.2, 0.5, 0.3])
    for counts in ({3: 40, 1: 10}, {2: 40, 0: 10}, {"3": 40, 1.0: 10}):
        assert_same(tester, [counts], [[10, 0, 40]])
    assert_same(tester, [value_counts({1: 10, 2: 20, 3: 40})], [[10, 20, 40]])
    assert_same(tester, [pd.Series({"z": 10, "y": 20, "x": 40})], [[10, 20, 40]])
    assert_same(tester, [value_counts({"a": 40, "b": 20, "c": 10}).sort_index()], [[40, 20, 10]])
    for counts in ({"a": 1, "b": 2, "c": 3}, value_counts({"a": 1, "b": 2, "c": 3}), {1: 5, 2: 9}):
        with pytest.raises(explorer.InputError, match="Plan with a Series or mapping"):
            tester.test(counts)


def test_tables_by_label():
    pairs = {("f", 1): 20, ("f", 2): 9, ("m", 1): 5, ("m", 2): 11, ("m", 3): 30}
    frame = pd.DataFrame(list(Counter(pairs).elements()), columns=["sex", "grade"])
    for table in (
        pairs,
        {"m": {3: 30, 2: 11, 1: 5}, "f": {1: 20, 2: 9}},
        frame.value_counts(),
        pd.crosstab(frame.sex, frame.grade, margins=True),
        pd.crosstab(frame.grade, frame.sex),
    ):
        assert_same(plan("independence", n=(2, 3)), [table], [[[20, 9, 0], [5, 11, 30]]])


@pytest.mark.parametrize(
    ("tester", "labelled", "plain"),
    [
        (plan("identity", reference=SHARES), [{"green": 0.9, "red": 0.1}], [[0.1, 0, 0.9]]),
        (plan("closeness", n=2), [{"a": 0.9, "b": 0.1}, {"b": 0.8, "a": 0.2}], [[0.9, 0.1], [0.2, 0.8]]),
        (plan("uniformity", n=3), [value_counts({"a": 3, "b": 1}, normalize=True)], [[0.75, 0.25, 0]]),
        (plan("independence", n=(2, 2)), [{("a", 1): 0.5, ("b", 2): 0.5}], [[[0.5, 0], [0, 0.5]]]),
    ],
)
def test_simulate_matches_labels(tester, labelled, plain):
    by_label, by_position = (explorer.simulate(tester, *truth, runs=20) for truth in (labelled, plain))
    assert by_label.statistics.tolist() == by_position.statistics.tolist()


@pytest.mark.parametrize(
    ("counts", "words"),
    [
        ([{"a": 1, "b": 2}, [1, 2]], "other data set has none"),
        ([[1, 2], value_counts({"a": 1, "b": 2})], "other data set has none"),
        ([{"1": -1, 1: 2}, {1: 2}], "negative"),
        ([{"a": [1, 2]}, {"a": 2}], "several numbers"),
        ([value_counts({0: 2, 1: 1}), value_counts({2: 2, 3: 1})], "share no label"),
    ],
)
def test_doubtful_counts_are_refused(counts, words):
    with pytest.raises(explorer.InputError, match=words):
        plan("closeness", n=4).test(*counts)


def test_a_reference_needs_distinct_labels():
    with pytest.raises(explorer.InputError, match="stands twice"):
        plan("identity", reference={1: 0.5, "1": 0.5})
