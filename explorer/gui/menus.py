"""The menu bar and its shortcuts."""

import time
from collections.abc import Callable
from functools import cached_property, partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject
from PySide6.QtGui import QAction, QActionGroup, QKeySequence, QShortcut
from PySide6.QtWidgets import QMenu

from explorer.common import InputError
from explorer.common.words import NAME, VERSION
from explorer.gui import dialogs, recovery, theme
from explorer.gui.lessons.gallery import Gallery
from explorer.gui.manual import Manual
from explorer.gui.pages.page import BUTTON_KEYS
from explorer.gui.runner import Runner
from explorer.gui.window import Window
from explorer.sections.section import PAGES
from explorer.testers.randomness import new_seed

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
        self._keys_of_tabs_and_buttons()
        window.store.history_changed.connect(self._enable)
        self._enable()

    def _add(self, menu: QMenu, text: str, act: Callable[[], Any], *keys: Any) -> QAction:
        action = menu.addAction(text)
        action.triggered.connect(lambda: act())
        action.setShortcuts([QKeySequence(key) for key in keys])
        self._window.addAction(action)  # so that its shortcut works while the menu bar is hidden
        return action

    def _keys_of_tabs_and_buttons(self) -> None:
        """These are in view, so they need no entry. Their tooltips name the keys."""
        window = self._window
        for number, page in enumerate(PAGES, 1):
            QShortcut(QKeySequence(f"Ctrl+{number}"), window).activated.connect(partial(self._go_to, page))
        for keys in set(BUTTON_KEYS.values()):
            QShortcut(QKeySequence(keys), window).activated.connect(partial(self._press, keys))

    def _file(self, menu: QMenu) -> None:
        window, documents, exporter = self._window, self._window.documents, self._window.exporter
        self._add(menu, "&New", window.start_afresh, Key.New)
        self._add(menu, "&Open…", documents.choose, Key.Open)
        recent = menu.addMenu("Open &recent")
        recent.aboutToShow.connect(lambda: self._list_recent(recent))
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

    def _view(self, menu: QMenu) -> None:
        panel, stage = self._window.panel, self._window.stage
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
            if self._window.pages.isHidden():
                raise InputError("This scene is text alone. Go to one with plots.")
            self._window.exporter.save_animation(
                self._window.stage.as_scene(self._window.documents.work())[0]
            )

    def _help(self, menu: QMenu) -> None:
        self._add(menu, "&Manual", self._show_manual, "F1")
        self._add(menu, "&About", self._about)

    def _go_to(self, page: str) -> None:
        self._window.store.edit(page=page)

    def _press(self, keys: str) -> None:
        for name, own in BUTTON_KEYS.items():
            if own == keys and self._window.page.press(name):
                return

    def _draw_seed(self) -> None:
        if self._window.panel.isEnabled():  # a protocol locks it
            self._window.store.edit(seed=new_seed())

    def _enable(self) -> None:
        self._undo.setEnabled(bool(self._window.store.past))
        self._redo.setEnabled(bool(self._window.store.future))

    def _list_recent(self, menu: QMenu) -> None:
        menu.clear()
        for path in self._window.documents.recent.paths():
            menu.addAction(str(path).replace("&", "&&"), partial(self._window.documents.open, [path]))
        menu.addSeparator()
        for file in self._window.documents.recoverable():
            name = Path(recovery.origin_of(file).path).name or "Untitled"
            written = time.strftime("%Y-%m-%d %H:%M", time.localtime(file.stat().st_mtime))
            text = f"Unsaved work: {name}, of {written}".replace("&", "&&")
            menu.addAction(text, partial(self._window.documents.recover, file))
        if menu.isEmpty():
            menu.addAction("None yet").setEnabled(False)

    @cached_property
    def _manual(self) -> Manual:
        return Manual(self._window)

    def _show_manual(self) -> None:
        self._manual.show()
        self._manual.raise_()

    def _about(self) -> None:
        paper = "“Replicable Distribution Testing” (arXiv:2507.02814)"
        text = f"Replicable hypothesis tests for categorical data, after {paper}."
        box = dialogs.message(self._window, f"{NAME} {VERSION}\n\n{text}")
        box.setIconPixmap(self._window.windowIcon().pixmap(64))
        box.open()
