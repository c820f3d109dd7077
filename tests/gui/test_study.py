"""The Your data page as a study uses it: seeds, other labs, and saved work."""

import numpy as np
import pytest
from PySide6.QtWidgets import QMessageBox

import explorer
from explorer.gui import dialogs
from tests.gui.gestures import choose, drop, open_section


@pytest.fixture
def site(tmp_path):
    def site(name, seed, header="arm,outcome,nurse"):
        lines = ["new,well,x", "new,ill,y", "old,well,y", "old,ill,x"]
        drawn = np.random.default_rng(seed).choice(lines, 3000, p=[0.4, 0.1, 0.2, 0.3])
        (tmp_path / name).write_text("\n".join([header, *drawn]))
        return tmp_path / name

    return site


def choose_columns(window, settle):
    for field, column in (("columns", "arm"), ("second", "outcome")):
        settle(window)
        choose(window.data.reading.inputs[field], column)
    return settle(window)


def test_a_two_site_study(window, open_window, settle, save_as, site, monkeypatch):
    window.store.edit(page="plan", property="independence", method="sequential", n1=2, n2=2, margin=0.02)
    protocol = save_as("protocol.json")
    window.page.press("save_plan")
    assert explorer.load(protocol).seed == window.store.experiment.seed != 7

    north, south = site("north.csv", 1), site("south.csv", 2)
    drop(window, protocol, south)
    assert choose_columns(window, settle).status.startswith("Under protocol")
    result = save_as("South.json")
    open_section(window, "Labs")
    settle(window)
    window.data.press("save_result")
    open_section(window, "Answer")
    assert "south" not in result.read_text()

    drop(window, north)  # it keeps the choice of columns
    assert "verdict: Reject" in settle(window).detail
    drop(window, result)
    settle(window)
    assert (window.data.section.name, window.data.headline.text()) == (
        "labs",
        "Both labs agree: Reject, with effects that point the same way.",
    )
    monkeypatch.setattr(dialogs, "choose_files", lambda *_, **__: [site("east.csv", 3)])
    window.data.press("add_lab")
    before = settle(window)
    assert [row[0] for row in before.table.rows] == ["Your data", "South", "east.csv"]

    study = save_as("study.json")
    assert window.documents.save() and window.close()
    for path in study.parent.glob("*.csv"):
        path.unlink()
    again = open_window()
    again.start_afresh()
    again.documents.open([study])
    assert "north.csv has gone" in settle(again).caption
    open_section(again, "Labs")
    settle(again)
    assert (again.data.view.headline, again.data.view.table) == (
        "All 3 labs agree: Reject, with effects that point the same way.",
        before.table,
    )


def test_a_result_under_another_protocol_and_an_unfit_file_are_refused(
    window, settle, site, tmp_path, monkeypatch
):
    own, other = site("own.csv", 1), tmp_path / "other.json"
    explorer.analyse("independence", own, columns=["arm", "outcome"], epsilon=0.2, rho=0.1).save(other)
    window.store.edit(property="independence")
    drop(window, own)
    choose_columns(window, settle)
    drop(window, other)
    assert "cannot be compared" in window.findChild(QMessageBox).text()
    monkeypatch.setattr(dialogs, "choose_files", lambda *_, **__: [site("odd.csv", 2, "a,b,c")])
    open_section(window, "Labs")
    settle(window)
    window.data.press("add_lab")
    settle(window)
    assert any("odd.csv" in box.text() for box in window.findChildren(QMessageBox))
    assert window.store.data.labs == ()


def test_trying_other_settings_marks_the_result_for_good(window, settle, save_as, data):
    drop(window, data("pi_digit_pairs"))
    assert "Exploratory" not in settle(window).caption
    for change in (
        lambda: window.store.edit(seed=1),
        lambda: window.store.edit(epsilon=0.2),
        window.store.undo,
        window.store.undo,
    ):
        change()
        settle(window)
    assert (window.store.data.seed, window.store.experiment.seed) == (None, 7)
    report = save_as("report.html")
    window.data.press("save_report")
    assert "Exploratory: 3 settings" in window.data.caption.text()
    assert "Exploratory: 3 settings" in report.read_text()
    drop(window, data("flights_scheduled_minute"))
    assert "Exploratory" not in settle(window).caption


def test_a_reopened_analysis_says_that_its_file_has_changed(window, settle, save_as, tmp_path):
    path, saved = tmp_path / "die.csv", save_as("work.json")
    path.write_text("face,count\na,500\nb,500\n")
    drop(window, path)
    settle(window)
    window.documents.save()
    path.write_text("face,count\na,100\nb,1900\n")
    window.documents.open([saved])
    assert "die.csv has changed" in settle(window).caption
    assert window.model.outcome.counts.dataset.rows == (1000,)
    window.data.press("read_again")
    assert (settle(window).caption, window.model.outcome.counts.dataset.rows) == ("", (2000,))


def test_a_typed_reference_is_asked_for_until_it_is_right(window, settle, monkeypatch, tmp_path):
    (tmp_path / "peas.csv").write_text("pea,count\nround,5474\nwrinkled,1850\n")
    window.store.edit(property="identity")
    drop(window, tmp_path / "peas.csv")
    settle(window)
    asked, answers = [], iter(["round,3\nwrinkled,-1", "round 75%\nwrinkled 25%"])
    monkeypatch.setattr(dialogs, "ask_for_text", lambda *arguments: asked.append(arguments) or next(answers))
    choose(window.panel.controls["reference"].box, "type it")
    assert ("wrinkled,1" in asked[0][3], "negative" in asked[1][2]) == (True, True)
    assert "against 25% expected" in settle(window).headline


def test_the_tolerance_is_typed_as_a_rate(window, settle, type_in, tmp_path):
    for name, sold in ("old", 400), ("new", 600):
        (tmp_path / f"{name}.csv").write_text(f"sold,count\nyes,{sold}\nno,{10_000 - sold}\n")
    drop(window, tmp_path / "old.csv", tmp_path / "new.csv")
    assert "2.0 points more" in settle(window).headline
    rates = window.panel.tolerance
    assert (rates.label.text(), rates.box.text()) == ("That is 5% against", "6%")
    type_in(rates.box, "much")
    assert "percentage" in rates.error.text()
    type_in(rates.box, "8.5 %")
    assert (settle(window).subject.tester.epsilon, window.data.view.subject.finding) == (0.035, "small")
    assert not window.data.view.footnote and window.data.press("details") and "χ²" in settle(window).footnote
