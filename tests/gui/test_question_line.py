"""Starting from the table: the outcome and the group are chosen, and the property follows."""

import numpy as np
import pytest

import explorer
from explorer.sections.scenes import as_scene
from explorer.workspace import experiment_file
from tests.gui.gestures import choose, drop


@pytest.fixture
def write(tmp_path):
    def write(name, text):
        (tmp_path / name).write_text(text)
        return tmp_path / name

    return write


@pytest.fixture
def survey(write):
    random = np.random.default_rng(1)
    columns = [random.choice(list(labels), 900) for labels in ("123", "uv", "fm", "abcdefghijklmno")]
    towns = random.choice(["Oslo", "Rome"], 900)
    return write(
        "survey.csv", "\n".join(["q1,q2,sex,job,town", *map(",".join, zip(*columns, towns, strict=True))])
    )


def asked(window):
    line = window.data.question
    return window.store.experiment.property, line.outcome.currentText(), line.group.currentText()


def test_a_dropped_file_brings_its_property(window, settle, write):
    steps = len(window.store.past)
    drop(window, write("ab.csv", "variant,converted\n" + "A,0\nA,1\nB,0\nB,0\nB,1\n" * 50))
    assert settle(window).subject.dataset.sample_names == ("A", "B")
    assert asked(window) == ("closeness", "converted", "variant")
    assert len(window.store.past) == steps + 1
    drop(window, write("peas.csv", "type,observed,expected\nround,315,3\nwrinkled,108,1\n"))
    assert settle(window).subject and asked(window) == ("identity", "type", "no groups")
    drop(window, write("die.csv", "face\n" + "a\nb\nc\n" * 50))
    assert settle(window).subject.tester.property == "uniformity"


def test_a_wide_file_invites_two_choices(window, settle, survey):
    page, line = window.data, window.data.question
    drop(window, survey)
    assert settle(window).headline.startswith("Choose an outcome")
    assert page.detail.property("look") != "error" and line.outcome.hasFocus()
    for box, column, expected in (
        (line.outcome, "q1", ("uniformity", "q1", "no groups")),
        (line.group, "sex", ("closeness", "q1", "sex")),
        (line.outcome, "sex", ("closeness", "sex", "q1")),
        (line.group, "job", ("independence", "sex", "job")),
        (line.group, "q2", ("closeness", "sex", "q2")),
    ):
        choose(box, column)
        assert settle(window).subject and asked(window) == expected and not page.reading.isVisible()
    for name, group in (("independence", "q2"), ("uniformity", "no groups")):
        window.store.edit(property=name)
        assert settle(window).subject and asked(window) == (name, "sex", group)


def test_a_protocol_fixes_the_question(window, settle, survey, tmp_path):
    result = explorer.analyse("closeness", survey, columns="q2", group_column="sex", epsilon=0.3, rho=0.2)
    result.protocol.save(tmp_path / "protocol.json")
    drop(window, tmp_path / "protocol.json", survey)
    assert settle(window).subject and asked(window)[1:] == ("q2", "sex")
    assert not (window.data.question.outcome.isEnabled() or window.data.question.group.isEnabled())


def test_a_filter_is_saved_with_the_work_and_not_passed_on(
    window, settle, survey, type_in, save_as, tmp_path
):
    drop(window, survey)
    settle(window)
    type_in(window.data.reading.inputs["where"], "town=Oslo")
    settle(window)
    choose(window.data.question.outcome, "q1")
    assert "leaves out" in settle(window).caption
    for button, name in (("save_report", "report.html"), ("save_protocol", "protocol.json")):
        path = save_as(name)
        window.data.press(button)
        assert "Oslo" not in path.read_text()
    scene = as_scene(window.documents.work(), names_rare_labels=False)
    experiment_file.save(scene, tmp_path / "scene.json")
    assert scene.data.saved_counts() and "Oslo" not in (tmp_path / "scene.json").read_text()
    study = save_as("study.json")
    assert window.documents.save() and "town=Oslo" in study.read_text()


def test_the_folded_settings_open_when_asked_for_and_say_when_they_are_set(window, settle, write):
    form = window.data.reading
    drop(window, write("ragged.csv", "x\n" + "a\nb\n" * 30 + "a,b\n"))
    assert "delimiter" in settle(window).outcome.error.note.settings
    assert form.inputs["delimiter"].isVisible()
    choose(form.inputs["delimiter"], "|")
    settle(window)
    form.more.click()
    assert not form.inputs["delimiter"].isVisible() and "Delimiter" in form.more.note.text()
