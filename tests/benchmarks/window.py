"""The window's speed: python -m tests.benchmarks.window [start] [drag] [large] [sections] [memory]

It needs a display, such as `xvfb-run -s '-screen 0 1280x720x24'` gives. All of it takes 40 minutes.
`memory` needs Linux.
"""

import compileall
import gc
import itertools
import math
import os
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from PySide6.QtCore import QEvent, QEventLoop, QObject, QPoint, Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from explorer import Experiment
from explorer.gui.menus import window_with_menus
from explorer.gui.runner import Runner
from explorer.sections.registry import SECTIONS
from explorer.testers.properties.registry import METHOD_TITLES, PROPERTIES
from explorer.workspace.experiment import FIRST_EXPERIMENT
from explorer.workspace.work import Work
from tests.benchmarks.settings import header, row

DRAG_SECONDS = 10
MOUSE_MS = 8
SLIDERS = {"n": "n", "epsilon": "ε", "rho": "ρ", "rows": "rows", "distance": "distance"}
BARE = """
import os, pyqtgraph as pg
class Curve(pg.PlotCurveItem):
    def paint(self, *a):
        super().paint(*a); os._exit(0)
app = pg.mkQApp(); plot = pg.PlotWidget(); plot.addItem(Curve([1, 3, 2]))
plot.resize(1280, 720); plot.show(); app.exec()
"""
OURS = """
import os, explorer.cli
from explorer.gui.runner import Runner
def launch(self, launch=Runner.launch):
    process = launch(self)
    from explorer.gui.plots.marks import Brush
    Brush._line = lambda *a: os._exit(0)
    return process
Runner.launch = launch
explorer.cli.main([])
"""


def run_for(seconds, every_ms=1000, act=lambda: None):
    """Runs the event loop, and returns the 99th percentile of its stalls."""
    loop, beats = QEventLoop(), []
    heart, actor = (QTimer(timerType=Qt.TimerType.PreciseTimer) for _ in range(2))
    heart.timeout.connect(lambda: beats.append(time.perf_counter()))
    actor.timeout.connect(act)
    heart.start(1)
    actor.start(every_ms)
    QTimer.singleShot(int(1000 * seconds), loop.quit)
    loop.exec()
    heart.stop()
    actor.stop()
    return np.percentile(np.diff(beats), 99)


class Frames(QObject):
    """Collects the views that were painted."""

    def __init__(self, page):
        super().__init__()
        self.page, self.views = page, [page.view]
        page.grid.views[page.grid.count - 1].viewport().installEventFilter(self)

    def eventFilter(self, watched, event):
        view = self.page.view
        if event.type() == QEvent.Type.Paint and view.charts and view is not self.views[-1]:
            self.views.append(view)
        return False


