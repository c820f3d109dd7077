import gc

import pytest
from PySide6.QtCore import QEvent, QSettings

from explorer.gui import dialogs, figure_dialog, recovery
from explorer.gui.menus import window_with_menus
from explorer.gui.runner import Runner
from explorer.views.figure_options import USUAL_FIGURE
from explorer.workspace.work import Work

PATIENCE_MS = 60_000


@pytest.fixture(autouse=True)
def collected():
    """Qt crashes if an earlier test's widgets are collected while it restyles them, or on another thread."""
    gc.collect()
    yield
    gc.collect()


@pytest.fixture
def open_window(qtbot, qapp, tmp_path, monkeypatch):
    """Opens windows with settings of their own, and fails on a crash or on a worker left running."""
    qapp.setOrganizationName("tests")
    QSettings.setDefaultFormat(QSettings.Format.IniFormat)
    QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, str(tmp_path))
    monkeypatch.setattr(recovery, "folder", lambda: tmp_path / "state")
    windows, crashes = [], []

    def open_window():
        windows.append(window := window_with_menus(Runner()))
        for runner in (window.runner, window.data.runner):
            runner.crashed.connect(crashes.append)
        window.showNormal()
        window.resize(1280, 720)
        window.activateWindow()
        qtbot.waitUntil(window.isActiveWindow)
        return window

    yield open_window
    monkeypatch.setattr(dialogs, "ask_to_save", lambda *_: dialogs.Button.Discard)
    for window in windows:
        window.close()
        assert (window.runner.process, window.data.runner.process) == (None, None)
        window.deleteLater()
    qapp.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    windows.clear()
    assert crashes == []


@pytest.fixture
def settle(qtbot):
    """Waits for the page in front to finish, and gives its view."""

    def settle(window):
        qtbot.waitUntil(lambda: not window.page.runner.is_busy, timeout=PATIENCE_MS)
        qtbot.wait(10)
        return window.page.view

    return settle


@pytest.fixture
def window(open_window, settle):
    window = open_window()
    window.player.end()
    window.documents.replace(Work(window.store.experiment.edited(runs=200)), None)
    settle(window)
    return window


@pytest.fixture
def type_in(qtbot):
    def type_in(box, text):
        box.setFocus()
        box.selectAll()
        qtbot.keyClicks(box, f"{text}\r")

    return type_in


@pytest.fixture
def save_as(monkeypatch, tmp_path):
    """Answers the next question for a file's name, and any for a figure's options."""

    def save_as(name):
        monkeypatch.setattr(figure_dialog, "ask", lambda *_: USUAL_FIGURE)
        monkeypatch.setattr(dialogs, "choose_target", lambda *_: tmp_path / name)
        return tmp_path / name

    return save_as
