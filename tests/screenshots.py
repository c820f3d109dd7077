"""Redraws the README's pictures: python -m tests.screenshots"""

import os
import tempfile

from PySide6.QtTest import QTest

from explorer.gui import qt
from explorer.workspace import resources


def main():
    qt.offscreen()
    from explorer.gui.menus import window_with_menus
    from explorer.gui.runner import Runner

    window = window_with_menus(Runner())
    window.player.end()
    window.showNormal()
    window.resize(1280, 720)

    def capture(name):
        while window.page.runner.is_busy:
            QTest.qWait(50)
        QTest.qWait(200)
        window.grab().save(str(resources.FOLDER / "manual" / f"{name}.png"))

    window.store.edit(n=6, epsilon=0.2, family="heavy", distance=0.03, section="two-labs", pairs=8)
    capture("two-labs")
    window.store.reset(resources.example("titanic").scenes[0].work)  # opening it would ask about saving
    capture("your-data")
    window.close()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.environ.update(XDG_CONFIG_HOME=folder, XDG_DATA_HOME=folder)
        main()
