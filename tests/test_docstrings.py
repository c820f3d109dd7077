"""Every public name has an example, and every example runs."""

import doctest
from operator import attrgetter

import numpy as np
import pytest

import explorer

METHODS = [
    "Experiment.edited",
    "HardInstance.information",
    "Protocol.fingerprint",
    "Protocol.save",
    "Protocol.test",
    "Runs.at_seed",
    "Tester.test",
    "Tester.thresholds",
]


@pytest.mark.parametrize("name", [*explorer.__all__, *METHODS])
def test_a_public_name_has_an_example(name):
    assert doctest.DocTestParser().get_examples(attrgetter(name)(explorer).__doc__ or "")


@pytest.mark.parametrize("name", explorer.__all__)
def test_the_examples_of_a_public_name_and_its_members_run(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    scope = {"explorer": explorer, "np": np}
    for docstring in doctest.DocTestFinder().find(getattr(explorer, name), name, globs=scope):
        assert not doctest.DocTestRunner(verbose=False).run(docstring).failed, docstring.name
