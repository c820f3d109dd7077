import csv
import json
import os
import re
import subprocess
import sys
import xml.etree.ElementTree as ET
from itertools import pairwise

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QApplication, QMenu, QMessageBox

from explorer.gui import dialogs, manual, theme
from explorer.workspace import resources
from tests.gui.gestures import drop, open_section


def choose_from_menu(window, text):
    (action,) = (each for each in window.actions() if each.text().replace("&", "").rstrip("…") == text)
    action.trigger()


@pytest.fixture
def answer(monkeypatch):
    """Answers the question about unsaved work, and lists each time that it is asked."""

    def answer(button):
        asked = []
        monkeypatch.setattr(dialogs, "ask_to_save", lambda *_: asked.append(button) or button)
        return asked

    return answer


def test_save_then_open_gives_the_same_numbers(window, settle, save_as, answer):
    window.store.edit(property="closeness", seed=3)
    saved, path, asked = settle(window).detail, save_as("work.json"), answer(dialogs.Button.Discard)
    assert window.isWindowModified()
    choose_from_menu(window, "Save")
    assert not window.isWindowModified()
    choose_from_menu(window, "New")
    assert settle(window).detail != saved
    window.documents.open(window.documents.recent.paths()[:1])
    assert (settle(window).detail, window.documents.path, asked) == (saved, path, [])


def test_unsaved_work_is_never_lost_without_a_question(window, save_as, answer):
    save_as("work.json")
    window.documents.save()
    window.store.edit(seed=41)
    asked = answer(dialogs.Button.Cancel)
    choose_from_menu(window, "New")
    assert not window.close()
    assert (len(asked), window.store.experiment.seed) == (2, 41)


def test_untitled_work_and_the_theme_come_back_at_the_next_start(window, open_window):
    window.store.edit(rho=0.25, page="paper")
    window.stage.set_theme("dark")
    window.close()
    again = open_window()
    assert (again.store.experiment, again.page.name) == (window.store.experiment, "paper")
    assert (again.isWindowModified(), again.player.isVisible(), theme.current()) == (
        True,
        False,
        theme.DARK,
    )


def test_a_damaged_file_changes_nothing(window, tmp_path):
    before, path = window.store.experiment, tmp_path / "broken.json"
    path.write_text(resources.lessons()["tour"].read_text()[:300])
    window.documents.open([path])
    assert "broken.json is damaged" in window.findChild(QMessageBox).text()
    assert window.store.experiment is before


def test_presentation_enlarges_one_plot_and_the_type(window, qtbot):
    size, views = QApplication.font().pointSizeF(), window.page.grid.views
    qtbot.keyClick(window, Qt.Key.Key_F5)
    assert (window.isFullScreen(), QApplication.font().pointSizeF() > 1.3 * size) == (True, True)
    window.panel.show()
    assert window.minimumSizeHint().width() <= 1280
    qtbot.keyClick(window, Qt.Key.Key_PageDown)
    assert [view.isVisible() for view in views] == [False, False, False, True]
    qtbot.keyClick(window, Qt.Key.Key_Escape)
    assert (all(view.isVisible() for view in views), QApplication.font().pointSizeF()) == (True, size)


def test_figures_are_white_in_the_dark_theme_and_state_their_parameters(window, save_as):
    window.stage.set_theme("dark")
    window.store.edit(title="<i>&")
    paths = []
    for suffix in ("png", "svg", "pdf"):
        paths.append(save_as(f"figure.{suffix}"))
        choose_from_menu(window, "Export page")
    assert QImage(paths[0]).pixelColor(300, 5).name() == "#ffffff"
    text = " ".join(ET.parse(paths[1]).getroot().itertext())
    assert all(words in text for words in ("Disagreement by distance", "fixed threshold", "50%", "seed: 7"))
    picture = QImage(paths[1])  # drawn by another reader of SVG: the first plot's title must not be clipped
    assert min(picture.pixelColor(x, y).lightness() for x in range(20, 200) for y in range(68, 104)) < 100
    assert paths[2].read_bytes().startswith(b"%PDF")


def test_one_plot_gives_its_numbers_and_its_picture(window, save_as):
    menu, view, path = QMenu(), window.page.grid.views[2], save_as("numbers.csv")
    window.exporter.fill_plot_menu(menu, view)
    for action in menu.actions()[1:3]:
        action.trigger()
    with path.open(encoding="utf-8-sig") as file:
        found = [
            float(row["Two labs disagree"])
            for row in csv.DictReader(file)
            if row["series"] == "Tuned, random threshold"
        ]
    assert (
        found == next(mark for mark in view.chart.marks if mark.label == "Tuned, random threshold").y.tolist()
    )
    assert path.read_bytes().startswith(b"\xef\xbb\xbf")
    assert QApplication.clipboard().image().width() > 1000
    choose_from_menu(window, "Copy as Python")
    assert "explorer.simulate" in QApplication.clipboard().text()


