"""The time until Explore's default plots are finished: python -m tests.benchmarks.finishing [PROPERTY]"""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

from explorer.testers import PROPERTIES
from explorer.workspace import experiment_file
from explorer.workspace.experiment import Experiment
from explorer.workspace.work import Work


def seconds(property, method, folder):
    """Of the whole `render` command, the less of two."""
    experiment_file.save(Work(Experiment().edited(property=property, method=method)), folder / "work.json")
    times = []
    while len(times) < 2 and sum(times) < 10:
        start = time.perf_counter()
        command = [sys.executable, "-m", "explorer", "render", folder / "work.json", folder / "page.png"]
        subprocess.run(command, check=True)
        times.append(time.perf_counter() - start)
    return min(times)


def main(properties):
    print("| seconds (× Tuned's) | tuned | paper | classical | sequential |\n|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        for name in properties:
            times = [
                seconds(name, method, Path(folder))
                for method in ("tuned", "paper", "classical", "sequential")
            ]
            print(f"| {name} |", *(f"{each:.1f} ({each / times[0]:.1f}) |" for each in times), flush=True)


if __name__ == "__main__":
    main(sys.argv[1:] or PROPERTIES)
