"""The report of several labs' results."""

from collections.abc import Sequence

from explorer.analysis.labs import LabResult
from explorer.analysis.result import Result
from explorer.common.table import tag
from explorer.export.html import Draw, image, page
from explorer.export.report import methods_paragraph
from explorer.sections.data.labs import labs_view
from explorer.sections.data.verdict import verdict_view
from explorer.workspace.experiment import Experiment

POOLING = (
    "The labs' differences were pooled by inverse variances (a common effect), and tested for "
    "heterogeneity with Cochran's Q."
)


def labs_report(own: Result, others: Sequence[LabResult], draw: Draw) -> str:
    view = labs_view(verdict_view(own, Experiment()), own, others)
    assert view.table
    parts = [
        tag("h1", view.headline),
        *(tag("p", text) for text in (view.detail, view.caption) if text),
        *(image(chart, draw) for chart in view.charts),
        view.table.html(len(view.table.rows)),
        tag("h2", "Methods"),
        tag("blockquote", f"In our own lab: {methods_paragraph(own)} {POOLING}"),
    ]
    return page("Replicable test in several labs", parts, own.protocol.text())
