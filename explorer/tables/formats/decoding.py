"""A text source as pieces of UTF-8, whatever its packing and encoding."""

import codecs
import gzip
import io
import re
import zlib
from collections.abc import Iterator
from itertools import chain

from explorer.tables import limits
from explorer.tables.formats.grid import Grid
from explorer.tables.source import Source

PIECE_BYTES = 2 * 2**20
SNIFFED_BYTES = 2**16
RATIO_KNOWN_BYTES = 2**26  # enough unpacked text to foresee the size of the rest
BYTE_ORDER_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",  # begins with UTF-16's mark, so it comes first
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
    codecs.BOM_UTF8: "utf-8",
}
CONTROL_BYTES = re.compile(rb"[\x01-\x08\x0e-\x19]")
DOCUMENT_START = re.compile(rb'\s*(%PDF|\{\\rtf|<\?xml|<!doctype|<html|<table|(\[\s*)?\{\s*"|\[\r?\n)', re.I)


def is_gzip(source: Source) -> bool:
    if source.path is None:
        return False
    with source.path.open("rb") as file:
        return file.read(2) == b"\x1f\x8b"


def utf8_pieces(source: Source, encoding: str | None, grid: Grid) -> Iterator[bytes]:
    """Before a UnicodeError, the text up to the fault is yielded, so that the caller knows its line."""
    pieces = _unpacked(source, grid)
    first = next(pieces, b"")
    encoding = "utf-8" if source.path is None else encoding or _evident_encoding(first)
    if encoding is None and not _is_table_text(first[:SNIFFED_BYTES]):
        raise grid.refusal("this is not a CSV, TSV, gzip, Excel or Parquet file. Save it as one of those.")
    decoder = _decoder(encoding, grid) if encoding else None
    for piece in chain([first], pieces, [b""]):
        if decoder is None:
            if piece.isascii():  # reads the same in every candidate, so the choice can wait
                yield piece
                continue
            encoding = _likely_encoding(piece)
            decoder = _decoder(encoding, grid)
            if encoding != "utf-8":
                grid.note(f"read as {encoding}. If letters look wrong, choose the encoding.", "encoding")
        try:
            yield decoder.decode(piece, final=not piece).encode().removeprefix(codecs.BOM_UTF8)
        except UnicodeDecodeError as error:
            yield error.object[: error.start].decode(encoding or "utf-8", "ignore").encode()
            raise


def _unpacked(source: Source, grid: Grid) -> Iterator[bytes]:
    with source.path.open("rb") if source.path else io.BytesIO(_pasted_bytes(source)) as file:
        size = file.seek(0, io.SEEK_END)
        file.seek(0)
        stream = gzip.GzipFile(fileobj=file) if is_gzip(source) else file
        try:
            while piece := stream.read(PIECE_BYTES):
                fraction = file.tell() / size
                foreseen = stream.tell() / fraction if stream.tell() > RATIO_KNOWN_BYTES else size
                if max(foreseen, stream.tell()) > limits.TEXT_BYTES:
                    raise grid.refusal(
                        f"it holds more than the limit of {limits.TEXT_BYTES / 1e9:g} GB of text. "
                        "Save labels with counts instead."
                    )
                grid.report(fraction)
                yield piece
        except (EOFError, zlib.error, gzip.BadGzipFile) as error:
            raise grid.refusal("the gzip file is damaged or cut short. Get a new copy.") from error


def _pasted_bytes(source: Source) -> bytes:
    return (source.text or "").encode(errors="replace")


def _decoder(encoding: str, grid: Grid) -> codecs.IncrementalDecoder:
    try:
        "a".encode(encoding)  # unlike the registry, this refuses codecs such as "hex"
        return codecs.getincrementaldecoder(encoding)()
    except (LookupError, ValueError) as error:
        message = f"the encoding {encoding!r} is unknown. Try utf-8, utf-16 or windows-1252."
        raise grid.refusal(message, "encoding") from error


def _evident_encoding(start: bytes) -> str | None:
    for mark, encoding in BYTE_ORDER_MARKS.items():
        if start.startswith(mark):
            return encoding
    start = start[:SNIFFED_BYTES]
    even, odd = start[::2].count(0), start[1::2].count(0)
    if max(even, odd) > len(start) / 8 + 10 * min(even, odd):
        return "utf-16-be" if even > odd else "utf-16-le"
    return None


def _is_table_text(start: bytes) -> bool:
    return len(CONTROL_BYTES.findall(start)) <= len(start) / 50 and not DOCUMENT_START.match(start)


def _likely_encoding(piece: bytes) -> str:
    text = codecs.getincrementaldecoder("utf-8")("replace").decode(piece)
    faults = text.count("\ufffd") - piece.count("\ufffd".encode())
    non_ascii = len(text) - len(text.encode("ascii", "ignore"))
    if faults <= non_ascii / 3:
        return "utf-8"  # if damaged, it is refused at the faulty line
    # Detectors misjudge a few accents among Latin letters, so they are asked only about other scripts.
    words = [run for run in re.findall(rb"[\x80-\xff]{3,}", piece) if run.strip(run[:1])]  # not "€€€"
    if sum(map(len, words)) > non_ascii / 2:
        from charset_normalizer import from_bytes

        if match := from_bytes(piece[: piece.rfind(b"\n") + 1] or piece).best():
            return match.encoding
    return "windows-1252"
