"""The truths on offer for each property, each set by its true distance from the null."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from explorer.common import Floats, InputError, checks
from explorer.common.words import when
from explorer.simulation.truths import dependent_tables, hardest, shifts
from explorer.simulation.truths.paths import Truth, TruthPath
from explorer.testers import Tester, check_tester

MAX_TABLE_CELLS = 10_000_000  # truths are dense arrays, and one of this size takes 80 MB


@dataclass(frozen=True)
class Family:
    title: str
    path: Callable[[Tester, str], TruthPath]  # the second argument names a table's marginals
    follows_plan: bool = False  # its truths depend on the tester, and not only on its domain
    has_marginals: bool = False


def _shifted(
    title: str, shift: Callable[[Floats, float], Floats], kept: Callable[[Floats], float] = np.min
) -> Family:
    """`kept` gives the mass that can never be moved."""

    def path(tester: Tester, marginals: str) -> TruthPath:
        q = tester.domain.reference
        return TruthPath(1 - float(kept(q)), lambda distance: (shift(q, distance),))

    return Family(title, path)


def _beside_uniform(family: Family) -> Family:
    """For two data sets: the second follows the unshifted distribution."""

    def path(tester: Tester, marginals: str) -> TruthPath:
        first = family.path(tester, marginals)
        return TruthPath(first.reach, lambda distance: (*first.at(distance), tester.domain.reference))

    return Family(family.title, path)


def _tilted(q: Floats, tilt: Floats, *beside: Floats) -> TruthPath:
    reach = 0.9999 * (1 - float(q[tilt.argmax()]))
    return TruthPath(reach, lambda distance: (shifts.tilted(q, tilt, distance), *beside))


def _zipf(tester: Tester, marginals: str) -> TruthPath:
    """Zipf's law of growing exponent, against the null."""
    q = tester.domain.reference
    return _tilted(q, -np.log1p(np.argsort(np.argsort(np.where(q > 0, q, 2), kind="stable"))))


def _two_zipfs(tester: Tester, marginals: str) -> TruthPath:
    q = shifts.zipf(tester.domain.shape[0])
    return _tilted(q, -np.log(q), q)


def _shared_heavy(tester: Tester, marginals: str) -> TruthPath:
    """Both data sets share a few heavy categories, and differ only in the light ones."""
    (n,) = tester.domain.shape
    few = min(round(n ** (1 / 3)), n - 2)
    light = np.full(n - few, 1 / (n - few))

    def at(distance: float) -> Truth:
        share = min(max(0.5, 2 * distance), 1) if few else 1
        heavy = np.full(few, (1 - share) / max(few, 1))
        shifted = shifts.half_up_half_down(light, distance / share)
        return np.append(heavy, share * shifted), np.append(heavy, share * light)

    return TruthPath(1 - 1 / len(light), at)


def _outside(tester: Tester, marginals: str) -> TruthPath:
    q = tester.domain.reference
    return TruthPath(1, lambda distance: (np.append(q * (1 - distance), distance),))


def _table(title: str, build: Callable[[Floats, Floats], TruthPath]) -> Family:
    def path(tester: Tester, marginals: str) -> TruthPath:
        shape = tester.domain.shape
        if shape[0] * shape[1] > MAX_TABLE_CELLS:
            raise InputError(f"A simulated table holds at most {MAX_TABLE_CELLS:,} cells. Lower n.", "n")
        checks.choice(marginals, "marginals", dependent_tables.MARGINALS)
        return build(*dependent_tables.marginals(marginals, shape))

    return Family(title, path, has_marginals=True)


_ONE_VARIABLE = {
    "half": _shifted("Half up, half down", shifts.half_up_half_down),
    "heavy": _shifted("One heavy category", shifts.one_heavy),
    "few-heavy": _shifted("A few heavy, many light", shifts.few_heavy),
    "missing": _shifted("Missing categories", shifts.missing, kept=np.max),
    "zipf": Family("Zipf", _zipf),
}
_HARDEST = "Planner's hardest to detect"


def _planned(worst: Callable[[Tester, bool], TruthPath]) -> dict[str, Family]:
    return {
        "hardest": Family(_HARDEST, lambda tester, _: worst(tester, False), follows_plan=True),
        "noisiest": Family("Planner's noisiest", lambda tester, _: worst(tester, True), follows_plan=True),
    }


FAMILIES = {
    "closeness": {name: _beside_uniform(family) for name, family in _ONE_VARIABLE.items()}
    | {"few-heavy": Family("A few heavy, many light", _shared_heavy), "zipf": Family("Zipf", _two_zipfs)}
    | _planned(hardest.for_closeness),
    "uniformity": _ONE_VARIABLE | _planned(hardest.for_uniformity),
    "identity": _ONE_VARIABLE
    | {
        "outside": Family("Labels outside the reference", _outside),
        "hardest": _shifted(_HARDEST, shifts.least_visible),
    },
    "independence": {
        "checkerboard": _table("Checkerboard", dependent_tables.checkerboard),
        "diagonal": _table("Diagonal", dependent_tables.diagonal),
        "heavy": _table("One heavy cell", dependent_tables.heavy_cell),
        "light": _table("Light rows and columns", dependent_tables.light_corner),
    },
}


def path(name: str, tester: Tester, marginals: str = "uniform") -> TruthPath:
    offered = FAMILIES[tester.property]
    return offered[checks.choice(name, "family", offered)].path(tester, marginals)


def every_truth(property: str) -> Iterator[tuple[str, str, str]]:
    """Each family's name with each of its marginals, and a title for the two."""
    for name, family in FAMILIES[property].items():
        for marginals, title in dependent_tables.MARGINALS.items():
            if family.has_marginals or marginals == "uniform":
                yield name, marginals, family.title + when(family.has_marginals, f" ({title.lower()})")


def family(name: str, tester: Tester, distance: float, *, marginals: str = "uniform") -> Truth:
    """A truth at a chosen distance from the tester's null.

    Parameters
    ----------
    name : str
        For one variable: "half", "heavy", "few-heavy", "missing", "zipf", "hardest" or "noisiest" (identity
        has "outside" instead). For independence: "checkerboard", "diagonal", "heavy" or "light".
    tester : Tester
    distance : float
        In total variation.
    marginals : {"uniform", "zipf", "heavy-row"}
        For independence.

    Returns
    -------
    tuple of ndarray
        The probabilities of each data set, for `simulate(tester, *truth)`.

    Raises
    ------
    InputError
        If the property has no such family, or the family does not reach the distance.

    Examples
    --------
    >>> tester = explorer.plan("closeness", n=4, epsilon=0.1, rho=0.1)
    >>> [p.round(2).tolist() for p in explorer.family("half", tester, 0.1)]
    [[0.3, 0.3, 0.2, 0.2], [0.25, 0.25, 0.25, 0.25]]
    """
    check_tester(tester)
    along = path(name, tester, marginals)
    distance = checks.number(distance, "distance", "For this family, the distance", 0, along.reach + 1e-9)
    return tuple(np.minimum(each, 1) for each in along.at(min(distance, along.reach)))
