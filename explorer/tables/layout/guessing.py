"""Work out the layout that the options leave open, or refuse where it is ambiguous."""

from dataclasses import replace

from explorer.common import InputError
from explorer.tables.formats.grid import Grid
from explorer.tables.labels import is_total
from explorer.tables.layout.columns import (
    COUNT_HINT,
    COUNT_NAME,
    MOST_SCALE_POINTS,
    Column,
    Layout,
    are_crossed,
    find_column,
    lists_each_once,
    look_like_ratings,
    names_of,
    repeats,
)

FITS = ((1, 1), (1, 2), (2, 1))  # the numbers of samples and variables that can be read
BESIDE_N = {"Y", "J", "O", "S"}  # "N" is then no or north, not a count


class Guesser:
    """`samples` and `variables` are what this one source must give. Two samples stand for two or more."""

    def __init__(self, grid: Grid, columns: list[Column], samples: int, variables: int) -> None:
        self.grid, self.columns, self.shape = grid, columns, grid.options.shape
        self.samples, self.variables = samples, variables
        self.named = [find_column(grid, columns, name, "columns") for name in grid.options.columns]
        self.count = self._chosen(grid.options.count_column, "count_column")
        self.group = self._chosen(grid.options.group_column, "group_column")
        chosen = [column for column in (*self.named, self.count, self.group) if column]
        self.free = [column for column in columns if column not in chosen and any(column.cells)]
        if len(self.free) + len(self.named) > 1:
            self.free = [column for column in self.free if not column.is_remark] or self.free
        self.used = [column for column in columns if column in self.free or column in chosen]
        self.needed = 1 if self.group else samples * variables  # label columns
        if len(set(chosen)) < len(chosen):
            raise grid.refusal("one column is chosen twice. Choose different columns.", "columns")
        if self.group and samples == 1:
            message = "a group column only splits one file into samples. Leave it out."
            raise grid.refusal(message, "group_column")
        if self.count and self.shape == "rows":
            message = "one row per observation has no count column. Leave out the shape or the count column."
            raise grid.refusal(message, "shape", "count_column")

    def layout(self) -> Layout:
        if self.count or self.shape == "rows":
            return self._long(self.count)
        unchosen = [column for column in self.columns if column not in (*self.named, self.group)]
        named_counts = [column for column in unchosen if COUNT_NAME.fullmatch(column.title)]
        if any(column.is_numeric and column.title in BESIDE_N for column in unchosen):
            named_counts = [column for column in named_counts if column.title != "N"]
        named_counts = [c for c in named_counts if c.is_numeric or not c.distinct or len(c.title) > 1]
        if self.shape == "table" or len(named_counts) != 1:
            if wide := self._wide():
                return wide
            if self.shape == "table":
                cause = "a cross-table needs row labels and two or more columns of counts"
                cure = "Choose the shape 'rows' or 'counts', or the count column."
                message = f"{cause}, and gives two samples or two variables. {cure}"
                raise self.grid.refusal(message, "shape", "count_column")
        if len(named_counts) == 1 and len(self.columns) > 1:
            return self._long(named_counts[0])
        return self._without_count_name()

    def _chosen(self, name: str | None, setting: str) -> Column | None:
        return find_column(self.grid, self.columns, name, setting) if name else None

    def _wide(self) -> Layout | None:
        """One column of labels beside several of counts."""
        if self.needed != 2 or not self.used:
            return None
        used = self.used
        if len(used) > 3 and used[0].is_id and not used[1].is_numeric:
            used = used[1:]
        texts = [column for column in used if not column.is_numeric]
        label = texts[0] if len(texts) == 1 else used[0]
        if len(self.named) == 1:
            label = self.named[0]
        counts = [column for column in used if column is not label]
        if len(self.named) > 1:
            if label in self.named or not all(column.is_numeric for column in self.named):
                return None
            counts = self.named
        if self.shape != "table":
            counts = [column for column in counts if not column.is_share]
            plausible = all(column.is_numeric for column in counts) and lists_each_once([label])
            unlike_labels = label.is_id or (label.is_numeric and not label.is_scale)
            if not plausible or (not self.shape and label.title and unlike_labels):
                return None
        if len(counts) < 2:
            return None
        if not self.shape and look_like_ratings(counts):
            if self.named:
                return None
            raise self._ambiguous("it could be a cross-table, or one row per observation")
        shape = "table" if self.variables == 2 or self.shape == "table" else "counts"
        return Layout(shape, (label,), tuple(counts), unsure=not self.shape)

    def _without_count_name(self) -> Layout:
        numeric = [c for c in self.free if c.is_numeric and not c.is_id]
        hinted = [column for column in numeric if COUNT_HINT.search(column.title)]
        numeric = hinted or [column for column in numeric if not column.is_share] or numeric
        for count in reversed(numeric):
            others = [c for c in self.used if c is not count and not c.is_share]
            keys = [*self.named, *filter(None, [self.group])] if self.named else others
            if len(keys) > self.needed + bool(self.group):
                keys = [column for column in keys if not column.is_id]
            if not keys or (not self.shape and any(column.title and column.is_id for column in keys)):
                continue
            is_list = lists_each_once(keys) and (hinted or self.shape or not look_like_ratings([count]))
            spare = [column for column in others if column not in keys]
            if is_list and spare and repeats(keys) and not (hinted or self.shape):
                # Observations of a large domain repeat as rarely as a careless list does.
                if any(column.title and column.is_id for column in spare):
                    break
                raise self._ambiguous(f"{count.name!r} may hold counts")
            if is_list or (self.shape and len(numeric) == 1):
                if len([column for column in numeric if column not in keys]) > 1:
                    raise self._ambiguous("several columns could hold the counts")
                return replace(self._long(count), unsure=not self.shape)
            if hinted or (count is numeric[-1] and are_crossed(others)):
                raise self._ambiguous(f"{count.name!r} may hold counts")
        if self.shape:
            raise self._ambiguous("it is not clear which column holds the counts")
        return self._checked_rows(self._long(None))

    def _checked_rows(self, layout: Layout) -> Layout:
        """Refuse to take the counts themselves for observations."""
        beside_list = any(not c.is_numeric and not c.is_id and lists_each_once([c]) for c in self.used)
        for column in layout.labels:
            varied = len(column.distinct) > MOST_SCALE_POINTS or lists_each_once([column])
            named_as_counts = COUNT_NAME.fullmatch(column.title) or is_total(column.title)
            only_texts_beside = beside_list and len(self.used) == 2 and not column.is_share
            if column.is_numeric and (named_as_counts or (varied and only_texts_beside)):
                raise self._ambiguous(f"{column.name!r} seems to hold counts, not labels")
        return layout

    def _long(self, count: Column | None) -> Layout:
        """One line for each observation or, with `count`, for each label."""
        labels, group = self.named or self._remaining(count), self.group
        if self.samples == 2 and not group and len(labels) == 2:
            first, second = labels
            if count or not (self.named or first.distinct & second.distinct):
                two_valued = [column for column in labels if len(column.distinct) == 2]
                if len(two_valued) != 1:
                    cure = f"of {names_of(labels)}, choose as the group column the one that names the samples"
                    if count:
                        raise self.grid.refusal(f"{cure}.", "group_column")
                    raise self.grid.refusal(f"{cure}, or choose both as samples.", "group_column", "columns")
                group = two_valued[0]
                labels = [column for column in labels if column is not group]
        are_samples = self.samples == 2 and len(self.named) > 2 and not (group or count)
        if len(labels) != (1 if group else self.needed) and not are_samples:
            raise self._wrong_number(count)
        return Layout("counts" if count else "rows", tuple(labels), (count,) if count else (), group)

    def _remaining(self, count: Column | None) -> list[Column]:
        labels = [column for column in self.free if column is not count]
        if count and len(labels) > self.needed:
            labels = [c for c in labels if not c.is_share and not COUNT_NAME.fullmatch(c.title)]
        if len(labels) > self.needed:
            labels = [column for column in labels if not column.is_id]
        return labels

    def _wrong_number(self, count: Column | None) -> InputError:
        wanted = "one column of labels" if self.needed == 1 else "two columns of labels"
        also, settings = "any count column", ["columns", "count_column"]
        if count:
            wanted += f" beside the counts in {count.name!r}"
            also, settings = "the shape 'rows' if those are no counts", ["columns", "shape"]
        if self.samples == 2 and not self.group:
            wanted += ", or one and a group column, or a second file"
            settings.append("group_column")
        offered = names_of([column for column in self.columns if column is not count] or self.columns)
        return self.grid.refusal(f"this test needs {wanted}. Choose from {offered}, and {also}.", *settings)

    def _ambiguous(self, cause: str) -> InputError:
        cure = "choose the count column and the columns of labels, or the shape 'rows', 'counts' or 'table'"
        message = f"{cause}. Of {names_of(self.columns)}, {cure}."
        return self.grid.refusal(message, "count_column", "columns", "shape")
