"""A page's charts, side by side or one enlarged."""

from collections.abc import Sequence

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QGridLayout, QSizePolicy, QWidget

from explorer.gui.plots.chart_view import ChartView
from explorer.gui.store import Store
from explorer.views.charts import Chart


def cells(count: int) -> list[tuple[int, int, int, int]]:
    """Row, column and their spans on a grid of two by two."""
    return {
        1: [(0, 0, 2, 2)],
        2: [(0, 0, 2, 1), (0, 1, 2, 1)],
        3: [(0, 0, 1, 1), (1, 0, 1, 1), (0, 1, 2, 1)],
    }.get(count) or [(i // 2, i % 2, 1, 1) for i in range(count)]


class ChartGrid(QWidget):
    menu_wanted = Signal(object, object)  # a ChartView and a global position

    def __init__(self, store: Store, compact: bool = False) -> None:
        super().__init__()
        self.is_one_row = False
        self.views: list[ChartView] = []
        self.count = 0
        self.enlarged: int | None = None
        self._store, self._compact, self._grid = store, compact, QGridLayout(self)
        self._grid.setContentsMargins(0, 0, 0, 0)
        for index in (0, 1):
            self._grid.setRowStretch(index, 1)
            self._grid.setColumnStretch(index, 1)

    def set_charts(self, charts: Sequence[Chart]) -> None:
        while len(self.views) < len(charts):
            self.views.append(self._new_view(len(self.views)))
        for view, chart in zip(self.views, charts, strict=False):
            view.set_chart(chart)
        if len(charts) != self.count:
            self.count = len(charts)
            self.enlarge(self.enlarged)

    def dim(self) -> None:
        for view in self.views:
            view.set_dimmed(True)

    def enlarge(self, index: int | None) -> None:
        self.enlarged = index if index is None or not self.count else index % self.count
        shown = self.views[: self.count]
        shown = shown if self.enlarged is None else shown[self.enlarged : self.enlarged + 1]
        for view in self.views:
            self._grid.removeWidget(view)
            view.setVisible(view in shown)
        in_a_row = self.is_one_row and len(shown) > 2
        places = [(0, i, 2, 1) for i in range(len(shown))] if in_a_row else cells(len(shown))
        self._grid.setColumnStretch(2, int(any(column == 2 for _, column, _, _ in places)))
        for view, cell in zip(shown, places, strict=True):
            self._grid.addWidget(view, *cell)

    def _new_view(self, index: int) -> ChartView:
        view = ChartView(self._compact)
        view.setParent(self)
        view.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        view.dragged.connect(lambda changes: self._store.drag(**changes))
        view.released.connect(self._store.commit)
        view.enlarged.connect(lambda: self.enlarge(index if self.enlarged is None else None))
        view.menu_wanted.connect(lambda position: self.menu_wanted.emit(view, position))
        before = self.views[-1] if self.views else self
        QWidget.setTabOrder(before, view)
        return view
