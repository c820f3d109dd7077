"""What all reports share: one self-contained HTML file, in which every text is escaped."""

import base64
from collections.abc import Callable, Sequence
from html import escape

from explorer.analysis.plan_wording import SEED_WARNING
from explorer.charts.chart import Chart
from explorer.common.table import tag

SHOWN_CATEGORIES = 60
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


def image(chart: Chart, draw: Draw) -> str:
    png = base64.b64encode(draw(chart)).decode()
    return f'<img alt="{escape(chart.title)}" src="data:image/png;base64,{png}">'


def page(title: str, parts: Sequence[str], protocol: str) -> str:
    repeating = f"To repeat the test, save this text as a JSON file and open it. {SEED_WARNING}"
    body = "\n".join([*parts, tag("h2", "Protocol"), tag("p", repeating), tag("pre", protocol)])
    head = f'<meta charset="utf-8">{tag("title", title)}<style>{STYLE}</style>'
    return f'<!doctype html>\n<html lang="en"><head>{head}</head><body>\n{body}\n</body></html>\n'
