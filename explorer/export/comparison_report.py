"""The report of a comparison of tables."""

from explorer.analysis.comparison import Comparison
from explorer.common.table import tag
from explorer.export.html import SHOWN_CATEGORIES, Draw, image, page
from explorer.sections.data.all_columns import ranking_chart
from explorer.sections.data.verdict import shares_chart

MOST_PICTURED = 30  # columns; the others have their tables only


def comparison_report(comparison: Comparison, draw: Draw) -> str:
    headline, *others = comparison.summary()
    parts = [
        tag("h1", headline),
        *(tag("p", text) for text in others),
        image(ranking_chart(comparison), draw),
        comparison.table().html(len(comparison.columns)),
    ]
    parts += [tag("p", f"Note: {note.text}") for note in comparison.warnings()]
    for index, (name, column) in enumerate(comparison.columns.items()):
        if result := column.result:
            body = image(shares_chart(result.crosstab), draw) if index < MOST_PICTURED else ""
            body += tag("p", " ".join(result.summary()[:5])) + result.counts_table().html(SHOWN_CATEGORIES)
            parts.append(f"<details>{tag('summary', f'{name}: {column.status}')}{body}</details>")
    return page("Replicable comparison of two tables", parts, comparison.protocol.text())
