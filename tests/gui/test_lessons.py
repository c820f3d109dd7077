"""Playing and writing lessons, and the sections that they lead through."""

import json

import pytest
from PySide6.QtCore import QModelIndex, Qt
from PySide6.QtGui import QTextDocumentFragment
from PySide6.QtWidgets import QApplication, QInputDialog

from explorer.gui import dialogs
from explorer.gui.lessons.gallery import Gallery
from explorer.gui.lessons.scene_dialog import SceneDialog
from explorer.gui.lessons.scene_list import SceneList
from explorer.sections.scenes import credit_of
from explorer.workspace import loading, resources
from explorer.workspace.lessons import PlotLook
from tests.gui.gestures import drop

LEFT = Qt.MouseButton.LeftButton


@pytest.fixture
def never_asked(monkeypatch):
    asked = []
    monkeypatch.setattr(dialogs, "ask_to_save", lambda *_: asked.append(1) or dialogs.Button.Cancel)
    yield
    assert not asked


@pytest.fixture
def write_scene(monkeypatch):
    """Fills in the next dialog for a scene."""

    def write_scene(text, answer="", only=None, tick=None):
        def fill(dialog):
            if tick:
                getattr(dialog, tick).setChecked(True)
            dialog.text.setPlainText(text)
            dialog.answer.setPlainText(answer)
            dialog.only.setChecked(only is not None)
            for item in dialog.controls.findItems(only or "nothing", Qt.MatchFlag.MatchExactly):
                item.setCheckState(Qt.CheckState.Checked)
            return 1

        monkeypatch.setattr(SceneDialog, "exec", fill)

    return write_scene


def shown_controls(window):
    controls = *window.panel.controls.items(), *window.panel.strip.controls.items()
    return [field for field, control in controls if control.label.isVisible()]


def words(label):
    return QTextDocumentFragment.fromHtml(label.text()).toPlainText()


def test_a_newcomer_is_led_through_the_tour_with_one_key(open_window, qtbot, settle, never_asked):
    window = open_window()
    bar, scenes = window.player, resources.lesson("tour").scenes
    qtbot.mouseClick(bar.next, LEFT)
    assert settle(window).film and not window.panel.isVisible()
    qtbot.keyClick(window, Qt.Key.Key_F5)
    for scene in scenes[1:]:
        qtbot.keyClick(window, Qt.Key.Key_PageDown)
        assert words(bar.text).startswith(scene.text[:12]) and not bar.answer.isVisible()
        assert set(shown_controls(window)) <= set(scene.controls)
        assert window.page.grid.enlarged == scene.plot
        if scene.answer:
            qtbot.keyClick(window, Qt.Key.Key_PageDown)
            assert words(bar.answer) == scene.answer.replace("*", "")
    assert window.isFullScreen() and "verdict: Reject" in settle(window).detail
    qtbot.keyClick(window, Qt.Key.Key_PageUp)
    assert shown_controls(window) == ["method", "rho"]


def test_a_lesson_sets_unsaved_work_aside_and_brings_it_back(window, settle, never_asked, data):
    drop(window, data("pi_digit_pairs"))
    headline = settle(window).headline
    window.store.edit(page="explore", rho=0.2)
    before = window.store.state
    window.player.play_example("real-data")
    assert "survived" in settle(window).headline
    window.store.edit(epsilon=0.3)
    window.player.play_example("ten-labs")
    assert window.player.leave.text() == "Back to my work"
    window.player.leave.click()
    assert (window.store.state, window.isWindowModified()) == (before, True)
    window.store.undo()
    window.store.edit(page="data")
    assert (window.store.experiment.rho, settle(window).headline) == (0.1, headline)


def test_closing_the_window_in_a_lesson_keeps_the_users_work(window, open_window):
    window.store.edit(seed=41)
    window.player.play_example("two-labs")
    window.close()
    assert open_window().store.experiment.seed == 41


