import compileall
import gc
import os
from pathlib import Path

import numpy as np
import pytest
from hypothesis import settings

from explorer.workspace import resources

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=25, database=None)
settings.load_profile("seeded")


def pytest_configure(config):
    if not hasattr(config, "workerinput"):  # once, before the parallel workers start
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # the workers already fill every core
        for name in ("MALLOC_MMAP_THRESHOLD_", "MALLOC_TRIM_THRESHOLD_"):
            os.environ.setdefault(name, "256000000")  # glibc then reuses the memory of large arrays
        compileall.compile_dir(Path(__file__).parents[1] / "explorer", quiet=1)  # for the programs they start


def pytest_collection_finish():
    gc.freeze()  # spares each garbage collection a walk over the libraries and the tests


@pytest.fixture
def rng():
    return np.random.default_rng(2025)


@pytest.fixture
def data():
    """The path of a shipped data file."""
    return lambda name: resources.FOLDER / "data" / f"{name}.csv"
