import gc

import pytest
from PySide6.QtCore import QEvent, QSettings
from PySide6.QtWidgets import QCheckBox, QSlider

from explorer.charts.figure_options import USUAL_FIGURE
from explorer.gui import dialogs, figure_dialog, recovery
from explorer.gui.menus import window_with_menus
from explorer.gui.runner import Runner
from explorer.gui.worker import call
from explorer.workspace.experiment import Experiment
from explorer.workspace.work import Work

PATIENCE_MS = 60_000


@pytest.fixture(autouse=True)
def collected(qapp):
    """Qt crashes if an earlier test's widgets are collected while it restyles them, or on another thread."""
    gc.collect()
    gc.freeze()  # spares later collections a walk over all that is alive now
    yield
    gc.collect()


class SpareWorkers:
    """Passes workers on from test to test, since starting one takes longer than most tests do."""

    def __init__(self):
        self._idle = []

    def lend(self, runner):
        if self._idle and runner.process is None:
            runner.adopt(self._idle.pop())
        return runner

    def take_back(self, runner, qtbot):
        if runner.process is None:
            return
        runner.blockSignals(True)
        runner.start(call, int, ())  # once this is done, no earlier reply is left in the pipe
        qtbot.waitUntil(lambda: not runner.is_busy, timeout=PATIENCE_MS)
        worker, runner.process = runner.process, None
        for signal in (worker.readyReadStandardOutput, worker.finished, worker.errorOccurred):
            signal.disconnect()
        worker.setParent(None)
        self._idle.append(worker)

    def close(self):
        while self._idle:
            self.lend(Runner()).close()


@pytest.fixture(scope="session")
def spare_workers(qapp):
    yield (spare := SpareWorkers())
    spare.close()


@pytest.fixture
def open_window(qtbot, qapp, tmp_path, monkeypatch, spare_workers):
    """Opens windows with settings of their own, and fails on a crash."""
    qapp.setOrganizationName("tests")
    QSettings.setDefaultFormat(QSettings.Format.IniFormat)
    QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, str(tmp_path))
    monkeypatch.setattr(recovery, "folder", lambda: tmp_path / "state")
    monkeypatch.setattr("explorer.gui.window.FIRST_EXPERIMENT", Experiment())  # a plain distance holds still
    windows, crashes = [], []

    def open_window():
        windows.append(window := window_with_menus(spare_workers.lend(Runner())))
        spare_workers.lend(window.data.runner)
        for runner in (window.runner, window.data.runner):
            runner.crashed.connect(crashes.append)
        window.panel.more.click()
        window.showNormal()
        window.resize(1280, 720)
        window.activateWindow()
        qtbot.waitUntil(window.isActiveWindow)
        return window

    yield open_window
    monkeypatch.setattr(dialogs, "ask_to_save", lambda *_: dialogs.Button.Discard)
    for window in windows:
        for runner in (window.data.runner, window.runner):
            spare_workers.take_back(runner, qtbot)
        window.close()
        window.deleteLater()
    for widget in qapp.topLevelWidgets():
        if isinstance(
            widget, QCheckBox | QSlider
        ):  # controls' unused parts, which slow every later restyling
            widget.deleteLater()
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
    window.documents.replace(Work(window.store.experiment.edited(runs=64)), None)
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
