"""The part of a saved file that holds a tester. Reading one back never plans."""

import sys
from dataclasses import asdict
from typing import Annotated, Any

import numpy as np
from msgspec import UNSET, Meta, Struct, UnsetType, structs

from explorer.common import checks
from explorer.common.documents import NewerFile, require
from explorer.tables.dataset import Reference
from explorer.testers import (
    MAX_ROWS,
    Bounds,
    CriticalValue,
    FixedThreshold,
    RandomThreshold,
    Tester,
    property_named,
)

Number = Annotated[float, Meta(ge=-sys.float_info.max, le=sys.float_info.max)]  # which NaN is not
Share = Annotated[float, Meta(gt=0, le=1)]


class SavedRandom(Struct, tag="random", tag_field="kind"):
    knots: tuple[Number, ...]
    levels: tuple[Number, ...]

    def __post_init__(self) -> None:
        is_paired = len(self.knots) == len(self.levels) > 1
        rises = is_paired and (np.diff(self.knots) > 0).all() and (np.diff(self.levels) >= 0).all()
        require(rises and (self.levels[0], self.levels[-1]) == (0, 1), "The law does not rise from 0 to 1")


class SavedFixed(Struct, tag="fixed", tag_field="kind"):
    value: Number


class SavedCritical(Struct, tag="chi-square", tag_field="kind"):
    alpha: Share


_SAVED_LAWS = {RandomThreshold: SavedRandom, FixedThreshold: SavedFixed, CriticalValue: SavedCritical}
_LAWS: dict[type, type] = {saved: law for law, saved in _SAVED_LAWS.items()}


class SavedStatistic(Struct):
    name: str
    version: int
    constants: dict[str, Annotated[int, Meta(ge=0, le=10**9)] | Annotated[float, Meta(ge=0, le=1e9)]]


class SavedPlan(Struct, kw_only=True):
    property: str
    method: str
    n: tuple[int, ...]
    epsilon: Share
    rho: Share
    promised_rho: Share | None
    rows: Annotated[int, Meta(le=MAX_ROWS)]
    statistic: SavedStatistic
    threshold_laws: list[SavedRandom | SavedFixed | SavedCritical]
    bounds: Bounds | UnsetType = UNSET  # left out unless proved, so other plans keep their fingerprints

    @classmethod
    def of(cls, tester: Tester, **more: Any) -> Any:
        used = tester.statistic
        statistic = SavedStatistic(used.name, used.version, used.constants())
        laws = [_SAVED_LAWS[type(law)](**asdict(law)) for law in tester.laws]
        same = {
            name: getattr(tester, name)
            for name in ("property", "method", "epsilon", "rho", "promised_rho", "rows")
        }
        bounds = tester.bounds or UNSET
        return cls(
            n=tester.domain.shape, statistic=statistic, threshold_laws=laws, bounds=bounds, **same, **more
        )

    def tester(self, reference: Any) -> Tester:
        kind, saved = property_named(self.property), self.statistic
        method = kind.method(self.method)
        if saved.version > method.statistic.version:
            raise NewerFile(f"The file uses version {saved.version} of its statistic")
        known = method.statistic.name, method.statistic.version
        require((saved.name, saved.version) == known, "Its statistic is unknown.")
        laws = tuple(_LAWS[type(law)](**structs.asdict(law)) for law in self.threshold_laws)
        require(len(laws) == len(method.statistic.stages), "It needs one threshold law for each stage.")
        options = method.checked_options(saved.constants | asdict(laws[-1]))
        require(self.rows >= 2 * method.row_step(**dict(options)), "It has too few rows.")
        statistic = method.statistic(kind.domain(self.n, reference), self.rows, **saved.constants)
        asked = kind.name, method.name, self.epsilon, self.rho, self.promised_rho
        return Tester(*asked, statistic, laws, options, bounds=self.bounds or None)


def reference_entries(reference: Reference | None) -> tuple[Any, Any]:
    """Each label's probability, and the labels' order, which a JSON object does not keep."""
    if reference is None:
        return None, None
    return dict(zip(reference.labels, reference.probabilities, strict=True)), reference.labels


def saved_reference(shares: dict[str, float] | None, order: tuple[str, ...] | None) -> Reference | None:
    if shares is None:
        return None
    labels = order or tuple(shares)
    require(sorted(labels) == sorted(shares), "Its reference and the order of the labels do not match.")
    checks.probabilities(list(shares.values()), "reference")
    return Reference(labels, tuple(shares[label] for label in labels))
