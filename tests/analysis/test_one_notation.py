"""Samples that write their values differently give the same counts, or a question: never a guess."""

import numpy as np
import pandas as pd
import pyreadstat
import pytest

import explorer
from explorer.tables import ReadOptions, Source, limits, read_dataset

PLAN = {"epsilon": 0.2, "rho": 0.1, "seed": 7}
RNG = np.random.default_rng(5)
AMOUNTS = RNG.integers(1000, 99_000, 400)
SHARES = RNG.random(400).round(3)
BORN = pd.Timestamp("1935-01-01") + pd.to_timedelta(RNG.integers(70 * 365, size=400), "D")
ONE_DAY = pd.Timestamp("2024-03-05") + pd.to_timedelta(RNG.integers(1440, size=400), "min")
WAITS = pd.to_timedelta(RNG.integers(-3600, 200_000, 400), "s")
MONTHS = list(pd.date_range("2024-01-01", periods=12, freq="MS")) * 20
CITIES = ["Казань", "Омск", "Москва", "Пермь"] * 50


def early_in(month):
    """Their day and month could be swapped."""
    return pd.Timestamp(2024, month, 1) + pd.to_timedelta(np.arange(400) * 43, "min")


def clock(wait):
    seconds = abs(int(wait.total_seconds()))
    return f"{'-' * (wait.days < 0)}{seconds // 3600}:{seconds // 60 % 60:02}:{seconds % 60:02}"


@pytest.fixture
def files(tmp_path):
    def files(*samples, encodings=("utf-8", "utf-8")):
        paths = [tmp_path / f"{name}.csv" for name in "ab"]
        for path, cells, encoding in zip(paths, samples, encodings, strict=True):
            pd.DataFrame({"x": list(cells), "kind": "a"}).to_csv(path, index=False, encoding=encoding)
        return paths

    return files


def distances(paths, **options):
    """Through `analyse` and `compare`, in both orders of the files."""
    found = []
    for pair in (paths, paths[::-1]):
        results = (
            explorer.analyse("closeness", *pair, columns="x", **PLAN, **options),
            explorer.compare(*pair, columns="x", **PLAN, **options).columns["x"].result,
        )
        for first, second in (result.dataset.counts for result in results):
            found.append(round(np.abs(first / first.sum() - second / second.sum()).sum() / 2, 9))
    return set(found)


SAME = {
    "thousands": (AMOUNTS, [f"{n:,}".replace(",", ".") for n in AMOUNTS], {"bins": 10}),
    "round thousands": ([50, 1000, 2500] * 50, ["50", "1.000", "2.500"] * 50, {}),
    "per cent": (SHARES, [f"{share:.1%}" for share in SHARES], {}),
    "per cent that lost its sign": (100 * SHARES, [f"{share:.1%}" for share in SHARES], {}),
    "per cent as labels": ([0.07, 0.29, 1] * 50, ["7%", "29%", "100%"] * 50, {}),
    "century": (BORN, BORN.strftime("%m/%d/%y"), {}),
    "century as labels": (list(BORN[:9]) * 20, list(BORN[:9].strftime("%d.%m.%y")) * 20, {}),
    "months": (MONTHS, [f"{month:%m/%d/%Y}" for month in MONTHS], {}),
    "early days": (early_in(3), early_in(3).strftime("%m/%d/%Y %H:%M"), {}),
    "local times": (ONE_DAY, ONE_DAY.tz_localize("+08:00"), {}),
    "times in UTC": (ONE_DAY, ONE_DAY.tz_localize("UTC").tz_convert("+08:00"), {}),
    "two zones": (ONE_DAY.tz_localize("UTC"), ONE_DAY.tz_localize("UTC").tz_convert("-05:00"), {}),
    "durations": (WAITS, map(clock, WAITS), {}),
    "Python's durations": (WAITS, map(str, WAITS.to_pytimedelta()), {}),
    "ISO durations": (abs(WAITS), [wait.isoformat() for wait in abs(WAITS)], {}),
    "whole days": (["1 days", "3 days"] * 50, ["24:00:00", "72:00:00"] * 50, {}),
    "minutes": (
        [f"0:{n // 60:02}:{n % 60:02}" for n in range(999)],
        [f"{n // 60}:{n % 60:02}" for n in range(999)],
        {},
    ),
    "32-bit labels": ([0.1, 0.3, 1 / 3] * 50, np.float32([0.1, 0.3, 1 / 3] * 50).astype(float), {}),
    "32-bit heaps": ([*SHARES, *[0.7] * 300], np.float32([*SHARES, *[0.7] * 300]).astype(float), {}),
    "rounding errors": ([0.3, 0.3, 0.5] * 50, [0.1 + 0.2, 0.3, 0.5] * 50, {}),
    "0 and 1": ([0, 1, 1] * 50, [False, True, True] * 50, {}),
    "Y and t": (["N", "Y", "Y", "unsure"] * 50, ["f", "t", "t", "unsure"] * 50, {}),
}


