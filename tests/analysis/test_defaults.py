"""The same question gets the same answer: the seed, the method and the n where none is given."""

import numpy as np
import pandas as pd
import pytest

import explorer
from explorer.testers import PROPERTIES
from explorer.testers.randomness import question_seed, threshold_quantile

ASKED = {"epsilon": 0.1, "rho": 0.1}


def people(rows, rng):
    return pd.DataFrame({"Sex": rng.choice(["f", "m"], rows), "Lived_On": rng.choice(["no", "yes"], rows)})


def labelled(counts):
    return {f"label {index}": int(counts[index]) for index in np.flatnonzero(counts)}


def test_the_seed_follows_the_question_whatever_the_data_its_shape_and_the_plan(rng, tmp_path):
    first, later = people(200, rng), people(900, rng)
    later.rename(columns={"Sex": "sex", "Lived_On": "lived on"}).iloc[:, ::-1].to_csv(
        tmp_path / "a.csv", index=False
    )
    first.value_counts().reset_index().to_csv(tmp_path / "counts.csv", index=False)
    crosstab = pd.crosstab(first.Sex, first.Lived_On)
    forms = first, later, tmp_path / "a.csv", tmp_path / "counts.csv", crosstab
    seeds = {explorer.analyse("independence", form, **ASKED).protocol.seed for form in forms}
    other_plan = explorer.analyse("independence", first, epsilon=0.3, rho=0.3, method="classical")
    assert seeds == {other_plan.protocol.seed} == {other_plan.protocol.tester.test(crosstab).seed}
    split = explorer.analyse("closeness", first, group_column="Sex", **ASKED).protocol.seed
    assert explorer.analyse("closeness", crosstab, **ASKED).protocol.seed == split
    assert explorer.compare(later, group_column="Sex", **ASKED).protocol.seed == split
    renamed = explorer.analyse("independence", first.rename(columns={"Sex": "Age"}), **ASKED).protocol.seed
    assert len({*seeds, split, renamed}) == 3


def test_the_seeds_never_change_between_releases():
    assert [question_seed("closeness"), question_seed("uniformity", ["Face"])] == [783277, 227007]


def test_data_without_names_gets_a_threshold_in_the_middle_half(tmp_path):
    assert all(0.25 < threshold_quantile(question_seed(name), 0) < 0.75 for name in PROPERTIES)
    (tmp_path / "bare.csv").write_text("1\n2\n" * 50)
    tester = explorer.plan("uniformity", n=2, method="sequential", **ASKED)
    forms = {"a": 5, "b": 9}, ["a", "b"] * 9, tmp_path / "bare.csv"
    seeds = {explorer.analyse("uniformity", form, **ASKED).protocol.seed for form in forms}
    assert seeds == {tester.test([9000, 100]).seed}


def test_a_comparisons_seed_ignores_a_column_that_only_one_table_has(rng):
    old, new = people(300, rng), people(300, rng)
    seeds = {explorer.compare(old, each, **ASKED).protocol.seed for each in (new, new.assign(extra=1))}
    assert len(seeds) == 1


@pytest.mark.parametrize(
    ("labels", "asked", "method"),
    [
        (200, ASKED, "sequential"),
        (201, ASKED, "tuned"),
        (201, ASKED | {"margin": 0.02}, "sequential"),
        (201, {"epsilon": 0.1, "rho": 0.005}, "sequential"),
        (5, ASKED | {"threshold": 40}, "tuned"),
        (5, ASKED | {"n": 300}, "tuned"),
    ],
)
def test_the_method_suits_the_cells(labels, asked, method):
    counts = labelled(np.full(labels, 50))
    assert explorer.analyse("closeness", counts, counts, **asked).protocol.tester.method == method
    assert explorer.plan("closeness", n=labels, **ASKED).method == "tuned"


@pytest.mark.parametrize(("labels", "rows"), [(100_000, 1000), (3000, 1500), (10**7, 2000)])
@pytest.mark.parametrize("method", [None, "sequential"])
def test_two_samples_of_a_sparse_source_are_never_rejected(labels, rows, method, rng):
    for seed in range(5):
        samples = [[f"x{value}" for value in rng.integers(labels, size=rows)] for _ in range(2)]
        result = explorer.analyse("closeness", *samples, shape="rows", method=method, seed=seed, **ASKED)
        assert not result.reject


