"""An experiment's settings as people read them."""

from explorer.analysis.plan_wording import plan_settings
from explorer.analysis.protocol import FROM_FILE
from explorer.common.words import number, subscripted, when
from explorer.simulation import Estimate
from explorer.simulation.truths import dependent_tables, families, references
from explorer.testers import RandomThreshold, Tester
from explorer.workspace.experiment import Experiment
from explorer.workspace.law_settings import LAWS
from explorer.workspace.truth_settings import OWN


def with_interval(estimate: Estimate) -> str:
    """With enough decimals to tell the interval's ends apart."""
    values = estimate.value, estimate.low, estimate.high
    for decimals in range(2 if 0 < estimate.value < 0.01 else 1, 5):
        value, low, high = (f"{100 * each:.{decimals}f}" for each in values)
        if low != high:
            break
    return f"{value}% ({low}–{high}%)"


def tester_title(tester: Tester) -> str:
    return tester.procedure.title if tester.procedure.replicable else "χ²"


def curve_name(tester: Tester) -> str:
    kind = "random" if isinstance(tester.laws[-1], RandomThreshold) else "fixed"
    return f"{tester_title(tester)}, {kind} threshold"


def calibration(tester: Tester) -> str:
    return when(tester.procedure.calibrated, " Your statistic is calibrated on the families alone.")


def settings(experiment: Experiment) -> dict[str, str]:
    """All that decides the Explore page's numbers."""
    texts = plan_settings(experiment.tester)
    texts |= {name: f"{value:g}" for name, value in experiment.options().items() if value}
    if experiment.kind.has_reference:
        name = experiment.reference
        texts["reference"] = "from a file" if name == FROM_FILE else references.REFERENCES[name].title
        texts |= {key: number(value) for key, value in experiment.reference_parameters.items()}
    texts["threshold"] = "random" if experiment.procedure.replicable else "critical value"
    if experiment.threshold is not None:
        texts["threshold"] = f"fixed at {number(experiment.threshold)}"
    if experiment.has_own_law:
        band = f"{number(experiment.band_low)} to {number(experiment.band_high)}"
        shape = "planned shape" if experiment.law == "planned" else LAWS[experiment.law].lower()
        texts["threshold"] = f"{shape}, on {band} of the planned band"
    known = families.FAMILIES[experiment.property]
    texts["truth"] = experiment.own_name if experiment.family == OWN else known[experiment.family].title
    if experiment.has_marginals:
        texts["marginals"] = dependent_tables.MARGINALS[experiment.marginals]
    return texts | {"distance": number(experiment.true_distance), "seed": str(experiment.seed)}


def statistic_title(tester: Tester) -> str:
    """For an axis of its last stage."""
    if tester.statistic.stops_early:
        return "The distance that a lab sees"
    return f"Statistic: {subscripted(tester.statistic.stages[-1])}"
