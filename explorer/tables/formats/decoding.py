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
from explorer.tables.source import ENCODINGS

PIECE_BYTES = 2 * 2**20  # much work for each call of pyarrow, in little memory
SAMPLE_BYTES = 2**14  # as much as chardet scores; damage further on is refused at its line
RATIO_KNOWN_BYTES = 2**26  # enough unpacked text to foresee the size of the rest
UNICODE = ("utf-8-sig", "utf-16", "utf-32", *(name for name in ENCODINGS if name.startswith("utf")))
# With a second one-byte code page, such as cp1251, chardet misreads short Western files: "café", "£5".
DETECTED = ("ascii", *UNICODE, "cp1252", "cp932", "euc_jis_2004", "gb18030", "big5hkscs", "cp949")
NOT_ASCII = re.compile(rb"[\x80-\xff]")
NO_TABLE = "this is not a CSV, TSV, gzip, Excel, Parquet, SPSS or Stata file. Save it as one of those."
# tar, bzip2, xz, Zstandard, 7-Zip and RAR, and what is left packed once gzip is undone
ARCHIVE_START = re.compile(
    rb".{257}ustar[ \0]|BZh\d1AY&SY|\xfd7zXZ|\x28\xb5\x2f\xfd|7z\xbc\xaf|Rar!\x1a|PK\x03\x04|\x1f\x8b", re.S
)
DOCUMENT_START = re.compile(rb'\s*(%PDF|\{\\rtf|<\?xml|<!doctype|<html|<table|(\[\s*)?\{\s*"|\[\r?\n)', re.I)


def utf8_pieces(grid: Grid, is_gzip: bool) -> Iterator[bytes]:
    """Before a UnicodeError, the text up to the fault is yielded, so that the caller knows its line."""
    chosen = grid.options.encoding if grid.source.path else "utf-8"
    pieces = _unpacked(grid, is_gzip)
    first = next(pieces, b"")
    if ARCHIVE_START.match(first):
        raise grid.refusal("it is an archive. Unpack it, and choose the file of data inside.")
    if not chosen and DOCUMENT_START.match(first):
        raise grid.refusal(NO_TABLE)
    encoding = chosen or "ascii"
    decoder = _decoder(encoding, grid)
    for piece in chain([first], pieces, [b""]):
        if not chosen and encoding == "ascii":
            if piece.isascii() and b"\0" not in piece:  # the same in every candidate, so the choice can wait
                yield piece
                continue
            piece += next(pieces, b"")  # it may have ended within its first accented letter
            encoding = _detected(piece, grid)
            decoder = _decoder(encoding, grid)
        try:
            yield decoder.decode(piece, final=not piece).encode().removeprefix(codecs.BOM_UTF8)
        except UnicodeDecodeError as error:
            yield error.object[: error.start].decode(encoding, "ignore").encode()
            raise


def _detected(data: bytes, grid: Grid) -> str:
    import chardet

    # Most leading ASCII is skipped, in steps that keep UTF-16 aligned. So is padding, which looks binary.
    sample = data[max(match.start() // 64 - 1, 0) * 64 :] if (match := NOT_ASCII.search(data)) else data
    size = min(len(sample.rstrip(b"\0\x1a")) or 1, SAMPLE_BYTES)
    guess = chardet.detect(sample, max_bytes=size, include_encodings=DETECTED, compat_names=False)
    if (encoding := guess["encoding"]) is None:
        raise grid.refusal(NO_TABLE)
    if encoding not in ("ascii", *UNICODE):
        grid.note(f"read as {ENCODINGS[encoding]}. If letters look wrong, choose the encoding.", "encoding")
    return encoding


def _unpacked(grid: Grid, is_gzip: bool) -> Iterator[bytes]:
    path, pasted = grid.source.path, grid.source.text or ""
    with path.open("rb") if path else io.BytesIO(pasted.encode(errors="replace")) as file:
        size = file.seek(0, io.SEEK_END)
        file.seek(0)
        stream = gzip.GzipFile(fileobj=file) if is_gzip else file
        try:
            while piece := stream.read(PIECE_BYTES):
                fraction = file.tell() / size
                foreseen = stream.tell() / fraction if stream.tell() > RATIO_KNOWN_BYTES else size
                if max(foreseen, stream.tell()) > limits.TEXT_BYTES:
                    limit = f"the limit of {limits.TEXT_BYTES / 1e9:g} GB of text"
                    raise grid.refusal(f"it holds more than {limit}. Save labels with counts instead.")
                grid.report(fraction)
                yield piece
        except (EOFError, zlib.error, gzip.BadGzipFile) as error:
            raise grid.refusal("the gzip file is damaged or cut short. Get a new copy.") from error


def _decoder(encoding: str, grid: Grid) -> codecs.IncrementalDecoder:
    try:
        "a".encode(encoding)  # unlike the registry, this refuses codecs such as "hex"
        codec = codecs.lookup(encoding)
    except (LookupError, ValueError) as error:
        message = f"the encoding {encoding!r} is unknown. Try utf-8, utf-16 or windows-1252."
        raise grid.refusal(message, "encoding") from error
    if codec.name != "ascii" and not codec.name.startswith("utf"):
        grid.encoding = codec.name
    return codec.incrementaldecoder()