@pytest.mark.parametrize("kind", SAME)
def test_the_same_values_in_two_notations_do_not_differ(files, kind):
    first, second, options = SAME[kind]
    assert distances(files(first, second), **options) == {0}


@pytest.mark.parametrize(
    ("first", "second", "distance"),
    [
        (["50", "1,000"], ["50", "1"], 0.5),
        (["A", "B", "F"], ["A", "B", "N"], round(1 / 3, 9)),
        (["0", "1", "2", "2"], ["no", "yes", "2", "2"], 0.5),
        (["16777216", "1e-10"], ["16777217", "2e-10"], 1),
        (["1234567.81", "5"], ["1234567.82", "5"], 0.5),
        (["01:00:00", "02:00:00"], ["25:00:00", "26:00:00"], 1),
        ([n + 0.95 for n in range(15)], [n + 0.99 for n in range(15)], 1),
        (["50%", "60%"], ["0.5%", "0.6%"], 1),
    ],
)
def test_different_values_never_merge(files, first, second, distance):
    assert distances(files(first * 50, second * 50)) == {distance}


@pytest.mark.parametrize(
    ("first", "second", "cause"),
    [
        ([f"{n} kg" for n in SHARES], [f"{n} lb" for n in SHARES], "units differ"),
        (["$5", "$10"] * 50, ["€5", "€10"] * 50, "units differ"),
        (SHARES, [f"{'$$€'[at % 3]}{n}" for at, n in enumerate(SHARES)], "mixes units"),
        (abs(WAITS), abs(WAITS).total_seconds(), "one notation"),
        (BORN, (BORN - pd.Timestamp("1900-01-01")).days + 21_916, "one notation"),
        (ONE_DAY.tz_localize("UTC"), ONE_DAY + pd.Timedelta(hours=8), "time zones"),
        ([f"{month:%d/%m/%Y}" for month in MONTHS], [f"{month:%m/%d/%Y}" for month in MONTHS], "could be"),
        (early_in(3).strftime("%m/%d/%Y %H:%M"), early_in(4).strftime("%m/%d/%Y %H:%M"), "order of dates"),
    ],
)
def test_where_a_guess_would_decide_it_asks(files, first, second, cause):
    paths = files(first, second)
    with pytest.raises(explorer.InputError, match=cause):
        explorer.analyse("closeness", *paths, columns="x", **PLAN)
    report = explorer.compare(*paths, **PLAN)
    assert {name: column.status == "skipped" for name, column in report.columns.items()} == {
        "x": True,
        "kind": False,
    }
    assert any(cause in note.text for note in report.warnings())


def test_the_order_of_dates_is_obeyed(files):
    paths = files(*(early_in(month).strftime("%m/%d/%Y %H:%M") for month in (3, 4)))
    assert min(distances(paths, dates="month-first")) > 0.9
    assert max(distances(paths, dates="day-first")) < 0.5


def test_the_decimal_mark_is_obeyed(files):
    paths = files(AMOUNTS, [f"{n:,}".replace(",", ".") for n in AMOUNTS])
    assert min(distances(paths, decimal=".", bins=10)) > 0.9


@pytest.mark.parametrize("chosen", [None, "cp1251"])
def test_the_same_words_in_two_encodings_do_not_differ(files, chosen):
    assert distances(files(CITIES, CITIES, encodings=("utf-8", "cp1251")), encoding=chosen) == {0}


