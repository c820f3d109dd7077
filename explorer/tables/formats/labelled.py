"""SPSS and Stata files, whose values have labels. The library leaves out what they declare as missing."""

import re
from collections import Counter
from collections.abc import Generator, Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyreadstat

from explorer.common.labels import clean, label_of
from explorer.common.words import counted, quoted
from explorer.tables import limits
from explorer.tables.formats.display_formats import conversion
from explorer.tables.formats.grid import Header, count_distinct, each_once
from explorer.tables.formats.spss_weight import weight_position
from explorer.tables.formats.typed import BLOCK_ROWS, Blocks, TypedGrid
from explorer.tables.source import ReadOptions, Source

READERS: dict[str, Any] = {"SPSS": pyreadstat.read_sav, "Stata": pyreadstat.read_dta}
MOST_CELLS = 2**22  # of one read: they arrive as Python objects
MOST_REPEATED_CELLS = 200_000_000  # bounds the time that weights add to a comparison
# The library decodes with iconv, which knows these by other names than Python does.
ICONV_NAMES = {
    "iso8859-1": "ISO-8859-1",
    "iso8859-2": "ISO-8859-2",
    "iso8859-15": "ISO-8859-15",
    "mac-roman": "MACINTOSH",
    "euc_jis_2004": "EUC-JP",
    "big5hkscs": "BIG5-HKSCS",
}
# No such file is in UTF-16 or UTF-32. In Windows-1255 and 1258, the library drops each text's last letter.
UNUSABLE_ENCODING = re.compile(r"utf.?(16|32)|125[58]", re.I)
UNWEIGHTED = "To count each case once, read it unweighted."


