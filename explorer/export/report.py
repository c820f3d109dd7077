"""One self-contained HTML file for a verdict. Every text in it is escaped."""

import base64
from collections.abc import Sequence
from html import escape

from explorer.analysis import sentences
from explorer.analysis.comparison import Comparison
from explorer.analysis.plan_wording import SEED_WARNING
from explorer.analysis.result import Result
from explorer.charts.chart import Chart
from explorer.common.table import tag
from explorer.common.words import when, written
from explorer.sections.view import View

SHOWN_CATEGORIES = 60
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


def report(result: Result, view: View, plots: Sequence[bytes]) -> str:
    """`plots` holds a PNG image for each of the view's charts."""
    standing = sentences.standing(result)
    parts = [
        tag("h1", view.headline),
        when(standing, f"<p>{tag('strong', standing)}</p>"),
        tag("p", view.detail),
        *(tag("p", f"Note: {note.text}") for note in result.warnings()),
        *images(view.charts, plots),
        tag("h2", "The table"),
        result.table().html(SHOWN_CATEGORIES),
        tag("p", f"{RESIDUALS} {sentences.chi_square(result)}"),
        *(
            [tag("h2", "Each pair of groups"), result.pairs_table().html(len(result.pairs))]
            if result.pairs
            else []
        ),
        *(
            [
                tag("h2", "The looks under this protocol"),
                result.looks_table().html(len(result.earlier_looks) + 1),
            ]
            if result.earlier_looks
            else []
        ),
        tag("h2", "What was read"),
        f"<ul>{''.join(tag('li', line) for line in sentences.what_was_read(result))}</ul>",
        tag("h2", "Methods"),
        tag("blockquote", methods_paragraph(result)),
    ]
    return page(f"Replicable test of {result.tester.property}", parts, result.protocol.text())


def images(charts: Sequence[Chart], plots: Sequence[bytes]) -> list[str]:
    return [
        f'<img alt="{escape(chart.title)}" src="data:image/png;base64,{base64.b64encode(png).decode()}">'
        for chart, png in zip(charts, plots, strict=True)
    ]


def page(title: str, parts: Sequence[str], protocol: str) -> str:
    repeating = f"To repeat the test, save this text as a JSON file and open it. {SEED_WARNING}"
    body = "\n".join([*parts, tag("h2", "Protocol"), tag("p", repeating), tag("pre", protocol)])
    head = f'<meta charset="utf-8">{tag("title", title)}<style>{STYLE}</style>'
    return f'<!doctype html>\n<html lang="en"><head>{head}</head><body>\n{body}\n</body></html>\n'


def methods_paragraph(result: Result) -> str:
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
    if sentences.has_promise(result):
        opening += (
            " Each error rate has the same bound, which is planned for the worst case and confirmed by "
        )
        opening += "simulation."
    others = sentences.rows, sentences.reason, sentences.headline, sentences.standing
    return " ".join(filter(None, [opening, *(part(result) for part in others)]))


def comparison_report(comparison: Comparison, ranking: str, details: dict[str, str]) -> str:
    """`ranking` and each column's `details` are images, as HTML."""
    headline, *others = comparison.summary()
    parts = [
        tag("h1", headline),
        *(tag("p", text) for text in others),
        ranking,
        comparison.table().html(len(comparison.columns)),
    ]
    parts += [tag("p", f"Note: {note.text}") for note in comparison.warnings()]
    for name, column in comparison.columns.items():
        if result := column.result:
            body = (
                details.get(name, "")
                + tag("p", " ".join(result.summary()[:5]))
                + result.table().html(SHOWN_CATEGORIES)
            )
            parts.append(f"<details>{tag('summary', f'{name}: {column.status}')}{body}</details>")
    return page("Replicable comparison of two tables", parts, comparison.protocol.text())
