import json
from pathlib import Path

import numpy as np
import pytest

import explorer
from explorer import Experiment, Protocol
from explorer.common import documents, writing
from explorer.tables import Reference
from explorer.testers.planning.search import Search
from explorer.testers.properties.registry import METHOD_TITLES, PROPERTIES
from explorer.views.explore.page import explore
from explorer.views.view import finished
from explorer.workspace import experiment_file

RELEASED = Path(__file__).parents[1] / "released" / "0.2.0"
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
    before, after = finished(explore(RICH)), finished(explore(opened, afresh=True))
    assert (before.headline, before.detail, before.table) == (after.headline, after.detail, after.table)


@pytest.mark.parametrize("name", PROPERTIES)
@pytest.mark.parametrize("method", METHOD_TITLES)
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
    return {kind: (RELEASED / f"{kind}-1.json").read_text() for kind in documents.VERSIONS}


@pytest.mark.parametrize("kind", documents.VERSIONS)
def test_a_damaged_or_newer_file_gets_a_clear_message(kind, tmp_path):
    text, path = texts()[kind], tmp_path / "f.json"
    for content, cause in (
        (text[:200], "damaged"),
        ("[]", "neither"),
        (text.replace('"version": 1,\n', '"version": 2,\n'), "newer release"),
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


@pytest.mark.parametrize("kind", documents.VERSIONS)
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
