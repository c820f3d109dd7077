"""What the interval and the agreement add to `test`: python -m tests.benchmarks.command"""

import subprocess
import sys
import tempfile
import timeit
from pathlib import Path

import numpy as np

import explorer
from tests.benchmarks.settings import Setting, header, row

METHODS = "tuned", "paper", "classical", "sequential"
WHOLE = "import sys; from explorer.cli import main; sys.exit(main())"
WITHOUT = (
    "from explorer import Estimate; from explorer.analysis.analysis import Analysis; "
    f"Analysis.distance, Analysis.agreement = Estimate(0, 0, 0), None; {WHOLE}"
)


def seconds(program, words):
    command = [sys.executable, "-c", program, "test", *words]
    return min(
        timeit.repeat(lambda: subprocess.run(command, check=True, capture_output=True), number=1, repeat=3)
    )


def saved(tester, surplus, folder):
    """The words that name a protocol, and files of counts from a truth at ε/2."""
    rng, words = np.random.default_rng(0), ["--protocol", folder / "protocol.json"]
    family = "checkerboard" if tester.property == "independence" else "half"
    explorer.Protocol(tester, seed=0).save(words[1])
    for number, truth in enumerate(explorer.family(family, tester, tester.epsilon / 2)):
        counts = rng.multinomial(surplus * tester.rows, truth.ravel()).reshape(truth.shape)
        lines = [",".join(map(str, (*np.add(place, 1), count))) for place, count in np.ndenumerate(counts)]
        words.append(folder / f"{number}.csv")
        words[-1].write_text("\n".join([",".join([*"ab"[: truth.ndim], "count"]), *lines]))
    return [*words, "--count-column", "count", "--bins", "0"]


def main(folder):
    header("whole command ÷ the same without them", *METHODS)
    work = [(name, 1000) for name in ("uniformity", "identity", "closeness")]
    for name, n in [*work, ("independence", (5, 5)), ("independence", (40, 25))]:
        for surplus in (1, 2):
            ratios = []
            for method in METHODS:
                words = saved(Setting(name, n, 0.1, 0.1).plan(method), surplus, folder)
                ratios.append(f"{seconds(WHOLE, words) / seconds(WITHOUT, words):.2f}")
            row(f"{name}, n = {n}" + ", twice the rows" * (surplus > 1), *ratios)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        main(Path(name))