def drag(window, experiment, field, section):
    """Frames a second, the stall, and the stall of the same frames with no computing."""
    window.runner.close()  # a fresh worker remembers no plan and no run
    window.store.reset(Work(experiment, section=section))
    run_for(2)
    field = "n1" if field == "n" and experiment.kind.variables == 2 else field
    slider, frames, start = window.panel.controls[field].slider, Frames(window.page), time.perf_counter()

    def place():
        phase = abs((time.perf_counter() - start) / 0.7 % 2 - 1)
        return QPoint(round(slider.width() * (0.15 + 0.6 * phase)), slider.height() // 2)

    QTest.mousePress(slider, Qt.MouseButton.LeftButton, pos=place())
    stall = run_for(DRAG_SECONDS, MOUSE_MS, lambda: QTest.mouseMove(slider, place()))
    QTest.mouseRelease(slider, Qt.MouseButton.LeftButton, pos=place())
    window.runner.cancel()
    recorded, per_second = itertools.cycle(list(frames.views)), (len(frames.views) - 1) / DRAG_SECONDS
    idle_stall = run_for(
        DRAG_SECONDS / 2, int(1000 / max(per_second, 30)), lambda: window.runner.frame.emit(next(recorded))
    )
    return per_second, stall, idle_stall


def drags(window, experiments, fields):
    """An experiment whose title names a section is shown there."""
    print()
    header(
        "frames a second, dragging",
        *(SLIDERS.get(each, "band") for each in fields),
        "worst stall",
        "× no computing",
        "again",
    )
    for title, experiment in experiments.items():
        section = title if title in SECTIONS else "many-runs"
        found = [drag(window, experiment, field, section) for field in fields]
        field, (_, stall, idle) = max(
            zip(fields, found, strict=True), key=lambda each: each[1][1] / each[1][2]
        )
        _, again, idle_again = drag(
            window, experiment, field, section
        )  # the worst of noisy ratios is biased upwards
        stalls = f"{1000 * stall:.0f} ms", f"{stall / idle:.2f}", f"{again / idle_again:.2f}"
        row(title, *(f"{each[0]:.0f}" for each in found), *stalls)


def usual_drags(window):
    pairs = itertools.product(PROPERTIES, METHOD_TITLES)
    drags(
        window,
        {", ".join(each): Experiment().edited(property=each[0], method=each[1]) for each in pairs},
        SLIDERS,
    )


def large_drags(window):
    large = Experiment(n=100_000, n1=200, n2=100)
    drags(window, {name: large.edited(property=name) for name in PROPERTIES}, ("epsilon", "distance"))


def section_drags(window):
    drags(window, dict.fromkeys(("two-labs", "what-if", "algorithms"), Experiment()), ("epsilon", "distance"))
    drags(window, {"threshold": FIRST_EXPERIMENT}, ("epsilon", "distance", "band_high"))
    drags(
        window,
        dict.fromkeys(("sweep", "costs", "map", "results"), Experiment()),
        ("epsilon", "rho"),
    )
    drags(window, {"the first screen": FIRST_EXPERIMENT}, ("n", "epsilon", "rho"))
    window.store.reset(Work(Experiment(), section="two-labs"))
    run_for(1)
    moments, film = [], window.page.film
    film.valueChanged.connect(moments.append)
    window.page.press("ten")
    run_for(film.duration() / 1000 + 1)
    print(f"\nTwo labs' animation: {1000 * len(moments) / film.duration():.0f} frames a second.")


def start_up():
    compileall.compile_dir(Path(__file__).parents[2] / "explorer", quiet=1)  # as installing does
    seconds = []
    for script in (BARE, OURS) * 21:
        start = time.perf_counter()
        subprocess.run([sys.executable, "-c", script], check=True)
        seconds.append(time.perf_counter() - start)
        time.sleep(0.3)
    bare, ours = np.median(np.reshape(seconds, (-1, 2)), axis=0)
    print(
        f"\nStart to the first curve: {ours:.2f} s against {bare:.2f} s, or {ours / bare:.2f} ×. The "
        "target is 2."
    )


def memory(window):
    def megabytes(pid):
        return int(re.findall(r"VmRSS:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())[0]) / 1024

    window.store.reset(Work(Experiment()))
    seeds, found = itertools.count(), []
    for _ in range(10):  # a new seed each second keeps the worker simulating
        run_for(
            60,
            1000,
            lambda: window.store.edit(seed=(seed := next(seeds)), distance=0.05 + 0.04 * math.sin(seed)),
        )
        found.append(megabytes(os.getpid()) + megabytes(window.runner.process.processId()))
    print(
        f"\nMemory of both processes after each minute, in MB: {', '.join(f'{each:.0f}' for each in found)}."
    )
    print(f"The last is {found[-1] / found[0]:.2f} × the first.")


def main(wanted):
    with tempfile.TemporaryDirectory() as folder:
        os.environ.update(XDG_CONFIG_HOME=folder, XDG_DATA_HOME=folder)
        if "start" in wanted:
            start_up()
        application = QApplication([])
        window = window_with_menus(Runner())
        window.panel.more.click()
        window.resize(1280, 720)
        window.show()
        gc.freeze()  # as the application does
        run_for(2)
        for name, measure in (
            ("drag", usual_drags),
            ("large", large_drags),
            ("sections", section_drags),
            ("memory", memory),
        ):
            if name in wanted:
                measure(window)
        window.close()
        application.quit()


if __name__ == "__main__":
    main(sys.argv[1:] or ["start", "drag", "large", "sections", "memory"])