def test_a_lecturer_writes_rearranges_and_opens_a_lesson(window, save_as, write_scene, monkeypatch):
    path, author = save_as("mine.json"), window.author
    window.page.grid.enlarge(1)
    write_scene("<b>First</b>", "Hidden", only="Distance")
    author.add_scene()
    window.store.edit(section="what-if", labs=25)
    write_scene("Second")
    author.add_scene()
    first, second = loading.load_whole(path).scenes
    assert (first.plot, first.controls, first.answer, second.work.inquiry["labs"]) == (
        1,
        ("distance",),
        "Hidden",
        25,
    )

    window.documents.open([path])
    assert (words(window.player.text), shown_controls(window)) == ("<b>First</b>", ["distance"])
    window.store.edit(distance=0.07)
    write_scene("Changed")
    author.edit_scene()
    window.player.place.click()
    listed = window.findChild(SceneList)
    listed.down.click()
    assert [listed.scenes.item(row).text() for row in (0, 1)] == ["1. Second", "2. Changed"]
    scenes = loading.load_whole(path).scenes
    assert ([scene.text for scene in scenes], scenes[1].work.experiment.distance) == (
        ["Second", "Changed"],
        0.07,
    )
    listed.scenes.model().moveRow(QModelIndex(), 0, QModelIndex(), 2)  # as a drag does
    QApplication.processEvents()
    assert [scene.text for scene in loading.load_whole(path).scenes] == ["Changed", "Second"]
    listed.scenes.setCurrentRow(0)
    assert words(window.player.text) == "Changed"
    monkeypatch.setattr(dialogs, "confirm", lambda *_: True)
    listed.remove.click()
    assert [scene.text for scene in loading.load_whole(path).scenes] == ["Second"]


def test_drawing_plays_a_pair_and_only_then_counts_it(window, qtbot, settle):
    page = window.page
    window.store.edit(n=6, section="two-labs")
    assert "of 1 pair " in settle(window).headline
    page.press("reset")
    settle(window)
    page.film.setDuration(10**6)
    qtbot.mouseClick(page.button("step"), LEFT)
    settle(window)
    assert page.headline.text().endswith("?")
    page.film.setCurrentTime(10**6)
    assert "of 1 pair " in page.headline.text()
    qtbot.mouseClick(page.button("thousand"), LEFT)
    assert "of 1,001 pairs" in settle(window).headline
    assert "runs" not in shown_controls(window)
    window.store.edit(distance=0.05)
    assert "of 1 pair " in settle(window).headline


def test_one_click_compares_the_methods_and_a_pin_takes_a_name(window, qtbot, settle, monkeypatch):
    window.store.edit(n=6, epsilon=0.3, runs=20)
    settle(window)
    qtbot.mouseClick(window.page.button("compare"), LEFT)
    monkeypatch.setattr(QInputDialog, "getText", lambda *_, **__: ("Algorithm 3", True))
    monkeypatch.setattr(QInputDialog, "getItem", lambda _, title, text, names, **__: (names[0], True))
    window.page.press("name_pin")
    labels = {mark.label for mark in settle(window).charts[2].marks}
    assert {"Tuned, random threshold", "χ², fixed threshold", "Algorithm 3", "Sequential"} <= labels


def test_presenting_from_full_screen_stays_there_and_has_a_text_size(window, qtbot):
    window.showFullScreen()
    qtbot.keyClick(window, Qt.Key.Key_F5)
    size = QApplication.font().pointSizeF()
    window.stage.grow_text(1)
    assert window.isFullScreen() and QApplication.font().pointSizeF() > size
    qtbot.keyClick(window, Qt.Key.Key_F5)
    assert window.isFullScreen()


def test_one_key_goes_to_the_plots_and_back(window, qtbot):
    qtbot.keyClick(window, Qt.Key.Key_F6)
    assert window.focusWidget() is window.page.grid.views[0]
    qtbot.keyClick(window, Qt.Key.Key_F6)
    assert window.focusWidget() is window.panel.controls["property"].box


def test_a_hidden_alpha_changes_no_number(window, settle):
    headline = settle(window).headline
    window.store.edit(method="classical", alpha=1e-6)
    window.store.edit(method="tuned")
    assert settle(window).headline == headline


def test_an_algorithm_is_stepped_through_before_the_next_scene(window, qtbot, settle):
    window.player.play_example("algorithm-3")
    headlines, index = [], window.player.index
    while window.player.index == index:
        headlines.append(settle(window).headline)
        qtbot.keyClick(window, Qt.Key.Key_PageDown)
    assert len(set(headlines)) == 6 and headlines[-1].startswith("Reject")
    window.player.play_example("algorithm-2")
    settle(window)
    for step_button in (
        window.page.button("later"),
        window.page.button("later"),
        window.page.button("earlier"),
    ):
        qtbot.mouseClick(step_button, LEFT)
    assert settle(window).status.startswith("Step 2 of 8")


