"""Simulated sequential labs, against real sequences of looks and against the promise."""

import numpy as np
import pytest
import scipy.stats

import explorer
from explorer import Experiment
from explorer.sections.truths import truths_of
from explorer.simulation.cache import Cache
from explorer.simulation.samplers.looks import LookSampler, closed
from explorer.testers.stopping import Interval
from tests.benchmarks import labs, sequential_audit, stopping
from tests.benchmarks.sequential_audit import case
from tests.benchmarks.settings import Setting

SMALL = [
    Setting("uniformity", 4, 0.3, 0.2),
    Setting("identity", 3, 0.3, 0.2),
    Setting("closeness", 3, 0.3, 0.2),
    Setting("independence", (2, 2), 0.3, 0.2),
    Setting("independence", (2, 3), 0.3, 0.2),
    Setting("independence", (3, 3), 0.3, 0.2),
]


def named(setting):
    return f"{setting.property} {setting.n}"


def truth_at(tester, distance):
    family = "diagonal" if tester.property == "independence" else "half"
    return tester.kind.checked_truth(explorer.family(family, tester, distance), tester.domain)


def growing(truth, sizes, rng):
    """For each data set, its counts at each size."""
    added = np.diff(sizes, prepend=0)
    return [rng.multinomial(added, p.ravel()).cumsum(axis=0).reshape(-1, *p.shape) for p in truth]


def first_verdict(tester, counts, seed):
    for data in zip(*counts, strict=True):
        if verdict := tester.look(*data, seed=seed).verdict:
            return verdict.reject, data[0].sum()
    return None


@pytest.mark.parametrize("setting", SMALL, ids=named)
def test_simulated_intervals_are_those_of_real_looks(setting):
    tester, rng = setting.plan("sequential"), np.random.default_rng(0)
    sizes = labs.sizes(tester, 0.3)
    for seed in range(5):
        shares = rng.dirichlet(np.full(truth_at(tester, 0)[0].size, 0.4), tester.kind.data_sets)
        counts = growing(shares.reshape(-1, *truth_at(tester, 0)[0].shape), sizes, rng)
        rows = [sizes] * len(counts)
        fast = tester.statistic.interval(tester.statistic.glance(counts, rows), rows)
        real = [tester.look(*data, seed=seed) for data in zip(*counts, strict=True)]
        assert np.transpose(fast) == pytest.approx(np.array([(e.statistic, e.low, e.high) for e in real]))


def test_closed_intervals_give_each_threshold_its_first_verdict():
    rng = np.random.default_rng(0)
    centres, halves = rng.normal(size=(6, 50)), np.linspace(2, 0, 6)[:, None]
    scores = closed(Interval(centres, centres - halves, centres + halves))
    for threshold in np.linspace(-2, 2, 21):
        first = (np.abs(centres - threshold) > halves).argmax(axis=0)
        waits = (scores.waiting[..., 0] <= threshold) & (threshold < scores.waiting[..., 1])
        assert (scores.values[:, 0] > threshold).tolist() == (centres[first, range(50)] > threshold).tolist()
        assert waits.sum(axis=1).tolist() == first.tolist()


@pytest.mark.parametrize(
    "setting", [SMALL[0], SMALL[2], Setting("independence", (2, 3), 0.45, 0.3)], ids=named
)
def test_the_simulation_has_the_verdicts_and_rows_of_real_labs(setting, monkeypatch):
    tester, rng = setting.plan("sequential"), np.random.default_rng(0)
    monkeypatch.setattr(type(tester.statistic), "likely_rows", lambda *_: 0)  # half of a look's time
    truth, looks = truth_at(tester, 0.22), tester.statistic.looks
    real = np.array([first_verdict(tester, growing(truth, looks, rng), seed) for seed in range(100)])
    runs = explorer.simulate(tester, *truth, runs=2000, workers=1)
    errors = np.abs(real.mean(axis=0) - [runs.rejection.value, runs.rows.value])
    assert (errors < 3 * real.std(axis=0) / np.sqrt(len(real))).all()


@pytest.mark.parametrize("share", [0.0, 0.002, 0.3, 0.5, 0.93, 1.0])
def test_a_coins_distance_has_its_exact_mean_at_every_look(share):
    tester = explorer.plan("identity", reference=[0.8, 0.2], epsilon=0.1, rho=0.1, method="sequential")
    sampler = LookSampler(tester.statistic, [np.array([share, 1 - share, 0])])
    simulated = sampler.looks(4000, np.random.default_rng(0)).distance
    for rows, distances in zip(tester.statistic.looks, simulated, strict=True):
        heads = np.arange(rows + 1)
        exact = scipy.stats.binom.pmf(heads, rows, share) @ np.abs(heads / rows - 0.8)
        assert distances.mean() == pytest.approx(
            exact, abs=4 * np.sqrt(share * (1 - share) / rows / 4000) + 1e-12
        )


