"""What every registered method must do, in every layer. A method made here shows that one entry is enough."""

import functools
import json
import math
import pickle
from dataclasses import replace

import numpy as np
import pytest

import explorer
from explorer import Experiment, Protocol, cli
from explorer.sections.registry import in_front
from explorer.testers.planner import with_threshold
from explorer.testers.planning.method import Method
from explorer.testers.planning.worst_case import Design
from explorer.testers.properties import registry
from explorer.testers.statistic import Scores, Statistic
from explorer.testers.thresholds import RandomThreshold
from explorer.workspace import experiment_file
from explorer.workspace.work import Work
from tests.jobs import job
from tests.laws import assert_same_law


class LargestCount(Statistic):
    name = "Largest count"
    stages = ("largest count",)

    def score(self, data, seed):
        return Scores.single(data[0].max() * self.rows / data[0].sum())


def largest_count_design(shape, rows, epsilon):
    low, high = rows / shape[0], rows * (1 + epsilon) / shape[0]
    return Design((RandomThreshold.uniform(low, high),), 4 * math.sqrt(high) / (high - low))


NEWCOMER = Method(
    "largest", "Largest", "is a plain statistic", "uniformity", LargestCount, largest_count_design
)


def in_thousands(tuned):
    """The tuned method on another scale, and with nothing but a `score`."""

    shape = (3,) * registry.PROPERTIES[tuned.property].variables
    constants = tuned.design(shape, 100, 0.4).constants

    @functools.cache
    def inner(domain, rows):
        return tuned.statistic(domain, rows, **constants)

    class Thousands(Statistic):
        name = "Thousands"
        stages = ("thousands",)

        def score(self, data, seed):
            return Scores.single(inner(self.domain, self.rows).score(data, seed).values[0, 0] / 1000)

    def design(shape, rows, epsilon):
        planned = tuned.design(shape, rows, epsilon)
        return Design((RandomThreshold.uniform(*planned.laws[0].at([0, 1]) / 1000),), planned.rho)

    return replace(tuned, name="thousands", statistic=Thousands, design=design)


def named(value):
    return f"{value.property} {value.name}" if isinstance(value, Method) else None


METHODS = [*registry.METHODS, NEWCOMER]
RESCALED = [in_thousands(kind.methods["tuned"]) for kind in registry.PROPERTIES.values()]
# Each with its number of data sets.
ANALYSED = [(method, registry.PROPERTIES[method.property].data_sets) for method in METHODS + RESCALED]
ANALYSED += [(method, 3) for method, data_sets in ANALYSED if data_sets == 2]


@pytest.fixture(params=METHODS, ids=named)
def experiment(request, monkeypatch):
    method = request.param
    monkeypatch.setitem(registry.PROPERTIES[method.property].methods, method.name, method)
    monkeypatch.setitem(registry.METHOD_TITLES, method.name, method.title)
    sizes = {"n": 6, "n1": 3, "n2": 2}
    return Experiment(method.property, method.name, **sizes, epsilon=0.4, rho=0.3, distance=0.2, runs=10)


def sampled(experiment, rng, times=1):
    rows = times * experiment.tester.rows
    return [rng.multinomial(rows, p.ravel()).reshape(p.shape) for p in experiment.truth]


def test_it_accepts_the_null_and_rejects_at_epsilon(experiment):
    null, far = (
        explorer.simulate(experiment.tester, *experiment.edited(distance=distance).truth, runs=60)
        for distance in (0, experiment.epsilon)
    )
    assert max(null.rejection.value, 1 - far.rejection.value) <= experiment.rho
    assert (experiment.tester.promised_rho is not None) == experiment.procedure.replicable


def test_its_sampler_has_the_law_of_real_verdicts(experiment, rng):
    if experiment.tester.statistic.stops_early:
        pytest.skip("its labs look again and again, so it has a test of its own")
    real = [
        experiment.tester.test(*sampled(experiment, rng), seed=seed).stages[-1].statistic
        for seed in range(200)
    ]
    assert_same_law(explorer.simulate(experiment.tester, *experiment.truth, runs=200).statistics, real)


@pytest.mark.parametrize("times", [1, 2])
def test_its_verdict_survives_a_file_and_another_process(experiment, times, rng, tmp_path):
    counts, protocol = sampled(experiment, rng, times), Protocol(experiment.tester, 5)
    protocol.save(tmp_path / "protocol.json")
    experiment_file.save(experiment, tmp_path / "experiment.json")
    copies = [explorer.load(path).tester for path in tmp_path.iterdir()]
    for tester in (*copies, pickle.loads(pickle.dumps(experiment.tester))):
        assert (tester, tester.test(*counts, seed=5)) == (experiment.tester, protocol.test(*counts))


