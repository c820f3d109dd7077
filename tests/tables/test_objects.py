"""Python data, checked against plain counting."""

import datetime
from collections import Counter

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import scipy.sparse

from explorer.common import InputError
from explorer.common.labels import label_of
from explorer.tables import ReadOptions, dataset_of

RNG = np.random.default_rng(1)
SEX, GRADE = RNG.choice(["f", "m"], 200).tolist(), RNG.choice([3, 1, 2], 200, p=[0.6, 0.3, 0.1]).tolist()
COLUMNS = {"sex": SEX, "grade": GRADE}
PANDAS, POLARS, ARROW = pd.DataFrame(COLUMNS), pl.DataFrame(COLUMNS), pa.table(COLUMNS)
GRADES, PAIRS = Counter(map(str, GRADE)), Counter(zip(SEX, map(str, GRADE), strict=True))
NESTED = {sex: {grade: PAIRS[sex, grade] for grade in "123"} for sex in "fm"}


def read(*data, samples=1, variables=1, **options):
    return dataset_of(data, ReadOptions(**options), samples=samples, variables=variables)


def counts(dataset):
    if len(dataset.labels) == 1:
        return [dict(zip(dataset.labels[0], sample.tolist(), strict=True)) for sample in dataset.counts]
    (rows, columns), table = dataset.labels, dataset.counts[0]
    return {(rows[i], columns[j]): count for i, j, count in zip(*table.coords, table.data, strict=True)}


def kind(value):
    return type(value).__name__


@pytest.mark.parametrize(
    "data",
    [
        GRADE,
        tuple(map(str, GRADE)),
        [*map(float, GRADE), float("nan"), None],
        [(int, float, str, np.int8)[row % 4](grade) for row, grade in enumerate(GRADE)] + [pd.NA, pd.NaT],
        np.array(GRADE),
        np.array(GRADE, "U1"),
        np.ma.masked_equal([*GRADE, 9], 9),
        PANDAS.grade,
        PANDAS.grade.sample(frac=1, random_state=1),
        PANDAS.grade.astype("category"),
        PANDAS.grade.astype("int64[pyarrow]"),
        PANDAS.set_index("sex").grade,
        PANDAS.rename_axis("patient_id").grade,
        pd.Series([*GRADE, None], dtype="Int64"),
        pd.Series([*GRADE[:9], *map(str, GRADE[9:]), None]),
        pd.Series(GRADE, pd.date_range("2020", periods=200)),
        pd.Series(GRADE, [f"P{row}" for row in range(200)], name="grade"),
        pd.Categorical([*GRADE, None]),
        pd.Index(GRADE),
        PANDAS[["grade"]],
        POLARS["grade"],
        POLARS["grade"].cast(str).cast(pl.Categorical),
        ARROW["grade"],
        pa.array(GRADE).dictionary_encode(),
        Counter(GRADE),
        dict(GRADES),
        pd.Series(GRADES),
        PANDAS.grade.value_counts(),
        pd.Series(GRADE).value_counts(),
        pd.Series(GRADE).value_counts().sort_index(),
        PANDAS.grade.value_counts().reset_index(),
        PANDAS.grade.value_counts().to_frame(),
        PANDAS.groupby("grade").size(),
        PANDAS.groupby("grade", as_index=False).size(),
        POLARS["grade"].value_counts(),
        POLARS.group_by("grade").len(),
        ARROW["grade"].value_counts(),
        ARROW.group_by("grade").aggregate([([], "count_all")]),
    ],
    ids=kind,
)
def test_one_variable(data):
    assert counts(read(data)) == [GRADES]


@pytest.mark.parametrize(
    "data",
    [
        [PANDAS],
        [PANDAS.set_index("sex")],
        [POLARS],
        [ARROW],
        [ARROW.to_batches()[0]],
        [PANDAS.sex, POLARS["grade"]],
        [PANDAS.value_counts()],
        [PANDAS.groupby(["sex", "grade"]).size()],
        [PANDAS.groupby(["sex", "grade"]).size().unstack()],
        [pd.crosstab(PANDAS.sex, PANDAS.grade)],
        [pd.crosstab(PANDAS.sex, PANDAS.grade, margins=True)],
        [pd.crosstab(PANDAS.sex, PANDAS.grade, margins=True, margins_name="Both")],
        [POLARS.group_by("sex", "grade").len()],
    ],
    ids=lambda data: kind(data[0]),
)
def test_two_variables_keep_their_names(data):
    dataset = read(*data, variables=2)
    assert (counts(dataset), dataset.variable_names) == (PAIRS, ("sex", "grade"))


@pytest.mark.parametrize("data", [[SEX, GRADE], [PAIRS], [NESTED], [list(zip(SEX, GRADE, strict=True))]])
def test_two_variables_without_names(data):
    assert counts(read(*data, variables=2)) == PAIRS


@pytest.mark.parametrize("make", [list, np.array, scipy.sparse.csr_array])
def test_an_array_of_counts_is_a_cross_table(make):
    expected = {("1", "1"): 5, ("1", "2"): 1, ("2", "1"): 2}
    assert counts(read(make([[5, 1], [2, 0]]), variables=2)) == expected


