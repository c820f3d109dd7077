"""The main window: it puts the parts together and passes changes to the page in front."""

import traceback
from collections.abc import Callable, Collection
from functools import cached_property
from pathlib import Path
from typing import Any

from PySide6.QtCore import QByteArray, QSettings, QSize, Qt
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QGuiApplication, QIcon
from PySide6.QtWidgets import QMainWindow, QSplitter, QStackedWidget, QTabBar, QVBoxLayout, QWidget

from explorer.common.words import NAME, when
from explorer.gui import dialogs, theme
from explorer.gui.data_model import DataModel
from explorer.gui.documents import Documents
from explorer.gui.exporter import Exporter
from explorer.gui.lessons.author import Author
from explorer.gui.lessons.player import Player
from explorer.gui.own_inputs import OwnInputs
from explorer.gui.pages.columns import ColumnsPage
from explorer.gui.pages.data import DataPage
from explorer.gui.pages.explore import PAGE_BUTTONS, ExplorePage
from explorer.gui.pages.live import BoundsPage
from explorer.gui.pages.page import Page
from explorer.gui.pages.plan import PlanPage
from explorer.gui.panels.parameters import ParameterPanel
from explorer.gui.runner import Runner
from explorer.gui.store import Store
from explorer.gui.study_files import StudyFiles
from explorer.gui.widgets import key
from explorer.views.view import View
from explorer.workspace import resources
from explorer.workspace.data_settings import DataSettings
from explorer.workspace.experiment import Experiment
from explorer.workspace.lessons import Scene
from explorer.workspace.settings import ALL_COLUMNS, PAGES, STEP_BY_STEP
from explorer.workspace.work import Work

TEXT_SIZES = {"small": 1.15, "medium": 1.35, "large": 1.65, "huge": 2.0}  # in a presentation
USUAL_SIZE, TITLE_BAR = QSize(1440, 860), 40


