"""Programs written against release 0.2.0 keep working, and the files that it saved open whole."""

import json
from pathlib import Path

import pytest
from scipy import stats

import explorer
from explorer.simulation.samplers import dense_tables, two_stage
from tests.released import observe

FOLDER = Path(__file__).parent / "0.2.0"


def recorded(name):
    return json.loads((FOLDER / name).read_text("utf-8"))


def assert_alike(now, then):
    """Floats may differ in their last digits from one processor to another."""
    if isinstance(then, dict):
        for key in then:
            assert_alike(now[key], then[key])
    elif isinstance(then, list):
        for pair in zip(now, then, strict=True):
            assert_alike(*pair)
    else:
        assert now == (pytest.approx(then, rel=1e-7, abs=1e-9) if isinstance(then, float) else then)


@pytest.fixture
def one_table_at_a_time(monkeypatch):
    """As 0.2.0 drew them. In batches, a seed gives other tables of the same law."""
    monkeypatch.setattr(dense_tables, "MOST_CELLS", 0)
    monkeypatch.setattr(two_stage, "LARGEST_RUN", 0)


@pytest.mark.parametrize("method", ["tuned", "classical", "paper"])
def test_tables_drawn_in_batches_have_the_same_law(method):
    tester = observe.planned("independence", method)
    truth = explorer.family("diagonal", tester, 0.2)
    batched = explorer.simulate(tester, *truth, runs=1000).statistics
    released = recorded("methods.json")[f"independence {method}"]["statistics"]
    assert stats.ks_2samp(batched, released).pvalue > 0.001


def test_every_public_name_takes_the_same_arguments():
    now = observe.names()
    for name, parameters in recorded("names.json").items():
        positional = [each for each in parameters if each[1] != "KEYWORD_ONLY"]
        assert now[name][: len(positional)] == positional, name
        assert all(each in now[name] for each in parameters), name
        added = [each for each in now[name] if each not in parameters]
        assert all(default is not None or "VAR_" in kind for _, kind, default in added), name


def test_every_flag_json_key_and_example_remains():
    now = observe.command_line()
    for title, words in recorded("command-line.json").items():
        assert set(words) <= set(now[title]), title


@pytest.mark.parametrize("name", recorded("methods.json"))
def test_plans_and_simulated_numbers_are_the_same(name, one_table_at_a_time):
    assert_alike(observe.method_numbers(*name.split()), recorded("methods.json")[name])


@pytest.mark.parametrize("name", recorded("verdicts.json"))
def test_a_protocol_keeps_its_fingerprint_and_its_verdicts_even_when_saved_again(name, tmp_path):
    explorer.load(FOLDER / name).save(tmp_path / name)
    for protocol in (explorer.load(FOLDER / name), explorer.load(tmp_path / name)):
        assert protocol.fingerprint() == recorded(name)["fingerprint"]
        assert_alike(observe.verdicts(protocol), recorded("verdicts.json")[name])


def assert_whole(experiment, saved):
    for name in saved.keys() - {"format", "version", "plan", "reference_file", "own", "pinned"}:
        assert getattr(experiment, name) == saved[name], name
    assert list(map(list, experiment.own)) == saved["own"]
    if reference := experiment.reference_file or saved["reference_file"]:
        assert list(zip(reference.labels, reference.probabilities, strict=True)) == list(
            saved["reference_file"].items()
        )
    for pair in zip(experiment.pinned, saved["pinned"], strict=True):
        assert_whole(*pair)


@pytest.mark.parametrize("name", recorded("experiments.json"))
def test_an_experiment_opens_whole_and_gives_the_same_numbers(name, one_table_at_a_time):
    experiment = explorer.load(FOLDER / name)
    assert_whole(experiment, recorded(name))
    assert_alike(observe.experiment_numbers(experiment), recorded("experiments.json")[name])
