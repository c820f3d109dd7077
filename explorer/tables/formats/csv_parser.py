"""Cut UTF-8 text into chunks of whole lines, and chunks into records."""

import csv
import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import NamedTuple

import numpy as np

from explorer.common import InputError
from explorer.tables import limits
from explorer.tables.formats.furniture import without_footer
from explorer.tables.formats.grid import Grid, Row

LINE_END = re.compile(rb"\r\n?|\n")
CODE_FENCE = b"```"  # comes along when cells are copied from a chat


class Chunk(NamedTuple):
    line: int
    lines: int
    data: bytes


def chunks(pieces: Iterable[bytes], grid: Grid, first_line: int = 1) -> Iterator[Chunk]:
    """The text from `first_line` on, without the blank lines at its end."""
    line = 1
    try:
        for data in without_footer(_whole_lines(pieces), grid):
            if len(data) > limits.LINE_BYTES and not LINE_END.search(data, 0, limits.LINE_BYTES + 1):
                message = f"it is longer than the limit of {limits.LINE_BYTES >> 20} MiB. Save a row a line."
                raise grid.refusal(message, line=line)
            start = 0
            for line_end in islice(LINE_END.finditer(data), max(first_line - line, 0)):
                start, line = line_end.end(), line + 1
            if data := data[start:]:
                chunk = Chunk(line, _count_lines(data), data)
                line += chunk.lines
                yield chunk
    except UnicodeError as error:
        message = "the text is not in the encoding it was read in. Choose the encoding."
        raise grid.refusal(message, "encoding", line=line) from error


def _whole_lines(pieces: Iterable[bytes]) -> Iterator[bytes]:
    """Nothing is yielded that ends within a line, but for a line over the limit."""
    held = b""
    try:
        for piece in filter(None, pieces):
            cut = _after_last_line(held)
            if len(held) - cut > limits.LINE_BYTES + 1:
                yield held[:cut]
                yield held[cut:]
                return
            yield held[:cut]
            held = held[cut:] + piece
    except UnicodeError:
        yield held[: _after_last_line(held + b" ")]
        raise
    yield held.rstrip(b"\r\n\x1a").removesuffix(b"\n" + CODE_FENCE) + b"\n"


def _after_last_line(data: bytes) -> int:
    cut = data.rfind(b"\n") + 1
    return max(cut, data.rfind(b"\r", cut, -1) + 1)  # a final \r may be half of \r\n


def _count_lines(data: bytes) -> int:
    codes = np.frombuffer(data, np.uint8)
    ends = codes == ord("\n")
    if b"\r" in data:
        returns = codes == ord("\r")
        returns[:-1] &= ~ends[1:]
        ends |= returns
    return int(np.count_nonzero(ends))


def split(lines: Iterable[str], delimiter: str, *, strict: bool = False) -> Iterator[list[str]]:
    csv.field_size_limit(max(csv.field_size_limit(), 8 * limits.LINE_BYTES))
    return csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=strict)


class RecordParser:
    """The careful parser: it knows each record's line, and follows a quoted cell from chunk to chunk."""

    def __init__(self, grid: Grid, delimiter: str) -> None:
        self.grid = grid
        self.delimiter = delimiter
        self.open_record: Chunk | None = None

    def parse(self, chunk: Chunk) -> Iterator[Row]:
        if held := self.open_record:
            chunk = Chunk(held.line, held.lines + chunk.lines, held.data + chunk.data)
        lines = chunk.data.splitlines(keepends=True)
        # Only an open quote can draw the extra line into a record.
        reader = split(chain(map(bytes.decode, lines), ["\n"]), self.delimiter)
        self.open_record, start = None, 0
        for cells in reader:
            end = reader.line_num  # type: ignore[attr-defined]
            if end > len(lines):
                break
            if end - start > 1:
                self._check_quotes(lines[start:end], chunk.line + start)
            yield Row(chunk.line + start, cells)
            start = end
        if start < len(lines):
            self.open_record = Chunk(chunk.line + start, len(lines) - start, b"".join(lines[start:]))
            if len(self.open_record.data) > limits.LINE_BYTES:
                self.finish()

    def finish(self) -> None:
        if self.open_record:
            raise self._unclosed(self.open_record.line)

    def _check_quotes(self, lines: list[bytes], line: int) -> None:
        """A stray quote seems to be closed by the next cell's opening quote, but text follows that one."""
        try:
            next(split((re.sub(r'" +', '"', text.decode()) for text in lines), self.delimiter, strict=True))
        except csv.Error as error:
            raise self._unclosed(line) from error

    def _unclosed(self, line: int) -> InputError:
        return self.grid.refusal('a quote (") is opened and never closed. Close or remove it.', line=line)
