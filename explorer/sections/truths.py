"""From an experiment to the truths that its simulated labs sample."""

from dataclasses import replace

from explorer.common import checks
from explorer.simulation import Cache, Truths
from explorer.workspace.experiment import MOST_RUNS, Experiment


def truths_of(experiment: Experiment, cache: Cache) -> Truths:
    runs = checks.whole(experiment.runs, "runs", "The number of runs", 2, MOST_RUNS)
    return experiment.truths(experiment.seed, runs, cache)


def located(experiment: Experiment, cache: Cache) -> Experiment:
    """With a plain distance in place of a worst case, which is quicker to find with the cache."""
    if not experiment.worst_for:
        return experiment
    return replace(experiment, distance=experiment.worst_distance(cache), worst_for="")
