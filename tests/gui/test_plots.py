import xml.etree.ElementTree as ET
from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest
import shiboken6
from PySide6.QtCore import QPoint, QPointF, Qt, QTimer
from PySide6.QtGui import QImage, QPainter, QWheelEvent
from PySide6.QtWidgets import QApplication, QMenu

from explorer.charts.chart import UNZOOMED, Axis, Bars, Chart, Dots, Line, Rule, Words
from explorer.charts.readout import readout
from explorer.cli import main
from explorer.common.table import Table
from explorer.gui import dialogs, theme
from explorer.gui.panels.table import TableView
from explorer.gui.plots import scales
from explorer.gui.plots.chart_view import ChartView
from explorer.gui.plots.zooming import NARROWEST

Key, LEFT, SHIFT = Qt.Key, Qt.MouseButton.LeftButton, Qt.KeyboardModifier.ShiftModifier
X = np.linspace(0, 1, 30)
CHART = Chart(
    "Curves",
    Axis("Across", 0, 1),
    Axis("Up", 0, 1),
    (
        Line("Rising", "tuned", X, X),
        Line("Falling", "paper", X, 1 - X),
        Line("Out of sight", "classical", X, X + 5),
        Dots("Points", "ink", X[:2], X[:2] + 0.5),
        Rule("Here", "here", 0.25, field="distance"),
    ),
)


@pytest.fixture
def plot(qtbot):
    plot = ChartView()
    plot.resize(520, 340)
    plot.show()
    plot.set_chart(CHART)
    qtbot.waitExposed(plot)
    yield plot
    shiboken6.delete(plot)  # once closed, a pyqtgraph view crashes the next change of style


def at(plot, x, y):
    return QPointF(plot.item.scale_.x(x), plot.item.scale_.y(y)).toPoint()


def colour_at(plot, x, y):
    return plot.viewport().grab().toImage().pixelColor(at(plot, x, y)).name()


def boxes(plot):
    return {label.text: label.box for label in plot.item.labels}


def drag(qtbot, plot, start, end, *modifiers):
    qtbot.mousePress(plot.viewport(), LEFT, *modifiers, pos=start)
    qtbot.mouseMove(plot.viewport(), end)
    qtbot.mouseRelease(plot.viewport(), LEFT, *modifiers, pos=end)


def words_in(path):
    return " ".join(ET.parse(path).getroot().itertext())


def test_curves_are_labelled_beside_them_and_the_legend_has_the_rest(plot):
    assert set(boxes(plot)) == {"Rising", "Falling", "Distance 0.25"}
    assert [entry.text for entry in plot.item.captions.legend] == ["Out of sight", "Points"]
    box = boxes(plot)["Rising"]
    gaps = [np.subtract(*plot.item.values_at(corner)) for corner in (box.topLeft(), box.bottomRight())]
    assert gaps[0] * gaps[1] > 0 and min(map(abs, gaps)) < 0.12


def test_crowded_labels_neither_overlap_nor_get_lost(plot):
    heights = np.random.default_rng(1).random((14, 2))
    lines = tuple(Line(f"Curve number {i}", "tuned", X[[0, -1]], y) for i, y in enumerate(heights))
    plot.set_chart(replace(CHART, marks=lines))
    listed = [entry.text for entry in plot.item.captions.legend]
    assert sorted([*boxes(plot), *listed]) == sorted(line.label for line in lines)
    assert len(boxes(plot)) > 1 and listed
    assert all(map(plot.item.frame.contains, boxes(plot).values()))
    assert not any(a.intersects(b) for a, b in combinations(boxes(plot).values(), 2))


def test_labels_follow_quick_frames_and_then_find_their_curves_again(plot, qtbot):
    plot.set_zoom(UNZOOMED)
    before = boxes(plot)
    moved = replace(CHART.marks[0], y=X / 10), *CHART.marks[1:-1], replace(CHART.marks[-1], value=0.35)
    plot.set_chart(replace(CHART, marks=moved))
    assert boxes(plot)["Distance 0.35"].left() > before["Distance 0.25"].left()
    qtbot.waitUntil(lambda: plot.item.values_at(boxes(plot)["Rising"].center())[1] < 0.2)


def test_a_click_on_a_label_hides_its_curve_until_the_next_click(plot, qtbot):
    drawn = colour_at(plot, 0.7, 0.7)
    qtbot.mouseClick(plot.viewport(), LEFT, pos=boxes(plot)["Rising"].center().toPoint())
    qtbot.mouseClick(plot.viewport(), LEFT, pos=plot.item.captions.legend[1].box.center().toPoint())
    plot.set_chart(replace(CHART, title="The next frame"))
    assert plot.hidden == {"Rising", "Points"} and colour_at(plot, 0.7, 0.7) != drawn
    plot.set_chart(replace(CHART, y=Axis("Something else", 0, 1)))
    assert not plot.hidden
    plot.set_chart(CHART)
    qtbot.mouseClick(plot.viewport(), LEFT, pos=boxes(plot)["Rising"].center().toPoint())
    assert colour_at(plot, 0.7, 0.7) == drawn


