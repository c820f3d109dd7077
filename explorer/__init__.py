"""Replicable hypothesis tests for categorical data. The names in `__all__` are the public API."""

from explorer.analysis.analyse import analyse
from explorer.analysis.compare import compare
from explorer.analysis.comparison import ColumnResult, Comparison
from explorer.analysis.effects import Effect
from explorer.analysis.protocol import Protocol
from explorer.analysis.result import Result
from explorer.analysis.table_protocol import TableProtocol
from explorer.common.errors import InputError
from explorer.lower_bounds.instances import HardInstance, hard_instance
from explorer.simulation.estimates import Estimate, Rates
from explorer.simulation.planning import plan
from explorer.simulation.runs import Runs, simulate
from explorer.simulation.truths.families import family
from explorer.simulation.truths.references import reference
from explorer.testers.proof.proof import Proof
from explorer.testers.results import Look, Stage, Verdict
from explorer.testers.tester import Tester
from explorer.workspace.experiment import Experiment
from explorer.workspace.loading import load
from explorer.workspace.sweep import sweep

__all__ = [
    "ColumnResult",
    "Comparison",
    "Effect",
    "Estimate",
    "Experiment",
    "HardInstance",
    "InputError",
    "Look",
    "Proof",
    "Protocol",
    "Rates",
    "Result",
    "Runs",
    "Stage",
    "TableProtocol",
    "Tester",
    "Verdict",
    "analyse",
    "compare",
    "family",
    "hard_instance",
    "load",
    "plan",
    "reference",
    "simulate",
    "sweep",
]
