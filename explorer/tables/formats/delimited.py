"""CSV and its kin.

pyarrow counts each chunk whose lines are all plain records. Any other chunk goes to the careful parser,
since pyarrow gives no line numbers and lets an open quote swallow the rows after it.
"""

import os
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import islice

import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

from explorer.common.labels import clean
from explorer.common.words import counted
from explorer.tables.formats.csv_parser import CODE_FENCE, Chunk, RecordParser, chunks, split
from explorer.tables.formats.decoding import utf8_pieces
from explorer.tables.formats.delimiters import DECLARATION, chosen_delimiter, likely_delimiter
from explorer.tables.formats.grid import LAST_ROWS, Grid, Header, Row
from explorer.tables.source import ReadOptions, Source

WORKERS = min(os.cpu_count() or 1, 8)  # each keeps two chunks in memory, hence the cap
TAIL_BYTES = 2**12  # where a chunk's last rows are sought first


class DelimitedGrid(Grid):
    delimiter: str

    def __init__(self, source: Source, options: ReadOptions, is_gzip: bool) -> None:
        super().__init__(source, options)
        self.source = source
        self.is_gzip = is_gzip
        start = next(self._chunks(options.header or 1), Chunk(1, 0, b"")).data
        self.starts_with_quote = start.startswith(b'"')
        if options.delimiter:
            self.delimiter = chosen_delimiter(options.delimiter, self)
        else:
            self.delimiter = likely_delimiter(start, self, default="," if source.path else "\t")
        name = "TSV" if self.delimiter == "\t" else "CSV"
        self.format = "pasted" if source.path is None else f"{name} (gzip)" if is_gzip else name

    def rows(self) -> Generator[Row, None, None]:
        parser = RecordParser(self, self.delimiter)
        for chunk in self._chunks(1):
            for line, cells in parser.parse(chunk):
                row = Row(line, list(map(clean, cells)))
                if any(row.cells) and not (line == 1 and _is_wrapping(row)):
                    yield row
        parser.finish()

    def tallies(self, header: Header, columns: Sequence[int]) -> Generator[pa.Table, None, None]:
        parser, self.last_rows = RecordParser(self, self.delimiter), []
        count_plain = partial(self._count_plain, width=len(header.cells), columns=columns)
        for chunk, tally in _mapped_ahead(count_plain, self._chunks(header.body[0].line)):
            if tally is None or parser.open_record:
                yield self._count_carefully(parser.parse(chunk), header, columns)
            else:
                self.last_rows = [*self.last_rows, *self._last_rows(chunk)][-LAST_ROWS:]
                yield tally
        parser.finish()

    def check_width(self, row: Row, header: Header) -> None:
        if len(row.cells) == len(header.cells):
            return
        named = max(Row(0, header.cells).filled or header.body[0].filled) + 1
        if len(row.cells) < named or "".join(row.cells[named:]).strip():
            model = f"the header on line {header.line}" if header.line else "the first row"
            cause = f"the row has {counted(len(row.cells), 'cell')}, but {model} has {named}"
            mend = f"Mend the row (a cell with {self.delimiter!r} in it needs quotes)"
            message = f"{cause}. {mend}, or choose the delimiter or the header line."
            if named == 1:
                message += " If it is all one column, choose a delimiter that does not occur in it."
            elif len(row.cells) == 1:
                message += " If it is a footnote, delete it."
            raise self.refusal(message, "delimiter", "header", line=row.line)

    def _chunks(self, first_line: int) -> Iterator[Chunk]:
        return chunks(utf8_pieces(self, self.is_gzip), self, first_line)

    def _last_rows(self, chunk: Chunk) -> list[list[str]]:
        """Each line is parsed by itself, so a quote that stays open shows as a line end in its cell."""
        size = TAIL_BYTES
        while len(lines := chunk.data[-size:].splitlines(True)) <= LAST_ROWS and size < len(chunk.data):
            size *= 8
        return [next(split([line.decode()], self.delimiter)) for line in lines[-LAST_ROWS:]]

    def _count_plain(self, chunk: Chunk, width: int, columns: Sequence[int]) -> pa.Table | None:
        names = [str(column) for column in range(width)]
        wanted = [names[column] for column in columns]
        reading = csv.ReadOptions(column_names=names, use_threads=False, block_size=len(chunk.data) + 1)
        parsing = csv.ParseOptions(delimiter=self.delimiter, ignore_empty_lines=width > 1)
        types = dict.fromkeys(wanted, pa.string())
        converting = csv.ConvertOptions(include_columns=wanted, column_types=types, check_utf8=False)
        try:
            table = csv.read_csv(pa.py_buffer(chunk.data), reading, parsing, converting)
        except pa.ArrowInvalid:
            return None
        ends_in_quote = "".join(self._last_rows(chunk)[-1]).endswith(("\r", "\n"))
        if table.num_rows != chunk.lines or ends_in_quote or self.delimiter == " ":
            return None
        tally = self.tally(table.columns)
        keys = tally.columns[:-1]
        if b'"' in chunk.data and any(map(_has_quote_after_space, keys)):
            return None  # pyarrow takes a quote after a space for text
        if width > 1 and pc.index(keys[0], "").as_py() >= 0:
            bare = self.delimiter.encode() * (width - 1)
            if chunk.data.startswith(bare) or any(end + bare in chunk.data for end in (b"\n", b"\r")):
                return None  # a row of bare delimiters is blank, not an empty label
        return tally

    def _count_carefully(self, rows: Iterable[Row], header: Header, columns: Sequence[int]) -> pa.Table:
        kept = []
        for row in rows:
            if "".join(row.cells).strip() or len(header.cells) == 1:
                self.check_width(row if row.cells else Row(row.line, [""]), header)
                kept.append(row)
        self.last_rows = [*self.last_rows, *(row.cells for row in kept[-LAST_ROWS:])][-LAST_ROWS:]
        return self.tally([pa.array([row.cell(key) for row in kept], pa.string()) for key in columns])


def _has_quote_after_space(cells: pa.ChunkedArray) -> bool:
    spaced = cells.filter(pc.starts_with(cells, " "))
    return bool(pc.any(pc.match_substring_regex(spaced, '^ +"')).as_py())


def _is_wrapping(row: Row) -> bool:
    return row.cell(0).startswith(CODE_FENCE.decode()) or bool(DECLARATION.fullmatch(row.cell(0)))


def _mapped_ahead(
    count: Callable[[Chunk], pa.Table | None], source: Iterable[Chunk]
) -> Iterator[tuple[Chunk, pa.Table | None]]:
    """Like Executor.map, which would hold the whole file in memory."""
    with ThreadPoolExecutor(WORKERS) as pool:
        started = ((chunk, pool.submit(count, chunk)) for chunk in source)
        waiting = deque(islice(started, 2 * WORKERS))
        while waiting:
            waiting.extend(islice(started, 1))
            chunk, future = waiting.popleft()
            yield chunk, future.result()
