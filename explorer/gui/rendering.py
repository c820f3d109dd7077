"""Files drawn without the window: a rendered experiment, and a report."""

from pathlib import Path

from explorer.analysis.comparison import Comparison
from explorer.analysis.result import Result
from explorer.charts.chart import Chart
from explorer.charts.figure_options import USUAL_FIGURE, FigureOptions
from explorer.common import writing
from explorer.export.report import comparison_report, images, report
from explorer.gui.plots.figure import Figure, check_suffix
from explorer.sections.data.all_columns import all_columns, ranking_chart
from explorer.sections.data.verdict import shares_chart, verdict_view
from explorer.sections.pages import JOBS
from explorer.sections.view import FIRST_STEP, View, finished
from explorer.simulation import Cache
from explorer.workspace.data_settings import DataSettings, compares_columns
from explorer.workspace.experiment import Experiment
from explorer.workspace.inquiry import USUAL, Inquiry

MOST_PICTURED = 30  # columns; the others have their tables only


def render(
    experiment: Experiment,
    path: Path,
    options: FigureOptions = USUAL_FIGURE,
    inquiry: Inquiry = USUAL,
    data: DataSettings | None = None,
) -> View:
    check_suffix(path)
    if data and compares_columns(experiment):
        job = all_columns(experiment, Cache(), inquiry, data=data)
    else:
        experiment = experiment if experiment.page in JOBS else experiment.edited(page="explore")
        job = JOBS[experiment.page](experiment, Cache(), inquiry)
    view = finished(job)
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