def test_one_click_too_many_on_next_does_not_go_back(window, qtbot, settle):
    window.player.play(resources.lesson("the-price"), None, 4)
    settle(window)
    bar = window.player
    place = bar.next.geometry().center()
    for _ in range(2):
        qtbot.mouseClick(bar.childAt(place), LEFT)
        qtbot.wait(10)
    assert window.player.index == 5


def test_all_controls_shows_the_panel_in_a_presentation(window, qtbot):
    window.player.play_example("tour")
    window.stage.toggle_presentation()
    qtbot.mouseClick(window.player.widen, LEFT)
    assert {"property", "rho", "seed"} <= set(shown_controls(window))
    window.player.go(1)
    assert not window.panel.isVisible()


def test_a_scene_keeps_its_curves_its_zoom_and_its_secret(window, save_as, write_scene, settle):
    path, plot, zoom = save_as("mine.json"), window.page.grid.views[2], ((0.0, 0.5), (0.25, 1.0))
    plot.toggle(label := plot.hideable()[0])
    plot.set_zoom(zoom)
    window.page.grid.enlarge(2)
    write_scene("Predict", tick="hides_headline")
    window.author.add_scene()
    write_scene("Words alone", tick="is_text")
    window.author.add_scene()
    plot.set_look(PlotLook())

    window.documents.open([path])
    settle(window)
    assert (plot.hidden, plot.zoom, window.page.headline.isVisible()) == ({label}, zoom, False)
    window.player.onward()
    assert window.page.headline.isVisible()
    window.player.onward()
    assert words(window.player.text) == "Words alone" and not window.pages.isVisible()
    window.player.end()
    settle(window)
    assert (plot.look, window.page.grid.enlarged, window.pages.isVisible()) == (PlotLook(), None, True)


def test_no_plot_stays_enlarged_after_a_lesson_on_another_page(window):
    window.player.play(resources.lesson("tour"), None, 8)
    window.player.go(9)
    window.player.end()
    assert [page.grid.enlarged for page in window.pages.named.values()] == [None] * 4


def test_the_authors_lesson_is_in_the_gallery_after_a_restart(
    window, open_window, save_as, write_scene, qtbot
):
    path = save_as("mine.json")
    write_scene("Mine")
    window.author.add_scene()
    window.close()
    again = open_window()
    qtbot.keyClick(again, Qt.Key.Key_G, Qt.KeyboardModifier.ControlModifier)
    cards = again.findChild(Gallery).cards
    assert all(not cards[name].icon().pixmap(50).isNull() for name in resources.lessons())
    cards[path].click()
    assert (words(again.player.text), again.author.path) == ("Mine", path)


def test_the_invitation_does_not_return_after_the_tour(open_window):
    first = open_window()
    first.player.next.click()
    first.stage.toggle_presentation()
    first.close()
    assert not open_window().player.isVisible()


def test_a_presentation_gives_the_plots_the_room_and_space_draws_a_pair(window, qtbot, settle):
    window.player.play(resources.lesson("tour"), None, 4)
    window.stage.toggle_presentation()
    window.showNormal()
    window.resize(1280, 720)
    settle(window)
    assert window.page.width() == 1280 and window.page.grid.views[2].height() > 200
    qtbot.keyClick(window.focusWidget(), Qt.Key.Key_Space)
    assert window.player.index == 4 and "of 1,001 pairs" in settle(window).headline
    window.panel.strip.controls["distance"].slider.setValue(0)
    assert window.store.experiment.distance == 0


def test_the_plain_text_of_a_lesson_of_the_first_version_stays_plain(window, tmp_path):
    text = "2*3*4 costs $x$ <b>_y_</b>"
    old = {"format": "replicable-explorer lesson", "version": 1, "title": "Old", "experiment_version": 2}
    (tmp_path / "old.json").write_text(json.dumps(old | {"scenes": [{"experiment": {}, "text": text}]}))
    window.documents.open([tmp_path / "old.json"])
    assert words(window.player.text) == text


def test_a_credit_stays_with_its_data(window, settle, save_as, write_scene):
    window.player.play_example("real-data")
    assert "Titanic of R" in words(window.player.text) and "Titanic" in settle(window).experiment.credit
    window.player.end()
    path = save_as("mine.json")
    for section in ("answer", "many-runs"):
        window.store.edit(section=section)
        settle(window)
        write_scene(section)
        window.author.add_scene()
    credits = [credit_of(scene.work) for scene in loading.load_whole(path).scenes]
    assert credits == [resources.CREDITS["titanic"], ""]
