"""Explore this data: from a verdict's counts to an experiment."""

import math
from dataclasses import replace

import numpy as np

from explorer.analysis.analysis import Analysis
from explorer.common import InputError
from explorer.testers import is_sparse
from explorer.workspace.experiment import NO_TEXT, Experiment
from explorer.workspace.law_settings import AS_PLANNED
from explorer.workspace.truth_settings import OWN

MOST_EXPLORED_CELLS = 1_000_000  # each becomes a Python float in the experiment, and is saved with it


def as_truth(analysis: Analysis, experiment: Experiment) -> Experiment:
    """The experiment whose truth is the data's own distribution."""
    analysis, tester = analysis.deciding, analysis.protocol.tester
    shape = tester.domain.shape
    if math.prod(shape) > MOST_EXPLORED_CELLS:
        raise InputError(f"A table of more than {MOST_EXPLORED_CELLS:,} cells is too large to explore.")
    dense = [counts.toarray() if is_sparse(counts) else counts for counts in analysis.counts]
    own = [
        np.pad(counts, [(0, max(short, 0)) for short in np.subtract(shape, counts.shape)]) for counts in dense
    ]
    result = experiment.edited(
        **analysis.protocol.settings() | {"fitted": 0},  # simulated labs fit nothing
        **NO_TEXT,
        **AS_PLANNED,
        own=tuple(tuple(each.ravel().astype(float).tolist()) for each in own),
        own_name=" and ".join(analysis.dataset.sample_names),
        family=OWN,
        distance=None,
    )
    if result.tester.rows != tester.rows:  # a protocol's rows may have been chosen
        result = result.edited(rows=tester.rows)
    return result if tester.fitted else replace(result, saved_tester=tester)