def test_a_sparse_variable_does_not_seem_to_depend_on_another(rng):
    pairs = [f"x{value}" for value in rng.integers(20_000, size=3000)], rng.choice(["a", "b"], 3000)
    assert not explorer.analyse("independence", *pairs, method="sequential", **ASKED).reject


def test_disjoint_sparse_samples_are_never_accepted(rng):
    for seed in range(5):
        samples = [[f"{side}{value}" for value in rng.integers(10**6, size=3000)] for side in "ab"]
        result = explorer.analyse("closeness", *samples, shape="rows", epsilon=0.9, rho=0.3, seed=seed)
        assert result.reject is not False


def test_n_is_chaos_estimate_up_to_a_power_of_two_and_the_result_says_whose_it_is():
    first = {"common": 500} | {f"a{index}": 1 for index in range(30)}
    second = {"common": 500} | {f"b{index}": 2 for index in range(5)}
    result = explorer.analyse("closeness", first, second, **ASKED)
    assert result.protocol.tester.n == 128  # 36 + 30² / 10
    assert "n came from this data, so the other lab needs this protocol" in str(result)
    for settled in ({"n": 128, **ASKED}, {"protocol": result.protocol}):
        assert "needs this protocol" not in str(explorer.analyse("closeness", first, second, **settled))


def test_labels_that_never_repeat_cannot_hide_a_difference(rng):
    common = labelled(np.full(300, 100))
    first, second = (common | {f"{side}{index}": 1 for index in range(30_000)} for side in "ab")
    twice = {f"c{index}": 1 for index in range(1500)}  # they keep the estimate of n low
    thrice = {f"d{index}": 3 for index in range(1500)}
    samples, asked = (first | twice | thrice, second | twice), {"epsilon": 0.8, "rho": 0.5}
    with pytest.raises(explorer.InputError, match="seen only once") as refusal:
        explorer.analyse("closeness", *samples, **asked)
    assert refusal.value.field == "n"


def test_a_stray_label_that_would_decide_the_verdict_is_asked_about():
    fair, loaded = labelled(np.full(6, 1000)), labelled(np.array([3000, 600, 600, 600, 600, 600]))
    for strays in (1, 6):
        with pytest.raises(explorer.InputError, match=r"hangs on 'oops'.* 7 if all count"):
            explorer.analyse("uniformity", fair | {"oops": strays}, **ASKED)
    assert explorer.analyse("uniformity", fair | {"oops": 1}, missing="oops", **ASKED).reject is False
    assert explorer.analyse("uniformity", fair | {"oops": 1}, n=7, **ASKED).reject
    assert explorer.analyse("uniformity", loaded | {"oops": 1}, **ASKED).reject


def test_a_label_that_a_lab_with_the_planned_rows_could_miss_is_asked_about():
    with pytest.raises(explorer.InputError, match="hangs on 'oops'"):
        explorer.analyse("uniformity", labelled(np.full(6, 10**6)) | {"oops": 400}, **ASKED)


def test_a_rare_label_does_not_decide_by_tipping_the_method():
    common = labelled(np.full(199, 200))
    samples, asked = (common | {"rare": 1}, common | {"rare": 1, "label 0": 1500}), ASKED | {"seed": 7}
    chosen = [
        explorer.analyse("closeness", *samples, method=name, **asked) for name in ("sequential", "tuned")
    ]
    assert [result.reject for result in chosen] == [False, True]
    with pytest.raises(explorer.InputError, match="different verdicts"):
        explorer.analyse("closeness", *samples, **asked)


@pytest.mark.parametrize(
    ("method", "words"),
    [
        ("sequential", "and the rows that it needs (at most 9,194 per data set)"),
        ("tuned", "and 8,226 rows per data set"),
        ("classical", "and as many rows"),
    ],
)
def test_the_agreement_says_how_many_rows_the_other_lab_collects(method, words):
    samples = {"yes": 2000, "no": 8000}, {"yes": 5000, "no": 5000}
    assert words in str(explorer.analyse("closeness", *samples, method=method, **ASKED))


@pytest.mark.parametrize("table", [[[50, 50], [51, 50]], [[7, 30, 2], [8, 4, 60]], [[1, 9], [2, 5], [3, 7]]])
def test_an_array_is_a_cross_table_even_if_its_first_column_rises_evenly(table):
    for form, shape in ((np.array(table), None), (pd.DataFrame(table), "table")):
        result = explorer.analyse("independence", form, shape=shape, **ASKED)
        assert result.dataset.counts[0].toarray().tolist() == table