def test_the_wheel_zooms_about_the_pointer_and_the_cue_resets(plot, qtbot):
    point = QPointF(at(plot, 0.7, 0.4))
    wheel = QWheelEvent(
        point, point, QPoint(), QPoint(0, 360), Qt.NoButton, Qt.NoModifier, Qt.NoScrollPhase, False
    )
    QApplication.sendEvent(plot.viewport(), wheel)
    assert plot.item.x_axis.high - plot.item.x_axis.low < 0.5
    assert plot.item.values_at(point) == pytest.approx((0.7, 0.4), abs=0.02)
    qtbot.mouseClick(plot.viewport(), LEFT, pos=plot.overlay.reset_button().center().toPoint())
    assert plot.zoom == UNZOOMED and not plot.overlay.reset_button()


def test_a_box_zooms_a_drag_pans_and_rules_still_follow_the_pointer(plot, qtbot):
    drag(qtbot, plot, at(plot, 0.1, 0.2), at(plot, 0.5, 0.6), SHIFT)
    assert np.ravel(plot.zoom) == pytest.approx([0.1, 0.5, 0.2, 0.6], abs=0.01)
    changes = []
    plot.dragged.connect(changes.append)
    drag(qtbot, plot, at(plot, 0.25, 0.3), at(plot, 0.4, 0.3))
    assert changes[-1]["distance"] == pytest.approx(0.4, abs=0.003)
    drag(qtbot, plot, at(plot, 0.45, 0.25), at(plot, 0.35, 0.25))
    assert plot.zoom[0] == pytest.approx((0.2, 0.6), abs=0.02)
    qtbot.keyClicks(plot, "-" * 5)
    assert plot.zoom == UNZOOMED
    qtbot.keyClicks(plot, "+" * 40)
    assert np.ptp(plot.zoom[0]) == pytest.approx(NARROWEST)
    qtbot.keyClicks(plot, "0")
    assert plot.zoom == UNZOOMED


def test_overlapping_histograms_do_not_mix(plot):
    def area(role, low, high):
        return Bars("", role, np.array([low, high]), np.array([0.9]))

    plot.set_chart(replace(CHART, marks=(area("null", 0, 0.6), area("here", 0.4, 1))))
    assert colour_at(plot, 0.5, 0.33) == colour_at(plot, 0.8, 0.33) != colour_at(plot, 0.2, 0.33)


def test_a_count_reads_as_a_whole_number():
    chart = replace(CHART, x=Axis("Pair", 180, 216), marks=(Dots("Labs", "here", np.array([192.0]), X[:1]),))
    assert readout(chart, 192.2, 0)[0][1] == "Pair: 192"


def test_the_map_moves_the_experiment_by_click_and_by_keys(window, settle, qtbot):
    window.store.edit(section="map", method="sequential")
    settle(window)
    plot, store = window.page.grid.views[0], window.store
    assert [window.panel.controls[name].box.isVisible() for name in ("map_axes", "plan_axis")] == [
        True,
        False,
    ]
    qtbot.mouseClick(plot.viewport(), LEFT, pos=at(plot, 20, 0.02))
    assert (store.experiment.n, store.experiment.rho) == (20, 0.02)
    settle(window)
    plot.overlay.pointer = None
    for key in (Key.Key_Right, Key.Key_Down, Key.Key_Return):
        qtbot.keyClick(plot, key)
    assert 20 < store.experiment.n < 40 and 0.015 < store.experiment.rho < 0.02
    store.undo()
    assert store.experiment.n == 20


def test_a_figure_has_the_chosen_size_and_caption_and_no_hidden_curve(window, monkeypatch, tmp_path):
    monkeypatch.setattr(dialogs, "choose_target", lambda *_: tmp_path / "figure.svg")
    plot, offered = window.page.grid.views[2], []
    window.exporter.fill_plot_menu(menu := QMenu(window), plot)
    next(action for action in menu.actions() if action.text() == "χ², fixed threshold").trigger()

    def answer():
        dialog = QApplication.activeModalWidget()
        offered.append(dialog.options())
        dialog.boxes["width"].setValue(12.7)
        dialog.boxes["height"].setValue(10.2)
        dialog.boxes["caption"].setPlainText("<b>Mine</b>")
        dialog.buttons.accepted.emit()
        dialog.close()

    for _ in range(2):
        QTimer.singleShot(0, answer)
        window.exporter.save_figure(plot.item.chart)
    words = words_in(tmp_path / "figure.svg")
    assert ET.parse(tmp_path / "figure.svg").getroot().get("viewBox") == "0 0 480 386"
    assert all(text in words for text in ("<b>Mine</b>", "Distance 0.029", "Tuned"))
    assert "Here" not in words and "fixed threshold" not in words
    assert [options.width for options in offered] == [None, 12.7]


