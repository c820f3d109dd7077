"""Testers and references as plain JSON values. Reading one back never plans."""

import math
from dataclasses import asdict
from typing import Any

import numpy as np

from explorer.common import checks
from explorer.common.documents import NewerFile, require
from explorer.tables.dataset import Reference
from explorer.testers.planner import checked_domain
from explorer.testers.planning.search import MAX_RHO, MAX_ROWS, MIN_EPSILON, MIN_RHO
from explorer.testers.properties.registry import PROPERTIES
from explorer.testers.tester import Tester
from explorer.testers.thresholds import CriticalValue, FixedThreshold, RandomThreshold, ThresholdLaw

_LAWS = {RandomThreshold: "random", FixedThreshold: "fixed", CriticalValue: "chi-square"}


def tester_record(tester: Tester) -> dict[str, Any]:
    statistic = tester.statistic
    return {
        "property": tester.property,
        "method": tester.method,
        "n": list(statistic.domain.shape),
        "epsilon": tester.epsilon,
        "rho": tester.rho,
        "promised_rho": tester.promised_rho,
        "rows": tester.rows,
        "statistic": {
            "name": statistic.name,
            "version": statistic.version,
            "constants": statistic.constants(),
        },
        "threshold_laws": [{"kind": _LAWS[type(law)]} | asdict(law) for law in tester.laws],
    }


def recorded_tester(record: dict[str, Any], reference: Any) -> Tester:
    kind = PROPERTIES[checks.choice(record["property"], "property", PROPERTIES)]
    method = kind.methods[checks.choice(record["method"], "method", kind.methods)]
    name, version, constants = (record["statistic"][key] for key in ("name", "version", "constants"))
    if version > method.statistic.version:
        raise NewerFile(f"The file uses version {version} of its statistic")
    require((name, version) == (method.statistic.name, method.statistic.version), "its statistic is unknown")
    for key, value in constants.items():
        if key in method.options:
            constants[key] = checks.whole(value, key, key, 1, 10**9)
        else:
            constants[key] = checks.number(value, key, key, 1e-9, 1e9)
    fewest = 2 * method.row_step(**{key: constants[key] for key in method.options})
    rows = checks.whole(record["rows"], "rows", "the number of rows", fewest, MAX_ROWS)
    statistic = method.statistic(checked_domain(kind, record["n"], reference), rows, **constants)
    laws = tuple(map(_law, record["threshold_laws"]))
    require(len(laws) == len(statistic.stages), "it needs one threshold law for each stage")
    epsilon = checks.number(record["epsilon"], "epsilon", "epsilon", MIN_EPSILON, 1)
    rho = checks.number(record["rho"], "rho", "rho", MIN_RHO, MAX_RHO)
    promised = record["promised_rho"]
    promised = promised if promised is None else checks.number(promised, "rho", "promised_rho", 0, MAX_RHO)
    options = tuple((key, constants[key]) for key in method.options)
    return Tester(kind.name, record["method"], epsilon, rho, promised, statistic, laws, options)


def _law(record: dict[str, Any]) -> ThresholdLaw:
    kind = checks.choice(record["kind"], "threshold law", list(_LAWS.values()))
    if kind == "chi-square":
        return CriticalValue(checks.alpha(record["alpha"]))
    if kind == "fixed":
        require(math.isfinite(record["value"]), "its threshold is no number")
        return FixedThreshold(float(record["value"]))
    knots, levels = (tuple(map(float, record[key])) for key in ("knots", "levels"))
    rising = np.isfinite([knots, levels]).all() and (np.diff([knots, levels]) > 0).all()
    require(rising and (levels[0], levels[-1]) == (0, 1), "its threshold law does not rise from 0 to 1")
    return RandomThreshold(knots, levels)


def reference_record(reference: Reference | None) -> dict[str, float] | None:
    return dict(zip(reference.labels, reference.probabilities, strict=True)) if reference else None


def recorded_reference(record: dict[str, float] | None) -> Reference | None:
    if record is None:
        return None
    checks.probabilities(list(record.values()), "reference")
    return Reference(tuple(record), tuple(map(float, record.values())))
