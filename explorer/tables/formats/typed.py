"""Arrow's typed columns, from a Parquet file or from memory, with their values as text."""

import json
from abc import abstractmethod
from collections.abc import Callable, Generator, Sequence
from contextlib import closing
from decimal import Decimal
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from explorer.common.labels import clean, duration_label, label_of, standard
from explorer.common.words import quoted
from explorer.tables.formats.grid import Grid, Header, Row
from explorer.tables.formats.periods import period_label
from explorer.tables.source import Frame, ReadOptions

BLOCK_ROWS = 2**17  # much work for each call of pyarrow, in little memory
HEAD_BLOCK_ROWS = 1024  # one block covers the head
NANOSECONDS = {"s": 10**9, "ms": 10**6, "us": 10**3, "ns": 1}

Blocks = Generator[list[pa.Array], None, None]


class TypedGrid(Grid):
    fixed_header = 1
    schema: pa.Schema

    @abstractmethod
    def blocks(self, size: int, columns: Sequence[int]) -> Blocks:
        """These columns, at most `size` rows at a time."""

    def place(self, line: int) -> str:
        return f"row {line - 1}"

    def rows(self) -> Generator[Row, None, None]:
        yield Row(1, list(map(clean, self.schema.names)))
        line, columns = 1, range(len(self.schema))
        with closing(self.blocks(HEAD_BLOCK_ROWS, columns)) as blocks:
            for block in blocks:
                texts = [column.to_pylist() for column in self._texts(block, columns)]
                for cells in zip(*texts, strict=True):
                    line += 1
                    yield Row(line, list(map(clean, cells)))

    def tallies(self, header: Header, columns: Sequence[int]) -> Generator[pa.Table, None, None]:
        for field in map(self.schema.field, columns):
            if pa.types.is_nested(field.type):
                message = f"{quoted(field.name)} holds lists or records. Choose another column."
                raise self.refusal(message, "columns")
        with closing(self.blocks(BLOCK_ROWS, columns)) as blocks:
            for block in blocks:
                yield self.tally(self._texts(block, columns))

    def declared(self, column: int) -> dict[str, float | None]:
        kind = self.schema.field(column).type
        if not (pa.types.is_dictionary(kind) and kind.ordered):
            return {}
        with closing(self.blocks(BLOCK_ROWS, [column])) as blocks:
            texts = [text for (cells,) in blocks for text in _as_text(cells.dictionary).to_pylist()]
        return dict.fromkeys(filter(None, map(clean, texts)))

    def _texts(self, block: list[pa.Array], columns: Sequence[int]) -> list[pa.Array]:
        return [
            _periods_as_text(cells, frequency) if (frequency := _frequency(field)) else _as_text(cells)
            for cells, field in zip(block, map(self.schema.field, columns), strict=True)
        ]


class FrameGrid(TypedGrid):
    format = "Python"

    def __init__(self, frame: Frame, options: ReadOptions) -> None:
        super().__init__(frame, frame.settle(options))
        self.table, self.schema, self.may_have_totals = frame.table, frame.table.schema, frame.may_have_totals
        if self.table.num_columns == 1:
            self.counts_cure = "If they are counts, choose the shape 'counts'.", "shape"
        if not self.table.num_rows:
            raise self.refusal("it is empty. Check any filter that it came through.")

    def blocks(self, size: int, columns: Sequence[int]) -> Blocks:
        for batch in self.table.select(list(columns)).to_batches(size):
            yield batch.columns


def _frequency(field: pa.Field) -> str | None:
    """Of pandas' periods. Arrow has a type for them only once pandas has registered it."""
    metadata = field.metadata or {}
    if metadata.get(b"ARROW:extension:name") == b"pandas.period":
        return json.loads(metadata[b"ARROW:extension:metadata"])["freq"]
    return getattr(field.type, "freq", None)


def _periods_as_text(column: pa.Array, frequency: str) -> pa.Array:
    return _each_value(column.cast(pa.int64()), lambda ordinal: period_label(ordinal, frequency))


def _as_text(column: pa.Array) -> pa.Array:
    if pa.types.is_dictionary(column.type):
        return _as_text(column.dictionary).take(column.indices).fill_null("")
    if pa.types.is_nested(column.type):  # never labels, and not every one has a Python value
        return pc.if_else(column.is_valid(), "…", "")
    if pa.types.is_floating(column.type):
        return _floats_as_text(column).fill_null("")
    if pa.types.is_decimal(column.type):
        return _each_value(column.cast(pa.string()), lambda text: label_of(Decimal(text)))
    if pa.types.is_duration(column.type):
        unit = NANOSECONDS[column.type.unit]
        return _each_value(column.cast(pa.int64()), lambda units: duration_label(units * unit))
    try:
        text = column.cast(pa.string())
    except (pa.ArrowNotImplementedError, pa.ArrowInvalid):  # one faulty value fails its whole batch
        if pa.types.is_timestamp(column.type) and column.type.tz not in (None, "UTC"):  # an unknown zone
            return _as_text(column.cast(pa.timestamp(column.type.unit, "UTC")))
        text = pa.array(map(label_of, column.to_pylist()), pa.string())
    if pa.types.is_timestamp(column.type) or pa.types.is_time(column.type):
        return _each_value(text, standard)
    return text.fill_null("")


def _each_value(column: pa.Array, spell: Callable[[Any], str]) -> pa.Array:
    """Python spells only the distinct values."""
    values = column.unique().drop_null()
    texts = pa.array(map(spell, values.to_pylist()), pa.string())
    return texts.take(pc.index_in(column, values)).fill_null("")


def _floats_as_text(column: pa.Array) -> pa.Array:
    """Arrow writes the fewest digits that tell floats apart, so whole ones go by way of integers."""
    wide = column.cast(pa.float64())
    whole = pc.and_(pc.equal(pc.floor(wide), wide), pc.less_equal(pc.abs(wide), 2.0**53))
    integers = pc.if_else(whole, wide, None).cast(pa.int64())
    others = pc.if_else(pc.or_(whole, pc.is_nan(wide)), None, wide)
    if pa.types.is_float32(column.type):
        others = others.cast(column.type)  # or 0.1 would gain the digits of its rounding error
    return pc.coalesce(integers.cast(pa.string()), others.cast(pa.string()))
