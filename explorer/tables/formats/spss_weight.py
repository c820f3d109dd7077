"""Which variable an SPSS file is weighted by, which pyreadstat does not tell.

The layout is that of the file header and the variable records in PSPP's "System File Format".
"""

import os
import struct
from pathlib import Path

HEADER_BYTES, LAYOUT_CODE_AT, WEIGHT_INDEX_AT = 176, 64, 76
VARIABLE_RECORD = 2


def weight_position(path: Path) -> int | None:
    """Among the numeric variables, from 0. The header counts records, of which a text takes several."""
    with path.open("rb") as file:
        header = file.read(HEADER_BYTES)
        order = "<" if header[LAYOUT_CODE_AT] else ">"
        (records,) = struct.unpack_from(f"{order}i", header, WEIGHT_INDEX_AT)
        is_numeric = []
        for _ in range(records):
            kind, width, has_label, missing_values = struct.unpack(f"{order}4i16x", file.read(32))
            if kind != VARIABLE_RECORD:
                return None
            (label_bytes,) = struct.unpack(f"{order}i", file.read(4)) if has_label else (0,)
            file.seek(label_bytes + -label_bytes % 4 + 8 * abs(missing_values), os.SEEK_CUR)
            is_numeric.append(width == 0)
    return sum(is_numeric) - 1 if is_numeric and is_numeric[-1] else None
