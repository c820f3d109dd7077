"""Programs that follow a release's manual keep working, and the files that it saved open whole."""

import json
from pathlib import Path

import numpy as np
import pytest
from scipy import stats

import explorer
from tests.released import observe

HERE = Path(__file__).parent
RELEASES = ("0.2.0", "0.3.0")
NEWEST = HERE / RELEASES[-1]
# These rest on coins, which fell otherwise in those releases: see the manual's page on upgrading.
DRAWN = ("low", "agreement")
FLIP_ALWAYS = ("closeness-paper", "identity-paper", "independence-paper")
FLIP_WITH_SURPLUS = ("independence-tuned", "closeness-sequential", "independence-sequential")


def recorded(release, name):
    return json.loads((HERE / release / name).read_text("utf-8"))


def entries(name, releases=RELEASES):
    """Runs a test on each entry of a record, as `release`, `key` and `then`."""
    cases = [
        pytest.param(release, key, then, id=f"{release} {key}")
        for release in releases
        for key, then in recorded(release, name).items()
    ]
    return pytest.mark.parametrize(("release", "key", "then"), cases)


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


def without(values, *keys):
    """At any depth."""
    if isinstance(values, dict):
        return {key: without(value, *keys) for key, value in values.items() if key not in keys}
    return [without(each, *keys) for each in values] if isinstance(values, list) else values


def assert_drawn_alike(now, then):
    assert_alike(now, without(then, *DRAWN))
    now = without(now, "effects")  # a newer key, whose intervals have a "low" too
    for key in DRAWN:
        assert list(found(now, key)) == pytest.approx(list(found(then, key)), abs=0.08)


def found(values, key):
    """At any depth."""
    if isinstance(values, dict) and key in values:
        yield values[key]
    if isinstance(values, dict | list):
        for inner in values.values() if isinstance(values, dict) else values:
            yield from found(inner, key)


def test_only_what_the_manual_shows_is_recorded():
    assert [name for name in observe.names() if not observe.is_in_manual(name.split(".")[-1])] == []


@pytest.mark.parametrize("release", RELEASES)
def test_every_documented_name_takes_the_same_arguments(release):
    now, documented = observe.names(), recorded(RELEASES[-1], "names.json")
    for name, parameters in recorded(release, "names.json").items():
        if name in documented:  # the first record has internal names too
            if name == "Experiment":  # its settings go by name, and the last are the window's own
                parameters = [each for each in parameters if each[0] not in ("question", "watch")]
                assert [each[::2] for each in now[name][:20]] == [each[::2] for each in parameters[:20]]
                assert all(each[::2] in [own[::2] for own in now[name]] for each in parameters)
                continue
            positional = [each for each in parameters if "POSITIONAL" in each[1]]
            needed = [each[:2] for each in parameters if each[2] is None]  # these may gain a default
            present = [[*each[:2], None] if each[:2] in needed else each for each in now[name]]
            assert present[: len(positional)] == positional, name
            assert all(each in present for each in parameters), name
            added = [each for each in present if each not in parameters]
            assert all(default is not None or "VAR_" in kind for _, kind, default in added), name


@pytest.mark.parametrize("release", RELEASES)
def test_every_flag_and_example_remains(release):
    then = recorded(release, "command-line.json")
    for title, words in observe.command_line().items():
        assert set(then.get(title, ())) - {"--help"} <= set(words), title


def test_the_commands_print_the_same(tmp_path):
    now = observe.commands(NEWEST, tmp_path)
    for title, then in recorded("0.3.0", "commands.json").items():
        is_planned_here = "protocol" not in title  # its fingerprint then depends on the processor
        then = without(then, "fingerprint") if is_planned_here else then
        if title == "test, under a protocol":  # its rows are a surplus
            then = without(then, "statistic")
        if title == "compare":  # n has no spare categories now, and the bins come from both tables
            then = without(then, "threshold")
            then["json"]["columns"]["price"] = {"status": "changed"}
            now[title]["json"]["columns"]["price"].pop("distance")
        if title == "test, three groups":  # they now share one threshold, and their intervals hold together
            then = without(then, "threshold", "promised_rho", "rows_needed", "high")
        assert_drawn_alike(now[title], then)


@entries("methods.json")
def test_plans_are_the_same(release, key, then):
    now = observe.plan_numbers(observe.planned(*key.split()), observe.SEED)
    assert_alike(now, without(then, "statistics", "disagreement"))


@entries("methods.json", ["0.2.0"])
def test_simulated_runs_have_the_same_law(release, key, then):
    tester = observe.planned(*key.split())
    truth = explorer.family("diagonal" if tester.property == "independence" else "half", tester, 0.2)
    runs = explorer.simulate(tester, *truth, runs=1000)
    assert stats.ks_2samp(runs.statistics, then["statistics"]).pvalue > 0.001


