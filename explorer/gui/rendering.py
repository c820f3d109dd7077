"""Files drawn without the window: a rendered experiment, and a report."""

from dataclasses import replace
from pathlib import Path

from explorer.analysis.comparison import Comparison
from explorer.analysis.result import Result
from explorer.charts.chart import Chart
from explorer.charts.figure_options import USUAL_FIGURE, FigureOptions
from explorer.common import writing
from explorer.export.report import comparison_report, images, report
from explorer.gui.plots.figure import Figure, check_suffix
from explorer.sections import registry
from explorer.sections.data.all_columns import ranking_chart
from explorer.sections.data.verdict import shares_chart, verdict_view
from explorer.sections.view import FIRST_STEP, View, finished
from explorer.simulation import Cache
from explorer.workspace.data_settings import DataSettings
from explorer.workspace.experiment import Experiment
from explorer.workspace.work import Work

MOST_PICTURED = 30  # columns; the others have their tables only


def render(work: Work, path: Path, options: FigureOptions = USUAL_FIGURE) -> View:
    """A section that has nothing to draw, for want of data, gives way to the first."""
    check_suffix(path)
    work = registry.checked(replace(work, data=work.data or DataSettings()))
    view = finished(registry.in_front(work).job(work, Cache()))
    if view.outcome.error:
        raise view.outcome.error
    if not view.charts:
        return render(replace(work, section=Work.section), path, options)
    Figure.of_page(view, view.still(FIRST_STEP), options).save(path)
    return view


def write_report(analysis: Result, path: Path, names_rare_labels: bool = False) -> None:
    analysis = analysis if names_rare_labels else analysis.without_rare_labels()
    view = verdict_view(analysis, Experiment())
    plots = [Figure.of_chart(None, chart).png() for chart in view.charts]
    writing.write_text(path, report(analysis, view, plots))


def write_comparison(comparison: Comparison, path: Path, names_rare_labels: bool = False) -> None:
    comparison = comparison if names_rare_labels else comparison.without_rare_labels()

    def image(chart: Chart) -> str:
        return images([chart], [Figure.of_chart(None, chart).png()])[0]

    pictured = list(comparison.columns.items())[:MOST_PICTURED]
    details = {
        name: image(shares_chart(column.result.crosstab)) for name, column in pictured if column.result
    }
    writing.write_text(path, comparison_report(comparison, image(ranking_chart(comparison)), details))
