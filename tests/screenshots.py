"""Redraws the README's pictures and the gallery's thumbnails: python -m tests.screenshots"""

import os
import tempfile

from PySide6.QtTest import QTest

from explorer.charts.figure_options import FigureOptions
from explorer.cli import main as command
from explorer.gui import qt
from explorer.workspace import resources

MANUAL = resources.FOLDER / "manual"
# For each lesson: the scene, and its plot.
THUMBNAILS = {
    "tour": ("draw-a-threshold", 0),
    "what-can-go-wrong": ("seed-shopping", 0),
    "the-price": ("rows-map", 0),
    "the-proof": ("proof", 0),
    "paper": ("lower-bound", 0),
    "real-data": ("benford", 0),
}


def thumbnails():
    from explorer.export.scene_frames import final_view
    from explorer.gui.plots.figure import Figure
    from explorer.simulation import Cache

    options = FigureOptions(8.1, 4.5, 6.5, plot_title="", cursor=False)
    for name, path in resources.lessons().items():
        example, plot = THUMBNAILS[name]
        lesson, index = resources.examples()[example]
        scene = resources.lesson(lesson).scenes[index - (name == "real-data")]  # the data, not its simulation
        chart = final_view(scene.work, Cache()).charts[plot]
        Figure.of_chart(None, chart, options).save(path.with_suffix(".png"))


def your_data():
    from explorer.gui.menus import window_with_menus
    from explorer.gui.runner import Runner

    window = window_with_menus(Runner())
    window.player.end()
    window.showNormal()
    window.resize(1280, 720)
    window.store.reset(resources.lesson(resources.REAL_DATA).scenes[0].work)
    while window.page.runner.is_busy:
        QTest.qWait(50)
    QTest.qWait(200)
    window.grab().save(str(MANUAL / "your-data.png"))
    window.documents.may_discard = lambda: True
    window.close()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.environ.update(XDG_CONFIG_HOME=folder, XDG_DATA_HOME=folder)
        qt.offscreen()
        command(["render", "two-labs", str(MANUAL / "two-labs.gif"), "--width", "23", "--no-parameters"])
        thumbnails()
        your_data()
