"""The ways in and out of the window, each by its own menu entry or button."""

import base64
import re
import xml.etree.ElementTree as ET
from dataclasses import replace
from functools import partial

import pytest
from PySide6.QtGui import QAction, QImage
from PySide6.QtWidgets import QFileDialog, QLabel, QMenu

import explorer
from explorer.charts.figure_options import FigureOptions
from explorer.common.table import Table
from explorer.gui import dialogs
from explorer.gui.figure_dialog import FigureDialog
from explorer.gui.plots.figure import Figure
from explorer.sections.data.verdict import verdict_view
from tests.gui.gestures import drop


def entry(window, text):
    return next(each for each in window.findChildren(QAction) if each.text().replace("&", "") == text)


@pytest.fixture
def sales(tmp_path):
    for name, sold in ("old", 400), ("new", 600):
        (tmp_path / f"{name}.csv").write_text(f"sold,count\nyes,{sold}\nno,{10_000 - sold}\n")
    return tmp_path / "old.csv", tmp_path / "new.csv"


@pytest.mark.parametrize("size", [8, 10, 16])
def test_the_small_print_under_a_single_plot_is_whole(window, size):
    view = replace(window.page.view, parameters="gjpqy " * 40)
    image = Figure.of_chart(view, view.charts[2], FigureOptions(text_size=size)).image()
    last_row = {image.pixel(x, image.height() - 1) for x in range(image.width())}
    assert last_row == {0xFFFFFFFF}


def test_a_figure_says_that_it_cuts_a_long_table(window):
    table = Table(("Label", "Rows"), tuple((f"<i>{row}", row) for row in range(30)))
    view = replace(window.page.view, table=table)
    words = " ".join(ET.fromstring(Figure.of_page(view, view.still(1)).svg()).itertext())
    assert "The first 12 of 30 rows." in words and "<i>11" in words and "<i>12" not in words


def test_one_plots_numbers_go_out_by_the_menu(window, save_as):
    path, menu = save_as("numbers.csv"), QMenu(window)
    window.exporter.fill_plots_menu(menu)
    plots = menu.findChildren(QMenu)
    assert len(plots) == 4 and plots[2].title() == "Disagreement by distance"
    next(each for each in plots[2].actions() if "CSV" in each.text()).trigger()
    assert "Two labs disagree" in path.read_text("utf-8-sig").splitlines()[0]


@pytest.mark.parametrize("action", ["choose_protocol", "choose_reference", "choose_truth", "load_statistic"])
def test_where_one_file_is_used_only_one_can_be_chosen(window, monkeypatch, action):
    asked, before = [], window.store.state
    monkeypatch.setattr(QFileDialog, "getOpenFileName", lambda *_: asked.append("one") or ("", ""))
    monkeypatch.setattr(QFileDialog, "getOpenFileNames", lambda *_: asked.append("several") or ([], ""))
    getattr(window.files, action)()
    assert asked == ["one"] and window.store.state == before


def test_a_second_file_is_added_and_the_reports_show_their_pictures(
    window, settle, save_as, monkeypatch, sales
):
    window.store.edit(property="closeness")
    drop(window, sales[0])
    settle(window)
    monkeypatch.setattr(dialogs, "choose_files", lambda *_: [sales[1]])
    window.data.second.click()
    assert "2.0 points more" in settle(window).headline
    for section, button in ("answer", "save_report"), ("labs", "save_labs_report"):
        window.store.edit(section=section)
        settle(window)
        path = save_as(f"{section}.html")
        assert window.data.press(button)
        pictures = re.findall(r'src="data:image/png;base64,([^"]+)"', path.read_text("utf-8"))
        assert len(pictures) >= 2
        assert not any(QImage.fromData(base64.b64decode(each)).isNull() for each in pictures)


def test_n_is_typed_in_what_was_read(window, settle, type_in, sales):
    drop(window, *sales)
    settle(window)
    window.data.shows_reading.click()
    type_in(window.data.reading.inputs["n"], "1,000")
    assert settle(window).subject.tester.n == 1000
    type_in(window.data.reading.inputs["n"], "many")
    assert "many" in settle(window).detail and not window.data.view.subject


def test_all_controls_brings_back_those_of_the_data(window, settle):
    window.player.play_example("real-data")
    scenes = window.player.lesson.scenes
    window.player.go(
        next(i for i, scene in enumerate(scenes) if scene.work.data and scene.controls is not None)
    )
    assert settle(window).tolerance and not window.data.shows_reading.isVisible()
    window.player.widen.click()
    assert window.data.shows_reading.isVisible() and window.panel.tolerance.isVisible()


def test_a_lesson_goes_out_by_the_menu(window, save_as, monkeypatch):
    window.player.play_example("algorithm-3")
    lesson, index = window.player.lesson, window.player.index
    window.player.play(replace(lesson, scenes=lesson.scenes[index : index + 1]), None)
    path = save_as("lesson.html")
    entry(window, "Export lesson…").trigger()
    page = path.read_text("utf-8")
    assert "Step on ▸" in page and "Accept if Z" in page


@pytest.mark.parametrize("options", [FigureOptions(), FigureOptions(width=18.4, text_size=8.5)])
def test_a_figure_keeps_every_number_of_twelve_groups_whole(qapp, options):
    groups = [{"yes": 41_000 + 900 * place, "no": 60_000} for place in range(12)]
    view = verdict_view(explorer.analyse("closeness", *groups, epsilon=0.1, rho=0.1), explorer.Experiment())
    drawing = ET.fromstring(Figure.of_page(view, view.charts, options).svg())
    texts = [text.strip() for text in drawing.itertext()]
    assert texts.count("Residual") == 12 and all(f"{each['yes']:,}" in texts for each in groups)


def test_the_figure_dialog_trims_its_texts_and_has_a_key_for_each_option(window):
    view = window.page.view
    dialog = FigureDialog(window, FigureOptions(), partial(Figure.of_chart, view, view.charts[2]))
    dialog.boxes["caption"].setPlainText(" Mine\n")
    dialog.boxes["plot_title"].setText("Ours ")
    assert (dialog.options().caption, dialog.options().plot_title) == ("Mine", "Ours")
    texts = [each.text() for each in (*dialog.ticks.values(), *dialog.findChildren(QLabel))]
    keys = re.findall("&(.)", " ".join(texts).lower())
    assert len(set(keys)) == len(keys) == len(dialog.boxes)
