"""Files drawn without the window: a rendered experiment, and a report."""

from pathlib import Path

from explorer.analysis.result import Result
from explorer.common import writing
from explorer.export.report import report
from explorer.gui.plots.figure import Figure, check_suffix
from explorer.simulation import Cache
from explorer.views.data.verdict import verdict_view
from explorer.views.figure_options import USUAL_FIGURE, FigureOptions
from explorer.views.pages import JOBS
from explorer.views.view import FIRST_STEP, View, finished
from explorer.workspace.experiment import Experiment
from explorer.workspace.inquiry import USUAL, Inquiry


def render(
    experiment: Experiment, path: Path, options: FigureOptions = USUAL_FIGURE, inquiry: Inquiry = USUAL
) -> View:
    check_suffix(path)
    if experiment.page not in JOBS:  # a saved experiment holds no data
        experiment = experiment.edited(page="explore")
    view = finished(JOBS[experiment.page](experiment, Cache(), inquiry))
    Figure.of_page(view, view.still(FIRST_STEP), options).save(path)
    return view


def write_report(analysis: Result, path: Path) -> None:
    view = verdict_view(analysis, Experiment())
    plots = [Figure.of_chart(None, chart).png() for chart in view.charts]
    writing.write_text(path, report(analysis, view, plots))
