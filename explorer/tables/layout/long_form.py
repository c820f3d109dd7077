"""Give the columns their parts where each line is one observation, or one label with its count."""

from explorer.common import InputError
from explorer.common.labels import fold
from explorer.tables import limits
from explorer.tables.layout.choices import Choices
from explorer.tables.layout.columns import COUNT_NAME, Column, Layout, names_of
from explorer.tables.layout.roles import Candidate, are_named_apart, place_of_groups
from explorer.tables.questions import ColumnsNeeded


def long_layout(choices: Choices, count: Column | None) -> Layout:
    labels, group = choices.named or _remaining(choices, count), choices.group
    if choices.samples == 2 and not group and len(labels) == 2:
        group = _group_among(choices, labels, count)
        labels = [column for column in labels if column is not group]
    if choices.variables == len(labels) == 2 and not choices.named:
        labels = _groups_first(choices, labels)
    are_samples = choices.samples == 2 and len(choices.named) > 2 and not (group or count)
    if len(labels) != (1 if group else choices.needed) and not are_samples:
        raise _wrong_number(choices, count, is_open=not choices.named and len(labels) > choices.needed)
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


def _groups_first(choices: Choices, labels: list[Column]) -> list[Column]:
    """The first of two variables is shown as the groups."""
    if choices.first:
        return sorted(labels, key=lambda column: column is not choices.first)
    both = [Candidate(column.title, column.distinct) for column in labels]
    return labels[::-1] if place_of_groups(*both) == 1 else labels


def _group_among(choices: Choices, labels: list[Column], count: Column | None) -> Column | None:
    """Of two columns, the one that names the samples. None if each column is a sample."""
    both = [Candidate(column.title, column.distinct) for column in labels]
    share_labels = labels[0].distinct & labels[1].distinct and not are_named_apart(*both)
    if not count and (choices.named or share_labels):
        return None
    wanted = set(map(fold, choices.grid.options.groups))
    holding = [column for column in labels if wanted.intersection(map(fold, column.distinct))]
    if len(holding) == 1:
        return holding[0]
    if (place := place_of_groups(*both)) is not None:
        return labels[place]
    few = [column for column in labels if len(column.distinct) <= limits.SAMPLES]
    if len(few) == 1:  # the other has too many labels to be the groups
        return few[0]
    cure = f"of {names_of(labels)}, choose as the group column the one that names the samples"
    if count:
        raise choices.grid.refusal(f"{cure}.", "group_column", kind=ColumnsNeeded)
    cure += ", or choose both as samples."
    raise choices.grid.refusal(cure, "group_column", "columns", kind=ColumnsNeeded)


def _wrong_number(choices: Choices, count: Column | None, is_open: bool) -> InputError:
    wanted = "one column of labels" if choices.needed == 1 else "two columns of labels"
    also, settings = "any count column", ["columns", "count_column"]
    if count:
        wanted += f" beside the counts in {count.name!r}"
        also, settings = "the shape 'rows' or 'table' if those are not the counts", ["columns", "shape"]
    if choices.samples == 2 and not choices.group:
        wanted += ", or one and a group column, or a second file"
        settings.append("group_column")
    offered = names_of([column for column in choices.columns if column is not count] or choices.columns)
    message = f"this test needs {wanted}. Choose from {offered}, and {also}."
    return choices.grid.refusal(message, *settings, kind=ColumnsNeeded if is_open else InputError)
