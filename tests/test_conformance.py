"""What every registered method must do, in every layer. A method made here shows that one entry is enough."""

import json
import math
import pickle

import numpy as np
import pytest

import explorer
from explorer import Experiment, Protocol, cli
from explorer.sections.registry import in_front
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


@pytest.fixture(params=[*registry.METHODS, NEWCOMER], ids=lambda method: f"{method.property} {method.name}")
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
