"""No data file is overwritten, and no work vanishes."""

import json
import os
import shutil
import signal
import subprocess
import sys
import xml.etree.ElementTree as ET
from pathlib import Path

import pytest
from PySide6.QtCore import QSettings, QTimer
from PySide6.QtWidgets import QFileDialog, QMessageBox, QProgressDialog

import explorer
from explorer.gui import dialogs, long_tasks, recovery, theme
from tests.gui.gestures import drop

RELEASED = Path(__file__).parents[1] / "released" / "0.2.0"


@pytest.fixture
def confirm(monkeypatch):
    """Answers each question, and lists them."""

    def confirm(answer):
        asked = []
        monkeypatch.setattr(dialogs, "confirm", lambda _, question: asked.append(question) or answer)
        return asked

    return confirm


def test_nothing_is_written_over_an_open_data_file(window, settle, save_as, data):
    path = shutil.copy(data("pi_digit_pairs"), save_as("data.csv"))
    before = path.read_bytes()
    drop(window, path)
    settle(window)
    files, exporter = window.files, window.exporter
    writers = [window.documents.save, files.save_protocol, files.save_report, files.save_result]
    for write in (*writers, exporter.save_table, exporter.save_figure):
        write()
    assert path.read_bytes() == before
    assert ["that were read" in box.text() for box in window.findChildren(QMessageBox)] == [True] * 6


def test_work_survives_a_kill(tmp_path):
    script = """
import os, signal, sys
from explorer.gui import qt
qt.offscreen()
from PySide6.QtTest import QTest
from explorer.gui.runner import Runner
from explorer.gui.window import Window
window = Window(Runner())
print(window.store.experiment.rho, window.documents.is_modified, flush=True)
window.store.edit(rho=0.37)
while not window.documents.recovery.file.exists() and sys.argv[1:]:
    QTest.qWait(50)
QTest.qWait(50)
os.kill(os.getpid(), signal.SIGKILL)
"""
    own = {
        "XDG_CONFIG_HOME": str(tmp_path),
        "XDG_DATA_HOME": str(tmp_path),
        "PYTHONPATH": os.pathsep.join(sys.path),
    }
    first, second = (
        subprocess.run(
            [sys.executable, "-c", script, *more],
            env=os.environ | own,
            capture_output=True,
            text=True,
            timeout=60,
        )
        for more in (["wait"], [])
    )
    assert (first.returncode, first.stdout, second.stdout) == (-signal.SIGKILL, "0.1 False\n", "0.37 True\n")


def test_two_windows_each_keep_their_work(window, open_window):
    window.store.edit(rho=0.2)
    other = open_window()
    other.store.edit(rho=0.3)
    assert window.close() and other.close()
    again = open_window()
    (left,) = again.documents.recoverable()
    assert again.store.experiment.rho == 0.3
    third = open_window()
    assert (third.store.experiment.rho, third.documents.recovery.file) == (0.2, left)


def test_the_last_work_of_release_0_2_comes_back(open_window):
    recovery.folder().mkdir()
    shutil.copy(RELEASED / "experiment-classical.json", recovery.folder() / "last.json")
    window = open_window()
    assert (window.store.experiment.alpha, window.isWindowModified()) == (0.01, True)


def test_saving_over_a_file_that_changed_on_disk_asks_first(window, save_as, confirm):
    path, asked = save_as("work.json"), confirm(False)
    assert window.documents.save() and window.documents.save() and asked == []
    path.write_text("someone else's work")
    elsewhere = save_as("mine.json")
    window.documents.save()
    assert (len(asked), path.read_text(), elsewhere.exists()) == (1, "someone else's work", True)


def test_damaged_settings_give_the_default_layout(open_window):
    for name in ("geometry", "splitter", "theme", "recent", "folder", "modified"):
        QSettings().setValue(name, "abc")
    window = open_window()
    assert (window.isVisible(), theme.chosen(), window.documents.recent.paths()) == (
        True,
        "system",
        [Path("abc")],
    )


@pytest.mark.parametrize(("typed", "meant"), [("figure", "figure.svg"), ("eps 0.1", "eps 0.1.svg")])
def test_a_name_gets_its_ending_and_then_a_question(window, tmp_path, monkeypatch, confirm, typed, meant):
    kinds, names = (
        "PNG (*.png);;SVG (*.svg)",
        iter([tmp_path / typed, tmp_path / typed, tmp_path / "other.PNG"]),
    )
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(next(names)), "SVG (*.svg)"))
    asked = confirm(False)
    assert (dialogs.choose_target(window, "", "a.png", kinds), asked) == (tmp_path / meant, [])
    (tmp_path / meant).touch()
    assert (dialogs.choose_target(window, "", "a.png", kinds).name, len(asked)) == ("other.PNG", 1)


def test_save_is_not_refused_for_a_control_that_the_page_does_not_show(window, settle, save_as, tmp_path):
    (tmp_path / "many.csv").write_text("k,count\n" + "".join(f"c{k},50\n" for k in range(14)))
    window.store.edit(n=2)
    drop(window, tmp_path / "many.csv")
    window.store.edit(epsilon=0.6)
    settle(window)
    path = save_as("work.json")
    assert window.documents.save()
    assert (explorer.load(path).epsilon, json.loads(path.read_text())["data"]["counted"]["counts"]) == (
        0.6,
        [[50] * 14],
    )


def test_control_characters_and_long_labels_leave_a_valid_figure(window, settle, save_as, tmp_path):
    (tmp_path / "odd.csv").write_text(
        "k,count\n" + f"bell\x07\uffff,500\n{'x' * 3000},400\n" + "plain,300\n" * 30, "utf-8"
    )
    drop(window, tmp_path / "odd.csv")
    settle(window)
    path = save_as("figure.svg")
    window.exporter.save_figure()
    text = " ".join(ET.parse(path).getroot().itertext())
    assert "bell" in text and 30 < text.count("x") < 300


def test_a_large_reference_opens_and_saves_behind_a_progress_bar(window, save_as, monkeypatch, data):
    monkeypatch.setattr(long_tasks, "LONG_BYTES", 0)
    monkeypatch.setattr(long_tasks, "LONG_ENTRIES", 0)
    monkeypatch.setattr(dialogs, "choose_files", lambda *_, **__: [data("benford_reference")])
    window.store.edit(property="identity")
    path, seen = save_as("work.json"), []
    for wait in (window.files.choose_reference, window.documents.save):
        QTimer.singleShot(
            0,
            lambda: seen.append(
                [bar.labelText() for bar in window.findChildren(QProgressDialog) if bar.isVisible()]
            ),
        )
        wait()
    assert seen == [["Reading benford_reference.csv…"], ["Saving…"]]
    assert len(explorer.load(path).reference_file.labels) == 9
