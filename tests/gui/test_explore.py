import sys
import time

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF, QProcess, Qt
from PySide6.QtWidgets import QAbstractButton, QAbstractSlider, QComboBox, QLineEdit

import explorer
from explorer.charts.chart import Line
from explorer.sections.section import PAGES
from tests.gui.conftest import PATIENCE_MS

LEFT, CONTROL = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.ControlModifier


def drag(qtbot, widget, *points):
    qtbot.mousePress(widget, LEFT, pos=points[0])
    for point in points[1:]:
        qtbot.mouseMove(widget, point)
        qtbot.wait(30)
    qtbot.mouseRelease(widget, LEFT, pos=points[-1])


def place(view, x, share_of_height=0.5):
    frame = view.item.frame
    return QPointF(
        frame.left() + frame.width() * view.chart.x.share(x),
        frame.bottom() - share_of_height * frame.height(),
    ).toPoint()


def lines(view):
    return {mark.label: mark for mark in view.chart.marks if isinstance(mark, Line)}


def test_the_plots_follow_a_slider_while_it_moves_and_undo_takes_it_back(window, qtbot, settle):
    before, slider = window.page.view.headline, window.panel.controls["epsilon"].slider
    qtbot.mousePress(slider, LEFT, pos=QPoint(slider.width() // 4, 8))
    for x in (slider.width() // 3, 2 * slider.width() // 3):
        qtbot.mouseMove(slider, QPoint(x, 8))
        qtbot.waitUntil(lambda: window.page.view.experiment == window.store.experiment, timeout=PATIENCE_MS)
        assert window.page.grid.views[2].chart.x.high == pytest.approx(1.25 * window.store.experiment.epsilon)
    qtbot.mouseRelease(slider, LEFT, pos=QPoint(x, 8))
    after, epsilon = settle(window).headline, window.store.experiment.epsilon
    assert epsilon > 0.15
    assert (
        window.panel.controls["rows"].box.text()
        == f"{explorer.plan('uniformity', n=100, epsilon=epsilon, rho=0.1).rows:,}"
    )
    qtbot.keyClick(slider, Qt.Key.Key_Z, CONTROL)
    assert (settle(window).headline, window.store.past) == (before, [])
    qtbot.keyClick(slider, Qt.Key.Key_Y, CONTROL)
    assert settle(window).headline == after != before


def test_no_stale_result_is_drawn(window, qtbot, settle, type_in):
    drawn = []
    window.page.shown.connect(lambda view: drawn.append(view.experiment == window.store.experiment))
    for n in (500, 600, 700, 30):
        type_in(window.panel.controls["n"].box, n)
        time.sleep(0.1)  # its frames now wait in the pipe
    assert settle(window).experiment.n == 30
    assert set(drawn) == {True}


def test_dragging_the_threshold_fixes_it_and_breaks_the_promise(window, qtbot, settle):
    window.panel.controls["hold_seed"].box.click()
    settle(window)
    plots = window.page.grid.views
    assert lines(plots[2])["Tuned, random threshold"].y.max() < 0.12
    drag(
        qtbot,
        plots[0].viewport(),
        *(place(plots[0], x) for x in (window.page.view.solved["threshold"], 50, 30)),
    )
    settle(window)
    assert window.store.experiment.threshold == pytest.approx(30, abs=1.5)
    assert lines(plots[2])["Tuned, fixed threshold"].y.max() > 0.47
    qtbot.keyClick(window.panel.controls["threshold"].check, Qt.Key.Key_Space)
    assert "Promised" in settle(window).detail


def test_the_distance_marker_drags_and_hovering_reads_values(window, qtbot, settle):
    plot = window.page.grid.views[3]
    drag(qtbot, plot.viewport(), place(plot, 0.029), place(plot, 0.08))
    assert settle(window).solved["distance"] == pytest.approx(0.08, abs=0.001)
    qtbot.mouseMove(plot.viewport(), place(plot, 0.12))
    assert ("tuned", "Tuned, random threshold: 100%") in [
        (role, text.split(" (")[0]) for role, text in plot.overlay.lines()
    ]


def test_a_dragged_bar_stays_under_the_pointer(window, qtbot, settle):
    plot = window.panel.truth.views[0]
    top = plot.chart.y.high
    drag(qtbot, plot.viewport(), place(plot, 3, 0.3), place(plot, 5, 0.3))
    settle(window)
    assert plot.chart.marks[0].heights[2:5] == pytest.approx(0.3 * top, rel=0.06)
    assert (window.store.experiment.family, len(window.store.past)) == ("own", 1)


def test_bad_input_shows_under_its_control_and_the_plots_stay(window, settle, type_in):
    controls, good = window.panel.controls, window.page.view
    type_in(controls["rho"].box, "<b>7")
    assert "0.001 to 0.5" in controls["rho"].error.text()
    type_in(controls["epsilon"].box, "0,995")
    assert settle(window) is good
    assert controls["epsilon"].error.isVisible()
    assert "farther than 0.99" in controls["epsilon"].error.text()
    type_in(controls["epsilon"].box, "20%")
    assert (settle(window).experiment.epsilon, controls["epsilon"].error.isVisible()) == (0.2, False)


def test_pause_step_reset_and_new_seed(window, qtbot, settle):
    page = window.page

    def last_pair():
        return max(np.max(mark.x, initial=0) for mark in page.grid.views[1].chart.marks if hasattr(mark, "x"))

    qtbot.mouseClick(page.button("pause"), LEFT)
    paused = last_pair()
    qtbot.wait(700)
    qtbot.mouseClick(page.button("step"), LEFT)
    assert last_pair() == paused + 1
    qtbot.mouseClick(page.button("reset"), LEFT)
    qtbot.waitUntil(lambda: last_pair() == 1, timeout=PATIENCE_MS)
    qtbot.mouseClick(page.button("pause"), LEFT)
    threshold = settle(window).solved["threshold"]
    qtbot.mouseClick(window.panel.controls["seed"].new_seed, LEFT)
    assert settle(window).solved["threshold"] != threshold


def test_a_pin_stays_as_a_ghost_with_a_table(window, qtbot, settle, type_in):
    plot, old = window.page.grid.views[2], window.page.view.solved["rows"]
    kept = lines(plot)["Tuned, random threshold"].y.tolist()
    qtbot.mouseClick(window.page.button("pin"), LEFT)
    type_in(window.panel.controls["rho"].box, 0.2)
    assert settle(window).table.rows[1][:3] == ("ρ 0.1", "ρ: 0.1", f"{old:,}")
    assert lines(plot)["ρ 0.1"].y.tolist() == kept


def test_every_property_and_a_slow_method_by_keyboard_then_closing_in_mid_run(window, qtbot):
    def shows(**wanted):
        view = window.page.view
        return all(getattr(view.experiment, name) == value for name, value in wanted.items())

    for name in ("identity", "independence"):
        qtbot.keyClick(window.panel.controls["property"].box, Qt.Key.Key_Down)
        qtbot.waitUntil(lambda name=name: shows(property=name), timeout=PATIENCE_MS)
    assert [view.chart.title for view in window.panel.truth.views] == ["Joint", "If independent"]
    qtbot.keyClick(window.panel.controls["method"].box, Qt.Key.Key_Down)
    qtbot.waitUntil(lambda: shows(method="paper"), timeout=PATIENCE_MS)
    assert window.runner.is_busy
    workers = window.runner.process, window.model.runner.launch()
    assert window.close()
    assert [worker.state() for worker in workers] == [QProcess.ProcessState.NotRunning] * 2


def test_a_killed_worker_is_reported_and_replaced(window, qtbot, settle, type_in):
    window.runner.process.kill()
    qtbot.waitUntil(lambda: "stopped" in window.panel.error.text())
    type_in(window.panel.controls["n"].box, 12)
    assert settle(window).experiment.n == 12


@pytest.mark.parametrize("page", PAGES)
def test_each_page_fits_and_its_controls_are_named_and_reachable(window, settle, page):
    window.store.edit(page=page)
    settle(window)
    controls = [
        each
        for kind in (QAbstractButton, QAbstractSlider, QComboBox, QLineEdit)
        for each in window.findChildren(kind)
    ]
    shown = [each for each in controls if each.isVisible()]
    assert len(shown) > 6
    assert [
        each for each in shown if not (each.accessibleName() and each.focusPolicy() & Qt.FocusPolicy.TabFocus)
    ] == []
    assert window.minimumSizeHint().width() <= 1280
    assert window.height() == 720


def test_typing_survives_a_running_simulation_and_leaves_nothing_behind(window, qtbot, settle, type_in):
    box, other = (window.panel.controls[field].box for field in ("epsilon", "n"))
    window.store.edit(seed=2)
    box.setFocus()
    box.selectAll()
    settle(window)
    qtbot.keyClicks(box, "0.2\r")
    assert window.store.experiment.epsilon == 0.2
    type_in(other, "abc")
    box.setFocus()
    qtbot.keyClick(box, Qt.Key.Key_Z, CONTROL)
    assert (box.text(), other.text()) == ("0.1", "100")


def test_a_worker_that_cannot_start_is_reported(window, qtbot, monkeypatch, tmp_path):
    window.runner.close()
    monkeypatch.setattr(sys, "executable", str(tmp_path / "gone"))
    window.store.edit(n=12)
    qtbot.waitUntil(lambda: "could not start" in window.panel.error.text())
    assert not window.runner.is_busy


def test_a_sentence_takes_the_lines_that_it_needs_and_gives_them_back(window, qtbot):
    headline, plots = window.page.headline, window.page.grid
    usual = plots.height()
    headline.setText("Many words " * 40)
    qtbot.waitUntil(lambda: plots.height() < usual)
    assert (
        headline.height() >= headline.heightForWidth(headline.width()) > 2 * headline.fontMetrics().height()
    )
    headline.setText(window.page.view.headline)
    qtbot.waitUntil(lambda: plots.height() == usual)