def test_a_protocol_s_edges_show_the_notation_of_later_files(files):
    protocol = explorer.analyse("closeness", *files(SHARES, SHARES), columns="x", **PLAN).protocol
    later = files(*([f"{share:.1%}" for share in shares] for shares in (SHARES, SHARES**4)))
    as_fractions = explorer.analyse(SHARES, (SHARES**4).round(3), protocol=protocol)
    assert np.array_equal(
        explorer.analyse(*later, protocol=protocol).dataset.counts, as_fractions.dataset.counts
    )


def test_one_filled_bin_is_no_test(files):
    paths = files(SHARES, SHARES)
    single = explorer.analyse("closeness", *paths, columns="x", **PLAN).protocol
    whole = explorer.compare(*paths, **PLAN).protocol
    later = files(*(np.tile(SHARES, 20) + shift for shift in (10, 20)))
    with pytest.raises(explorer.InputError, match="hides any difference"):
        explorer.analyse(*later, protocol=single)
    assert explorer.compare(*later, protocol=whole).columns["x"].status == "undecided"


def test_a_reference_obeys_the_decimal_mark_and_asks_without_one(tmp_path):
    (reference := tmp_path / "reference.csv").write_text("label;weight\na;1,125\nb;870\nc;1,004\n")
    (data := tmp_path / "data.csv").write_text("label,count\na,1125\nb,870\nc,1004\n")
    result = explorer.analyse("identity", data, reference=reference, decimal=".", **PLAN)
    assert result.protocol.reference.probabilities == pytest.approx(np.array([1125, 870, 1004]) / 2999)
    with pytest.raises(explorer.InputError, match="decimal mark"):
        explorer.analyse("identity", data, reference=reference, **PLAN)


def test_whole_amounts_can_be_steady_and_codes_cannot():
    def status(first, second, name="x"):
        return explorer.compare({name: first}, {name: second}, **PLAN).columns[name].status

    amounts = RNG.lognormal(8, 1, (2, 6000)).astype(int)
    assert status(*amounts) == "steady"
    assert status(*amounts, name="postcode") == "undecided"
    assert status(2 * amounts[0], 2 * amounts[1] + 1) == "undecided"


def test_only_labels_are_held_to_their_limit(files, monkeypatch):
    monkeypatch.setattr(limits, "CATEGORIES", 100)
    sources = list(map(Source, files(SHARES, SHARES)))
    assert len(read_dataset(sources, ReadOptions(columns="x"), samples=2, variables=1).labels[0]) == 10
    with pytest.raises(explorer.InputError, match="limit of 100 categories"):
        read_dataset(sources, ReadOptions(columns="x", bins=0), samples=2, variables=1)


SCALE = ["Never", "Rarely", "Sometimes", "Often", "Always"]


@pytest.mark.parametrize("method", ["sequential", "tuned", "paper"])
def test_a_declared_order_is_shown_and_leaves_the_verdict_alone(tmp_path, method):
    answers = np.random.default_rng(1).choice(5, (2, 30_000), p=[0.1, 0.2, 0.3, 0.25, 0.15])
    declared = [tmp_path / f"{name}.sav" for name in "ab"]
    for path, codes in zip(declared, answers, strict=True):
        pyreadstat.write_sav(
            pd.DataFrame({"x": codes}), path, variable_value_labels={"x": dict(enumerate(SCALE))}
        )
    words = [pd.DataFrame({"x": np.take(SCALE, codes)}) for codes in answers]
    ordered, plain = (
        explorer.analyse("closeness", *each, method=method, **PLAN) for each in (declared, words)
    )
    assert ordered.dataset.labels == (tuple(SCALE),) and plain.dataset.labels == (tuple(sorted(SCALE)),)
    assert ordered.verdict.statistic == pytest.approx(plain.verdict.statistic)
    assert ordered.verdict.threshold == plain.verdict.threshold
    assert explorer.compare(*declared, **PLAN).columns["x"].result.dataset.labels == (tuple(SCALE),)


def test_a_number_with_a_value_label_stays_in_its_bin(tmp_path):
    ages = pd.DataFrame({"x": np.minimum(np.arange(2000) % 70 + 18, 80)})
    pyreadstat.write_sav(ages, tmp_path / "a.sav", variable_value_labels={"x": {80: "80 or older"}})
    ages.to_csv(tmp_path / "b.csv", index=False)
    for bins in (5, None):
        assert distances([tmp_path / "a.sav", tmp_path / "b.csv"], bins=bins) == {0}
