"""From an experiment to the truths that its simulated labs sample."""

from collections.abc import Hashable

from explorer.common import checks
from explorer.simulation import Cache, Truths, digest
from explorer.simulation.truths.families import FAMILIES
from explorer.workspace.experiment import MOST_RUNS, Experiment
from explorer.workspace.truth_settings import OWN


def truths_of(experiment: Experiment, cache: Cache) -> Truths:
    tester, name = experiment.tester, experiment.family
    variant: Hashable = experiment.marginals
    if name == OWN:
        variant = digest(*experiment.own_truth)
    elif FAMILIES[tester.property][name].follows_plan:
        variant = tester.method, tester.rows, tester.epsilon
    key = tester.property, tester.domain.shape, digest(tester.domain.reference_bytes), name, variant
    runs = checks.whole(experiment.runs, "runs", "The number of runs", 2, MOST_RUNS)
    return Truths(experiment.path, key, experiment.seed, runs, cache)
