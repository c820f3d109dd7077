"""What all pages have: a sentence, charts, perhaps a table, and a bar of buttons with the progress."""

from collections.abc import Collection, Sequence
from functools import partial
from typing import Any

from PySide6.QtCore import QSignalBlocker, Qt, QTimer, Signal
from PySide6.QtWidgets import QHBoxLayout, QLabel, QProgressBar, QTabBar, QVBoxLayout, QWidget

from explorer.gui.panels.table import TableView
from explorer.gui.plots.chart_grid import ChartGrid
from explorer.gui.runner import Runner
from explorer.gui.store import Store
from explorer.gui.widgets import Steady, Text, button, row, tab_as_laid_out
from explorer.sections.view import FIRST_STEP, View

DIM_AFTER_MS = 250  # sooner would flicker during a drag
SAY_MS = 6000
LEAST_WIDTH = 640


class Page(QWidget):
    shown = Signal(object)  # a View
    refused = Signal(object)  # an InputError
    section_chosen = Signal(int)  # its number, which need not be its tab's place
    button_titles: tuple[tuple[str, str], ...] = ()  # of those that a scene can ask for, after their names

    def __init__(self, store: Store, runner: Runner) -> None:
        super().__init__()
        self.store, self.runner = store, runner
        self.view: View | None = None
        self.step = FIRST_STEP
        self.fields: Collection[str] | None = None
        self.headline, self.detail, self.caption = Text("headline"), Text("muted"), Text()
        self.sections = QTabBar(drawBase=False, expanding=False)
        self.grid, self.table = ChartGrid(store), TableView("Results")
        self.status, self.progress = QLabel(), QProgressBar(maximum=1000, textVisible=False)
        self.offers, self.buttons = QHBoxLayout(), QHBoxLayout()
        self._offered: Sequence[tuple[str, dict[str, Any]]] = ()
        self._sections: dict[int, str] = {}
        self.stale = QTimer(self, singleShot=True, interval=DIM_AFTER_MS)
        self.stale.timeout.connect(self.grid.dim)
        self._status, self._saying = "", QTimer(self, singleShot=True, interval=SAY_MS)
        self._saying.timeout.connect(lambda: self.status.setText(self._status))
        self.setMinimumWidth(LEAST_WIDTH)  # or large type would push the window off a small screen
        self.sections.setAccessibleName("Sections")
        self.sections.currentChanged.connect(lambda: self.section_chosen.emit(self.section))
        self.sections.hide()
        self.table.hide()
        self.status.setProperty("look", "muted")
        self.status.setTextFormat(Qt.TextFormat.PlainText)
        self.status.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.progress.setFixedWidth(70)
        policy = self.progress.sizePolicy()
        policy.setRetainSizeWhenHidden(True)
        self.progress.setSizePolicy(policy)
        self.progress.setAccessibleName("Progress")
        self.column = QVBoxLayout(self)
        self.column.setContentsMargins(10, 8, 10, 8)
        self.column.setSpacing(5)
        self.top_row = row(self.sections, None)
        self.top_row.addLayout(self.offers)
        self.column.addLayout(self.top_row)
        self._detail_holder = Steady(self.detail)
        self.column.addWidget(Steady(self.headline))
        self.column.addWidget(self._detail_holder)
        self.column.addWidget(self.caption)
        self.column.addWidget(self.grid, 3)
        self.column.addWidget(self.table)
        bar = row(Steady(self.status), self.progress)
        bar.setStretch(0, 1)
        bar.insertLayout(0, self.buttons)
        self.column.addLayout(bar)

    @property
    def favourite(self) -> int | None:
        """The plot that a presentation begins with, if any."""
        return 0

    @property
    def section(self) -> int:
        """The number of the one whose tab is in front."""
        return self.sections.tabData(self.sections.currentIndex()) or 0

    def restrict(self, fields: Collection[str] | None) -> None:
        """For a scene that shows only these fields' controls. Its own text stands in for the detail."""
        self.fields = fields
        self._detail_holder.setVisible(fields is None or self.store.experiment.page == "data")
        self.sections.setVisible(bool(self._sections) and fields is None)

    def refresh(self, gesture: bool = False) -> None:
        """Starts the work for the current experiment."""
        raise NotImplementedError

    def add_buttons(self, *widgets: QWidget) -> None:
        for widget in widgets:
            self.buttons.addWidget(widget)

    def say(self, text: str) -> None:
        """Stands in for the status for a few seconds."""
        self.status.setText(text)
        self._saying.start()

    def show_progress(self, status: str, fraction: float) -> None:
        self._status = status
        if not self._saying.isActive():
            self.status.setText(status)
        self.progress.setValue(int(1000 * fraction))
        self.progress.setVisible(fraction < 1)

    def show_sections(self, titles: dict[int, str], current: int) -> None:
        """By their numbers, in the order of the tabs."""
        with QSignalBlocker(self.sections):
            if list(titles.items()) != list(self._sections.items()):
                self._sections = titles
                while self.sections.count():
                    self.sections.removeTab(0)
                for number, title in titles.items():
                    self.sections.setTabData(self.sections.addTab(title), number)
            self.sections.setCurrentIndex(list(titles).index(current) if current in titles else 0)
            self.sections.setVisible(bool(titles) and self.fields is None)

    def show_offers(self, offers: Sequence[tuple[str, dict[str, Any]]]) -> None:
        if offers != self._offered:
            self._offered = offers
            while item := self.offers.takeAt(0):
                if widget := item.widget():
                    widget.hide()
                    widget.deleteLater()
            for text, changes in offers:
                self.offers.addWidget(button(text, text, partial(self.store.edit, **changes)))
            tab_as_laid_out(self.column)
