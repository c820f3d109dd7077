"""What each field of an experiment may hold."""

import math
from collections import ChainMap
from typing import Any

from explorer.analysis.protocol import FROM_FILE
from explorer.common.checks import FINITE, MAX_CATEGORIES
from explorer.simulation import MOST_SIMULATED_RUNS
from explorer.simulation.calibration import OWN_METHOD
from explorer.simulation.truths import dependent_tables, families
from explorer.testers import (
    MAX_RHO,
    MAX_ROWS,
    METHOD_TITLES,
    METHODS,
    OPTIONS,
    PROPERTIES,
)
from explorer.workspace import inquiry

OWN = "own"  # the family of a drawn or a loaded truth
MOST_RUNS = 20_000  # in the window, for each point of a curve: any rate is then known to about ±0.01
MOST_PINS = 3  # more would crowd the plots

PAGES = {"explore": "Explore", "data": "Your data", "plan": "Plan", "bounds": "Lower bounds"}
SOLVE_FOR = {"rows": "Rows", "epsilon": "Tolerance ε", "rho": "Replicability ρ", "nothing": "Nothing"}
SWEEPS = {"distance": "Distance", "rows": "Rows"}
PLAN_AXES = {"n": "Categories n", "epsilon": "Tolerance ε", "rho": "Replicability ρ"}

LEAST = min(method.least for method in METHODS)  # each method checks its own when it plans

CHOICES = {
    "property": PROPERTIES,
    "method": ChainMap({OWN_METHOD: ""}, METHOD_TITLES),
    "reference": [*families.REFERENCES, FROM_FILE],
    "solve_for": SOLVE_FOR,
    "marginals": dependent_tables.MARGINALS,
    "sweep": SWEEPS,
    "plan_axis": PLAN_AXES,
    "page": PAGES,
}
# A field whose lower limit is an int takes whole numbers.
RANGES: dict[str, tuple[Any, Any]] = {
    **dict.fromkeys(("n", "n1", "n2"), (2, MAX_CATEGORIES)),
    "epsilon": (LEAST, 1.0),
    "rho": (LEAST, MAX_RHO),
    "rows": (2, MAX_ROWS),
    "threshold": FINITE,
    **{name: option.limits for name, option in OPTIONS.items()},
    "distance": (0.0, 1.0),
    "seed": (0, math.inf),
    "runs": (2, MOST_SIMULATED_RUNS),
    "xi": (0.0, 1.0),
    "m": (1, MAX_ROWS),
    "section": (0, 9),
}
OPTIONAL = ("threshold", "repetitions", "distance", "m")
EVERY_RANGE = RANGES | inquiry.RANGES  # for controls, which serve both

# An experiment saves its section by number, so a new one takes a new number wherever its tab stands.
MANY_RUNS, INSIDE, TWO_LABS, WHAT_IF, STEP_BY_STEP = range(5)
COSTS, CHECK, MAP = range(3)
INSTANCE, INFORMATION, ACCEPTANCE, WALK, CONSEQUENCE, ANY_TESTER = range(6)
VERDICT, LABS, READING, ALL_COLUMNS = range(4)  # of these, only All columns is saved
