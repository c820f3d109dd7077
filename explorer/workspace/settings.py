"""What each field of an experiment may hold, in the window's controls and in saved files."""

import math
import sys
from typing import Any

from explorer.common import checks
from explorer.simulation.truths import dependent_tables, families
from explorer.testers.planner import MAX_CATEGORIES, OPTIONS
from explorer.testers.planning.search import MAX_RHO, MAX_ROWS, MIN_EPSILON, MIN_RHO
from explorer.testers.properties.registry import METHOD_TITLES, PROPERTIES
from explorer.workspace.experiment import FROM_FILE, MOST_RUNS, PAGES, PLAN_AXES, SOLVE_FOR, SWEEPS

CHOICES = {
    "property": PROPERTIES,
    "method": METHOD_TITLES,
    "reference": [*families.REFERENCES, FROM_FILE],
    "solve_for": SOLVE_FOR,
    "marginals": dependent_tables.MARGINALS,
    "sweep": SWEEPS,
    "plan_axis": PLAN_AXES,
    "page": PAGES,
}
# A field whose lower limit is an int takes whole numbers.
RANGES: dict[str, tuple[Any, Any]] = {
    "n": (2, MAX_CATEGORIES),
    "n1": (2, MAX_CATEGORIES),
    "n2": (2, MAX_CATEGORIES),
    "epsilon": (MIN_EPSILON, 1.0),
    "rho": (MIN_RHO, MAX_RHO),
    "rows": (2, MAX_ROWS),
    "threshold": (-sys.float_info.max, sys.float_info.max),
    "alpha": checks.ALPHAS,
    **OPTIONS,
    "distance": (0.0, 1.0),
    "seed": (0, math.inf),
    "runs": (10, MOST_RUNS),
    "xi": (0.0, 1.0),
    "m": (1, MAX_ROWS),
    "section": (0, 9),
}
OPTIONAL = ("threshold", "repetitions", "distance", "m")


def checked_number(name: str, value: Any, words: str) -> Any:
    low, high = RANGES[name]
    return (checks.whole if isinstance(low, int) else checks.number)(value, name, words, low, high)
