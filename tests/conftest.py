import os

import numpy as np
import pytest
from hypothesis import settings

from explorer.workspace import resources

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=25, database=None)
settings.load_profile("seeded")


@pytest.fixture
def rng():
    return np.random.default_rng(2025)


@pytest.fixture
def data():
    """The path of a shipped data file."""
    return lambda name: resources.FOLDER / "data" / f"{name}.csv"