def analysed(tester, counts):
    """Through `analyse`, with the categories labelled from 1."""
    data = []
    for each in counts:
        cells = {tuple(str(at + 1) for at in place): count for place, count in np.ndenumerate(each)}
        data.append(cells if each.ndim == 2 else {label: count for (label,), count in cells.items()})
    return explorer.analyse(*data, protocol=Protocol(tester, 5))


@pytest.mark.parametrize(("experiment", "data_sets"), ANALYSED, indirect=["experiment"], ids=named)
def test_analyse_gives_its_verdict_the_true_distance_and_what_second_labs_do(experiment, data_sets, rng):
    tester = experiment.edited(rho=0.15).tester
    truth = [*experiment.truth, experiment.truth[-1]][:data_sets]
    labs = [[rng.multinomial(tester.rows, p.ravel()).reshape(p.shape) for p in truth] for _ in range(100)]
    statistics = np.array([tester.test(*counts, seed=5).stages[-1].statistic for counts in labs])

    # A close call: the threshold lies one standard deviation under the first lab's statistic.
    thresholds = statistics - statistics.std()
    seen = np.mean(statistics > thresholds[:, None])
    results = [analysed(with_threshold(tester, thresholds[lab]), labs[lab]) for lab in range(4)]
    assert all(result.verdict.reject for result in results)
    assert [result.verdict.statistic for result in results] == pytest.approx(statistics[:4])
    assert sum(each.distance.low <= experiment.distance <= each.distance.high for each in results) >= 3
    assert np.mean([result.distance.value for result in results]) == pytest.approx(0.2, abs=0.06)
    assert np.mean([result.agreement for result in results]) == pytest.approx(seen, abs=0.05)


def test_resamples_without_a_finite_statistic_give_no_agreement(monkeypatch):
    monkeypatch.setitem(registry.PROPERTIES["uniformity"].methods, NEWCOMER.name, NEWCOMER)
    monkeypatch.setitem(registry.METHOD_TITLES, NEWCOMER.name, NEWCOMER.title)
    monkeypatch.setattr(LargestCount, "on_resample", lambda *_: np.array([np.nan]))
    tester = explorer.plan("uniformity", n=6, epsilon=0.4, rho=0.3, method=NEWCOMER.name)
    with pytest.raises(explorer.InputError, match="not finite"):
        _ = analysed(tester, [np.full(6, tester.rows)]).agreement


def test_it_solves_for_rows_epsilon_or_rho(experiment):
    given = experiment.edited(rows=experiment.tester.rows)
    assert given.edited(solve_for="epsilon").tester.epsilon == pytest.approx(0.4, rel=0.03)
    assert given.edited(solve_for="rho").tester.rho == pytest.approx(0.3, rel=0.03)


def test_it_takes_its_own_options_and_names_the_owner_of_any_other(experiment):
    for name, option in registry.OPTIONS.items():
        arguments = experiment.plan_arguments() | {name: (value := option.limits[0] or 0.01)}
        if option in experiment.procedure.options:
            assert dict(experiment.plan(**arguments).options)[name] == value
        elif name != "alpha":  # which has a default, and so cannot be refused
            with pytest.raises(explorer.InputError, match=f"Only the .* has a {name}"):
                experiment.plan(**arguments)


def test_nan_is_never_a_verdict(experiment, rng, monkeypatch):
    tester, statistic = experiment.tester, type(experiment.tester.statistic)
    monkeypatch.setattr(statistic, "score", lambda *_: Scores.single(*[np.nan] * len(tester.laws)))
    with pytest.raises(explorer.InputError, match="no number"):
        tester.test(*sampled(experiment, rng))


@pytest.mark.parametrize("section", ["many-runs", "stopping-early", "guarantee", "algorithms", "lower-bound"])
def test_every_section_that_is_offered_shows_it(experiment, section):
    shown = in_front(Work(experiment, section=section)).name
    frames = job(experiment, shown, bound_step="acceptance", algorithm="Inside Algorithm 2")
    view = next(view for view in frames if view and view.charts)
    assert all(chart.x.low < chart.x.high for chart in view.still(3))
    assert "nan" not in view.headline + view.detail


def test_the_command_line_plans_it(experiment, capsys, tmp_path):
    (tmp_path / "reference.csv").write_text("k,p\n" + "".join(f"{k},{1 / k}\n" for k in range(1, 7)))
    domain = [f"--n={size}" for size in experiment.shape]
    domain += [f"--reference={tmp_path / 'reference.csv'}"] * experiment.kind.has_reference
    flags = ["--epsilon=0.4", "--rho=0.3", f"--method={experiment.method}", "--json"]
    assert cli.main(["plan", experiment.property, *domain, *flags]) == 0
    assert json.loads(capsys.readouterr().out)["rows_needed"] == experiment.tester.rows
