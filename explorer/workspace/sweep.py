"""The public `sweep`."""

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any

import numpy as np

from explorer.analysis.protocol import FROM_FILE
from explorer.common import InputError, checks
from explorer.common.settings import settings_of
from explorer.simulation.calibration import OWN_METHOD
from explorer.tables.dataset import Reference
from explorer.testers import OPTIONS, PROPERTIES, property_named
from explorer.testers.properties.ratios import is_ratio
from explorer.workspace.experiment import Experiment
from explorer.workspace.sweep_grid import AT_EPSILON, WORST, Combination, columns_of, combinations, measured

if TYPE_CHECKING:
    import pyarrow

_PLANNING = "n", "reference", "chance", "mean", "epsilon", "rho", "rows", "method", "threshold", *OPTIONS
KEYWORDS = *_PLANNING, "statistic", "proved", "family", "marginals", "distance", "runs", "seed"


def sweep(property: Any, *, workers: int | None = None, **settings: Any) -> "pyarrow.Table":
    """Plans every combination of some settings and, given a distance, simulates it.

    Parameters
    ----------
    property : str or list of str
    workers : int, optional
        Threads. They change no number.
    **settings
        Any keywords of `plan`, each with a value or a list of them. An option counts only under the methods
        that take it, and a `statistic` is the method "own". A `reference` may be a name, beside `n` and any
        `chance` or `mean`.
        Likewise `family` and `marginals` as for `family`, `runs` (2,000) and `seed` (0) as for `simulate`,
        and `distance`, which may also be "worst" for the family's worst, or "epsilon".

    Returns
    -------
    pyarrow.Table
        A row for each combination: its settings, `rows`, `promised_rho` and, given a distance,
        `disagreement` and `rejection`, each with `_low` and `_high`. Where a combination cannot be planned
        or simulated, these are null and `problem` says why.

    Raises
    ------
    InputError
        If a value is out of its range, no combination works, or there are over 2,000.

    Examples
    --------
    >>> table = explorer.sweep("uniformity", n=[10, 100], epsilon=0.1, rho=0.1, distance="worst", runs=200)
    >>> table["rows"].to_pylist(), max(table["disagreement_low"].to_pylist()) < 0.1
    ([4771, 7448], True)
    """
    import pyarrow  # slow to load

    for name in settings:
        checks.choice(name, "keyword", KEYWORDS)
    given = {"property": property} | {name: value for name, value in settings.items() if value is not None}
    axes = {name: _listed(name, value, property) for name, value in given.items()}
    grid = [_combination(each) for each in combinations(axes)]
    workers = None if workers is None else checks.whole(workers, "workers", "The number of workers", 1)
    rows = [row for _, row in sorted(filter(None, measured(grid, workers)), key=lambda each: each[0])]
    if all(row["problem"] for row in rows):
        raise InputError(rows[0]["problem"])
    columns = {name: [row.get(name) for row in rows] for name in columns_of(rows)}
    return pyarrow.table(columns | {"problem": pyarrow.array(columns["problem"], pyarrow.string())})


def _listed(name: str, value: Any, property: Any) -> list[Any]:
    """A reference's probabilities are one value, and so is the pair of sizes of a table."""
    if isinstance(value, str | Mapping | Reference) or not isinstance(value, Iterable):
        return [value]
    values = list(value)
    is_one = name == "reference" or (name == "n" and property == "independence")
    if is_one and values and all(isinstance(each, int | float | np.number) for each in values):
        return [value]
    return values


def _combination(given: dict[str, Any]) -> Combination:
    kind, distance = property_named(given["property"]), given.pop("distance", None)
    left_out = [name for name in ("rows", "epsilon", "rho") if given.get(name) is None]
    if len(left_out) > 1:
        raise InputError(
            "A plan needs two of rows, epsilon and rho. Give two, and it finds the third.", "rho"
        )
    if not (isinstance(distance, str) and distance in (WORST, AT_EPSILON)):
        distance = settings_of(Experiment)["distance"].checked(distance)
    given.setdefault("seed", 0)
    given.setdefault("method", OWN_METHOD if "statistic" in given else Experiment.method)
    if isinstance(name := given.get("reference"), str) and name == "poisson" and "mean" not in given:
        raise InputError("A Poisson reference needs its mean. Give one.", "mean")
    domain = _domain(kind.name, given.pop("n", None), given.pop("reference", None))
    experiment = Experiment(**given | domain, solve_for=left_out[0] if left_out else "nothing")
    if experiment.proved and not experiment.can_be_proved:
        raise InputError(f"The method {experiment.method} has no proof here. Sweep it without one.", "proved")
    return Combination(experiment, distance)


def _domain(property: str, n: Any, reference: Any) -> dict[str, Any]:
    kind = PROPERTIES[property]
    if kind.has_reference and isinstance(reference, str) and not is_ratio(reference):
        return {"reference": reference, "n": checks.categories(n)}
    if kind.has_reference and not isinstance(reference, Reference):
        shares, name = kind.domain(n, reference).reference.tolist(), reference if is_ratio(reference) else ""
        reference = Reference(tuple(map(str, range(1, len(shares) + 1))), tuple(shares), name=name)
    if kind.has_reference:
        return {"reference": FROM_FILE, "reference_file": reference}
    return dict(zip(kind.size_names, kind.domain(n, None).shape, strict=True))
