"""The main window: it puts the parts together and passes changes to the page in front."""

import traceback
from functools import cached_property
from pathlib import Path
from typing import Any

from PySide6.QtCore import QByteArray, QSettings, QSize, Qt
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QIcon
from PySide6.QtWidgets import QMainWindow

from explorer.common.words import NAME
from explorer.gui import dialogs, theme
from explorer.gui.data_model import DataModel
from explorer.gui.documents import Documents
from explorer.gui.exporter import Exporter
from explorer.gui.lessons.author import Author
from explorer.gui.lessons.player import Player
from explorer.gui.lessons.scene_list import SceneList
from explorer.gui.pages.page import Page
from explorer.gui.pages.stack import PageStack
from explorer.gui.panels.parameters import ParameterPanel
from explorer.gui.runner import Runner
from explorer.gui.stage import Stage
from explorer.gui.store import Store
from explorer.gui.study_files import StudyFiles
from explorer.sections.view import View
from explorer.workspace import resources
from explorer.workspace.data_settings import DataSettings
from explorer.workspace.experiment import FIRST_EXPERIMENT
from explorer.workspace.plan_settings import CHOOSE, TYPE
from explorer.workspace.work import Work

USUAL_SIZE, TITLE_BAR = QSize(1440, 860), 40


class Window(QMainWindow):
    def __init__(self, runner: Runner) -> None:
        super().__init__()
        theme.apply(theme.chosen())
        self.runner, self.store = runner, Store(FIRST_EXPERIMENT)
        self.model = DataModel(self.store)
        self.documents = Documents(self.store, self.model, self)
        self.files = StudyFiles(self.store, self.model, self.documents, runner, self)
        self.panel = ParameterPanel(self.store, self.model.in_force)
        self.pages = PageStack(self.store, runner, self.model, self.files)
        self.data = self.pages.data
        self.player = Player(self.documents, self.panel.strip)
        self.stage = Stage(self, self.panel, self.pages, self.player)
        self.author = Author(self.player, self.documents, self.stage.as_scene, self)
        self.exporter = Exporter(self.pages, self.documents)
        self.documents.restore()
        self._connect()
        self._changed()

        self.setWindowIcon(QIcon(str(resources.FOLDER / "icon.svg")))
        self.setAcceptDrops(True)
        room = self.screen().availableSize()
        self.resize(room.boundedTo(USUAL_SIZE))
        if self.documents.recoverable():
            self.say("Another window left unsaved work: see File › Open recent.")
        geometry, splitter = QSettings().value("geometry"), QSettings().value("splitter")
        if isinstance(geometry, QByteArray) and self.restoreGeometry(geometry):
            if isinstance(splitter, QByteArray):
                self.stage.splitter.restoreState(splitter)
        else:
            self.player.invite()
            if self.height() + TITLE_BAR > room.height():
                self.setWindowState(Qt.WindowState.WindowMaximized)

    def _connect(self) -> None:
        self.store.changed.connect(self._changed)
        self.documents.changed.connect(self._retitle)
        self.documents.noted.connect(self.say)
        sources = {
            ("family", TYPE): self.files.type_truth,
            ("family", CHOOSE): self.files.choose_truth,
            ("reference", TYPE): self.files.type_reference,
            ("reference", CHOOSE): self.files.choose_reference,
        }
        self.panel.source_wanted.connect(lambda *wanted: sources[wanted]())
        self.panel.truth.menu_wanted.connect(self.exporter.pop_up)
        self.data.sample_wanted.connect(
            lambda i: self.player.play(resources.lesson(resources.REAL_DATA), None, i)
        )
        self.player.place.clicked.connect(lambda: SceneList(self.player, self.author).open())
        for page in self.pages.named.values():
            page.shown.connect(self._shown)
            page.refused.connect(self.panel.show_error)
            page.grid.menu_wanted.connect(self.exporter.pop_up)
        for runner in (self.runner, self.model.runner):
            runner.crashed.connect(lambda details: self.crash_dialog.tell(details))

    @property
    def page(self) -> Page:
        return self.pages.front

    @cached_property
    def crash_dialog(self) -> dialogs.CrashDialog:
        return dialogs.CrashDialog(self)

    def show_exception(self, *exception: Any) -> None:
        self.crash_dialog.tell("".join(traceback.format_exception(*exception)))

    def say(self, text: str) -> None:
        self.page.say(text)

    def start_afresh(self) -> None:
        self.documents.replace(Work(FIRST_EXPERIMENT, DataSettings()), None)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(any(url.isLocalFile() for url in event.mimeData().urls()))

    def dropEvent(self, event: QDropEvent) -> None:
        self.documents.open([Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()])

    def closeEvent(self, event: QCloseEvent) -> None:
        self.player.end()
        event.setAccepted(self.documents.close())
        if event.isAccepted():
            if not self.stage.is_presenting:
                QSettings().setValue("geometry", self.saveGeometry())
                QSettings().setValue("splitter", self.stage.splitter.saveState())
            for runner in (self.runner, self.model.runner):
                runner.close()

    def _changed(self, gesture: bool = False) -> None:
        self.pages.refresh(gesture)
        self._retitle()

    def _shown(self, view: View) -> None:
        if view is self.page.view:
            self.panel.show_view(view)

    def _retitle(self) -> None:
        self.setWindowTitle(f"{self.documents.name.replace('[*]', '[*][*]')}[*] – {NAME}")
        if self.isWindowModified() != self.documents.is_modified:  # setting it repaints the menu bar
            self.setWindowModified(self.documents.is_modified)
