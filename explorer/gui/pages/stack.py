"""The pages behind their tabs. It is no QTabWidget, which repaints every plot whenever a sentence changes."""

from PySide6.QtWidgets import QStackedWidget, QTabBar

from explorer.gui.data_model import DataModel
from explorer.gui.pages.columns import ColumnsPage
from explorer.gui.pages.data import DataPage
from explorer.gui.pages.explore import ExplorePage
from explorer.gui.pages.live import BoundsPage
from explorer.gui.pages.page import Page
from explorer.gui.pages.plan import PlanPage
from explorer.gui.runner import Runner
from explorer.gui.store import Store
from explorer.gui.study_files import StudyFiles
from explorer.gui.widgets import tab_as_laid_out
from explorer.workspace.settings import PAGES


class PageStack(QStackedWidget):
    def __init__(self, store: Store, runner: Runner, model: DataModel, files: StudyFiles) -> None:
        super().__init__()
        self._store, self._runner, self.tabs = store, runner, QTabBar(expanding=False)
        self.explore, self.data = ExplorePage(store, runner), DataPage(store, model, files)
        self.plan, self.bounds = PlanPage(store, runner, files.save_protocol), BoundsPage(store, runner)
        self.columns = ColumnsPage(store, runner, model, files)
        self.all: tuple[Page, ...] = self.explore, self.data, self.plan, self.bounds, self.columns
        for page in self.all:
            self.addWidget(page)
            tab_as_laid_out(page.column)
        for title in PAGES.values():
            self.tabs.addTab(title)
        self.tabs.setAccessibleName("Pages")
        self.tabs.currentChanged.connect(lambda index: store.edit(page=list(PAGES)[index]))
        self.columns.section_chosen.connect(self.data.go_to)

    @property
    def front(self) -> Page:
        return self.columns if self.columns.is_current else self.all[self._tab]

    @property
    def _tab(self) -> int:
        return list(PAGES).index(self._store.experiment.page)

    def refresh(self, gesture: bool = False) -> None:
        """Shows the experiment's page, and starts its work."""
        self.setCurrentWidget(self.front)
        self.tabs.setCurrentIndex(self._tab)
        if self.front.runner is not self._runner:
            self._runner.cancel()
        self.front.refresh(gesture)
