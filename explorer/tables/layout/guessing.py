"""Work out the layout that the options leave open, or refuse where it is ambiguous."""

from dataclasses import replace

from explorer.common import InputError
from explorer.tables.layout.choices import Choices
from explorer.tables.layout.columns import (
    COUNT_HINT,
    COUNT_NAME,
    Column,
    Layout,
    are_crossed,
    lists_each_once,
    look_like_ratings,
    names_of,
    repeats,
)
from explorer.tables.layout.doubts import check_cells, check_observations, has_numbered_observations
from explorer.tables.layout.summaries import summary_layout
from explorer.tables.numbers import is_fractional

FITS = ((1, 1), (1, 2), (2, 1))  # the numbers of samples and variables that can be read
MOST_COLUMNS_OF_A_LIST = 3  # two of labels and their counts; a wider list must show itself as one
FEWEST_FRACTIONS = 3  # fewer could be slips among counts
BESIDE_N = {"Y", "J", "O", "S"}  # "N" is then no or north, not a count


def _has_fractions(column: Column) -> bool:
    return not column.is_short and sum(map(is_fractional, column.distinct)) >= FEWEST_FRACTIONS


class Guesser(Choices):
    def layout(self) -> Layout:
        if summary := summary_layout(self):
            return summary
        if self.count or self.shape == "rows":
            return self._long(self.count)
        check_cells(self)
        if has_numbered_observations(self):
            return self._long(None)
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
            raise self.ambiguous("it could be a cross-table, or one row per observation")
        shape = "table" if self.variables == 2 or self.shape == "table" else "counts"
        return Layout(shape, (label,), tuple(counts), unsure=not self.shape)

    def _without_count_name(self) -> Layout:
        numeric = [c for c in self.free if c.is_numeric and not c.is_id]
        hinted = [column for column in numeric if COUNT_HINT.search(column.title)]
        numeric = hinted or [column for column in numeric if not column.is_share] or numeric
        # Whoever picks a column out of many has observations, whose other numbers are only other variables.
        is_wide = bool(self.named) and not self.shape and len(self.used) > MOST_COLUMNS_OF_A_LIST
        for count in reversed(numeric):
            others = [c for c in self.used if c is not count and not c.is_share]
            keys = [*self.named, *filter(None, [self.group])] if self.named else others
            if len(keys) > self.needed + bool(self.group):
                keys = [column for column in keys if not column.is_id]
            has_ids = any(c.title and c.is_id and not (c in self.named and c.is_short) for c in keys)
            has_ids |= len(keys) > 1 and any(c.numbers_rows for c in keys)
            if not keys or (has_ids and not self.shape):
                continue
            if not (hinted or self.shape) and self._are_observations(keys, count, is_wide):
                continue
            is_list = lists_each_once(keys) and (hinted or self.shape or not look_like_ratings([count]))
            spare = [column for column in others if column not in keys]
            if is_list and spare and repeats(keys) and not (hinted or self.shape):
                # Observations of a large domain repeat as rarely as a careless list does.
                if is_wide or any(column.title and column.is_id for column in spare):
                    break
                raise self.ambiguous(f"{count.name!r} may hold counts")
            if is_list or (self.shape and len(numeric) == 1):
                if len([column for column in numeric if column not in keys]) > 1:
                    cause = f"{names_of(keys)} seldom repeats, as in a list"
                    raise self.ambiguous(f"{cause}, but several columns could hold the counts")
                return replace(self._long(count), unsure=not self.shape)
            if (hinted and not is_wide) or (count is numeric[-1] and are_crossed(others, fully=is_wide)):
                raise self.ambiguous(f"{count.name!r} may hold counts")
        if self.shape:
            raise self.ambiguous("it is not clear which column holds the counts")
        layout = self._long(None)
        check_observations(self, layout)
        return layout

    def _are_observations(self, keys: list[Column], count: Column, is_wide: bool) -> bool:
        """Measurements seldom repeat, so they only seem to be the labels of a list."""
        if not self.named:
            return len(keys) > self.needed + bool(self.group) or (
                _has_fractions(count) and len(keys) < self.needed
            )
        if _has_fractions(count):
            return True
        has_bins = bool(self.grid.options.bins)
        if is_wide and lists_each_once(keys):
            return has_bins or any(key.is_measured or _has_fractions(key) for key in keys)
        return has_bins and any(map(_has_fractions, keys))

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
