"""The part of a saved experiment that holds the Your data page."""

import json
from pathlib import Path
from typing import Annotated, Any

from msgspec import Meta, Struct

from explorer.analysis.labs import LabResult
from explorer.analysis.protocol import Protocol
from explorer.analysis.table_protocol import TableProtocol
from explorer.common import Note, checks
from explorer.common.documents import Document, require
from explorer.tables import Dataset, Reading, ReadOptions, Reference, Source
from explorer.tables.edges import FixedBins
from explorer.testers import METHOD_TITLES, is_sparse
from explorer.workspace.data_settings import Attempt, DataSettings, Snapshot

Whole = Annotated[int, Meta(ge=0)]


class SavedSource(Struct):
    path: str | None = None
    text: str | None = None  # of pasted cells

    def source(self, folder: Path) -> Source:
        """A file that has moved along with the saved one is found beside it."""
        if self.path is None:
            return Source(text=self.text)
        path = folder / self.path  # a relative one starts at the saved file
        return Source(folder / path.name if not path.exists() and (folder / path.name).is_file() else path)


class SavedCounts(Struct):
    hashes: tuple[str, ...]
    labels: tuple[tuple[str, ...], ...]
    counts: list[list[Whole]]  # for each sample; a table has its cells' counts, their rows and their columns
    sample_names: tuple[str, ...]
    variable_names: tuple[str, ...]
    readings: tuple[Reading, ...]
    notes: tuple[Note, ...]
    protocol: Document | None
    expected: Reference | None = None
    bins: FixedBins = ()

    @classmethod
    def of(cls, snapshot: Snapshot) -> "SavedCounts":
        dataset, first = snapshot.dataset, snapshot.dataset.counts[0]
        arrays = (first.data, *first.coords) if is_sparse(first) else dataset.counts
        entries: dict[str, Any] = vars(dataset) | {"counts": [array.tolist() for array in arrays]}
        return cls(snapshot.hashes, **entries, protocol=_document(snapshot.protocol))

    def dataset(self) -> Dataset:
        from scipy.sparse import coo_array

        shape, arrays = tuple(map(len, self.labels)), [checks.counts(each) for each in self.counts]
        counts: Any = (coo_array((arrays[0], arrays[1:]), shape),) if len(shape) == 2 else tuple(arrays)
        fits = (
            len(counts) == len(self.sample_names) and len(shape) == len(self.variable_names) and self.readings
        )
        require(
            fits and all(each.shape == shape and each.sum() for each in counts),
            "Its counts do not fit its labels.",
        )
        return Dataset(
            self.labels,
            counts,
            self.sample_names,
            self.variable_names,
            self.readings,
            self.notes,
            self.expected,
            self.bins,
        )


class SavedData(Struct):
    sources: list[SavedSource]
    options: ReadOptions
    n: tuple[int, ...]
    protocol: Document | None  # one that was opened; these nested files each have their own version
    method: str | None
    seed: Whole
    labs: list[Document]
    attempts: tuple[Attempt, ...]
    counted: SavedCounts | None
    table_protocol: Document | None = None

    @classmethod
    def of(cls, data: DataSettings) -> "SavedData":
        sources = [
            SavedSource(str(each.path.absolute()) if each.path else None, each.text) for each in data.sources
        ]
        labs = [json.loads(lab.text()) for lab in data.labs if isinstance(lab, LabResult)]
        n, counted = (
            tuple(size for size in data.n if isinstance(size, int)),
            SavedCounts.of(data.snapshot) if data.snapshot else None,
        )
        return cls(
            sources,
            data.options,
            n,
            _document(data.protocol),
            data.method,
            data.seed,
            labs,
            data.attempts,
            counted,
            _document(data.table_protocol),
        )

    def settings(self, folder: Path) -> DataSettings:
        sources, snapshot = tuple(each.source(folder) for each in self.sources), None
        if counted := self.counted:
            require(len(counted.hashes) == len(sources), "It needs one hash for each file.")
            snapshot = Snapshot(
                sources, self.options, counted.hashes, counted.dataset(), _protocol(counted.protocol)
            )
        method = self.method and checks.choice(self.method, "method", METHOD_TITLES)
        labs = tuple(map(LabResult.recorded, self.labs))
        return DataSettings(
            sources,
            self.options,
            self.n,
            _protocol(self.protocol),
            method,
            self.seed,
            labs,
            TableProtocol.recorded(self.table_protocol) if self.table_protocol else None,
            snapshot,
            self.attempts,
        )


def _document(protocol: Protocol | TableProtocol | None) -> Document | None:
    return json.loads(protocol.text()) if protocol else None


def _protocol(document: Document | None) -> Protocol | None:
    return Protocol.recorded(document) if document else None
