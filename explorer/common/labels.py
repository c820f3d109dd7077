"""Labels are text, so that one value is one label whether a file, a frame or a mapping holds it."""

import re
import unicodedata
from contextlib import suppress
from datetime import datetime
from typing import Any

import numpy as np

INVISIBLE = re.compile("\x1b\\[[0-9;]*m|[\0\u200b\ufeff]")


def clean(cell: str) -> str:
    """Removes only the differences that cannot be seen."""
    if not (cell.isascii() and cell.isprintable()):
        cell = INVISIBLE.sub("", unicodedata.normalize("NFC", cell))
        cell = cell.replace("\r\n", "\n").replace("\r", "\n").replace("\xa0", " ")
    return cell.strip()


def label_of(value: Any) -> str:
    """A value as a Parquet file's cell is read: 1.0 is "1", True is "true", and a missing one is empty."""
    if isinstance(value, str):
        return clean(value)
    if isinstance(value, bool | np.bool_):
        return "true" if value else "false"
    if isinstance(value, float | np.floating):
        return _float_label(value)
    if isinstance(value, np.datetime64):
        value = value.astype("datetime64[us]").item()
    if value is None or type(value).__name__ in ("NAType", "NaTType", "MaskedConstant"):
        return ""
    if isinstance(value, datetime):
        return str(value.replace(tzinfo=None)).removesuffix(" 00:00:00")
    if isinstance(value, tuple):
        return ", ".join(map(label_of, value))
    if isinstance(value, bytes):
        with suppress(UnicodeDecodeError):
            value = value.decode()
    return clean(str(value))


def _float_label(value: Any) -> str:
    if value != value:
        return ""
    size = abs(float(value))
    if size <= 2**53 and size.is_integer():
        return str(int(value))
    if 1e-6 <= size < 1e10:  # where Arrow writes no exponent
        return np.format_float_positional(value)
    return np.format_float_scientific(value, trim="-", exp_digits=1)
