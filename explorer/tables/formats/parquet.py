"""Parquet files, streamed."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from explorer.tables.formats.typed import Blocks, TypedGrid
from explorer.tables.source import ReadOptions, Source


class ParquetGrid(TypedGrid):
    format = "Parquet"

    def __init__(self, path: Path, options: ReadOptions) -> None:
        super().__init__(Source(path), options)
        self.path = path
        with self._file() as file:
            self.schema = file.schema_arrow

    def blocks(self, size: int, columns: Sequence[int]) -> Blocks:
        names, done = self.schema.names, 0
        chosen = [names[column] for column in columns] if len(set(names)) == len(names) else None
        with self._file() as file:
            for batch in file.iter_batches(size, columns=chosen):
                done += batch.num_rows
                self.report(done / file.metadata.num_rows)
                yield [batch.column(key) for key in chosen or columns]

    @contextmanager
    def _file(self) -> Iterator[pq.ParquetFile]:
        try:
            with self.path.open("rb") as file:  # Arrow takes only names in UTF-8
                # In nanoseconds, Spark's timestamps would wrap around after the year 2262.
                yield pq.ParquetFile(
                    file, pre_buffer=False, buffer_size=2**20, coerce_int96_timestamp_unit="us"
                )
        except MemoryError:  # Arrow's is an ArrowException too, but the file is whole
            raise
        except (pa.ArrowException, OSError) as error:
            raise self.refusal("the Parquet file is damaged or cut short. Get a new copy.") from error
