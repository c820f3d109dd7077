"""One self-contained HTML file for a verdict. Every text in it is escaped."""

import base64
from collections.abc import Iterable, Sequence
from html import escape

from explorer.analysis.analysis import Analysis
from explorer.analysis.plan_wording import SEED_WARNING, promised
from explorer.common.words import when, written
from explorer.views.view import View, cell_text

SHOWN_CATEGORIES = 20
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


def report(analysis: Analysis, view: View, plots: Sequence[bytes]) -> str:
    """`plots` holds a PNG image for each of the view's charts."""
    images = (
        f'<img alt="{escape(chart.title)}" src="data:image/png;base64,{base64.b64encode(png).decode()}">'
        for chart, png in zip(view.charts, plots, strict=True)
    )
    assert view.table
    parts = [
        _tag("h1", analysis.sentence()),
        _tag("p", view.detail),
        *(_tag("p", f"Note: {note.text}") for note in analysis.warnings()),
        *images,
        _tag("h2", "The categories that contribute most"),
        _table(view.table.columns, view.table.rows[:SHOWN_CATEGORIES]),
        _tag("h2", "What was read"),
        "<ul>",
        *(_tag("li", line) for line in [*what_was_read(analysis), analysis.rows_sentence()]),
        "</ul>",
        _tag("h2", "Methods"),
        _tag("blockquote", methods_paragraph(analysis)),
        _tag("h2", "Protocol"),
        _tag("p", f"To repeat the test, save this text as a JSON file and open it. {SEED_WARNING}"),
        _tag("pre", analysis.protocol.text()),
    ]
    title = _tag("title", f"Replicable test of {analysis.protocol.tester.property}")
    head = f'<meta charset="utf-8">{title}<style>{STYLE}</style>'
    body = "\n".join(parts)
    return f'<!doctype html>\n<html lang="en"><head>{head}</head><body>\n{body}\n</body></html>\n'


def what_was_read(analysis: Analysis) -> list[str]:
    lines = []
    for reading in analysis.dataset.readings:
        sheet = f", sheet {reading.sheet}" if reading.sheet else ""
        counts = f", counts in {reading.count_column}" if reading.count_column else ""
        groups = f", split by {reading.group_column}" if reading.group_column else ""
        header = f"header on line {reading.header_line}" if reading.header_line else "no header"
        columns = ", ".join(reading.columns[:4]) + when(len(reading.columns) > 4, "…")
        lines.append(
            f"{reading.name} ({reading.format}{sheet}; {header}): {reading.rows:,} observations of "
            f"{columns}{counts}{groups}; {reading.left_out:,} left out."
        )
    return [*lines, analysis.domain_note.text]


def methods_paragraph(analysis: Analysis) -> str:
    tester = analysis.protocol.tester
    opening = (
        f"We tested {tester.property} on {written(tester.domain.shape)} categories with Replicable "
        f"Explorer (statistic: {tester.statistic.name}, version {tester.statistic.version})."
    )
    if tester.promised_rho is not None:
        margin = when(tester.margin, f", with a margin of {tester.margin:.3g}")
        opening += (
            " Following “Replicable Distribution Testing” (arXiv:2507.02814), the threshold was drawn at "
            f"random from a shared seed ({analysis.protocol.seed}; protocol "
            f"{analysis.protocol.fingerprint()}). The test was planned for the worst case at a tolerance of "
            f"ε = {tester.epsilon:.3g} in total variation distance{margin}, so that the chance of different "
            "verdicts on two independent data sets, and each error rate, is at most "
            f"ρ = {promised(tester):.3g} on average over seeds."
        )
    return f"{opening} {analysis.rows_sentence()} {analysis.reason()} {analysis.sentence()}"


def _tag(name: str, text: str) -> str:
    return f"<{name}>{escape(text)}</{name}>"


def _table(columns: Sequence[str], rows: Iterable[Sequence[str | float]]) -> str:
    head = "".join(_tag("th", title) for title in columns)
    body = "".join(f"<tr>{''.join(_tag('td', cell_text(cell)) for cell in row)}</tr>" for row in rows)
    return f"<table><tr>{head}</tr>{body}</table>"
