"""Numbers and settings as people read them."""

from explorer.common.words import written
from explorer.simulation.estimates import Estimate
from explorer.simulation.truths import dependent_tables, families
from explorer.testers.properties.registry import METHOD_TITLES
from explorer.testers.tester import Tester
from explorer.workspace.experiment import FROM_FILE, OWN, Experiment

SEED_WARNING = "Fix the seed before you see the data: a seed chosen afterwards voids the promise."


def interval(estimate: Estimate) -> str:
    return f"{100 * estimate.low:.1f}–{estimate.high:.1%}"


def rows(tester: Tester) -> str:
    return f"{tester.rows:,} rows {tester.kind.rows_unit}"


def promise(tester: Tester) -> float | None:
    """The ρ to quote: the one asked for, unless the rows afford a clearly different one."""
    afforded = tester.promised_rho
    return tester.rho if afforded and 0.97 * tester.rho < afforded <= tester.rho else afforded


def family_title(experiment: Experiment) -> str:
    if experiment.family == OWN:
        return experiment.own_name
    return families.FAMILIES[experiment.property][experiment.family].title


def plan_settings(tester: Tester) -> dict[str, str]:
    return {
        "property": tester.property,
        "method": METHOD_TITLES[tester.method],
        "n": written(tester.statistic.domain.shape),
        "ε": number(tester.epsilon),
        "ρ": number(tester.rho),
        "rows": f"{tester.rows:,} {tester.kind.rows_unit}",
    }


def settings(experiment: Experiment) -> dict[str, str]:
    """All that decides the Explore page's numbers."""
    found = plan_settings(experiment.tester) | {
        name: f"{value:g}" for name, value in experiment.options().items()
    }
    if experiment.kind.has_reference:
        name = experiment.reference
        found["reference"] = "from a file" if name == FROM_FILE else families.REFERENCES[name][0]
    found["threshold"] = (
        "random" if experiment.kind.methods[experiment.method].replicable else "critical value"
    )
    if experiment.threshold is not None:
        found["threshold"] = f"fixed at {number(experiment.threshold)}"
    found["truth"] = family_title(experiment)
    if experiment.kind.variables == 2 and experiment.family != OWN:
        found["marginals"] = dependent_tables.MARGINALS[experiment.marginals]
    return found | {"distance": number(experiment.true_distance), "seed": str(experiment.seed)}


def in_a_line(values: dict[str, str]) -> str:
    return "; ".join(f"{name}: {value}" for name, value in values.items())
