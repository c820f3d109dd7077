"""The pages behind their tabs. It is no QTabWidget, which repaints every plot whenever a sentence changes."""

from PySide6.QtWidgets import QInputDialog, QStackedWidget

from explorer.gui import dialogs
from explorer.gui.data_model import DataModel
from explorer.gui.pages.data import DataPage
from explorer.gui.pages.page import Page
from explorer.gui.runner import Runner
from explorer.gui.store import Store
from explorer.gui.study_files import StudyFiles
from explorer.gui.widgets import Tabs, key
from explorer.sections.explore.summaries import pin_names
from explorer.sections.section import PAGES
from explorer.workspace.data_as_truth import as_truth
from explorer.workspace.pins import renamed


class PageStack(QStackedWidget):
    """The pages that simulate share one runner, which works for the one in front."""

    def __init__(self, store: Store, runner: Runner, model: DataModel, files: StudyFiles) -> None:
        super().__init__()
        self._store, self._runner, self._model = store, runner, model
        self.tabs = Tabs("Pages", lambda page: store.edit(page=page))
        self.tabs.setDrawBase(True)
        self.tabs.setToolTip(f"{key('Ctrl+1')} to {key('Ctrl+4')} go to a page.")
        actions = {
            "name_pin": self._name_pin,
            "save_plan": files.save_plan,
            "save_protocol": files.save_protocol,
            "save_report": files.save_report,
            "save_labs_report": files.save_labs_report,
            "save_result": files.save_result,
            "save_sweep": lambda: files.save_sweep(self.front.view),
            "add_lab": files.choose_labs,
            "explore_data": self._explore_data,
            "new_study": model.start_new_study,
            "read_again": model.read_again,
            "cancel": model.cancel,
        }
        self.data = DataPage(store, model, files, actions)
        self.named = {
            name: self.data if name == "data" else Page(name, store, runner, actions) for name in PAGES
        }
        for page in self.named.values():
            self.addWidget(page)

    @property
    def front(self) -> Page:
        return self.named[self._store.section.page]

    def refresh(self, gesture: bool = False) -> None:
        """Shows the page of the section in front, and starts its work."""
        self.setCurrentWidget(self.front)
        self.tabs.set_titles(PAGES, self.front.name)
        if self.front.runner is not self._runner:
            self._runner.cancel()
        self.front.refresh(gesture)

    def _explore_data(self) -> None:
        if result := self._model.result:
            with dialogs.reporting(self):
                self._store.set(as_truth(result, self._store.experiment), "many-runs")

    def _name_pin(self) -> None:
        names = pin_names(self._store.experiment)
        old, is_chosen = names[0], True
        if len(names) > 1:
            old, is_chosen = QInputDialog.getItem(self, "Name a pin", "Which pin:", names, editable=False)
        if is_chosen:
            name, is_given = QInputDialog.getText(self, "Name a pin", "What its curves are called:", text=old)
            if is_given:
                self._store.set(renamed(self._store.experiment, names.index(old), name))
