from itertools import combinations

import numpy as np
import pytest
import scipy.stats

import explorer
from explorer.simulation.estimates import rates
from explorer.simulation.truths import dependent_tables, families
from tests.benchmarks import audit, promise
from tests.benchmarks.settings import Setting

SMALL = [Setting(name, 12, 0.3, 0.2) for name in ("closeness", "uniformity", "identity")]
SMALL.append(Setting("independence", (4, 3), 0.3, 0.2))


def first_family(tester, distance):
    return explorer.family(next(iter(families.FAMILIES[tester.property])), tester, distance)


@pytest.mark.parametrize("stages", [1, 2])
def test_disagreement_is_the_mean_over_all_pairs_of_runs(stages, rng):
    levels = rng.random((30, stages))
    accepts = (1 - levels).prod(axis=1)
    pairs = [
        accepts[i] + accepts[j] - 2 * (1 - np.maximum(levels[i], levels[j])).prod()
        for i, j in combinations(range(30), 2)
    ]
    assert rates(levels).disagreement.value == pytest.approx(np.mean(pairs))
    assert rates(levels).rejection.value == pytest.approx(1 - accepts.mean())


def test_intervals_cover_the_truth(rng):
    found = [rates(rng.random((300, 1))) for _ in range(400)]
    assert np.mean([each.disagreement.low < 1 / 3 < each.disagreement.high for each in found]) > 0.93
    for share in (0.004, 0.2, 0.5):  # a fixed threshold, passed rarely, often, or half the time
        coins, truth = (
            [rates(1.0 * (rng.random((300, 1)) < share)) for _ in range(400)],
            2 * share * (1 - share),
        )
        assert np.mean([each.disagreement.low <= truth <= each.disagreement.high for each in coins]) > 0.92
    assert 0.92 < np.mean([each.rejection.low < 1 / 2 < each.rejection.high for each in found]) < 0.99


@pytest.mark.parametrize(
    ("setting", "method"),
    [(each, "tuned") for each in SMALL] + [(each, "paper") for each in SMALL[:3]],
    ids=str,
)
def test_the_estimates_agree_with_real_pairs_of_verdicts(setting, method, rng):
    tester, pairs = setting.plan(method), 400
    truth = first_family(tester, 0.18 if setting.property != "identity" else 0.15)

    def verdict(seed):
        return tester.test(
            *(rng.multinomial(tester.rows, p.ravel()).reshape(p.shape) for p in truth), seed=seed
        ).reject

    verdicts = np.array([[verdict(seed), verdict(seed)] for seed in range(pairs)])
    runs = explorer.simulate(tester, *truth, runs=2000)
    assert runs.disagreement.value > 0.08
    assert (
        scipy.stats.binomtest(np.ptp(1 * verdicts, axis=1).sum(), pairs, runs.disagreement.value).pvalue
        > 1e-3
    )
    assert scipy.stats.binomtest(verdicts[:, 0].sum(), pairs, runs.rejection.value).pvalue > 1e-3


def test_one_seed_is_one_threshold():
    tester = SMALL[1].plan()
    runs = explorer.simulate(tester, *first_family(tester, 0.18), runs=500)
    share = np.mean(runs.statistics > tester.thresholds(7)[0])
    assert 0.1 < share < 0.9
    assert runs.at_seed(7).rejection.value == pytest.approx(share)
    assert runs.at_seed(7).disagreement.value == pytest.approx(2 * share * (1 - share) * 500 / 499)


@pytest.mark.parametrize("setting", SMALL, ids=str)
def test_more_runs_extend_fewer_whatever_the_workers(setting):
    tester = setting.plan()
    truth = first_family(tester, 0.1)
    few, many = (
        explorer.simulate(tester, *truth, runs=runs, seed=3, workers=workers)
        for runs, workers in ((70, 1), (700, 3))
    )
    assert few.statistics.tolist() == many.statistics[:70].tolist()


@pytest.mark.parametrize(
    "setting", [*SMALL, Setting("uniformity", 2, 0.3, 0.2), Setting("closeness", 3, 0.9, 0.2)], ids=str
)
def test_every_family_lies_at_the_distance_asked_for(setting):
    tester = setting.plan()
    for _, path in promise.paths(tester):
        for distance in (0, 0.1 * path.reach, 0.6 * path.reach, path.reach):
            truth = path.at(distance)
            assert all(each.min() >= 0 and each.sum() == pytest.approx(1) for each in truth)
            assert tester.kind.distance(tester.domain, truth) == pytest.approx(distance, abs=1e-7)


def test_a_family_refuses_what_it_cannot_reach():
    tester = SMALL[3].plan()
    with pytest.raises(explorer.InputError, match="from 0 to"):
        explorer.family("checkerboard", tester, 0.9)
    with pytest.raises(explorer.InputError, match=", ".join(dependent_tables.MARGINALS)):
        explorer.family("diagonal", tester, 0.1, marginals="odd")
    with pytest.raises(explorer.InputError, match="add up to 1"):
        explorer.simulate(tester, np.ones((4, 3)))


CORNERS = [
    Setting("uniformity", 2, 0.45, 0.1),
    Setting("closeness", 300, 0.8, 0.3),
    Setting("identity", 3, 0.3, 0.1),
]


@pytest.mark.parametrize("setting", CORNERS, ids=str)
@pytest.mark.parametrize("method", ["tuned", "paper"])
def test_a_slice_of_the_audit_keeps_the_promise(setting, method):
    worst = audit.audit(setting.plan(method), runs=300, steps=9)
    assert worst[0].value > setting.rho / 2
    assert all(each.low <= setting.rho for each in worst)


@pytest.mark.parametrize(("method", "runs"), [("tuned", 300), ("paper", 30)])
def test_independence_keeps_the_promise(method, runs):
    tester = Setting("independence", (4, 3), 0.2, 0.25).plan(method)
    for marginals in dependent_tables.MARGINALS:
        null, middle, far = (
            explorer.simulate(tester, *explorer.family("diagonal", tester, d, marginals=marginals), runs=runs)
            for d in (0, 0.12, 0.2)
        )
        assert max(null.rejection.value, middle.disagreement.value, 1 - far.rejection.value) <= 0.25


def test_the_audit_catches_a_plan_with_too_few_rows():
    setting = CORNERS[0]
    assert (
        audit.audit(setting.plan(rows=int(0.8 * setting.plan().rows)), runs=300, steps=3)[0].low > setting.rho
    )


def test_chi_square_disagrees_half_the_time_somewhere():
    assert promise.chi_square_peak(SMALL[0], SMALL[0].plan().rows) > 0.48


def test_a_probability_that_rounding_took_past_one_can_be_sampled():
    tester = explorer.plan("uniformity", n=20, epsilon=0.1, rho=0.1)
    assert explorer.family("few-heavy", tester, 0.95)[0].max() == 1
    assert explorer.simulate(tester, np.eye(20)[0] * (1 + 2e-16), runs=2).rejection.value == 1


def test_algorithm_2_keeps_a_small_rho_where_cells_are_many_deviations_apart():
    tester = Setting("independence", (2, 2), 0.1, 0.01).plan("paper")
    middle, far = (
        explorer.simulate(tester, *explorer.family("checkerboard", tester, distance), runs=200)
        for distance in (0.08, 0.1)
    )
    assert middle.disagreement.low <= 0.01
    assert far.rejection.value >= 0.99
