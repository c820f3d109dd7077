import gzip
import shutil

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

import explorer
from explorer.sections.paper.lower_bound.section import TITLES
from tests.gui.conftest import PATIENCE_MS
from tests.gui.gestures import LEFT, choose, click_tab, drop, open_section


def test_from_dropped_files_to_a_verdict_a_protocol_and_a_report(window, qtbot, settle, save_as, data):
    page, files = window.data, [data("flights_dest_jan_jun"), data("flights_dest_jul_dec")]
    window.store.edit(page="data", epsilon=0.04, method="tuned", seed=7)
    drop(window, *files)
    assert "verdict: Reject" in settle(window).detail
    verdict = window.model.result.verdict
    assert "n = 105 categories: the labels seen" in page.reading.notes.toPlainText()
    page.table.sortByColumn(1, Qt.SortOrder.DescendingOrder)
    assert page.table.table.rows[0][1] == max(window.model.outcome.counts.dataset.counts[0])

    protocol = save_as("protocol.json")
    qtbot.mouseClick(page.button("save_protocol"), LEFT)
    report = save_as("report.html")
    qtbot.mouseClick(page.button("save_report"), LEFT)
    assert report.read_text().count("data:image/png") == 3
    assert explorer.load(protocol).fingerprint() in report.read_text()

    window.store.edit(seed=99, epsilon=0.3, page="plan")
    drop(window, protocol, *files[::-1])
    settle(window)
    assert (window.model.result.verdict, window.panel.controls["seed"].box.isEnabled()) == (
        verdict,
        False,
    )

    assert (window.panel.controls["seed"].box.text(), window.store.experiment.seed) == ("7", 99)

    qtbot.mouseClick(page.button("explore_data"), LEFT)
    assert window.store.experiment.tester == explorer.load(protocol).tester
    assert settle(window).solved["distance"] == pytest.approx(0.0469, abs=1e-4)


def test_pasted_cells_are_corrected_and_too_few_rows_mended_in_one_click(window, qtbot, settle):
    page, rows = window.data, [f"{'abc'[i % 3]}\t{'xy'[i % 2]}\tu" for i in range(900)]
    QApplication.clipboard().setText("\n".join(["colour\tside\tlot", *rows]))
    window.files.paste_data()
    assert settle(window).outcome.error
    assert page.reading.isVisible()
    assert "--" not in page.detail.text()
    choose(page.reading.inputs["columns"], "colour")
    window.store.edit(method="tuned", seed=7)
    assert "No verdict yet: if you want one, this method needs 3," in settle(window).detail
    qtbot.mouseClick(page._offers.itemAt(0).widget(), LEFT)
    assert "verdict: Accept" in settle(window).detail
    assert page.grid.isVisible()


def test_a_file_that_changed_is_read_again(window, settle, data, tmp_path):
    window.store.edit(page="data", seed=7)
    for name, word in (("pi_digit_pairs", "Accept"), ("flights_scheduled_minute", "Reject")):
        drop(window, shutil.copy(data(name), tmp_path / "same.csv"))
        assert f": {word}" in settle(window).detail


def test_the_plan_page_solves_checks_and_saves(window, qtbot, settle, type_in, save_as):
    click_tab(window.pages.tabs, 1)
    page = window.page
    assert len(settle(window).charts) == 2
    choose(window.panel.controls["solve_for"].box, "epsilon")
    assert settle(window).solved["epsilon"] == pytest.approx(0.1, rel=0.001)
    type_in(window.panel.controls["rows"].box, "2,000")
    expected = explorer.plan("uniformity", n=100, rows=2000, rho=0.1)
    assert (
        f"2,000 rows for each lab afford a tolerance of ε = {expected.epsilon:.3g}" in settle(window).headline
    )
    click_tab(page.sections, 2)
    assert len(settle(window).table.rows) == 8  # the proof, and seven families
    path = save_as("p.json")
    qtbot.mouseClick(page.button("save_plan"), LEFT)
    assert explorer.load(path).tester == expected
    type_in(window.panel.controls["rows"].box, 3)
    settle(window)
    assert "afford no ε" in window.panel.controls["rows"].error.text()


