"""Replicable hypothesis tests for categorical data. The names in `__all__` are the public API."""

from explorer.simulation.estimates import Estimate, Rates
from explorer.simulation.families import family
from explorer.simulation.runs import Runs, simulate
from explorer.testers.errors import InputError
from explorer.testers.planner import plan
from explorer.testers.tester import Stage, Tester, Verdict

__all__ = [
    "Estimate",
    "InputError",
    "Rates",
    "Runs",
    "Stage",
    "Tester",
    "Verdict",
    "family",
    "plan",
    "simulate",
]
