import json
from pathlib import Path

import numpy as np
import pytest

import explorer
from explorer import Experiment, Protocol
from explorer.analysis.dataset_to_result import analysis
from explorer.common import writing
from explorer.sections.view import finished
from explorer.simulation.cache import Cache
from explorer.tables import Reference
from explorer.tables.reading import read_dataset
from explorer.tables.source import ReadOptions, Source
from explorer.testers.planning.search import Search
from explorer.testers.properties.registry import METHODS
from explorer.workspace import experiment_file
from tests.jobs import job

RELEASED = Path(__file__).parents[1] / "released" / "0.2.0"
KINDS = ("experiment", "protocol")
LABELLED = Reference(("NA", "007", "=ß"), (0.2, 0.3, 0.5), ())
RICH = (
    Experiment(runs=200)
    .pin()
    .edited(property="identity", reference="file", reference_file=LABELLED, epsilon=0.2, title="<b>x</b>")
    .edited(family="own", own=((1.0, 1.0, 4.0),), own_name="Mine", distance=None)
)


def test_an_experiment_reopens_to_the_same_numbers(tmp_path):
    experiment_file.save(RICH, tmp_path / "e.json")
    opened = explorer.load(tmp_path / "e.json")
    assert (opened, opened.tester) == (RICH, RICH.tester)
    before, after = finished(job(RICH)), finished(job(opened))
    assert (before.headline, before.detail, before.table) == (after.headline, after.detail, after.table)


@pytest.mark.parametrize(("name", "method"), [(each.property, each.name) for each in METHODS])
def test_a_protocol_reopens_without_planning(name, method, tmp_path, monkeypatch):
    experiment = Experiment().edited(property=name, method=method)
    protocol = Protocol(experiment.tester, 2**70, experiment.labelled_reference())
    protocol.save(tmp_path / "p.json")
    monkeypatch.setattr(Search, "design", None)
    assert explorer.load(tmp_path / "p.json") == protocol


def test_the_first_released_files_keep_their_meaning():
    experiment = explorer.load(RELEASED / "experiment-1.json")
    assert experiment == RICH
    assert experiment.tester.rows == json.loads((RELEASED / "experiment-1.json").read_text())["plan"]["rows"]
    assert experiment.truth[0] == pytest.approx([1 / 6, 1 / 6, 2 / 3, 0])
    verdict = explorer.load(RELEASED / "protocol-1.json").test([900, 800, 2300, 3])
    assert (verdict.statistic, verdict.threshold) == pytest.approx((48.6164430, 39.9286885))


def test_a_saved_plan_outlives_the_planner_until_it_is_edited(tmp_path):
    path = tmp_path / "e.json"
    experiment_file.save(Experiment(), path)
    document = json.loads(path.read_text())
    document["plan"]["rows"] = 9999  # as an older planner might have chosen
    path.write_text(json.dumps(document))
    opened = explorer.load(path)
    assert opened.edited(seed=1, distance=0.01).tester.rows == 9999
    assert opened.edited(rho=0.2).tester == Experiment(rho=0.2).tester


def texts():
    return {kind: (RELEASED / f"{kind}-1.json").read_text() for kind in KINDS}


@pytest.mark.parametrize("kind", KINDS)
def test_a_damaged_or_newer_file_gets_a_clear_message(kind, tmp_path):
    text, path = texts()[kind], tmp_path / "f.json"
    for content, cause in (
        (text[:200], "damaged"),
        ("[]", "neither"),
        (text.replace('"version": 1,\n', '"version": 99,\n'), "newer release"),
        (text.replace('"version": 1, ', '"version": 2, '), "newer release"),
        (text.replace('"epsilon": 0.2,\n', '"epsilon": 0.3,\n'), "damaged"),
    ):
        path.write_text(content)
        with pytest.raises(explorer.InputError, match=cause):
            explorer.load(path)


def places(value, path=()):
    yield path
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(len(value))[:1]:
            yield from places(value[key], (*path, key))


@pytest.mark.parametrize("kind", KINDS)
def test_no_broken_entry_gets_past_the_message(kind, tmp_path):
    path, refused = tmp_path / "f.json", 0
    for *parents, last in list(places(json.loads(texts()[kind])))[1:]:
        for wrong in ([[]], -1, np.nan, "?"):
            document = holder = json.loads(texts()[kind])
            for key in parents:
                holder = holder[key]
            holder[last] = wrong
            path.write_text(json.dumps(document))
            try:
                explorer.load(path)
            except explorer.InputError:
                refused += 1
            else:
                assert (kind, wrong == "?" or "knots" in parents or last == "threshold") == (
                    "experiment",
                    True,
                )
    assert refused > 100


