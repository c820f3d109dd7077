import itertools

import pytest

import explorer
from explorer import Experiment
from explorer.sections.truths import truths_of
from explorer.simulation.cache import Cache

METHODS = ("tuned", "paper", "classical")
CASES = [
    {"property": name, "method": method, "family": family, "n": 200}
    for name, method, family in itertools.product(
        ("uniformity", "closeness", "identity"), METHODS, ("half", "zipf")
    )
]
CASES += [
    {"property": "independence", "method": method, "n1": 30, "n2": 9, "marginals": "zipf"}
    for method in METHODS
]
CASES += [{"property": "identity", "method": "classical", "family": "missing", "n": 3000}]


def predicted(experiment, cache=None):
    return (
        truths_of(experiment, cache or Cache())
        .prediction(experiment.tester, 0.04, 0.25)
        .at(experiment.distance)
    )


@pytest.mark.parametrize("changes", CASES, ids=lambda changes: " ".join(map(str, changes.values())))
def test_predictions_are_near_the_simulation(changes):
    experiment = Experiment(epsilon=0.2, distance=0.1).edited(**changes)
    values = explorer.simulate(experiment.tester, *experiment.truth, runs=500).statistics
    mean, deviation = predicted(experiment)
    assert (mean, deviation) == (
        pytest.approx(values.mean(), rel=0.05, abs=0.3 * deviation),
        pytest.approx(values.std(), rel=0.15),
    )


@pytest.mark.parametrize(
    "changes",
    [
        {"epsilon": 0.3},
        {"n": 50},
        {"reference": "binomial"},
        {"family": "heavy"},
        {"method": "paper"},
        {"property": "closeness"},
        {"property": "uniformity", "family": "noisiest"},
    ],
    ids=str,
)
def test_a_prediction_does_not_depend_on_what_was_predicted_before(changes):
    earlier = Experiment(property="identity", distance=0.1)
    later = earlier.edited(**changes)
    alone, cache = predicted(later), Cache()
    for other in (earlier, later.edited(rho=0.3)):
        predicted(other, cache)
    assert predicted(later, cache) == pytest.approx(alone, rel=1e-9)
