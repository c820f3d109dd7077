"""How the time of reading grows with the columns: python -m tests.benchmarks.columns"""

import tempfile
import timeit
from pathlib import Path

import numpy as np

from explorer.tables import ReadOptions, Source, read_dataset
from explorer.tables.counting.all_columns import read_columns
from tests.benchmarks.settings import header, row

ROWS, NARROW, WIDE = 250, 40, 400


def table(columns):
    """Letters and decimals in turn."""
    rng = np.random.default_rng(0)
    cells = [
        rng.normal(size=ROWS).round(3).astype(str) if column % 2 else rng.choice(list("abcd"), ROWS)
        for column in range(columns)
    ]
    lines = [[f"c{column}" for column in range(columns)], *zip(*cells, strict=True)]
    return "\n".join(map(",".join, lines))


def one_column(source):
    read_dataset([source], ReadOptions(columns=("c0",)), samples=1, variables=1)


def all_columns(source):
    read_columns([source, source], ReadOptions())


def seconds(read, path, columns):
    path.write_text(table(columns))
    return min(timeit.repeat(lambda: read(Source(path)), number=1, repeat=3))


if __name__ == "__main__":
    header("Reading for", f"{NARROW} columns", f"{WIDE} columns", f"Ratio (linear is {WIDE // NARROW})")
    with tempfile.TemporaryDirectory() as folder:
        for name, read in (("`test --column`", one_column), ("`compare`", all_columns)):
            narrow, wide = (seconds(read, Path(folder) / "table.csv", columns) for columns in (NARROW, WIDE))
            row(name, f"{narrow:.2f} s", f"{wide:.2f} s", f"{wide / narrow:.1f}")
