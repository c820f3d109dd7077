"""The part of a saved experiment that holds the Your data page."""

import json
import os
from pathlib import Path
from typing import Annotated, Any

from msgspec import Meta, Struct

from explorer.analysis.labs import LabResult
from explorer.analysis.looks import TakenLook
from explorer.analysis.protocol import Protocol
from explorer.analysis.table_protocol import TableProtocol
from explorer.common import Note, checks
from explorer.common.documents import Document, require
from explorer.tables import Dataset, Reading, ReadOptions, Reference, Source
from explorer.tables.coding.coding import Coding
from explorer.tables.counting.all_columns import CountedColumns
from explorer.testers import METHOD_TITLES, is_sparse
from explorer.workspace.attempts import Attempt
from explorer.workspace.data_reference import DataReference
from explorer.workspace.data_settings import ColumnsSnapshot, DataSettings, Snapshot

Whole = Annotated[int, Meta(ge=0)]


class SavedSource(Struct):
    path: str | None = None
    text: str | None = None  # of pasted cells
    title: str | None = None  # in place of either

    @classmethod
    def of(cls, source: Source, folder: Path | None) -> "SavedSource":
        """With a `folder`, the path starts there."""
        if source.path is None:
            return cls(text=source.text, title=source.title)
        return cls(os.path.relpath(source.path, folder) if folder else str(source.path.absolute()))

    def source(self, folder: Path) -> Source:
        """A file that has moved along with the saved one is found beside it."""
        if self.path is None:
            return Source(text=self.text, title=self.title)
        path = folder / self.path  # a relative one starts at the saved file
        return Source(folder / path.name if not path.exists() and (folder / path.name).is_file() else path)


class SavedCounts(Struct):
    hashes: tuple[str, ...]
    codings: tuple[Coding, ...]
    counts: list[list[Whole]]  # for each sample; a table has its cells' counts, their rows and their columns
    sample_names: tuple[str, ...]
    readings: tuple[Reading, ...]
    notes: tuple[Note, ...]
    protocol: Document | None
    expected: Reference | None = None
    options: ReadOptions | None = None  # that it was read with; None for the present ones

    @classmethod
    def of(cls, snapshot: Snapshot) -> "SavedCounts":
        dataset, first = snapshot.dataset, snapshot.dataset.counts[0]
        arrays = (first.data, *first.coords) if is_sparse(first) else dataset.counts
        entries: dict[str, Any] = vars(dataset) | {"counts": [array.tolist() for array in arrays]}
        return cls(
            snapshot.hashes, **entries, protocol=_document(snapshot.protocol), options=snapshot.options
        )

    def dataset(self) -> Dataset:
        from scipy.sparse import coo_array

        shape = tuple(len(coding.labels) for coding in self.codings)
        arrays = [checks.counts(each) for each in self.counts]
        counts: Any = (coo_array((arrays[0], arrays[1:]), shape),) if len(shape) == 2 else tuple(arrays)
        fits = len(counts) == len(self.sample_names) and self.readings
        require(
            fits and all(each.shape == shape and each.sum() for each in counts),
            "Its counts do not fit its labels.",
        )
        return Dataset(self.codings, counts, self.sample_names, self.readings, self.notes, self.expected)


class SavedColumns(Struct):
    options: ReadOptions
    hashes: tuple[str, ...]
    tables: CountedColumns
    under_protocol: bool

    @classmethod
    def of(cls, snapshot: ColumnsSnapshot) -> "SavedColumns":
        return cls(snapshot.options, snapshot.hashes, snapshot.tables, snapshot.under_protocol)

    def snapshot(self, sources: tuple[Source, ...]) -> ColumnsSnapshot:
        tables = self.tables
        fits = len(self.hashes) == len(sources) and len(set(tables.names)) == len(tables.formats)
        sizes = {
            len(tables.names),
            len(tables.formats),
            *(len(each.counts) for each in tables.columns.values()),
        }
        coded = all(column.coding in tables.codings for column in tables.columns.values())
        require(
            fits and coded and len(sizes) == 1 and tables.columns and all(tables.rows),
            "Its counts do not fit its tables.",
        )
        return ColumnsSnapshot(sources, self.options, self.hashes, tables, self.under_protocol)


class SavedData(Struct):
    sources: list[SavedSource]
    options: ReadOptions
    n: tuple[int, ...]
    protocol: Document | None  # one that was opened; these nested files each have their own version
    method: str | None
    seed: Whole | None
    labs: list[Document]
    attempts: tuple[Attempt, ...]
    counted: SavedCounts | None
    table_protocol: Document | None = None
    counted_columns: SavedColumns | None = None
    looks: tuple[TakenLook, ...] = ()
    fresh_starts: tuple[str, ...] = ()
    is_epsilon_chosen: bool = True
    reference: DataReference | None = None  # None in files from when the page went by the experiment's

    @classmethod
    def of(cls, data: DataSettings, folder: Path | None) -> "SavedData":
        counted, columns = data.snapshot, data.counted_columns
        return cls(
            sources=[SavedSource.of(source, folder) for source in data.sources],
            options=data.options,
            n=tuple(size for size in data.n if isinstance(size, int)),
            protocol=_document(data.protocol),
            method=data.method,
            seed=data.seed,
            is_epsilon_chosen=data.is_epsilon_chosen,
            labs=[json.loads(lab.text()) for lab in data.labs if isinstance(lab, LabResult)],
            attempts=data.attempts,
            counted=SavedCounts.of(counted) if counted else None,
            table_protocol=_document(data.table_protocol),
            counted_columns=SavedColumns.of(columns) if columns else None,
            looks=data.looks,
            reference=data.reference,
            fresh_starts=data.fresh_starts,
        )

    def settings(self, folder: Path) -> DataSettings:
        sources, snapshot = tuple(each.source(folder) for each in self.sources), None
        if counted := self.counted:
            require(len(counted.hashes) == len(sources), "It needs one hash for each file.")
            options, dataset = counted.options or self.options, counted.dataset()
            snapshot = Snapshot(sources, options, counted.hashes, dataset, _protocol(counted.protocol))
        return DataSettings(
            sources=sources,
            options=self.options,
            n=self.n,
            protocol=_protocol(self.protocol),
            method=self.method and checks.choice(self.method, "method", METHOD_TITLES),
            seed=self.seed,
            is_epsilon_chosen=self.is_epsilon_chosen,
            labs=tuple(map(LabResult.recorded, self.labs)),
            table_protocol=TableProtocol.recorded(self.table_protocol) if self.table_protocol else None,
            snapshot=snapshot,
            counted_columns=self.counted_columns.snapshot(sources) if self.counted_columns else None,
            looks=self.looks,
            reference=(self.reference or DataReference()).checked(),
            fresh_starts=self.fresh_starts,
            attempts=self.attempts,
        )


def _document(protocol: Protocol | TableProtocol | None) -> Document | None:
    return json.loads(protocol.text()) if protocol else None


def _protocol(document: Document | None) -> Protocol | None:
    return Protocol.recorded(document) if document else None