def test_an_unexpected_error_shows_its_details_and_the_window_lives_on(window, settle):
    window.show_exception(ZeroDivisionError, ZeroDivisionError("of all things"), None)
    assert "of all things" in window.crash_dialog.details.toPlainText()
    window.store.edit(n=7)
    assert settle(window).experiment.n == 7


def test_help_shows_every_page_of_the_manual(window):
    choose_from_menu(window, "Manual")
    shown = window.findChild(manual.Manual)
    pages = {path.stem: path.read_text() for path in (resources.FOLDER / "manual").glob("*.md")}
    assert pages.keys() - set(manual.PAGES) == {"architecture", "measurements"}  # which are for contributors
    assert not any(
        f"({name}.md" in pages[page] for page in manual.PAGES for name in ("architecture", "measurements")
    )
    for row in range(shown.contents.count()):
        shown.contents.setCurrentRow(row)
        assert shown.browser.toPlainText().startswith(shown.contents.currentItem().text())


def test_presentation_keeps_the_first_plot_if_it_is_the_enlarged_one(window, qtbot):
    for key in (Qt.Key.Key_PageDown, Qt.Key.Key_F5):
        qtbot.keyClick(window, key)
    assert [view.isVisible() for view in window.page.grid.views] == [True, False, False, False]
    qtbot.keyClick(window, Qt.Key.Key_Escape)


def test_copy_takes_selected_text_or_rows_before_the_figure(window, qtbot, settle, data):
    def copied(widget):
        widget.setFocus()
        QApplication.clipboard().clear()
        qtbot.keyClick(widget, Qt.Key.Key_C, Qt.KeyboardModifier.ControlModifier)
        return QApplication.clipboard().text()

    drop(window, data("pi_digit_pairs"))
    window.store.edit(seed=7)
    view, page = settle(window), window.data
    page.headline.setSelection(0, 6)
    page.table.selectRow(1)
    assert copied(page.headline) == view.headline[:6]
    assert copied(page.table).splitlines()[1].split("\t")[:2] == list(map(str, view.table.rows[1][:2]))
    assert (copied(page.grid.views[0]), QApplication.clipboard().image().isNull()) == ("", False)
    window.data.shows_reading.click()
    page.reading.notes.selectAll()
    assert copied(page.reading.notes) == page.reading.notes.toPlainText()


def test_a_drawing_is_the_same_whatever_the_screens_resolution(tmp_path):
    def scales(dpi):
        screen = {"name": "only", "width": 800, "height": 600, "logicalDpi": dpi, "logicalBaseDpi": dpi}
        (tmp_path / "screen.json").write_text(json.dumps({"screens": [screen]}))
        script = (
            "import pathlib, explorer; from explorer.gui import qt, rendering;"
            "qt.started();"
            "rendering.render(rendering.Work(explorer.Experiment(runs=10)), pathlib.Path('figure.svg'))"
        )
        more = {
            "QT_QPA_PLATFORM": "offscreen:configfile=screen.json",
            "PYTHONPATH": os.pathsep.join(sys.path),
        }
        subprocess.run([sys.executable, "-c", script], cwd=tmp_path, env=os.environ | more, check=True)
        return set(re.findall(r"matrix\(([\d.]+),0,0", (tmp_path / "figure.svg").read_text("utf-8")))

    assert scales(72) == {"1"}


@pytest.mark.parametrize(
    ("lesson", "section"),
    [
        ("blind-spot", "Many runs"),
        ("flattening", "Algorithms"),
        ("real-data", "Answer"),
        ("real-data", "What was read"),
    ],
)
def test_the_tab_key_goes_through_a_page_in_reading_order(window, qtbot, settle, lesson, section):
    window.player.play_example(lesson)
    window.player.widen.click()
    window.store.edit(runs=10)
    settle(window)
    window.data.shows_reading.click() if section == "What was read" else open_section(window, section)
    settle(window)
    page, stops = window.page, []
    page.sections.setFocus()
    while page.isAncestorOf(focused := window.focusWidget()) and focused not in stops:
        stops.append(focused)
        qtbot.keyClick(focused, Qt.Key.Key_Tab)
    boxes = [stop.rect().translated(stop.mapTo(page, QPoint())) for stop in stops]
    assert len(boxes) > 7
    for first, second in pairwise(boxes):
        assert second.top() > first.bottom() or (
            second.left() > first.left() and second.bottom() > first.top()
        )