def test_the_lower_bounds_page_walks_through_its_steps(window, qtbot, settle, type_in):
    page, headlines = window.pages.named["paper"], []
    qtbot.keyClick(window, Qt.Key.Key_3, Qt.KeyboardModifier.ControlModifier)
    open_section(window, "Lower bound")
    settle(window)
    type_in(window.panel.controls["m"].box, 500)
    for step in range(len(TITLES)):
        click_tab(page.parts, step)
        headlines.append(settle(window).headline)
        assert page.grid.views[0].isVisible()
    gap = explorer.hard_instance("uniformity", n=100, m=500, epsilon=0.1, xi=0.1).spectral_gap
    assert (len(set(headlines)), f"{gap:.3g}" in headlines[3]) == (len(TITLES), True)
    choose(window.panel.controls["property"].box, "closeness")
    click_tab(page.parts, 0)  # the last step has no m
    settle(window)
    assert "fewer rows (500) than categories (100)" in window.panel.controls["m"].error.text()


def test_a_long_read_shows_progress_and_can_be_cancelled(window, qtbot, settle, data, tmp_path):
    path = tmp_path / "long.csv.gz"
    path.write_bytes(gzip.compress(b"label\n") + gzip.compress(b"a\nb\n" * 2_000_000) * 500)
    drop(window, path)
    qtbot.waitUntil(window.data.button("cancel").isVisible, timeout=PATIENCE_MS)
    qtbot.mouseClick(window.data.button("cancel"), LEFT)
    assert (window.data.invitation.isVisible(), window.model.runner.process) == (True, None)
    drop(window, data("pi_digit_pairs"))
    assert settle(window).subject.dataset.rows == (1_000_000,)


def test_opening_data_starts_its_work_once(window, settle, data, monkeypatch):
    starts, start = [], window.model.runner.start
    monkeypatch.setattr(
        window.model.runner, "start", lambda job, *a, **k: (starts.append(job), start(job, *a, **k))
    )
    for name in ("pi_digit_pairs", "flights_scheduled_minute"):  # from another page, then from its own
        drop(window, data(name))
        settle(window)
    assert (len(list(filter(None, starts))), window.model.outcome.counts.dataset.readings[0].name) == (
        2,
        f"{name}.csv",
    )


def test_your_data_starts_with_the_method_that_suits_its_size_until_one_is_chosen(window, settle, data):
    method = window.panel.controls["method"].box
    window.store.edit(property="independence")
    for name, suited in (("flights_origin_month", "sequential"), ("flights_carrier_dest", "tuned")):
        drop(window, data(name))
        settle(window)
        assert (window.model.result.protocol.tester.method, method.currentData()) == (
            suited,
            suited,
        )
    choose(method, "classical")
    drop(window, data("flights_origin_month"))
    settle(window)
    assert (method.currentData(), window.store.experiment.method) == ("classical", "tuned")


def test_the_margin_has_a_slider_and_a_zone_under_sequential_alone(window, settle, type_in):
    margin = window.panel.controls["margin"]
    assert not margin.slider.isVisible()
    choose(window.panel.controls["method"].box, "sequential")
    type_in(window.panel.controls["n"].box, 4)
    margin.slider.setValue(40)
    zone = settle(window).charts[3].marks[0]
    assert (zone.text, zone.high) == ("accept", window.store.experiment.margin)
    assert zone.high > 0.02
    type_in(margin.box, 0.1)
    settle(window)
    assert "below ε" in margin.error.text()


def test_the_lower_bounds_offer_runs_and_a_seed_only_where_they_act(window):
    shown = {"runs": [], "seed": []}
    for step, section in enumerate(TITLES, 1):
        window.store.edit(section="lower-bound", bound_step=section)
        for field, steps in shown.items():
            steps += [step] if window.panel.controls[field].label.isVisible() else []
    assert shown == {"runs": [3, 6], "seed": [1, 3, 4, 5, 6]}
