"""SPSS and Stata files, whose values have labels. The library leaves out what they declare as missing."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyreadstat

from explorer.common.labels import label_of
from explorer.tables.formats.typed import Blocks, TypedGrid
from explorer.tables.source import ReadOptions, Source

READERS: dict[str, Any] = {"SPSS": pyreadstat.read_sav, "Stata": pyreadstat.read_dta}
MOST_CELLS = 2**22  # of one read: they arrive as Python objects


class LabelledGrid(TypedGrid):
    def __init__(self, path: Path, options: ReadOptions, format: str) -> None:
        super().__init__(Source(path), options)
        self.path, self.format = path, format
        _, self.about = self._read(metadataonly=True)
        self.schema = pa.schema([(name, pa.string()) for name in self.about.column_names])

    def blocks(self, size: int, columns: Sequence[int]) -> Blocks:
        names, done = [self.schema.names[column] for column in columns], 0
        while names:
            values, _ = self._read(usecols=names, row_offset=done, row_limit=size)
            if rows := len(values[names[0]]):
                done += rows
                self.report(done / max(self.about.number_rows or 0, done))
                yield [self._labels(name, values[name]) for name in names]
            if rows < size or done == self.about.number_rows:
                return
            # A compressed file is unpacked from its start each time, so the reads must be few.
            size = max(size, min(4 * size, MOST_CELLS // len(names)))

    def _labels(self, name: str, values: Sequence[Any]) -> pa.Array:
        given = self.about.variable_value_labels.get(name, {})
        uses = Counter(given.values())
        is_single = self.about.readstat_variable_types[name] == "float"
        labels = {}
        for value in set(values):
            code = label_of(np.float32(value) if is_single and isinstance(value, float) else value)
            label = given.get(value)
            labels[value] = code if not label else label if uses[label] == 1 else f"{label} ({code})"
        return pa.array([labels.get(value, "") for value in values], pa.string())

    def _read(self, **arguments: Any) -> tuple[dict[str, Any], Any]:
        try:
            with self.path.open("rb") as file:
                read = READERS[self.format]
                return read(file, output_format="dict", encoding=self.options.encoding, **arguments)
        except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError, ValueError, OverflowError) as error:
            cure = "Get a new copy, or choose the encoding."
            raise self.refusal(
                f"the {self.format} file cannot be read ({error}). {cure}", "encoding"
            ) from error
