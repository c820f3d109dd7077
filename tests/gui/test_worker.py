from explorer import Experiment
from explorer.gui import runner
from explorer.sections.view import View
from tests.gui.conftest import PATIENCE_MS


def predicted_then_simulated(name, cache):
    yield View(Experiment(), f"{name} predicted", predicted=True)
    yield View(Experiment(), f"{name} simulated")


def test_runs_wait_within_a_drag_but_not_after_a_typed_value(qtbot, monkeypatch):
    monkeypatch.setattr(runner, "BOOT", runner.BOOT.replace("w.main()", "w.SETTLING_SECONDS = 600; w.main()"))
    jobs, shown = runner.Runner(), []
    jobs.frame.connect(lambda view: shown.append(view.headline))
    try:
        jobs.start(predicted_then_simulated, "dragged", gesture=True)
        qtbot.waitUntil(lambda: bool(shown), timeout=PATIENCE_MS)
        qtbot.wait(100)
        assert (shown, jobs.is_busy) == (["dragged predicted"], True)
        jobs.start(predicted_then_simulated, "typed")
        qtbot.waitUntil(lambda: not jobs.is_busy, timeout=PATIENCE_MS)
        assert shown[-1] == "typed simulated"
    finally:
        jobs.close()