@pytest.mark.parametrize(
    ("data", "options"),
    [
        (PANDAS, {"group_column": "sex"}),
        (NESTED, {}),
        (PANDAS.value_counts(), {}),
        (pd.crosstab(PANDAS.grade, PANDAS.sex), {}),
        (pd.crosstab(PANDAS.sex, PANDAS.grade, margins=True), {"group_column": "sex"}),
    ],
    ids=kind,
)
def test_groups_in_one_object(data, options):
    dataset = read(data, samples=2, **options)
    assert (dataset.sample_names, counts(dataset)) == (("f", "m"), list(NESTED.values()))


def test_kinds_mix_and_options_for_a_file_leave_the_others_alone(save):
    path = save(PANDAS.to_csv()).path
    dataset = read(Counter(GRADE), str(path), np.array(GRADE, float), POLARS, samples=2, columns=["grade"])
    assert counts(dataset) == [GRADES] * 4
    assert dataset.sample_names == ("first", "data.csv", "third", "fourth")
    assert dataset.variable_names == ("grade",)


def test_series_name_the_samples_only_if_they_differ():
    assert read(PANDAS.grade, PANDAS.grade, samples=2).sample_names == ("first", "second")
    assert read(PANDAS.grade, PANDAS.grade.rename("later"), samples=2).sample_names == ("grade", "later")


@pytest.mark.parametrize(
    "values",
    [
        [True, False],
        [1.0, -0.0, 0.1, 1e-5, 1e-7, 1.5e-9, 12345678901.5, 2.0**53, 1e20, float("inf")],
        np.array([0.1, 3], np.float32),
        [datetime.date(2020, 1, 2)],
        [datetime.datetime(2020, 1, 2), datetime.datetime(2020, 1, 2, 3, 4)],
        np.array(["2020-01-02", "2020-01-02T03:04"], "datetime64[ns]"),
        [" a", "e\u0301"],
        [b"a"],
    ],
)
def test_a_value_has_the_label_that_parquet_gives_it(values, tmp_path):
    pq.write_table(pa.table({"k": values}), tmp_path / "k.parquet")
    expected = (tuple(sorted(map(label_of, values))),)
    for data in (tmp_path / "k.parquet", values, pd.Series(values), dict.fromkeys(values, 1)):
        assert read(data).labels == expected


def test_ranges_from_cut_are_labels():
    ranges = pd.cut(PANDAS.grade, [0, 2, 3])
    expected = [{"(0, 2]": GRADES["1"] + GRADES["2"], "(2, 3]": GRADES["3"]}]
    for data in (ranges, ranges.value_counts(), ranges.to_frame()):
        assert counts(read(data)) == expected


def test_missing_values_are_left_out_and_noted():
    answers = pd.Series(["a", None, "b", "?", "a"])
    for data in (answers, answers.value_counts(dropna=False)):
        dataset = read(data, missing=["?"])
        assert (counts(dataset), dataset.readings[0].left_out) == ([{"a": 2, "b": 1}], 2)


def test_counted_answers_hold_no_total():
    answers = ["all", "all", "some", "none"]
    for data in (Counter(answers), pd.Series(answers).value_counts()):
        assert counts(read(data)) == [Counter(answers)]


def test_the_shape_settles_a_doubt():
    scores = pd.Series([7, 7, 9], ["Ann", "Bo", "Cy"], name="score")
    with pytest.raises(InputError, match='shape="counts" or shape="rows"'):
        read(scores)
    assert counts(read(scores, shape="rows")) == [{"7": 2, "9": 1}]
    assert counts(read(scores, shape="counts")) == [{"Ann": 7, "Bo": 7, "Cy": 9}]
    assert "choose the shape 'counts'" in read([70, 80, 90]).notes[0].text
    assert counts(read([70, 80, 90], shape="counts")) == [{"1": 70, "2": 80, "3": 90}]


@pytest.mark.parametrize(
    ("data", "variables", "words"),
    [
        ([PANDAS.grade.value_counts(normalize=True)], 1, "whole counts"),
        ([POLARS["sex"].value_counts(normalize=True)], 1, "whole counts"),
        ([POLARS["grade"].value_counts(normalize=True)], 1, "whole counts"),
        ([pd.crosstab(PANDAS.sex, PANDAS.grade, normalize=True)], 2, "whole counts"),
        ([{"a": -1}], 1, "negative"),
        ([{"a": [1, 2]}], 1, "make a data frame"),
        ([{"a": 1, ("a", "b"): 2}], 1, "all pairs"),
        ([RNG.random(200)], 1, "measurements"),
        ([{1, 2}], 1, "type set.*a data frame"),
        ([POLARS.lazy()], 1, "type LazyFrame"),
        ([None], 1, "type NoneType"),
        ([[{"a": 1}]], 1, "list of mappings"),
        ([[]], 1, "empty"),
        ([{}], 1, "empty"),
        ([PANDAS[:0]], 2, "empty"),
        ([[None, None]], 1, "no observations"),
        ([], 1, "no data"),
        ([SEX, SEX], 1, "one data set, not 2"),
        ([SEX], 2, "Give two columns"),
        ([GRADES, GRADES], 2, "pairs of labels"),
        ([SEX, GRADE[1:]], 2, "200 and 199 rows"),
        ([PANDAS.sex, PANDAS.grade.sort_values()], 2, "different orders"),
        ([[[1, 2], [3]]], 2, "differ in length"),
        ([np.column_stack([GRADE, GRADE])], 2, 'shape="table" or shape="rows"'),
    ],
)
def test_refusals(data, variables, words):
    with pytest.raises(InputError, match=words):
        read(*data, variables=variables)
