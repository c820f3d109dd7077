"""Parquet files, streamed, with their values as text."""

from collections.abc import Generator, Iterator, Sequence
from contextlib import contextmanager, suppress

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from explorer.common.words import quoted
from explorer.tables.formats.grid import Grid, Header, Row, count_distinct
from explorer.tables.labels import clean

BLOCK_ROWS = 2**17  # much work for each call of pyarrow, in little memory
HEAD_BLOCK_ROWS = 1024  # one block covers the head


class ParquetGrid(Grid):
    format = "Parquet"
    fixed_header = 1

    def place(self, line: int) -> str:
        return f"row {line - 1}"

    def rows(self) -> Generator[Row, None, None]:
        with self._file() as file:
            yield Row(1, list(map(clean, file.schema_arrow.names)))
            line = 1
            for batch in self._batches(file, HEAD_BLOCK_ROWS, None):
                for cells in zip(*(_as_text(column).to_pylist() for column in batch.columns), strict=True):
                    line += 1
                    yield Row(line, list(map(clean, cells)))

    def tallies(self, header: Header, columns: Sequence[int]) -> Generator[pa.Table, None, None]:
        with self._file() as file:
            schema = file.schema_arrow
            names = [schema.names[column] for column in columns]
            for column, name in zip(columns, names, strict=True):
                if pa.types.is_nested(schema.types[column]):
                    message = f"{quoted(name)} holds lists or records. Choose another column."
                    raise self.refusal(message, "columns")
            unique = len(set(schema.names)) == len(schema.names)
            for batch in self._batches(file, BLOCK_ROWS, names if unique else None):
                yield count_distinct([_as_text(batch.column(key)) for key in (names if unique else columns)])

    @contextmanager
    def _file(self) -> Iterator[pq.ParquetFile]:
        try:
            with pq.ParquetFile(self.source.path, pre_buffer=False, buffer_size=2**20) as file:
                yield file
        except (pa.ArrowException, OSError) as error:
            raise self.refusal("the Parquet file is damaged or cut short. Get a new copy.") from error

    def _batches(self, file: pq.ParquetFile, size: int, names: list[str] | None) -> Iterator[pa.RecordBatch]:
        done = 0
        for batch in file.iter_batches(size, columns=names):
            done += batch.num_rows
            self.report(done / file.metadata.num_rows)
            yield batch


def _as_text(column: pa.Array) -> pa.Array:
    if pa.types.is_dictionary(column.type):
        column = column.dictionary_decode()
    if pa.types.is_nested(column.type):  # never labels, and not every one has a Python value
        return pc.if_else(column.is_valid(), "…", "")
    if pa.types.is_floating(column.type):
        return _floats_as_text(column).fill_null("")
    try:
        text = column.cast(pa.string())
    except (pa.ArrowNotImplementedError, pa.ArrowInvalid):
        text = pa.array(map(_value_as_text, column.to_pylist()), pa.string())
    if pa.types.is_timestamp(column.type):
        text = pc.replace_substring_regex(text, r"(?: 00:00:00(?:\.0+)?|\.0+)(?:Z|[+-]\d{4})?$", "")
    return text.fill_null("")


def _floats_as_text(column: pa.Array) -> pa.Array:
    """Arrow writes the fewest digits that tell floats apart, so whole ones go by way of integers."""
    wide = column.cast(pa.float64())
    whole = pc.and_(pc.equal(pc.floor(wide), wide), pc.less_equal(pc.abs(wide), 2.0**53))
    integers = pc.if_else(whole, wide, None).cast(pa.int64())
    others = pc.if_else(pc.or_(whole, pc.is_nan(wide)), None, wide)
    if pa.types.is_float32(column.type):
        others = others.cast(column.type)  # or 0.1 would gain the digits of its rounding error
    return pc.coalesce(integers.cast(pa.string()), others.cast(pa.string()))


def _value_as_text(value: object) -> str:
    """One faulty value fails the cast of its whole batch, whose others must read as in any other batch."""
    if isinstance(value, bytes):
        with suppress(UnicodeDecodeError):
            return value.decode()
    return "" if value is None else str(value)
