"""Replicable hypothesis tests for categorical data. The names in `__all__` are the public API."""

from explorer.lower_bounds.instances import HardInstance, hard_instance
from explorer.simulation.estimates import Estimate, Rates
from explorer.simulation.families import family, reference
from explorer.simulation.runs import Runs, simulate
from explorer.study.experiment import Experiment
from explorer.study.protocol import Protocol
from explorer.study.saving import load
from explorer.testers.errors import InputError
from explorer.testers.planner import plan
from explorer.testers.tester import Stage, Tester, Verdict

__all__ = [
    "Estimate",
    "Experiment",
    "HardInstance",
    "InputError",
    "Protocol",
    "Rates",
    "Runs",
    "Stage",
    "Tester",
    "Verdict",
    "family",
    "hard_instance",
    "load",
    "plan",
    "reference",
    "simulate",
]
