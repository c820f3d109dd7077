"""Files drawn without the window: a rendered experiment, and a report."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from explorer.analysis.comparison import Comparison
from explorer.analysis.labs import LabResult
from explorer.analysis.result import Result
from explorer.charts.chart import Chart
from explorer.charts.figure_options import USUAL_FIGURE, FigureOptions
from explorer.common import checks, writing
from explorer.export.reports import labs_report, report
from explorer.export.scene_frames import final_view
from explorer.gui.plots.figure import Figure, check_suffix
from explorer.sections.view import FIRST_STEP, View
from explorer.simulation import Cache
from explorer.workspace.work import Work


def render(work: Work, path: Path, options: FigureOptions = USUAL_FIGURE, plot: int | None = None) -> View:
    """A section that has nothing to draw, for want of data, gives way to the first."""
    check_suffix(path)
    view = final_view(work, Cache())
    if not view.charts:
        return render(replace(work, section=Work.section), path, options, plot)
    charts = view.still(FIRST_STEP)
    labels = list(dict.fromkeys(mark.label for chart in charts for mark in chart.marks if mark.label))
    for name, _ in options.names:
        checks.choice(name, "name", labels)
    if plot is None:
        Figure.of_page(view, charts, options).save(path)
    else:
        chosen = charts[checks.whole(plot, "plot", "The plot's number", 1, len(charts)) - 1]
        Figure.of_chart(view, chosen, options).save(path)
    return view


def write_report(subject: Result | Comparison, path: Path, names_rare_labels: bool) -> None:
    subject = subject if names_rare_labels else subject.without_rare_labels()
    writing.write_text(path, report(subject, _picture))


def write_labs_report(own: Result, others: Sequence[LabResult], path: Path) -> None:
    """Like a saved result, it never names a rare label."""
    writing.write_text(path, labs_report(own.without_rare_labels(), others, _picture))


def _picture(chart: Chart) -> bytes:
    return Figure.of_chart(None, chart).png()