@entries("verdicts.json")
def test_a_protocol_keeps_its_fingerprint_and_its_verdicts_even_when_saved_again(
    release, key, then, tmp_path
):
    explorer.load(HERE / release / key).save(tmp_path / key)
    for protocol in (explorer.load(HERE / release / key), explorer.load(tmp_path / key)):
        assert protocol.fingerprint() == recorded(release, key)["fingerprint"]
    for rows, now, old in zip(observe.sizes(protocol.tester), observe.verdicts(protocol), then, strict=True):
        flipping = FLIP_ALWAYS if rows == protocol.tester.rows else FLIP_ALWAYS + FLIP_WITH_SURPLUS
        if any(name in key for name in flipping):
            assert_alike(now, without(old, "statistic", "reject"))
            assert_could_come_out(old["statistic"], protocol.tester, rows)
        else:
            assert_alike(now, old)


def assert_could_come_out(statistic, tester, rows):
    """Other seeds flip other coins."""
    others = [tester.test(*observe.counts(tester, rows), seed=seed).statistic for seed in range(20)]
    assert abs(statistic - np.mean(others)) < 4 * np.std(others)


@entries("looks.json", ["0.3.0"])
def test_looks_are_the_same(release, key, then):
    assert_alike(observe.looks(key), then)


@entries("analyses.json", ["0.3.0"])
def test_analyse_gives_the_same(release, key, then):
    now = observe.analysed(*key.split())
    if key.replace(" ", "-") in FLIP_ALWAYS:
        now, then = without(now, "agreement"), without(then, "statistic", "reject", "agreement")
    assert_drawn_alike(now, then)


def assert_whole(experiment, saved):
    nested = {"plan", "reference_file", "reference_order", "own", "own_shape", "pinned", "data", "inquiry"}
    texts = ("question", "watch", "credit")  # which are one text now
    assert experiment.credit == " ".join(filter(None, (saved[name] for name in texts)))
    for name in saved.keys() - {"format", "version", *nested, *texts}:
        assert getattr(experiment, name) == saved[name], name
    assert list(map(list, experiment.own)) == saved["own"]
    if reference := experiment.reference_file or saved["reference_file"]:
        assert list(zip(reference.labels, reference.probabilities, strict=True)) == list(
            saved["reference_file"].items()
        )
    for pair in zip(experiment.pinned, saved["pinned"], strict=True):
        assert_whole(*pair)


@entries("experiments.json")
def test_an_experiment_opens_whole_with_its_plan(release, key, then):
    experiment = explorer.load(HERE / release / key)
    assert_whole(experiment, recorded(release, key))
    assert_alike(
        observe.experiment_numbers(experiment), without(then, "statistics", "disagreement", "distance")
    )


def test_a_result_opens_whole():
    saved = recorded("0.3.0", "result.json")
    then = {name: saved[name] for name in ("reject", "distance", "agreement", "rows")}
    now = observe.result_numbers(explorer.load(NEWEST / "result.json"))
    assert_alike(now, then | {"fingerprint": saved["protocol"]["fingerprint"]})


def test_a_comparisons_protocol_keeps_its_fingerprint_even_when_saved_again(tmp_path):
    explorer.load(NEWEST / "comparison.json").save(tmp_path / "again.json")
    tables = NEWEST / "orders-old.csv", NEWEST / "orders-new.csv"
    then = recorded("0.3.0", "commands.json")["compare, under a protocol"]["json"]
    assert_drawn_alike(explorer.compare(*tables, protocol=tmp_path / "again.json").to_dict(), then)


def test_an_old_comparisons_protocol_counts_the_missing_and_pools_without_limit():
    old, gaps, strange = ({"size": [*"SM", third] * 900} for third in "L?X")
    protocol = NEWEST / "comparison.json"
    assert explorer.compare(old, gaps, protocol=protocol).columns["size"].status == "changed"
    assert explorer.compare(strange, strange, protocol=protocol).columns["size"].status == "steady"


@pytest.mark.parametrize("edit", [('"seed": 7', '"seed": 8'), ("20.0", "21.0"), ('["price"]', '["cost"]')])
def test_an_old_protocol_that_was_edited_is_still_refused(edit, tmp_path):
    (tmp_path / "p.json").write_text(
        (NEWEST / "protocol-with-bins.json").read_text("utf-8").replace(*edit), "utf-8"
    )
    with pytest.raises(explorer.InputError, match="changed after it was saved"):
        explorer.load(tmp_path / "p.json")
