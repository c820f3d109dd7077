"""Experiment files, and `load` for both kinds of file."""

import math
from dataclasses import fields, replace
from pathlib import Path
from typing import Any

from explorer.analysis import saved_plan
from explorer.analysis.protocol import Protocol
from explorer.common import checks, documents, writing
from explorer.common.errors import InputError
from explorer.simulation.truths import families
from explorer.workspace.experiment import MOST_PINS, OWN, Experiment
from explorer.workspace.settings import CHOICES, OPTIONAL, RANGES, checked_number

_NESTED = ("reference_file", "own", "pinned", "saved_tester")
_PLAIN = {each.name: each.default for each in fields(Experiment) if each.name not in _NESTED}


def load(path: Path | str) -> Experiment | Protocol:
    """Opens a saved experiment or protocol. Either has the `tester` and the `seed` that it was saved with."""
    kind, content = documents.read_document(Path(path))
    with documents.undamaged(Path(path).name):
        return Protocol.recorded(content) if kind == "protocol" else _recorded(content)


def load_protocol(path: Path) -> Protocol:
    found = load(path)
    if not isinstance(found, Protocol):
        raise InputError(
            f"{path.name} is an experiment. Choose a protocol, as Save protocol or `plan --save` writes it."
        )
    return found


def save(experiment: Experiment, path: Path) -> None:
    writing.write_text(path, documents.json_text(documents.stamped("experiment", _record(experiment))))


def _record(experiment: Experiment) -> dict[str, Any]:
    return {name: getattr(experiment, name) for name in _PLAIN} | {
        "plan": saved_plan.tester_record(experiment.tester),
        "reference_file": saved_plan.reference_record(experiment.reference_file),
        "own": experiment.own,
        "pinned": [_record(each) for each in experiment.pinned],
    }


def _recorded(record: dict[str, Any]) -> Experiment:
    documents.require(len(record["pinned"]) <= MOST_PINS, "it has too many pinned experiments")
    experiment = Experiment(
        **{name: _checked(name, record[name]) for name in _PLAIN},
        reference_file=saved_plan.recorded_reference(record["reference_file"]),
        own=tuple(tuple(map(float, weights)) for weights in record["own"]),
        pinned=tuple(map(_recorded, record["pinned"])),
    )
    tester = saved_plan.recorded_tester(record["plan"], experiment.reference_probabilities)
    for name in {"property", "method", "epsilon", "rho", "rows"} - {experiment.solve_for}:
        documents.require(getattr(tester, name) == getattr(experiment, name), f"its {name} is not its plan's")
    documents.require(tester.statistic.domain.shape == experiment.shape, "its n is not its plan's")
    experiment = replace(experiment, saved_tester=tester)
    if experiment.own or experiment.family == OWN:
        usable = all(0 < sum(weights) < math.inf for weights in experiment.own)
        documents.require(usable and experiment.own_truth, "its own truth has no weight")
    if experiment.family != OWN:
        checks.choice(experiment.family, "family", families.FAMILIES[experiment.property])
    return experiment


def _checked(name: str, value: Any) -> Any:
    if name in CHOICES:
        return checks.choice(value, name, CHOICES[name])
    if name in RANGES:
        return None if value is None and name in OPTIONAL else checked_number(name, value, f"its {name}")
    documents.require(type(value) is type(_PLAIN[name]), f"its {name} has the wrong type")
    return value
