"""Explore this data: from a verdict's counts to an experiment."""

from dataclasses import replace

from explorer.analysis.analysis import Analysis
from explorer.common.errors import InputError
from explorer.workspace.experiment import NO_TEXT, OWN, Experiment

MOST_EXPLORED_CELLS = 1_000_000


def as_truth(found: Analysis, experiment: Experiment) -> Experiment:
    """The experiment whose truth is the data's own distribution."""
    tester = found.protocol.tester
    shape, counts = tester.statistic.domain.shape, found.counts
    if len(shape) == 2:
        if shape[0] * shape[1] > MOST_EXPLORED_CELLS:
            raise InputError(f"A table of more than {MOST_EXPLORED_CELLS:,} cells is too large to explore.")
        table = counts[0].copy()
        table.resize(shape)
        own = [table.toarray().ravel().tolist()]
    else:
        own = [each.tolist() + [0] * (shape[0] - len(each)) for each in counts]
    result = experiment.edited(
        **found.protocol.settings(),
        **NO_TEXT,
        own=tuple(tuple(map(float, each)) for each in own),
        own_name=" and ".join(found.dataset.sample_names),
        family=OWN,
        distance=None,
        page="explore",
    )
    if result.tester.rows != tester.rows:  # a protocol's rows may have been chosen
        result = result.edited(rows=tester.rows)
    return replace(result, saved_tester=tester)