class LabelledGrid(TypedGrid):
    def __init__(self, path: Path, options: ReadOptions, format: str) -> None:
        super().__init__(Source(path), options)
        self.path, self.format = path, format
        if UNUSABLE_ENCODING.search(options.encoding or ""):
            cause = f"{format} files cannot be read as {options.encoding}"
            raise self.refusal(f"{cause}. Choose another encoding, or save it as CSV.", "encoding")
        _, self.about = self._read(metadataonly=True, user_missing=True)
        self.schema = pa.schema([(name, pa.string()) for name in self.about.column_names])
        types = self.about.readstat_variable_types
        self.numeric = [name for name in self.schema.names if types[name] != "string"]
        position = weight_position(path) if format == "SPSS" and not options.unweighted else None
        self.weight = None if position is None else self.schema.names.index(self.numeric[position])

    def blocks(self, size: int, columns: Sequence[int]) -> Blocks:
        names = [self.schema.names[column] for column in columns]
        for values in self._values(size, names):
            yield [self._cells(name, values[name]) for name in names]

    def tallies(self, header: Header, columns: Sequence[int]) -> Generator[pa.Table, None, None]:
        if self.weight is None:
            return super().tallies(header, columns)
        weight = self.schema.names[self.weight]
        if self.weight in columns and self.tally is not each_once:  # a comparison reads every column
            text = f"its weight {quoted(weight)} is read as a column, and was not applied besides."
            self.note(text, severity="routine")
            return super().tallies(header, columns)
        return self._weighted([self.schema.names[column] for column in columns], weight)

    def declared(self, column: int) -> dict[str, float | None]:
        name = self.schema.names[column]
        is_numeric, missing = name in self.numeric, self.about.missing_ranges.get(name, [])
        values = [
            value
            for value in self.about.variable_value_labels.get(name, {})
            if isinstance(value, str) != is_numeric  # Stata's missing values are letters
            and not any(span["lo"] <= value <= span["hi"] for span in missing)
        ]
        is_amount = is_numeric and not conversion(self.about.original_variable_types[name] or "")
        labels = self._labels(name, sorted(values))
        return {clean(label): float(value) if is_amount else None for value, label in labels.items()}

    def _weighted(self, names: list[str], weight: str) -> Generator[pa.Table, None, None]:
        cases, total = 0, 0.0
        for values in self._values(BLOCK_ROWS, [*names, weight]):
            weights = np.nan_to_num(np.array(values[weight], float))  # as in SPSS, a missing one is 0
            cases, total = cases + len(weights), total + weights.sum()
            if (weights < 0).any() or (weights % 1).any() or total > limits.OBSERVATIONS:
                cause = f"it is weighted by {quoted(weight)}, whose values are not all counts"
                raise self.refusal(f"{cause}, and a test needs those. {UNWEIGHTED}", "unweighted")
            cells = [self._cells(name, values[name]) for name in names]
            if self.tally is count_distinct:
                table = each_once(cells).set_column(len(cells), "times", [weights.astype(np.int64)])
                yield table.filter(weights > 0)
                continue
            if (total - cases) * len(names) > MOST_REPEATED_CELLS:
                cause = f"its weights add more than the limit of {MOST_REPEATED_CELLS:,} cells"
                raise self.refusal(
                    f"{cause}. Choose fewer columns, or test one. {UNWEIGHTED}", "unweighted", "columns"
                )
            yield from map(self.tally, _repeated(cells, weights))
        if not total:
            raise self.refusal(f"its weight {quoted(weight)} is 0 for every case. {UNWEIGHTED}", "unweighted")
        counts = f"{counted(cases, 'case')} count as {total:,.0f}"
        self.note(f"applied its weight {quoted(weight)}: {counts}. {UNWEIGHTED}", "unweighted")

    def _values(self, size: int, names: list[str]) -> Generator[dict[str, Any], None, None]:
        done = 0
        while names:
            values, _ = self._read(usecols=names, row_offset=done, row_limit=size)
            if rows := len(values[names[0]]):
                done += rows
                self.report(done / max(self.about.number_rows or 0, done))
                yield values
            if rows < size or done == self.about.number_rows:
                return
            # A compressed file is unpacked from its start each time, so the reads must be few.
            size = max(size, min(4 * size, MOST_CELLS // len(names)))

    def _cells(self, name: str, values: Sequence[Any]) -> pa.Array:
        labels = self._labels(name, set(values))
        return pa.array([labels.get(value, "") for value in values], pa.string())

    def _labels(self, name: str, values: Iterable[Any]) -> dict[Any, str]:
        given = self.about.variable_value_labels.get(name, {})
        uses = Counter(given.values())
        is_single = self.about.readstat_variable_types[name] == "float"
        convert = conversion(self.about.original_variable_types[name] or "")
        labels = {}
        for value in values:
            meant: object = np.float32(value) if is_single and isinstance(value, float) else value
            if convert and isinstance(value, int | float):
                with suppress(OverflowError, ValueError):  # a number that is no date stays a number
                    meant = convert(value)
            code, label = label_of(meant), given.get(value)
            labels[value] = code if not label else label if uses[label] == 1 else f"{label} ({code})"
        return labels

    def _read(self, **arguments: Any) -> tuple[dict[str, Any], Any]:
        try:
            with self.path.open("rb") as file:
                return READERS[self.format](
                    file,
                    output_format="dict",
                    encoding=ICONV_NAMES.get(self.options.encoding or "", self.options.encoding),
                    disable_datetime_conversion=True,  # it knows few formats, and wraps hours at 24
                    **arguments,
                )
        except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError, ValueError, OverflowError) as error:
            cure = "Get a new copy, or choose the encoding."
            raise self.refusal(
                f"the {self.format} file cannot be read ({error}). {cure}", "encoding"
            ) from error


def _repeated(columns: list[pa.Array], weights: np.ndarray) -> Blocks:
    """Each row as often as its weight says, in blocks that stay small however large a weight is."""
    ends, size = weights.cumsum(), min(BLOCK_ROWS, MOST_CELLS // len(columns))
    for start in range(0, int(ends[-1]), size):
        rows = ends.searchsorted(np.arange(start, min(start + size, ends[-1])), side="right")
        yield [column.take(rows) for column in columns]
