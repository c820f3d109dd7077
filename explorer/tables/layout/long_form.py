"""Give the columns their parts where each line is one observation, or one label with its count."""

from explorer.common import InputError
from explorer.tables.layout.choices import Choices
from explorer.tables.layout.columns import COUNT_NAME, Column, Layout, names_of


def long_layout(choices: Choices, count: Column | None) -> Layout:
    labels, group = choices.named or _remaining(choices, count), choices.group
    if choices.samples == 2 and not group and len(labels) == 2:
        group = _group_among(choices, labels, count)
        labels = [column for column in labels if column is not group]
    are_samples = choices.samples == 2 and len(choices.named) > 2 and not (group or count)
    if len(labels) != (1 if group else choices.needed) and not are_samples:
        raise _wrong_number(choices, count)
    return Layout("counts" if count else "rows", tuple(labels), (count,) if count else (), group)


def _remaining(choices: Choices, count: Column | None) -> list[Column]:
    labels = [column for column in choices.free if column is not count]
    if count and len(labels) > choices.needed:
        labels = [
            c for c in labels if not c.is_share and not (c.is_numeric and COUNT_NAME.fullmatch(c.title))
        ]
    if len(labels) > choices.needed:
        labels = [column for column in labels if not column.is_id]
    return labels


def _group_among(choices: Choices, labels: list[Column], count: Column | None) -> Column | None:
    """Of two columns, the one that names the samples. None if each column is a sample."""
    if not count and (choices.named or labels[0].distinct & labels[1].distinct):
        return None
    two_valued = [column for column in labels if len(column.distinct) == 2]
    if len(two_valued) == 1:
        return two_valued[0]
    cure = f"of {names_of(labels)}, choose as the group column the one that names the samples"
    if count:
        raise choices.grid.refusal(f"{cure}.", "group_column")
    raise choices.grid.refusal(f"{cure}, or choose both as samples.", "group_column", "columns")


def _wrong_number(choices: Choices, count: Column | None) -> InputError:
    wanted = "one column of labels" if choices.needed == 1 else "two columns of labels"
    also, settings = "any count column", ["columns", "count_column"]
    if count:
        wanted += f" beside the counts in {count.name!r}"
        also, settings = "the shape 'rows' or 'table' if those are not the counts", ["columns", "shape"]
    if choices.samples == 2 and not choices.group:
        wanted += ", or one and a group column, or a second file"
        settings.append("group_column")
    offered = names_of([column for column in choices.columns if column is not count] or choices.columns)
    return choices.grid.refusal(f"this test needs {wanted}. Choose from {offered}, and {also}.", *settings)
