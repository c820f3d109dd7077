"""Figures, numbers and scripts out of the page in front."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QApplication, QInputDialog, QLabel, QMenu, QPlainTextEdit, QWidget

from explorer.charts.chart import UNZOOMED, Chart
from explorer.charts.figure_options import USUAL_FIGURE
from explorer.common.words import shortened
from explorer.export import scripts
from explorer.export.csv_text import chart_csv, table_csv
from explorer.gui import figure_dialog, long_tasks
from explorer.gui.documents import Documents
from explorer.gui.lessons import exports
from explorer.gui.lessons.animation import movable, write_animation
from explorer.gui.pages.stack import PageStack
from explorer.gui.panels.table import TableView
from explorer.gui.plots.chart_view import ChartView
from explorer.gui.plots.figure import KINDS, Figure
from explorer.gui.plots.legend import LONGEST_LABEL
from explorer.workspace.lessons import Lesson, Scene


class Exporter:
    """Where a method takes a chart, None stands for the whole page."""

    def __init__(self, pages: PageStack, documents: Documents) -> None:
        self._pages, self._documents = pages, documents

    def save_figure(self, chart: Chart | None = None) -> None:
        draw = self._drawer(chart)
        if draw and (options := figure_dialog.ask(self._pages.front, "plot" if chart else "page", draw)):
            self._documents.export(
                "Export figure", "figure.png", KINDS, lambda path: draw(options).save(path)
            )

    def save_lesson(self, lesson: Lesson) -> None:
        def write(path: Path) -> None:
            long_tasks.drawn_aside(self._pages, "Computing the scenes…", exports.write_lesson, lesson, path)

        self._documents.export("Export lesson", "lesson.html", exports.KINDS, write)

    def save_animation(self, scene: Scene) -> None:
        assert scene.work
        offered = {title: name for name, title in movable(scene.work).items()}
        title, is_chosen = QInputDialog.getItem(
            self._pages, "Export animation", "What moves:", list(offered), editable=False
        )

        def write(path: Path) -> None:
            arguments = scene, offered[title], USUAL_FIGURE, path
            long_tasks.drawn_aside(self._pages, "Computing the frames…", write_animation, *arguments)

        if is_chosen:
            self._documents.export("Export animation", "animation.gif", "GIF (*.gif)", write)

    def copy(self) -> None:
        """Read-only widgets leave the key to the window, so their selections are fetched here."""
        if text := _selection(QApplication.focusWidget()):
            QApplication.clipboard().setText(text)
        else:
            self.copy_figure()

    def copy_figure(self, chart: Chart | None = None) -> None:
        if draw := self._drawer(chart):
            QApplication.clipboard().setImage(draw(USUAL_FIGURE).image())
            self._pages.front.say("Copied the figure.")

    def save_table(self) -> None:
        page = self._pages.front
        if table := page.view and page.view.table:
            table = table if page.table.isHidden() else page.table.table  # as it is sorted on screen
            self._documents.export_csv(table_csv(table.columns, table.rows))

    def copy_script(self) -> None:
        page, data = self._pages.front, self._pages.data
        if page.view and page.view.subject:
            open_file = data.model.protocol_file if page is data else self._documents.path
            QApplication.clipboard().setText(scripts.script(page.view, open_file))
            page.say("Copied the script.")

    def fill_plot_menu(self, menu: QMenu, view: ChartView) -> None:
        if chart := view.item.chart:
            menu.addAction("&Export figure…", lambda: self.save_figure(chart))
            menu.addAction("Export &numbers as CSV…", lambda: self._documents.export_csv(chart_csv(chart)))
            menu.addAction("&Copy figure", lambda: self.copy_figure(chart))
            menu.addAction("En&large or shrink", view.enlarged.emit)
            reset = menu.addAction("&Reset the zoom\t0", lambda: view.set_zoom(UNZOOMED))
            reset.setEnabled(view.zoom != UNZOOMED)
            menu.addSeparator()
            for label in view.hideable():
                text = shortened(label, LONGEST_LABEL).replace("&", "&&")
                action = menu.addAction(text, partial(view.toggle, label))
                action.setCheckable(True)
                action.setChecked(label not in view.hidden)

    def fill_plots_menu(self, menu: QMenu) -> None:
        page = self._pages.front
        menu.clear()
        for old in menu.findChildren(QMenu):
            old.deleteLater()
        for view in page.grid.views[: page.grid.count] if page.view else ():
            self.fill_plot_menu(menu.addMenu(view.accessibleName().replace("&", "&&")), view)
        menu.addAction("The &table as CSV…", self.save_table).setEnabled(bool(page.view and page.view.table))

    def pop_up(self, view: ChartView, position: QPoint) -> None:
        menu = QMenu(view)
        self.fill_plot_menu(menu, view)
        menu.exec(position)
        menu.deleteLater()

    def _drawer(self, chart: Chart | None) -> figure_dialog.Draw | None:
        """Of the charts as they are on screen now: zoomed, and without what is hidden."""
        page = self._pages.front
        charts = [view.item.chart for view in page.grid.views[: page.grid.count] if view.item.chart]
        if not (page.view and page.view.charts and charts):
            page.say("There is no figure yet.")
            return None
        if chart:
            return partial(Figure.of_chart, page.view, chart)
        return partial(Figure.of_page, page.view, charts)


def _selection(widget: QWidget | None) -> str:
    if isinstance(widget, QLabel):
        return widget.selectedText()
    if isinstance(widget, QPlainTextEdit):
        return widget.textCursor().selection().toPlainText()
    if isinstance(widget, TableView) and (rows := widget.selected_rows()):
        return table_csv(widget.table.columns, rows, delimiter="\t")
    return ""
