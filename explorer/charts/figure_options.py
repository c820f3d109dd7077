"""How a page or a plot is laid out as a figure."""

from dataclasses import dataclass, replace

from explorer.charts.chart import Chart, is_cursor
from explorer.common.settings import Part, setting


@dataclass(frozen=True)
class FigureOptions(Part):
    width: float | None = setting(None, "Width in cm", "By default it suits the text.", limits=(5.0, 100.0))
    height: float | None = setting(
        None, "Height in cm", "By default it suits the width.", limits=(3.0, 100.0)
    )
    text_size: float = setting(10.0, "Text size", "In points; 10 by default.", limits=(5.0, 40.0))
    caption: str | None = setting(None, "Caption", "In place of the sentences and tables. It may be empty.")
    parameters: bool = setting(True, "Small print", "The parameters with which the figure was made.")
    plot_title: str | None = setting(
        None, "Title", "In place of a single plot's. It may be empty.", flag="title"
    )
    names: tuple[tuple[str, str], ...] = ()  # a curve's name, and what stands in its place
    cursor: bool = setting(True, "Mark the setting", "The line or the dot at the present setting.")

    def applied(self, chart: Chart, is_alone: bool) -> Chart:
        """Without its hidden marks, too."""
        names, marks = dict(self.names), chart.shown_marks
        marks = tuple(
            replace(mark, label=names.get(mark.label, mark.label))
            for mark in marks
            if self.cursor or not is_cursor(mark)
        )
        title = self.plot_title if is_alone and self.plot_title is not None else chart.title
        return replace(chart, title=title, marks=marks, hidden=frozenset())


USUAL_FIGURE = FigureOptions()
JOURNAL_COLUMN = FigureOptions(8.5, 6.5, 8, caption="", parameters=False, plot_title="", cursor=False)
