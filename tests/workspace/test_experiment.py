from dataclasses import replace

import numpy as np
import pytest

import explorer
from explorer import Experiment
from explorer.testers.properties.registry import PROPERTIES


@pytest.mark.parametrize(
    "wrong",
    [
        {"solve_for": "row"},
        {"distance": -0.1},
        {"distance": np.nan},
        {"family": "diagonal"},
        {"family": "own"},
        {"page": "home"},
        {"n": 2.5},
        {"epsilon": None},
        {"pinned": (Experiment(),) * 4},
    ],
    ids=lambda wrong: str(wrong)[:30],
)
def test_an_experiment_checks_itself_when_it_is_made_or_edited(wrong):
    for make in (Experiment, Experiment().edited):
        with pytest.raises(explorer.InputError) as refusal:
            make(**wrong)
        assert [refusal.value.field] == list(wrong)


@pytest.mark.parametrize("name", PROPERTIES)
def test_every_property_has_a_truth_by_default(name):
    experiment = Experiment(property=name)
    assert experiment.kind.distance(experiment.tester.domain, experiment.truth) == pytest.approx(0.029)


def test_what_is_solved_for_may_be_left_out_and_numbers_may_be_numpys():
    assert Experiment(rows=None, n=np.int64(100), seed=7.0).tester == Experiment().tester


def test_a_saved_plan_is_dropped_once_it_no_longer_fits():
    saved = replace(Experiment(), saved_tester=Experiment().tester)
    assert replace(saved, epsilon=0.2).tester == Experiment(epsilon=0.2).tester
