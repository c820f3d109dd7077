"""One self-contained HTML file for a verdict or a comparison. Every text in it is escaped."""

import base64
from collections.abc import Callable, Sequence
from html import escape

from explorer.analysis import sentences
from explorer.analysis.comparison import Comparison
from explorer.analysis.plan_wording import SEED_WARNING, proved_errors
from explorer.analysis.result import Result
from explorer.charts.chart import Chart
from explorer.common.table import tag
from explorer.common.words import when, written
from explorer.sections.data.all_columns import ranking_chart
from explorer.sections.data.verdict import shares_chart, verdict_view
from explorer.workspace.experiment import Experiment

SHOWN_CATEGORIES = 60
MOST_PICTURED = 30  # columns; the others have their tables only
RESIDUALS = (
    "Percentages are of each group. Residuals are adjusted: under the null, each is about standard normal."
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
        tag("p", view.detail),
        *(tag("p", f"Note: {note.text}") for note in result.warnings()),
        *(_image(chart, draw) for chart in view.charts),
        tag("h2", "The table"),
        result.table().html(SHOWN_CATEGORIES),
        tag("p", f"{RESIDUALS} {sentences.chi_square(result)}"),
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
        tag("blockquote", _methods_paragraph(result)),
    ]
    return _page(f"Replicable test of {result.tester.property}", parts, result.protocol.text())


def _image(chart: Chart, draw: Draw) -> str:
    png = base64.b64encode(draw(chart)).decode()
    return f'<img alt="{escape(chart.title)}" src="data:image/png;base64,{png}">'


def _page(title: str, parts: Sequence[str], protocol: str) -> str:
    repeating = f"To repeat the test, save this text as a JSON file and open it. {SEED_WARNING}"
    body = "\n".join([*parts, tag("h2", "Protocol"), tag("p", repeating), tag("pre", protocol)])
    head = f'<meta charset="utf-8">{tag("title", title)}<style>{STYLE}</style>'
    return f'<!doctype html>\n<html lang="en"><head>{head}</head><body>\n{body}\n</body></html>\n'


def _methods_paragraph(result: Result) -> str:
    tester, protocol = result.tester, result.protocol
    opening = (
        f"We tested {tester.property} on {written(tester.domain.shape)} categories with Replicable "
        f"Explorer (statistic: {tester.statistic.name}, version {tester.statistic.version})."
    )
    if tester.promised_rho is not None:
        margin = when(tester.margin, f", with a margin of {tester.margin:.3g}")
        opening += (
            " Following “Replicable Distribution Testing” (arXiv:2507.02814), the threshold was drawn at "
            f"random from a shared seed ({protocol.seed}; protocol {protocol.fingerprint()}), for a "
            f"tolerance of ε = {tester.epsilon:.3g} in total variation distance{margin}. "
            f"{sentences.promise(result)}"
        )
    if sentences.has_promise(result) and tester.bounds:
        opening += f" {proved_errors(tester.bounds)}. The proof covers every distribution."
    elif sentences.has_promise(result):
        opening += " Each error rate has the same bound,"
        opening += " which is planned for the worst case and confirmed by simulation."
    others = sentences.rows, sentences.reason, sentences.headline, sentences.standing
    return " ".join(filter(None, [opening, *(part(result) for part in others)]))


def _of_comparison(comparison: Comparison, draw: Draw) -> str:
    headline, *others = comparison.summary()
    parts = [
        tag("h1", headline),
        *(tag("p", text) for text in others),
        _image(ranking_chart(comparison), draw),
        comparison.table().html(len(comparison.columns)),
    ]
    parts += [tag("p", f"Note: {note.text}") for note in comparison.warnings()]
    for index, (name, column) in enumerate(comparison.columns.items()):
        if result := column.result:
            body = _image(shares_chart(result.crosstab), draw) if index < MOST_PICTURED else ""
            body += tag("p", " ".join(result.summary()[:5])) + result.table().html(SHOWN_CATEGORIES)
            parts.append(f"<details>{tag('summary', f'{name}: {column.status}')}{body}</details>")
    return _page("Replicable comparison of two tables", parts, comparison.protocol.text())
