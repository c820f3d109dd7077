"""The report of a comparison of tables."""

from explorer.analysis.comparison import Comparison
from explorer.common.table import tag
from explorer.export.html import SHOWN_CATEGORIES, Draw, image, page
from explorer.sections.data.column_charts import overview
from explorer.sections.data.verdict import shares_chart

MOST_PICTURED = 30  # columns; the others have their tables only


def comparison_report(comparison: Comparison, draw: Draw) -> str:
    headline, *others = comparison.summary()
    parts = [
        tag("h1", headline),
        *(tag("p", text) for text in others),
        image(overview(comparison), draw),
        *(table.html(len(comparison.columns)) for table in comparison.tables_to_read()),
    ]
    parts += [tag("p", f"Note: {note.text}") for note in comparison.warnings()]
    for index, (name, column) in enumerate(comparison.measured.items()):
        if result := column.result:
            body = image(shares_chart(result.crosstab), draw) if index < MOST_PICTURED else ""
            told = [comparison.words.of_column(column), *result.summary()[2:5]]
            body += tag("p", " ".join(told)) + result.counts_table().html(SHOWN_CATEGORIES)
            title = f"{name}: {comparison.words.status(comparison.columns[name].status)}. {column.sentence}"
            parts.append(f"<details>{tag('summary', title)}{body}</details>")
    return page("Replicable comparison of tables", parts, comparison.protocol.text())
