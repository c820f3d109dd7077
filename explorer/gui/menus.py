"""The menu bar and its shortcuts."""

import time
from collections.abc import Callable
from functools import cached_property, partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject
from PySide6.QtGui import QAction, QActionGroup, QKeySequence
from PySide6.QtWidgets import QMenu

from explorer.common.words import NAME
from explorer.gui import dialogs, recovery, theme
from explorer.gui.lessons.gallery import Gallery
from explorer.gui.manual import Manual
from explorer.gui.runner import Runner
from explorer.gui.window import Window
from explorer.sections.section import PAGES
from explorer.testers.randomness import new_seed
from explorer.workspace import resources

Key = QKeySequence.StandardKey


def window_with_menus(runner: Runner) -> Window:
    window = Window(runner)
    Menus(window)
    return window


class Menus(QObject):
    def __init__(self, window: Window) -> None:
        super().__init__(window)
        self._window = window
        bar = window.menuBar()
        self._file(bar.addMenu("&File"))
        self._edit(bar.addMenu("&Edit"))
        self._view(bar.addMenu("&View"))
        self._lessons(bar.addMenu("&Lessons"))
        self._help(bar.addMenu("&Help"))
        window.store.history_changed.connect(self._enable)
        self._enable()

    def _add(self, menu: QMenu, text: str, act: Callable[[], Any], *keys: Any) -> QAction:
        action = menu.addAction(text)
        action.triggered.connect(lambda: act())
        action.setShortcuts([QKeySequence(key) for key in keys])
        self._window.addAction(action)  # so that its shortcut works while the menu bar is hidden
        return action

    def _file(self, menu: QMenu) -> None:
        window, documents, exporter = self._window, self._window.documents, self._window.exporter
        self._add(menu, "&New", window.start_afresh, Key.New)
        self._add(menu, "&Open…", documents.choose, Key.Open)
        recent = menu.addMenu("Open &recent")
        recent.aboutToShow.connect(lambda: self._list_recent(recent))
        unsaved = menu.addMenu("Recover &unsaved work")
        unsaved.aboutToShow.connect(lambda: self._list_unsaved(unsaved))
        self._add(menu, "&Save", documents.save, Key.Save)
        self._add(menu, "Save &as…", lambda: documents.save(ask=True), "Ctrl+Shift+S")
        self._add(menu, "Save &protocol…", window.files.save_protocol)
        menu.addSeparator()
        self._add(menu, "Load s&tatistic…", window.files.load_statistic)
        menu.addSeparator()
        self._add(menu, "&Export page…", exporter.save_figure, "Ctrl+E")
        plots = menu.addMenu("Export one p&lot")
        plots.aboutToShow.connect(lambda: exporter.fill_plots_menu(plots))
        self._add(menu, "Export an&imation…", self._export_animation)
        self._add(menu, "E&xport lesson…", self._export_lesson)
        naming = menu.addAction("Na&me rare labels in reports and lessons")
        naming.setCheckable(True)
        naming.toggled.connect(lambda is_on: setattr(documents, "names_rare_labels", is_on))
        menu.addSeparator()
        self._add(menu, "&Quit", window.close, "Ctrl+Q")

    def _edit(self, menu: QMenu) -> None:
        window, store = self._window, self._window.store
        self._undo = self._add(menu, "&Undo", store.undo, Key.Undo)
        self._redo = self._add(menu, "&Redo", store.redo, "Ctrl+Shift+Z", "Ctrl+Y")
        menu.addSeparator()
        self._add(menu, "&Copy selection, or page as figure", window.exporter.copy, Key.Copy)
        self._add(menu, "Copy as P&ython", window.exporter.copy_script, "Ctrl+Shift+C")
        self._add(menu, "&Paste data", window.files.paste_data, Key.Paste)
        menu.addSeparator()
        self._add(menu, "New &seed", self._draw_seed, "Ctrl+D")
        self._add(menu, "P&in curves", partial(self._press, "pin"), "Ctrl+I")
        self._add(menu, "U&npin", partial(self._press, "unpin"), "Ctrl+Shift+I")

    def _view(self, menu: QMenu) -> None:
        window, panel, stage = self._window, self._window.panel, self._window.stage
        for number, (page, title) in enumerate(PAGES.items(), 1):
            self._add(menu, f"&{number} {title}", partial(window.store.edit, page=page), f"Ctrl+{number}")
        menu.addSeparator()
        self._add(menu, "P&ause or resume", partial(self._press, "pause"), "Ctrl+P")
        self._add(menu, "&Step", lambda: window.page.press("step") or window.page.press("later"), "Ctrl+.")
        self._add(menu, "&Reset the runs", partial(self._press, "reset"), "Ctrl+R")
        menu.addSeparator()
        self._add(menu, "&Presentation", stage.toggle_presentation, "F5", "F11")
        sizes = menu.addMenu("Te&xt size in presentation")
        self._add(sizes, "&Larger", lambda: stage.grow_text(1), Key.ZoomIn, "Ctrl+=")
        self._add(sizes, "&Smaller", lambda: stage.grow_text(-1), Key.ZoomOut)
        self._add(menu, "&Next scene or plot", lambda: stage.turn_page(1), "PgDown")
        self._add(menu, "Pre&vious scene or plot", lambda: stage.turn_page(-1), "PgUp")
        self._add(menu, "&Go to the plots, or back", stage.go_to_plots, "F6")
        self._add(menu, "Back to a&ll plots", stage.step_back, "Esc")
        self._add(menu, "Show or &hide the parameters", lambda: panel.setVisible(panel.isHidden()), "Ctrl+B")
        themes = menu.addMenu("&Theme")
        group = QActionGroup(themes)
        for choice, title in theme.CHOICES.items():
            action = self._add(themes, title, partial(stage.set_theme, choice))
            action.setCheckable(True)
            action.setChecked(choice == theme.chosen())
            group.addAction(action)

    def _lessons(self, menu: QMenu) -> None:
        player, author = self._window.player, self._window.author
        self._add(menu, "&Gallery…", self._show_gallery, "Ctrl+G")
        menu.addSeparator()
        self._add(menu, "&Add this as a scene…", author.add_scene, "Ctrl+L")
        edit = self._add(menu, "&Edit this scene…", author.edit_scene)
        anew = self._add(menu, "Begin a &new lesson", author.begin_anew)
        menu.aboutToShow.connect(lambda: edit.setEnabled(player.path is not None))
        menu.aboutToShow.connect(lambda: anew.setEnabled(author.path is not None))

    def _show_gallery(self) -> None:
        window = self._window
        Gallery(
            window,
            window.player.play_example,
            window.author.lessons(),
            lambda path: window.documents.open([path]),
        ).open()

    def _export_lesson(self) -> None:
        with dialogs.reporting(self._window):
            self._window.exporter.save_lesson(self._window.author.to_export())

    def _export_animation(self) -> None:
        with dialogs.reporting(self._window):
            self._window.exporter.save_animation(
                self._window.stage.as_scene(self._window.documents.work())[0]
            )

    def _help(self, menu: QMenu) -> None:
        self._add(menu, "&Manual", self._show_manual, "F1")
        self._add(menu, "&Tour", partial(self._window.player.play_example, resources.TOUR))
        self._add(menu, "&About", self._about)

    def _press(self, name: str) -> None:
        self._window.page.press(name)

    def _draw_seed(self) -> None:
        if self._window.panel.isEnabled():  # a protocol locks it
            self._window.store.edit(seed=new_seed())

    def _enable(self) -> None:
        self._undo.setEnabled(bool(self._window.store.past))
        self._redo.setEnabled(bool(self._window.store.future))

    def _list_recent(self, menu: QMenu) -> None:
        menu.clear()
        for path in self._window.documents.recent():
            menu.addAction(str(path).replace("&", "&&"), partial(self._window.documents.open, [path]))
        if menu.isEmpty():
            menu.addAction("None yet").setEnabled(False)

    def _list_unsaved(self, menu: QMenu) -> None:
        menu.clear()
        for file in self._window.documents.recoverable():
            name = Path(recovery.origin_of(file).path).name or "Untitled"
            written = time.strftime("%Y-%m-%d %H:%M", time.localtime(file.stat().st_mtime))
            text = f"{name}, of {written}".replace("&", "&&")
            menu.addAction(text, partial(self._window.documents.recover, file))
        if menu.isEmpty():
            menu.addAction("There is none").setEnabled(False)

    @cached_property
    def _manual(self) -> Manual:
        return Manual(self._window)

    def _show_manual(self) -> None:
        self._manual.show()
        self._manual.raise_()

    def _about(self) -> None:
        from importlib import metadata  # slow to import

        installed = [each.version for each in metadata.distributions(name="replicable-explorer")]
        paper = "“Replicable Distribution Testing” (arXiv:2507.02814)"
        text = f"Replicable hypothesis tests for categorical data, after {paper}."
        box = dialogs.message(self._window, f"{' '.join([NAME, *installed[:1]])}\n\n{text}")
        box.setIconPixmap(self._window.windowIcon().pixmap(64))
        box.open()
