"""An experiment's settings as people read them."""

from explorer.analysis.plan_wording import plan_settings
from explorer.analysis.protocol import FROM_FILE
from explorer.common.words import number, when
from explorer.simulation import Estimate
from explorer.simulation.truths import dependent_tables, families
from explorer.testers import Tester
from explorer.workspace.experiment import Experiment
from explorer.workspace.truth_settings import OWN


def interval(estimate: Estimate) -> str:
    return f"{100 * estimate.low:.1f}–{estimate.high:.1%}"


def tester_title(tester: Tester) -> str:
    return tester.procedure.title + when(tester.fixed_threshold is not None, " (fixed threshold)")


def calibration(tester: Tester) -> str:
    return when(tester.procedure.calibrated, " Your statistic is calibrated on the families alone.")


def settings(experiment: Experiment) -> dict[str, str]:
    """All that decides the Explore page's numbers."""
    texts = plan_settings(experiment.tester)
    texts |= {name: f"{value:g}" for name, value in experiment.options().items() if value}
    if experiment.kind.has_reference:
        name = experiment.reference
        texts["reference"] = "from a file" if name == FROM_FILE else families.REFERENCES[name][0]
    texts["threshold"] = "random" if experiment.procedure.replicable else "critical value"
    if experiment.threshold is not None:
        texts["threshold"] = f"fixed at {number(experiment.threshold)}"
    known = families.FAMILIES[experiment.property]
    texts["truth"] = experiment.own_name if experiment.family == OWN else known[experiment.family].title
    if experiment.has_marginals:
        texts["marginals"] = dependent_tables.MARGINALS[experiment.marginals]
    return texts | {"distance": number(experiment.true_distance), "seed": str(experiment.seed)}
