"""The groups of controls that several sections share."""

from explorer.testers import OPTIONS
from explorer.workspace.experiment import Experiment
from explorer.workspace.plan_settings import REFERENCES
from explorer.workspace.work import Work

PICTURE = "truth"  # of the truth; it stands among the controls
FOLDED = frozenset(
    {"method", *OPTIONS, "rows", "solve_for", "proved", "threshold", "marginals", "seed", "hold_seed", "runs"}
) - {"margin"}


def question_controls(experiment: Experiment) -> list[str]:
    """All of a plan but its rows and, unless a built-in reference needs it, its n."""
    names = ["property", "method", "epsilon", "rho"]
    names += [option.name for option in experiment.procedure.options]
    if experiment.kind.has_reference:
        names += ["reference", *experiment.reference_parameters]
        names += ["n"] if experiment.reference in REFERENCES else []
    return names


def data_controls(work: Work) -> list[str]:
    """For a test of the user's data, where a binomial goes by its trials."""
    experiment = work.experiment
    names = [*question_controls(experiment), "seed"]
    if experiment.reference == "binomial":
        names = ["trials" if name == "n" else name for name in names]
    return [*names, "fitted"] if experiment.kind.has_reference else names


def plan_controls(work: Work) -> list[str]:
    experiment = work.experiment
    names = [*question_controls(experiment), "rows", "solve_for"]
    if not experiment.kind.has_reference:
        names += experiment.kind.size_names
    if experiment.can_be_proved:
        names.append("proved")
    if experiment.has_own_law:
        names += ["law", "band_low", "band_high"]
    return names if experiment.threshold is None else [*names, "threshold"]


def lab_controls(work: Work) -> list[str]:
    """For simulated labs."""
    names = [*plan_controls(work), "threshold", "family", "distance", PICTURE, "seed"]
    return [*names, "marginals"] if work.experiment.has_marginals else names
