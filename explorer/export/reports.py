"""Reports of a result, several labs or a comparison: each one HTML file, in which every text is escaped."""

import base64
from collections.abc import Callable, Sequence
from html import escape

from explorer.analysis import sentences
from explorer.analysis.comparison import Comparison
from explorer.analysis.labs import LabResult
from explorer.analysis.plan_wording import SEED_WARNING, proved_errors
from explorer.analysis.result import Result
from explorer.charts.chart import Chart
from explorer.common.table import tag
from explorer.common.words import when, written
from explorer.sections.data.column_charts import overview
from explorer.sections.data.labs import labs_view
from explorer.sections.data.verdict import shares_chart, verdict_view
from explorer.workspace.experiment import Experiment

SHOWN_CATEGORIES = 60
MOST_PICTURED = 30  # columns; the others have their tables only
RESIDUALS = (
    "Percentages are of each group. Residuals are adjusted: under the null, each is about standard normal."
)
POOLING = (
    "The labs' differences were pooled by inverse variances (a common effect), and tested for "
    "heterogeneity with Cochran's Q."
)
STYLE = """
body { font: 16px/1.5 system-ui, sans-serif; color: #1c2430; background: #fff; max-width: 60rem;
       margin: 2rem auto; padding: 0 1rem }
h1 { font-size: 1.6rem; line-height: 1.25 } h2 { font-size: 1.15rem; margin-top: 2rem }
img { width: 100%; max-width: 29.5rem } table { border-collapse: collapse }
th, td { padding: .2rem .8rem; border-bottom: 1px solid #d5dae1; text-align: right; overflow-wrap: anywhere }
th:first-child, td:first-child { text-align: left }
pre, blockquote { background: #f2f4f7; margin: 0; padding: 1rem; border-radius: 6px }
pre { white-space: pre-wrap; overflow-wrap: anywhere; font-size: .75rem; max-height: 24rem; overflow: auto }
"""
Draw = Callable[[Chart], bytes]  # gives a PNG image


def report(subject: Result | Comparison, draw: Draw) -> str:
    return _of_comparison(subject, draw) if isinstance(subject, Comparison) else _of_verdict(subject, draw)


def _of_verdict(result: Result, draw: Draw) -> str:
    view = verdict_view(result, Experiment())
    standing = sentences.standing(result)
    parts = [
        tag("h1", view.headline),
        when(standing, f"<p>{tag('strong', standing)}</p>"),
        *(tag("p", text) for text in view.detail.split("\n")),
        *(tag("p", f"Note: {note.text}") for note in result.warnings()),
        *(_image(chart, draw) for chart in view.charts),
        tag("h2", "The table"),
        result.counts_table().html(SHOWN_CATEGORIES),
        tag("p", f"{RESIDUALS} {sentences.chi_square(result)}"),
        tag("h2", "The test"),
        tag("p", f"{sentences.rows(result)} {sentences.reason(result)}"),
    ]
    if result.pairs:
        parts += [tag("h2", "Each pair of groups"), result.pairs_table().html(len(result.pairs))]
    if result.earlier_looks:
        looks = result.looks_table().html(len(result.earlier_looks) + 1)
        parts += [tag("h2", "The looks under this protocol"), looks]
    parts += [
        tag("h2", "What was read"),
        f"<ul>{''.join(tag('li', line) for line in sentences.what_was_read(result))}</ul>",
        tag("h2", "Methods"),
        tag("blockquote", methods_paragraph(result)),
    ]
    return _page(f"Replicable test of {result.tester.property}", parts, result.protocol.text())


def methods_paragraph(result: Result) -> str:
    tester, protocol, statistic = result.tester, result.protocol, result.tester.statistic
    sizes = f"{written(tester.domain.shape)} categories, {sum(result.dataset.rows):,} observations"
    parts = [
        f"We tested {tester.property} ({sizes}) with Replicable Explorer. Distances are in total variation.",
        "All intervals are 95%: Wilson's for rates, recovered from those (MOVER) for differences and ratios"
        + when(result.found.lying_higher, ", DeLong's for the chance of lying higher")
        + ", and from random splits of the sample for the distance.",
    ]
    if statistic.stops_early:
        each = when(len(result.counts) > 1, " per data set")
        parts.append(
            "The test was sequential: its statistic was the observed distance, and it could be looked at any "
            f"number of times, up to {tester.rows:,} observations{each}, with the first verdict standing."
        )
    else:
        parts.append(f"The test had a fixed size, and its statistic was: {statistic.name}.")
    if tester.promised_rho is not None:
        margin = when(tester.margin, f", with a margin of {tester.margin:.3g}")
        parts.append(
            "Following “Replicable Distribution Testing” (arXiv:2507.02814), the threshold was drawn at "
            f"random from a shared seed ({protocol.seed}; protocol {protocol.fingerprint()}), for a "
            f"tolerance of ε = {tester.epsilon:.3g}{margin}. {sentences.promise(result)}"
        )
    if sentences.has_promise(result) and tester.bounds:
        parts.append(f"{proved_errors(tester.bounds)}. The proof covers every distribution.")
    elif sentences.has_promise(result):
        parts.append("Each error rate has the same bound.")
    return " ".join(filter(None, [*parts, sentences.fitting(result), sentences.standing(result)]))


def labs_report(own: Result, others: Sequence[LabResult], draw: Draw) -> str:
    view = labs_view(verdict_view(own, Experiment()), own, others)
    assert view.table
    parts = [
        tag("h1", view.headline),
        *(tag("p", text) for text in (view.detail, view.caption) if text),
        *(_image(chart, draw) for chart in view.charts),
        view.table.html(len(view.table.rows)),
        tag("h2", "Methods"),
        tag("blockquote", f"In our own lab: {methods_paragraph(own)} {POOLING}"),
    ]
    return _page("Replicable test in several labs", parts, own.protocol.text())


def _of_comparison(comparison: Comparison, draw: Draw) -> str:
    headline, *others = comparison.summary()
    parts = [
        tag("h1", headline),
        *(tag("p", text) for text in others),
        _image(overview(comparison), draw),
        *(table.html(len(comparison.columns)) for table in comparison.tables_to_read()),
    ]
    parts += [tag("p", f"Note: {note.text}") for note in comparison.warnings()]
    for index, (name, column) in enumerate(comparison.measured.items()):
        if result := column.result:
            body = _image(shares_chart(result.crosstab), draw) if index < MOST_PICTURED else ""
            told = [comparison.words.of_column(column), *result.summary()[2:5]]
            body += tag("p", " ".join(told)) + result.counts_table().html(SHOWN_CATEGORIES)
            title = f"{name}: {comparison.words.status(comparison.columns[name].status)}. {column.sentence}"
            parts.append(f"<details>{tag('summary', title)}{body}</details>")
    return _page("Replicable comparison of tables", parts, comparison.protocol.text())


def _image(chart: Chart, draw: Draw) -> str:
    png = base64.b64encode(draw(chart)).decode()
    return f'<img alt="{escape(chart.title)}" src="data:image/png;base64,{png}">'


def _page(title: str, parts: Sequence[str], protocol: str) -> str:
    repeating = f"To repeat the test, save this text as a JSON file and open it. {SEED_WARNING}"
    body = "\n".join([*parts, tag("h2", "Protocol"), tag("p", repeating), tag("pre", protocol)])
    head = f'<meta charset="utf-8">{tag("title", title)}<style>{STYLE}</style>'
    return f'<!doctype html>\n<html lang="en"><head>{head}</head><body>\n{body}\n</body></html>\n'
