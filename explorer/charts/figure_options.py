"""How a page or a plot is laid out as a figure."""

from dataclasses import dataclass, replace

from explorer.charts.chart import Chart, is_cursor
from explorer.common import checks

LIMITS = {"width": (5.0, 100.0), "height": (3.0, 100.0), "text_size": (5.0, 40.0)}
_WORDS = {"width": "The width in cm", "height": "The height in cm", "text_size": "The text size in points"}


@dataclass(frozen=True)
class FigureOptions:
    width: float | None = None  # in centimetres; None: one that suits the text size
    height: float | None = None  # of the whole figure; None: one that suits the width
    text_size: float = 10.0  # in points
    caption: str | None = None  # stands under the plots, in place of the page's own sentences and tables
    parameters: bool = True  # the small print that says how the figure was made
    plot_title: str | None = None  # of a single plot; None: its own
    names: tuple[tuple[str, str], ...] = ()  # a curve's name, and what stands in its place
    cursor: bool = True  # the line or the dot at the present setting

    def __post_init__(self) -> None:
        for name, limits in LIMITS.items():
            if getattr(self, name) is not None:
                checks.within(getattr(self, name), name, _WORDS[name], limits)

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
