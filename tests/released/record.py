"""Records the installed release: python -m tests.released.record FOLDER

It saves a file of each format, from the window where users would, and what `observe` sees.
"""

import json
import os
import sys
import tempfile
from itertools import product
from pathlib import Path
from unittest.mock import patch

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")

from PySide6.QtCore import QSettings
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

import explorer
from explorer.gui import dialogs, recovery
from explorer.gui.lessons.scene_dialog import SceneDialog
from explorer.gui.menus import window_with_menus
from explorer.gui.runner import Runner
from tests.gui.gestures import choose, open_section
from tests.released import observe


def write_orders(path, rows, shift):
    lines = ["region,size,price"]
    for row in range(rows):
        region = ("north", "south", "west")[row % 3]
        size = "SSMMMLL"[row % 7] if row % 2 or not shift else "L"
        lines.append(f"{region},{size},{row * 37 % 1009 / 10 + 0.05 + shift:.2f}")
    path.write_text("\n".join(lines) + "\n")


def save_from_python(folder, old, new):
    for name, method in product(observe.DOMAINS, observe.METHODS):
        protocol = explorer.Protocol(observe.planned(name, method), observe.SEED)
        protocol.save(folder / f"protocol-{name}-{method}.json")
    result = explorer.analyse("closeness", old, new, columns="price", method="sequential", **observe.ASKED)
    result.protocol.save(folder / "protocol-with-bins.json")
    result.save(folder / "result.json")
    explorer.compare(old, new, margin=0.02, **observe.ASKED).protocol.save(folder / "comparison.json")


def save_from_window(folder, old, new):
    window = window_with_menus(Runner())

    def settle():
        QTest.qWait(50)
        while window.page.runner.is_busy:
            QTest.qWait(50)

    def save(name):
        settle()
        with patch.object(dialogs, "choose_target", return_value=folder / f"experiment-{name}.json"):
            assert window.documents.save(ask=True)
        with patch.object(dialogs, "choose_target", return_value=folder / "lesson.json"):
            window.author.add_scene()
        window.start_afresh()

    window.store.edit(property="closeness", method="sequential", margin=0.02, runs=50)
    window.page.press("pin")
    window.store.edit(epsilon=0.2, what_if="seeds")
    settle()
    open_section(window, "What if")
    save("what-if")

    window.store.edit(page="plan", property="independence")
    settle()
    open_section(window, "Map")
    save("map")

    QApplication.clipboard().setText("face\tcount\none\t900\ntwo\t700\n")
    window.files.paste_data()
    settle()
    window.store.edit(epsilon=0.3)
    save("pasted")

    window.documents.open([folder / "protocol-with-bins.json", old, new])
    settle()
    window.documents.open([folder / "result.json"])
    save("labs")

    window.store.edit(epsilon=0.3, rho=0.2)
    window.documents.open([old, new])
    settle()
    choose(window.data.reading.inputs["columns"], "size")
    settle()
    open_section(window, "All columns")
    save("all-columns")
    window.close()


def record(folder, scratch):
    old, new = folder / "orders-old.csv", folder / "orders-new.csv"
    write_orders(old, 600, shift=0)
    write_orders(new, 500, shift=40)
    save_from_python(folder, old, new)
    QApplication([]).setOrganizationName("tests")
    QSettings.setDefaultFormat(QSettings.Format.IniFormat)
    QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, str(scratch))
    with patch.object(recovery, "folder", return_value=scratch), patch.object(SceneDialog, "exec"):
        save_from_window(folder, old, new)
    for saved in folder.glob("*.json"):  # the recording computer's folders stay out of the repository
        saved.write_text(saved.read_text("utf-8").replace(str(folder), "/study"), "utf-8")

    both = list(product(observe.DOMAINS, observe.METHODS))
    protocols = [f"protocol-{name}-{method}.json" for name, method in both]
    sections = {
        "names": observe.names(),
        "command-line": observe.command_line(),
        "commands": observe.commands(folder, scratch),
        "methods": {
            " ".join(each): observe.plan_numbers(observe.planned(*each), observe.SEED) for each in both
        },
        "verdicts": {name: observe.verdicts(explorer.load(folder / name)) for name in protocols},
        "looks": {name: observe.looks(name) for name in observe.DOMAINS},
        "analyses": {" ".join(each): observe.analysed(*each) for each in both},
        "experiments": {
            path.name: observe.experiment_numbers(explorer.load(path))
            for path in sorted(folder.glob("experiment-*.json"))
        },
    }
    for title, entries in sections.items():
        lines = ",\n".join(f"  {json.dumps(key)}: {json.dumps(value)}" for key, value in entries.items())
        (folder / f"{title}.json").write_text(f"{{\n{lines}\n}}\n")


if __name__ == "__main__":
    (folder := Path(sys.argv[1]).resolve()).mkdir()
    with tempfile.TemporaryDirectory() as scratch:
        record(folder, Path(scratch))
