"""A sortable table of text and numbers."""

from typing import Any

from PySide6.QtCore import QAbstractTableModel, QEvent, Qt, QTimer
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QHeaderView, QTableView

from explorer.common.table import Table, cell_text

_ROLE, _ALIGN = Qt.ItemDataRole, Qt.AlignmentFlag
_MEASURED_CELLS = 2_000  # to measure every row would stall a large table


class _Model(QAbstractTableModel):
    def __init__(self) -> None:
        super().__init__()
        self.table = Table((), ())
        self.rows: list[tuple[Any, ...]] = []

    def rowCount(self, parent: Any = None) -> int:
        return len(self.rows)

    def columnCount(self, parent: Any = None) -> int:
        return len(self.table.columns)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _ROLE.DisplayRole) -> Any:
        if orientation == Qt.Orientation.Horizontal and role == _ROLE.DisplayRole:
            return self.table.columns[section]
        return None

    def data(self, index: Any, role: int = _ROLE.DisplayRole) -> Any:
        cell = self.rows[index.row()][index.column()]
        if role == _ROLE.TextAlignmentRole:
            return _ALIGN.AlignVCenter | (_ALIGN.AlignLeft if isinstance(cell, str) else _ALIGN.AlignRight)
        return cell_text(cell) if role == _ROLE.DisplayRole else None

    def sort(self, column: int, order: Qt.SortOrder = Qt.SortOrder.AscendingOrder) -> None:
        self.beginResetModel()
        self.rows = list(self.table.rows)
        if 0 <= column < len(self.table.columns):
            self.rows.sort(key=lambda row: row[column], reverse=order == Qt.SortOrder.DescendingOrder)
        self.endResetModel()


class TableView(QTableView):
    def __init__(self, name: str, sortable: bool = True) -> None:
        super().__init__()
        self._model = _Model()
        self._stretched: int | None = None
        self._most_rows = 0
        self.setModel(self._model)
        self.setAccessibleName(name)
        self.setAlternatingRowColors(True)
        self.setShowGrid(False)
        self.setWordWrap(False)
        self.setTabKeyNavigation(False)
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.verticalHeader().hide()
        self.horizontalHeader().setSortIndicator(-1, Qt.SortOrder.DescendingOrder)
        self.horizontalHeader().setSortIndicatorClearable(True)
        self.setSortingEnabled(sortable)

    @property
    def table(self) -> Table:
        """As sorted on screen."""
        return Table(self._model.table.columns, tuple(self._model.rows))

    def selected_rows(self) -> list[tuple[Any, ...]]:
        return [self._model.rows[index.row()] for index in sorted(self.selectionModel().selectedRows())]

    def set_table(self, table: Table, stretched: int | None = None) -> None:
        if table == self._model.table:
            return
        header, self._model.table, self._stretched = self.horizontalHeader(), table, stretched
        self._model.sort(header.sortIndicatorSection(), header.sortIndicatorOrder())
        self._fit_cells()

    def fit_height(self, most_rows: int) -> None:
        """It keeps to this as the type or the width changes."""
        header, self._most_rows = self.horizontalHeader(), most_rows
        height = min(self._model.rowCount(), most_rows) * self.verticalHeader().defaultSectionSize()
        if header.length() > self.viewport().width():
            height += self.horizontalScrollBar().sizeHint().height()
        self.setFixedHeight(height + header.sizeHint().height() + 2 * self.frameWidth())

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.FontChange:
            QTimer.singleShot(0, self, self._fit_cells)  # the header gets its font later

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if self._most_rows:
            self.fit_height(self._most_rows)

    def _fit_cells(self) -> None:
        header = self.horizontalHeader()
        self.verticalHeader().setMinimumSectionSize(0)
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 5)
        header.setSectionResizeMode(QHeaderView.ResizeMode.Interactive)
        header.setResizeContentsPrecision(max(20, _MEASURED_CELLS // max(1, header.count())))
        self.resizeColumnsToContents()
        for column in range(header.count()):  # slack: only the first rows were measured
            self.setColumnWidth(column, self.columnWidth(column) + self.fontMetrics().height() // 2)
        if self._stretched is not None:
            header.setSectionResizeMode(self._stretched, QHeaderView.ResizeMode.Stretch)
        if self._most_rows:
            self.fit_height(self._most_rows)