def test_a_failed_write_leaves_the_old_file(tmp_path):
    path = tmp_path / "e.json"
    path.write_text("old")
    with pytest.raises(explorer.InputError, match="disk is full"), writing.replacing(path) as scratch:
        scratch.write_text("half")
        raise OSError(28, "The disk is full")
    assert [each.read_text() for each in tmp_path.iterdir()] == ["old"]


def test_a_protocol_made_through_the_api_reopens(tmp_path):
    tester = explorer.plan("identity", reference=[0.5, 0.3, 0.2], epsilon=0.3, rho=0.2)
    Protocol(tester, np.int64(7)).save(tmp_path / "p.json")
    assert explorer.load(tmp_path / "p.json").test([50, 300, 200]) == tester.test([50, 300, 200], seed=7)
    with pytest.raises(explorer.InputError, match="seed"):
        Protocol(tester, -1)


def test_a_read_only_file_is_not_replaced(tmp_path, monkeypatch):
    path = tmp_path / "e.json"
    path.write_text("old")
    monkeypatch.setattr(writing.os, "access", lambda *_: False)  # file modes do not bind the administrator
    with pytest.raises(explorer.InputError, match="read-only"):
        experiment_file.save(Experiment(), path)
    assert path.read_text() == "old"


def saved_document(saved, tmp_path):
    path = tmp_path / "saved.json"
    saved.save(path) if isinstance(saved, Protocol) else experiment_file.save(saved, path)
    return json.loads(path.read_text())


def reopened(document, tmp_path, **form):
    (tmp_path / "again.json").write_text(json.dumps(document, **form))
    return explorer.load(tmp_path / "again.json")


def test_sorting_a_protocols_keys_keeps_the_order_of_its_reference(tmp_path):
    protocol = explorer.load(RELEASED / "protocol-identity-tuned.json")
    counts = 100 * np.arange(12, 0, -1)
    again = reopened(saved_document(protocol, tmp_path), tmp_path, sort_keys=True)
    assert (again, again.fingerprint()) == (protocol, protocol.fingerprint())
    assert not again.test(counts).reject


def test_a_version_1_protocol_that_lost_its_order_takes_only_labelled_data(tmp_path):
    document = json.loads((RELEASED / "protocol-identity-tuned.json").read_text())
    lost = reopened(document, tmp_path, sort_keys=True)
    text = "k,count\n" + "".join(f"{label},{100 * (13 - label)}\n" for label in range(1, 13))
    dataset = read_dataset([Source(text=text)], ReadOptions(), samples=1, variables=1)
    for protocol in (lost, reopened(saved_document(lost, tmp_path), tmp_path)):
        assert protocol.fingerprint() == document["fingerprint"]
        assert not analysis(dataset, protocol).verdict.reject
        with pytest.raises(explorer.InputError, match="keys sorted"):
            protocol.test(100 * np.arange(12, 0, -1))


@pytest.mark.parametrize(
    ("settings", "edit"),
    [
        ({"method": "classical"}, {"alpha": 0.5}),
        ({}, {"threshold": 3.0}),
        ({"threshold": 3.0}, {"threshold": 30.0}),
        ({"threshold": 3.0}, {"threshold": None}),
        ({"property": "independence", "method": "paper"}, {"pool": 9}),
        ({"property": "independence", "method": "paper"}, {"repetitions": 2}),
    ],
    ids=str,
)
def test_a_setting_edited_by_hand_is_never_shown_beside_another_plan(settings, edit, tmp_path):
    with pytest.raises(explorer.InputError, match=f"not made for its {next(iter(edit))}"):
        reopened(saved_document(Experiment(**settings), tmp_path) | edit, tmp_path)


@pytest.mark.parametrize("method", ["tuned", "paper"])
@pytest.mark.parametrize(
    "edit", [{"rows": 100}, {"rows": 6500}, {"rows": 10**6}, {"promised_rho": 0.02}], ids=str
)
def test_a_plan_edited_by_hand_promises_nothing(method, edit, tmp_path):
    document = saved_document(Experiment(method=method), tmp_path)
    assert reopened(document, tmp_path).tester.promised_rho
    assert reopened(document | {"plan": document["plan"] | edit}, tmp_path).tester.promised_rho is None


def test_a_pin_keeps_its_saved_plan_whatever_was_shown_before(tmp_path):
    experiment, cache = Experiment(runs=10).pin().edited(rho=0.2), Cache()
    document = saved_document(experiment, tmp_path)
    document["pinned"][0]["plan"]["rows"] = 9999
    finished(job(experiment, cache=cache))
    assert finished(job(reopened(document, tmp_path), cache=cache)).table.rows[1][2] == "9,999"
