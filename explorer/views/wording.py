"""An experiment's settings as people read them."""

from explorer.analysis.plan_wording import plan_settings
from explorer.analysis.protocol import FROM_FILE
from explorer.common.words import number
from explorer.simulation import Estimate
from explorer.simulation.truths import dependent_tables, families
from explorer.workspace.experiment import Experiment
from explorer.workspace.settings import OWN


def interval(estimate: Estimate) -> str:
    return f"{100 * estimate.low:.1f}–{estimate.high:.1%}"


def family_title(experiment: Experiment) -> str:
    if experiment.family == OWN:
        return experiment.own_name
    return families.FAMILIES[experiment.property][experiment.family].title


def settings(experiment: Experiment) -> dict[str, str]:
    """All that decides the Explore page's numbers."""
    found = plan_settings(experiment.tester) | {
        name: f"{value:g}" for name, value in experiment.options().items()
    }
    if experiment.kind.has_reference:
        name = experiment.reference
        found["reference"] = "from a file" if name == FROM_FILE else families.REFERENCES[name][0]
    found["threshold"] = "random" if experiment.procedure.replicable else "critical value"
    if experiment.threshold is not None:
        found["threshold"] = f"fixed at {number(experiment.threshold)}"
    found["truth"] = family_title(experiment)
    if experiment.has_marginals:
        found["marginals"] = dependent_tables.MARGINALS[experiment.marginals]
    return found | {"distance": number(experiment.true_distance), "seed": str(experiment.seed)}