class Window(QMainWindow):
    def __init__(self, runner: Runner) -> None:
        super().__init__()
        settings = QSettings()
        self.theme = choice if (choice := str(settings.value("theme"))) in theme.CHOICES else "system"
        self.text_size = size if (size := str(settings.value("text size"))) in TEXT_SIZES else "medium"
        self.is_presenting, self._was_full_screen = False, False
        self._fields: Collection[str] | None = None  # whose controls a scene shows
        theme.apply(self.theme)
        self.runner, self.store = runner, Store(Experiment())
        self.model = DataModel(self.store)
        self.documents = Documents(self.store, self.model, self)
        self.panel = ParameterPanel(self.store, self._in_force)
        self.player = Player(self.store, self.documents)
        self.author = Author(self.player, self.documents, self._as_scene, self)
        self.explore = ExplorePage(self.store, runner)
        self.files = StudyFiles(self.store, self.model, self.documents, self)
        self.own = OwnInputs(self.store, runner, self)
        self.data = DataPage(self.store, self.model, self.documents, self.files)
        plan = PlanPage(self.store, runner, self.files.save_protocol)
        bounds = BoundsPage(self.store, runner)
        self.pages: dict[str, Page] = dict(zip(PAGES, (self.explore, self.data, plan, bounds), strict=True))
        self.columns = ColumnsPage(self.store, runner, self.model, self.documents)
        self.exporter = Exporter(lambda: self.page, self._open_file, self.say, self.documents.target)
        self._lay_out()
        self.documents.restore()
        self._connect()
        self._changed()

        self.setWindowIcon(QIcon(str(resources.FOLDER / "icon.svg")))
        self.setAcceptDrops(True)
        room = self.screen().availableSize()
        self.resize(room.boundedTo(USUAL_SIZE))
        if self.documents.recoverable():
            self.say("Another window left unsaved work: see the File menu.")
        geometry, splitter = settings.value("geometry"), settings.value("splitter")
        if isinstance(geometry, QByteArray) and self.restoreGeometry(geometry):
            if isinstance(splitter, QByteArray):
                self.splitter.restoreState(splitter)
        else:
            self.player.invite()
            if self.height() + TITLE_BAR > room.height():
                self.setWindowState(Qt.WindowState.WindowMaximized)

    def _lay_out(self) -> None:
        # Not a QTabWidget, which repaints every plot whenever a sentence changes.
        self.tabs, self._stack = QTabBar(expanding=False), QStackedWidget()
        self.splitter = QSplitter()
        self.tabs.setAccessibleName("Pages")
        for name, page in self.pages.items():
            self.tabs.addTab(PAGES[name])
            self._stack.addWidget(page)
        self._stack.addWidget(self.columns)
        right = QWidget()
        column = QVBoxLayout(right)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(0)
        for widget in (self.player.bar, self.tabs):
            column.addWidget(widget)
        column.addWidget(self._stack, 1)
        self.splitter.addWidget(self.panel)
        self.splitter.addWidget(right)
        self.splitter.setStretchFactor(1, 1)
        self.splitter.setSizes([1, 1])
        self.splitter.setHandleWidth(1)
        self.splitter.setChildrenCollapsible(False)
        self.setCentralWidget(self.splitter)

    def _connect(self) -> None:
        self.store.changed.connect(self._changed)
        self.documents.changed.connect(self._retitle)
        self.documents.noted.connect(self.say)
        self.own.noted.connect(self.say)
        self.panel.truth_wanted.connect(self.own.type_truth)
        self.panel.truth_file_wanted.connect(self.own.read_truth)
        self.tabs.currentChanged.connect(lambda index: self.store.edit(page=list(PAGES)[index]))
        self.panel.reference_wanted.connect(self.files.choose_reference)
        self.panel.typing_wanted.connect(self.files.type_reference)
        self.panel.truth.menu_wanted.connect(self.exporter.pop_up)
        self.model.changed.connect(self.panel.follow_settings)
        self.columns.sections.currentChanged.connect(self.data.go_to)
        self.player.staged.connect(self._stage)
        for page in (*self.pages.values(), self.columns):
            page.shown.connect(self._shown)
            page.refused.connect(self.panel.show_error)
            page.grid.menu_wanted.connect(self.exporter.pop_up)
        for runner in (self.runner, self.model.runner):
            runner.crashed.connect(lambda details: self.crash_dialog.tell(details))
        QGuiApplication.styleHints().colorSchemeChanged.connect(self._restyle)

    @property
    def page(self) -> Page:
        return self.columns if self.columns.is_current else self.pages[self.store.experiment.page]

    @cached_property
    def crash_dialog(self) -> dialogs.CrashDialog:
        return dialogs.CrashDialog(self)

    def show_exception(self, *exception: Any) -> None:
        self.crash_dialog.tell("".join(traceback.format_exception(*exception)))

    def say(self, text: str) -> None:
        self.page.say(text)

    def start_afresh(self) -> None:
        if self.documents.replace(Work(Experiment(), DataSettings()), None):
            self.model.clear()

    def on_page(self, kind: type[Page], act: Callable[[Any], None]) -> None:
        if isinstance(self.page, kind):
            act(self.page)

    def set_theme(self, choice: str) -> None:
        self.theme = choice
        QSettings().setValue("theme", choice)
        self._restyle()

    def set_text_size(self, size: str) -> None:
        self.text_size = size
        QSettings().setValue("text size", size)
        self._restyle()

    def grow_text(self, step: int) -> None:
        sizes = list(TEXT_SIZES)
        self.set_text_size(sizes[min(max(sizes.index(self.text_size) + step, 0), len(sizes) - 1)])

    def toggle_presentation(self) -> None:
        self.is_presenting = not self.is_presenting
        if self.is_presenting:
            self._was_full_screen = self.isFullScreen()
        if not self._was_full_screen:
            self.setWindowState(self.windowState() ^ Qt.WindowState.WindowFullScreen)
        self.menuBar().setVisible(not self.is_presenting)
        self._restyle()
        plot = self.page.grid.enlarged
        if not self.player.lesson:
            plot = (self.page.favourite if plot is None else plot) if self.is_presenting else None
        self._stage(self._fields, plot)
        self.say(when(self.is_presenting, f"{key('PgDown')}: next.  {key('Esc')}: leave."))

    def turn_page(self, step: int) -> None:
        """To an algorithm's next step, or else the next scene, or else the next plot."""
        if self.explore.move_step(step):
            return
        if self.player.lesson:
            self.player.onward() if step > 0 else self.player.go(self.player.index - 1)
        elif not (self.page is self.explore and self.store.experiment.section == STEP_BY_STEP):
            self.enlarge_next(step)

    def enlarge_next(self, step: int) -> None:
        grid = self.page.grid
        grid.enlarge((min(step, 0) if grid.enlarged is None else grid.enlarged + step) % max(grid.count, 1))

    def go_to_plots(self) -> None:
        """From a plot, it goes back to the panel."""
        plots: list[QWidget | None] = [view for view in self.page.grid.views if view.isVisible()]
        controls = [each.widgets[-1] for each in self.panel.controls.values() if each.label.isVisible()]
        for widget in filter(None, controls[:1] if self.focusWidget() in plots else plots[:1]):
            widget.setFocus()

    def step_back(self) -> None:
        self.panel.cancel_typing()
        self.toggle_presentation() if self.is_presenting else self.page.grid.enlarge(None)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(any(url.isLocalFile() for url in event.mimeData().urls()))

    def dropEvent(self, event: QDropEvent) -> None:
        self.documents.open([Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()])

    def closeEvent(self, event: QCloseEvent) -> None:
        self.player.end()
        event.setAccepted(self.documents.close())
        if event.isAccepted():
            if not self.is_presenting:
                QSettings().setValue("geometry", self.saveGeometry())
                QSettings().setValue("splitter", self.splitter.saveState())
            for runner in (self.runner, self.model.runner):
                runner.close()

    def _changed(self, gesture: bool = False) -> None:
        self._stack.setCurrentWidget(self.page)
        self.tabs.setCurrentIndex(list(PAGES).index(self.store.experiment.page))
        if self.page.runner is not self.runner:
            self.runner.cancel()
        self.page.refresh(gesture)
        self._retitle()

    def _stage(self, fields: Collection[str] | None, plot: int | None) -> None:
        """Shows only these fields' controls, or all with None."""
        self._fields = fields
        self.panel.restrict(fields)
        for page in (*self.pages.values(), self.columns):
            page.restrict(fields)
        self.tabs.setVisible(fields is None and not self.is_presenting)
        self.panel.setVisible(
            not self.is_presenting if fields is None else any(name in fields for name in self.panel.titles())
        )
        if self.is_presenting or self.player.lesson:
            self.splitter.setSizes([1, self.width()])
        self.page.grid.enlarge(plot)

    def _as_scene(self) -> tuple[Scene, dict[str, str]]:
        work = self.documents.work()
        if (
            work.experiment.page != "data"
        ):  # a lesson is for passing on, so it takes no data that it does not show
            work = work._replace(data=None)
        buttons = PAGE_BUTTONS if self.page is self.explore else {}
        fields = None if self._fields is None else tuple(self._fields)
        return Scene(work, plot=self.page.grid.enlarged, controls=fields), self.panel.titles() | buttons

    def _shown(self, view: View) -> None:
        if view.experiment.page == self.store.experiment.page:
            self.panel.show_view(view)

    def _in_force(self) -> Experiment:
        experiment, data = self.store.experiment, self.store.data
        if (experiment.page, experiment.section) == ("data", ALL_COLUMNS):
            given = {
                name: getattr(data.table_protocol, name)
                for name in ("epsilon", "rho", "margin", "seed")
                if data.table_protocol
            }
            return experiment.edited(
                **{"method": "sequential", "seed": data.seed, "solve_for": "rows"} | given
            )
        return self.model.shown() if self.store.experiment.page == "data" else self.store.experiment

    def _retitle(self) -> None:
        self.setWindowTitle(f"{self.documents.name.replace('[*]', '[*][*]')}[*] – {NAME}")
        if self.isWindowModified() != self.documents.is_modified:  # setting it repaints the menu bar
            self.setWindowModified(self.documents.is_modified)

    def _restyle(self) -> None:
        theme.apply(self.theme, TEXT_SIZES[self.text_size] if self.is_presenting else 1)

    def _open_file(self) -> Path | None:
        return self.model.protocol_file if self.page is self.data else self.documents.path
