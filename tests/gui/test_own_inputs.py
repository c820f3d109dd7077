import os
from dataclasses import replace

import pytest
from PySide6.QtWidgets import QMessageBox

import explorer
from explorer.export import scripts
from explorer.gui import dialogs, long_tasks, runner
from explorer.sections.registry import SETTINGS
from explorer.simulation.own_statistic import StatisticFile
from explorer.workspace import experiment_file, lesson_file, loading
from explorer.workspace.lessons import Lesson, Scene
from explorer.workspace.work import Work

HURRY = "import explorer.simulation.own_statistic as own; own.CALL_SECONDS = 0.5"
# It notes each process that runs it.
SPREAD = """import os
with open(__file__ + ".ran", "a") as log:
    print(os.getpid(), file=log)
def statistic(counts):
    return max(counts) - min(counts)
"""


@pytest.fixture
def inputs(window):
    window.store.edit(n=6, epsilon=0.2, runs=16)
    return window.files


@pytest.fixture
def load(inputs, tmp_path, monkeypatch):
    def load(source, name="mine.py"):
        (tmp_path / name).write_text(source)
        monkeypatch.setattr(dialogs, "choose_files", lambda *_, **__: [tmp_path / name])
        inputs.load_statistic()

    return load


@pytest.fixture
def load_sound(load, monkeypatch):
    """For a file that does define a statistic. It spares the process that would see to that."""
    monkeypatch.setattr(
        long_tasks,
        "patiently",
        lambda parent, text, is_long, function, *arguments: None if is_long else function(*arguments),
    )
    return load


def test_a_loaded_statistic_serves_the_pages_and_never_runs_here(
    window, load, settle, save_as, tmp_path, capsys
):
    load(SPREAD)
    view = settle(window)
    assert "calibrated on these families" in view.detail
    assert SETTINGS["method"].titles(view.experiment)["own"] == "mine.py (calibrated on these families)"
    script = scripts.script(view, None)
    for section in ("costs", "guarantee"):
        window.store.edit(section=section)
        planned = settle(window)
        assert planned.charts and "calibrated on these families" in planned.headline
    scripts.script(planned, None)
    window.files.save_protocol()
    assert "cannot go into a protocol" in window.findChild(QMessageBox).text()
    save_as("saved.json")
    assert window.documents.save()
    window.store.edit(page="data")
    assert "own" not in window.model.in_force().experiment.methods
    assert str(os.getpid()) not in (tmp_path / "mine.py.ran").read_text().split()

    exec(script)
    assert capsys.readouterr().out.splitlines()[0].split()[-1] in view.headline


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ("return 1 / 0", "failed at line 3 of mïne.py (ZeroDivisionError"),
        ("sys.exit(2)", "failed at line 3 of mïne.py (SystemExit"),
        ("os.abort()", "crashed at line 3 of mïne.py"),
        ("os._exit(1)", "crashed in mïne.py"),
        ("while True: os.getpid()", "stopped at line 3 of mïne.py"),
    ],
)
def test_a_failure_names_its_line_and_another_method_works(
    window, load_sound, settle, monkeypatch, body, words
):
    if "while" in body:
        monkeypatch.setattr(runner, "BOOT", runner.BOOT.replace("w.main()", f"{HURRY}; w.main()"))
    load_sound(f"import os, sys\ndef statistic(counts):\n    {body}\n", "mïne.py")
    settle(window)
    assert words in window.panel.controls["method"].error.text()
    window.store.edit(method="paper")
    assert settle(window).experiment.method == "paper"


def test_an_endless_loop_need_not_be_waited_for(window, load_sound, settle, qtbot, tmp_path):
    load_sound("def statistic(counts):\n    open(__file__ + '.ran', 'w').close()\n    while True: pass\n")
    qtbot.waitUntil((tmp_path / "mine.py.ran").exists, timeout=60_000)
    window.runner._patience.setInterval(100)
    window.store.edit(method="paper")
    assert settle(window).experiment.method == "paper"
    assert not window.panel.controls["method"].error.text()


@pytest.mark.parametrize(
    ("source", "words"),
    [("def score(counts): pass", "no function named statistic"), ("x = 1\ndef (", "line 2 of mine.py")],
)
def test_a_file_without_a_statistic_changes_nothing(window, load, source, words):
    before = window.store.experiment
    load(source)
    assert words in window.findChild(QMessageBox).text()
    assert window.store.experiment == before


def test_saved_files_hold_no_code_and_open_whole(tmp_path):
    (tmp_path / "mine.py").write_text(SPREAD)
    plain = explorer.Experiment(n=3, seed=5, own=((1.0, 2.0, 3.0),), family="own", title="Mine")
    own = plain.edited(statistic=StatisticFile.read(tmp_path / "mine.py"), method="own").pin()
    experiment_file.save(own, tmp_path / "experiment.json")
    lesson_file.save(Lesson("Mine", (Scene(Work(own)),)), tmp_path / "lesson.json")
    lesson = loading.load_whole(tmp_path / "lesson.json")
    for opened in (explorer.load(tmp_path / "experiment.json"), lesson.scenes[0].work.experiment):
        assert opened == replace(plain, pinned=plain.pin().pinned)
        assert SETTINGS["method"].titles(opened)["tuned"] == "Tuned, in place of mine.py"
        assert opened.tester == plain.tester
    assert "getpid" not in (tmp_path / "experiment.json").read_text()
    assert not (tmp_path / "mine.py.ran").exists()


def test_a_mistyped_truth_is_kept_for_mending(window, inputs, settle, monkeypatch, tmp_path):
    answers, asked = ["1/2, 1/4x, 1/4", "1/2, 1/4, 1/4"], []
    monkeypatch.setattr(dialogs, "ask_for_text", lambda *shown: asked.append(shown[2:]) or answers.pop(0))
    inputs.type_truth()
    assert "“1/4x” is no number" in asked[1][0] and asked[1][1] == "1/2, 1/4x, 1/4"
    assert settle(window).solved["distance"] == pytest.approx(0.167, abs=0.001)
    (tmp_path / "p.txt").write_text("0.9\n0.1\n")
    monkeypatch.setattr(dialogs, "choose_files", lambda *_, **__: [tmp_path / "p.txt"])
    inputs.choose_truth()
    assert settle(window).solved["distance"] == pytest.approx(0.4)
