"""Counting one column of a large CSV, against pyarrow's own read and count.

Run as `python -m tests.benchmarks.reading`. It needs Linux, for the peak memory, and 2 GB of temporary space.
"""

import argparse
import multiprocessing
import re
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

from explorer.tables import ReadOptions, Source, read_dataset

BLOCK_ROWS = 100_000
CATEGORIES = 1000
REPEATS = 5


def write_file(path: Path, rows: int, quoting: str) -> None:
    generator = np.random.default_rng(0)
    labels = pa.array([f"cat{number}" for number in range(CATEGORIES)])
    block = pa.table(
        {
            "label": labels.take(generator.integers(CATEGORIES, size=BLOCK_ROWS)),
            "group": labels.take(generator.integers(10, size=BLOCK_ROWS)),
            "value": generator.integers(100_000, size=BLOCK_ROWS),
        }
    )
    text = pa.BufferOutputStream()
    csv.write_csv(block, text, csv.WriteOptions(include_header=False, quoting_style=quoting))
    with path.open("wb") as file:
        file.write(b"label,group,value\n")
        file.writelines([text.getvalue()] * (rows // BLOCK_ROWS))


def count_here(path: Path) -> int:
    options = ReadOptions(columns=("label",))
    return read_dataset([Source(path)], options, samples=1, variables=1, progress=lambda _: None).rows[0]


def count_with_pyarrow(path: Path) -> int:
    table = csv.read_csv(path, convert_options=csv.ConvertOptions(include_columns=["label"]))
    return pc.sum(pc.value_counts(table["label"]).field("counts")).as_py()


def median_seconds(path: Path, rows: int) -> np.ndarray:
    """The two take turns, so that a busy machine slows both."""
    seconds = []
    for count in (count_here, count_with_pyarrow) * REPEATS:
        start = time.perf_counter()
        assert count(path) == rows
        seconds.append(time.perf_counter() - start)
    return np.median(np.reshape(seconds, (REPEATS, 2)), axis=0)


def peak_megabytes(path: Path) -> float:
    count_here(path)
    # getrusage would include the parent's peak.
    return int(re.findall(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[0]) / 1024


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--millions", type=int, default=10, help="rows timed; memory also takes ten times these"
    )
    millions = parser.parse_args().millions
    rows = millions * 10**6
    print("| Measure | Measured | Compared with | Ratio | Target |\n|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "rows.csv"
        for quoting, name in (("none", "plain"), ("needed", "quoted")):
            write_file(path, rows, quoting)
            ours, theirs = median_seconds(path, rows)
            measure = f"Time, {millions} million {name} rows"
            print(f"| {measure} | {ours:.2f} s | pyarrow: {theirs:.2f} s | {ours / theirs:.2f} | 1.5 |")
        peaks = []
        for size in (rows, 10 * rows):
            write_file(path, size, "none")
            with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as fresh:
                peaks.append(fresh.submit(peak_megabytes, path).result())
    small, large = peaks
    measure, base = f"Peak memory, {10 * millions} million rows", f"{millions} million: {small:.0f} MB"
    print(f"| {measure} | {large:.0f} MB | {base} | {large / small:.2f} | 1.5 |")


if __name__ == "__main__":
    main()
