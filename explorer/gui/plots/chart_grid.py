"""A page's charts, side by side or one enlarged."""

from collections.abc import Sequence
from itertools import chain, repeat

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QGridLayout, QSizePolicy, QWidget

from explorer.charts.chart import Chart
from explorer.gui.plots.chart_view import ChartView
from explorer.gui.store import Store
from explorer.workspace.lessons import PlotLook

SIDE = 12
Cell = tuple[int, int, int, int]


def cells(charts: Sequence[Chart], in_a_row: bool = False) -> list[Cell]:
    """Row, column and their spans on a grid of twelve by twelve."""
    count, half = len(charts), SIDE // 2
    if count > 1 and all(chart.cell for chart in charts):
        return [chart.cell for chart in charts if chart.cell]
    if count < 3 or in_a_row:
        return [(0, i * SIDE // count, SIDE, SIDE // count) for i in range(count)]
    if count == 3:
        return [(0, 0, half, half), (half, 0, half, half), (0, half, SIDE, half)]
    return [(i // 2 * half, i % 2 * half, half, half) for i in range(count)]


class ChartGrid(QWidget):
    menu_wanted = Signal(object, object)  # a ChartView and a global position

    def __init__(self, store: Store, compact: bool = False) -> None:
        super().__init__()
        self.is_one_row = False
        self.views: list[ChartView] = []
        self.count, self._places = 0, list[Cell]()
        self.enlarged: int | None = None
        self.next_looks: Sequence[PlotLook] | None = None  # a scene's, for when its charts arrive
        self._store, self._compact, self._grid = store, compact, QGridLayout(self)
        self._grid.setContentsMargins(0, 0, 0, 0)
        for index in range(SIDE):
            self._grid.setRowStretch(index, 1)
            self._grid.setColumnStretch(index, 1)
        # Made now, to take the grid's place in the order of the Tab key. Later ones follow it.
        self.views.append(self._new_view(0))
        self.views[0].hide()

    def set_charts(self, charts: Sequence[Chart]) -> None:
        while len(self.views) < len(charts):
            self.views.append(self._new_view(len(self.views)))
        for view, chart in zip(self.views, charts, strict=False):
            view.set_chart(chart)
        if self.next_looks is not None and charts:
            for view, look in zip(self.views, chain(self.next_looks, repeat(PlotLook())), strict=False):
                view.set_look(look)
            self.next_looks = None
        places = cells(charts, self.is_one_row)
        if places != self._places:
            self.count, self._places = len(charts), places
            self.enlarge(self.enlarged)

    def looks(self) -> tuple[PlotLook, ...]:
        looks = tuple(view.look for view in self.views[: self.count])
        return looks if any(look != PlotLook() for look in looks) else ()

    def dim(self) -> None:
        for view in self.views:
            view.dim()

    def enlarge(self, index: int | None) -> None:
        """While there are too few charts to have one at that index, all are shown."""
        self.enlarged, shown, places = index, self.views[: self.count], self._places
        if index is not None and index < self.count:
            shown, places = [shown[index]], [(0, 0, SIDE, SIDE)]
        for view in self.views:
            self._grid.removeWidget(view)
            view.setVisible(view in shown)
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
        if self.views:
            QWidget.setTabOrder(self.views[-1], view)
        return view
