"""One column of labels beside several of counts."""

from explorer.tables.layout.choices import Choices
from explorer.tables.layout.columns import Column, Layout, lists_each_once, look_like_ratings


def cross_table(choices: Choices) -> Layout | None:
    is_chosen = choices.shape == "table"
    if choices.named_as_count and not is_chosen:
        return None
    label, counts = _label_and_counts(choices) if choices.needed == 2 and choices.used else (None, [])
    if label and not is_chosen:
        counts = _plausible_counts(choices, label, counts)
    if label and len(counts) >= 2:
        shape = "table" if choices.variables == 2 or is_chosen else "counts"
        if choices.shape or not look_like_ratings(counts):
            return Layout(shape, (label,), tuple(counts), unsure=not choices.shape)
        if not choices.named:
            raise choices.ambiguous("it could be a cross-table, or one row per observation")
    if is_chosen:
        cause = "a cross-table needs row labels and two or more columns of counts"
        cure = "Choose the shape 'rows' or 'counts', or the count column."
        message = f"{cause}, and gives two samples or two variables. {cure}"
        raise choices.grid.refusal(message, "shape", "count_column")
    return None


def _label_and_counts(choices: Choices) -> tuple[Column, list[Column]]:
    """One chosen column holds the labels, and several hold the counts."""
    used, named = choices.used, choices.named
    if len(used) > 3 and used[0].is_id and not used[1].is_numeric:
        used = used[1:]
    texts = [column for column in used if not column.is_numeric]
    label = texts[0] if len(texts) == 1 else used[0]
    if len(named) > 1:
        are_counts = label not in named and all(column.is_numeric for column in named)
        return label, named if are_counts else []
    label = named[0] if named else label
    return label, [column for column in used if column is not label]


def _plausible_counts(choices: Choices, label: Column, counts: list[Column]) -> list[Column]:
    """Without any percentages beside them. Empty unless the whole looks like a table."""
    counts = [column for column in counts if not column.is_share]
    unlike_labels = label.is_id or (label.is_numeric and not label.is_scale)
    if label.title and unlike_labels and not choices.shape:
        return []
    return counts if all(column.is_numeric for column in counts) and lists_each_once([label]) else []