@pytest.mark.parametrize(
    ("setting", "rows"),
    [
        (Setting("uniformity", 100, 0.1, 0.1), 30),
        (Setting("identity", 10, 0.1, 0.1), 1000),
        (Setting("closeness", 2, 0.1, 0.01), 30),
        (Setting("independence", (6, 4), 0.1, 0.1), 200),
    ],
)
def test_about_half_of_the_labs_have_a_verdict_by_the_likely_rows(setting, rows):
    tester, rng, settled = setting.plan("sequential"), np.random.default_rng(0), []
    for seed, distance in enumerate(np.linspace(0, 1.2 * tester.epsilon, 120)):
        truth = truth_at(tester, distance)
        counts = [each[0] for each in growing(truth, [rows], rng)]
        if later := tester.look(*counts, seed=seed).likely_rows:
            more = [a + b[0] for a, b in zip(counts, growing(truth, [later - rows], rng), strict=True)]
            settled.append(tester.look(*more, seed=seed).verdict is not None)
    assert len(settled) > 50 and 0.3 < np.mean(settled) < 0.75


@pytest.mark.parametrize("setting", stopping.TARGETS, ids=named)
def test_the_rows_are_those_of_the_table(setting):
    tester, (most, *targets) = setting.plan("sequential"), stopping.TARGETS[setting]
    assert 0.95 * most < tester.rows <= stopping.ALLOWANCE * most
    for distance, target in zip((0, 0.05, stopping.FAR), targets, strict=True):
        used = stopping.mean_rows(tester, distance, 200)
        assert used.low <= stopping.ALLOWANCE * target and used.high > 0.85 * target


def test_the_share_of_seeds_that_decide_a_table_is_that_of_real_looks():
    table = [[260, 240], [215, 285]]
    tester = Setting("independence", (2, 2), 0.1, 0.1).plan("sequential")
    real = np.mean([tester.look(table, seed=seed).verdict is not None for seed in range(300)])
    assert 0.05 < real < 0.95 and stopping.decided(table) == pytest.approx(real, abs=0.07)


def test_the_disagreement_of_two_kinds_of_lab_is_the_mean_over_pairs():
    first, second = np.random.default_rng(0).random((2, 40)) ** [[1], [3]]
    pairs = np.abs(first[:, None] - second)[~np.eye(40, dtype=bool)]
    assert labs.disagreement(first, second).value == pytest.approx(pairs.mean())


@pytest.mark.parametrize(
    "each",
    [
        case("uniformity", 2, 0.051, 0.001, margin=0.05),
        case("identity", 2, 0.01, 0.1, rare=0.05, margin=0.005),
        case("closeness", 2, 0.1, 0.1, ratio=10),
        case("independence", (3, 3), 0.5, 0.5),
    ],
    ids=lambda each: each.setting.property,
)
def test_a_slice_of_the_audit(each):
    (split, *errors), *_ = sequential_audit.audit(each, 1_000_000)
    assert 0.4 * each.setting.rho < split.value and split.low <= each.setting.rho
    assert all(error.high <= each.setting.rho for error in errors)


@pytest.mark.parametrize(("shape", "distance"), [((2, 3), 0.18), ((8, 2), 0.18), ((4, 4), 0.08)])
def test_the_promise_holds_where_the_dependence_lies_in_one_rare_pair(shape, distance):
    tester = case("independence", shape, distance + 0.02, 0.001, margin=distance - 0.02).plan()
    curve = dict(sequential_audit.table_curves(shape))["a rare pair beside 2 labels"]
    truth = sequential_audit.reaching(tester, curve, distance)
    often = labs.habits(tester, truth, 1500, np.random.default_rng(0), growth=0.2)["often"]
    assert labs.disagreement(often, often).value <= tester.rho


@pytest.mark.parametrize("distance", [0, 0.1])
@pytest.mark.parametrize(
    "changes",
    [
        {"property": "uniformity", "n": 2},
        {"property": "uniformity", "n": 50},
        {"property": "identity", "n": 20},
        {"property": "closeness", "n": 10, "family": "zipf"},
        {"property": "independence", "n1": 2, "n2": 2},
        {"property": "independence", "n1": 6, "n2": 4},
    ],
    ids=lambda changes: " ".join(map(str, changes.values())),
)
def test_predictions_are_near_the_simulation(changes, distance):
    experiment = Experiment(epsilon=0.2, distance=distance).edited(method="sequential", **changes)
    tester = experiment.tester
    values = explorer.simulate(tester, *experiment.truth, runs=300, workers=1).statistics
    mean, deviation = truths_of(experiment, Cache()).prediction(tester, 0.04, 0.25).at(distance)
    assert (mean, deviation) == (
        pytest.approx(values.mean(), rel=0.05, abs=0.3 * deviation),
        pytest.approx(values.std(), rel=0.25),
    )