def test_render_takes_a_size_and_says_when_it_is_too_small(window, save_as, tmp_path, capsys):
    window.store.edit(section="map", method="sequential")
    command = ["render", str(save_as("map.json")), str(tmp_path / "map.png"), "--width", "25.4"]
    window.documents.save()
    assert main([*command, "--height", "12.7", "--text-size", "14", "--caption", "", "--no-parameters"]) == 0
    assert QImage(tmp_path / "map.png").size().toTuple() == (1920, 960)
    assert main([*command, "--height", "4"]) == 2
    assert "(--height, --text-size)" in capsys.readouterr().err


def test_arrows_step_number_boxes(window, settle, qtbot):
    def stepped(field, *keys):
        for key in keys:
            qtbot.keyClick(window.panel.controls[field].box, key)
        settle(window)
        return getattr(window.store.experiment, field)

    assert stepped("rows", Key.Key_Up) == 7500  # from the solved 7,448
    assert stepped("n", Key.Key_Up, Key.Key_Up) == 120
    assert stepped("epsilon", Key.Key_Down) == 0.095
    assert stepped("seed", *[Key.Key_Down] * 9) == 0
    window.panel.controls["rho"].box.selectAll()
    qtbot.keyClicks(window.panel.controls["rho"].box, "0.3")
    assert stepped("rho", Key.Key_Up) == 0.32


def test_the_bars_can_be_reached_and_drawn_with_keys(window, settle, qtbot):
    window.panel.controls["distance"].box.setFocus()
    qtbot.keyClick(QApplication.focusWidget(), Key.Key_Tab)
    editor = QApplication.focusWidget()
    assert editor is window.panel.truth.views[0]
    steps = len(window.store.past)
    for key in (Key.Key_Right, Key.Key_Right, Key.Key_Up):
        qtbot.keyClick(editor, key)
    assert np.argmax(window.store.experiment.own[0]) == 2 and len(window.store.past) == steps + 1


def test_large_type_thickens_lines_and_leaves_the_table_whole(window, settle, qtbot):
    window.page.press("pin")
    window.store.edit(rho=0.2)
    settle(window)
    window.resize(1600, 1100)
    window.page.grid.enlarge(2)  # a low chart keeps smaller type
    table, item = window.page.table, window.page.grid.views[2].item
    unit = item.type_.unit
    theme.apply("light", 2)
    qtbot.wait(50)
    try:
        assert item.type_.unit > 1.7 * unit
        assert table.rowHeight(0) > table.fontMetrics().height()
        assert table.rowViewportPosition(1) + table.rowHeight(1) <= table.viewport().height()
    finally:
        theme.apply("light")


def test_a_tick_takes_the_room_that_its_neighbours_leave(plot):
    metrics = plot.item.type_.metrics
    slot = 0.7 * metrics.horizontalAdvance("(missing)")
    assert scales.fitted(["1", "(missing)", "2"], slot, 0, metrics) == ["1", "(missing)", "2"]
    assert all(name.endswith("…") for name in scales.fitted(["(missing)"] * 2, slot, slot, metrics))


def test_no_line_strikes_out_a_verdict(plot):
    def darkness(covers):
        word = Words("A      t", "ink", 0.5, 0.5, covers=covers)
        plot.set_chart(replace(CHART, marks=(Rule("", "threshold", 0.5), word)))
        pixel = plot.grab().toImage().pixelColor(plot.mapFromScene(plot.item.frame.center()))
        return abs(pixel.lightness() - plot.item.theme.colour_behind_text().lightness())

    assert darkness(True) < darkness(False) / 3


def test_the_last_tick_keeps_its_number_in_large_type(plot):
    font = plot.font()
    font.setPointSize(20)
    plot.resize(900, 500)
    plot.item.set_style(plot.item.theme, font)
    plot.set_chart(replace(CHART, x=Axis("Across", 0, 0.3)))
    image = QImage(9, 9, QImage.Format.Format_RGB32)
    with QPainter(image) as painter:
        *_, texts = plot.item.axes["bottom"].generateDrawSpecs(painter)
    assert texts[-1][-1] == "0.3"


def test_a_column_fits_a_long_number_far_down_the_table(qtbot):
    view = TableView("Numbers")
    qtbot.addWidget(view)
    view.set_table(Table(("n",), ((1,),) * 150 + ((123_456_789,),)))
    assert view.columnWidth(0) >= view.sizeHintForIndex(view.model().index(150, 0)).width()
