"""The one frozen value behind the window, undo, saved files, examples and rendered figures."""

from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from typing import Any

import numpy as np

from explorer.common import checks
from explorer.common.arrays import Floats, Shape
from explorer.common.errors import InputError
from explorer.simulation.runs import checked_truth
from explorer.simulation.truths import families, paths
from explorer.simulation.truths.paths import Path, Truth
from explorer.tables.dataset import Reference
from explorer.testers.planner import OPTIONS, plan
from explorer.testers.properties.algorithm_2.two_stage import POOL
from explorer.testers.properties.registry import PROPERTIES, Property
from explorer.testers.tester import Tester

OWN = "own"  # the family of a drawn or a loaded truth
FROM_FILE = "file"  # the reference in `reference_file`
MOST_RUNS = 20_000
MOST_PINS = 3

PAGES = {"explore": "Explore", "data": "Your data", "plan": "Plan", "bounds": "Lower bounds"}
SOLVE_FOR = {"rows": "Rows", "epsilon": "Tolerance ε", "rho": "Replicability ρ", "nothing": "Nothing"}
SWEEPS = {"distance": "Distance", "rows": "Rows"}
PLAN_AXES = {"n": "Categories n", "epsilon": "Tolerance ε", "rho": "Replicability ρ"}

NO_TEXT = dict.fromkeys(("title", "question", "watch", "credit"), "")  # what an example says about itself

_DOMAIN = {"property", "n", "n1", "n2", "reference", "reference_file"}
_PLANNING = {*_DOMAIN, *OPTIONS, "method", "epsilon", "rho", "rows", "solve_for", "threshold", "alpha"}


@dataclass(frozen=True)
class Experiment:
    """A tester, a truth to try it on, and how to show the result. See `tester` and `truth`."""

    property: str = "uniformity"
    method: str = "tuned"
    n: int = 100
    n1: int = 6
    n2: int = 4
    reference: str = "zipf"
    reference_file: Reference | None = None
    epsilon: float = 0.1
    rho: float = 0.1
    rows: int = 10_000
    solve_for: str = "rows"  # that one of the three above is ignored
    threshold: float | None = None
    alpha: float = 0.05
    pool: int = POOL
    repetitions: int | None = None

    family: str = "half"
    marginals: str = "uniform"
    distance: float | None = 0.029  # None: as far as the own truth itself is
    own: tuple[tuple[float, ...], ...] = ()  # for each data set, flat weights of categories or of bars
    own_name: str = ""

    seed: int = 7
    runs: int = 2000
    hold_seed: bool = False
    sweep: str = "distance"
    pinned: tuple["Experiment", ...] = ()
    plan_axis: str = "n"
    xi: float = 0.1
    m: int | None = None  # the hard instance's rows; None: well under the planned rows

    page: str = field(default="explore", compare=False)
    section: int = field(default=0, compare=False)
    title: str = ""
    question: str = ""
    watch: str = ""
    credit: str = ""
    saved_tester: Tester | None = field(default=None, compare=False, repr=False)

    @cached_property
    def kind(self) -> Property:
        return PROPERTIES[checks.choice(self.property, "property", PROPERTIES)]

    @cached_property
    def shape(self) -> Shape:
        if self.kind.has_reference and self.reference == FROM_FILE and self.reference_file:
            return (len(self.reference_file.labels),)
        return (self.n,) if self.kind.variables == 1 else (self.n1, self.n2)

    @cached_property
    def reference_probabilities(self) -> Floats | None:
        if not self.kind.has_reference:
            return None
        if self.reference != FROM_FILE:
            return families.reference(self.reference, self.n)
        if self.reference_file is None:
            raise InputError("No reference file is open. Choose one, or another reference.", "reference")
        return np.array(self.reference_file.probabilities)

    def labelled_reference(self) -> Reference | None:
        """A built-in reference numbers its categories from 1; the binomial counts successes from 0."""
        probabilities = self.reference_probabilities
        if probabilities is None or self.reference == FROM_FILE:
            return None if probabilities is None else self.reference_file
        first = int(self.reference != "binomial")
        name = f"{families.REFERENCES[self.reference][0]} on the labels {first} to {first + self.n - 1}"
        return Reference(
            tuple(map(str, range(first, first + self.n))), tuple(probabilities.tolist()), name=name
        )

    def options(self) -> dict[str, Any]:
        """The arguments of `plan` that only some methods take."""
        method = self.kind.methods[checks.choice(self.method, "method", self.kind.methods)]
        names = method.options if method.replicable else ("alpha",)
        return {name: getattr(self, name) for name in names if getattr(self, name) is not None}

    def plan_arguments(self) -> dict[str, Any]:
        """All but the domain."""
        given = {name: getattr(self, name) for name in ("epsilon", "rho", "rows") if name != self.solve_for}
        fixed = {} if self.threshold is None else {"threshold": self.threshold}
        return given | {"method": self.method} | self.options() | fixed

    def plan(self, **arguments: Any) -> Tester:
        """Any tester on this domain."""
        return plan(self.property, n=self.shape, reference=self.reference_probabilities, **arguments)

    @cached_property
    def tester(self) -> Tester:
        """The saved one until a parameter of the plan changes, so that a file outlives its planner."""
        return self.saved_tester or self.plan(**self.plan_arguments())

    @cached_property
    def own_truth(self) -> Truth:
        return tuple(checked_truth(self.tester, [self._spread(np.array(each)) for each in self.own]))

    @cached_property
    def truth(self) -> Truth:
        """The probability arrays to pass to `simulate`."""
        return self.path().at(self.true_distance)

    @cached_property
    def true_distance(self) -> float:
        """The distance asked for, as far as the family reaches."""
        return self.own_distance if self.distance is None else min(self.distance, float(self.path().reach))

    @cached_property
    def own_distance(self) -> float:
        """Of the drawn or loaded truth, if that is the family."""
        return paths.distance_of(self.tester, self.own_truth) if self.family == OWN else 0.0

    def path(self) -> Path:
        return self._path

    @cached_property
    def _path(self) -> Path:
        if self.family == OWN:
            return paths.through(self.tester, self.own_truth)
        return families.path(self.family, self.tester, self.marginals)

    def edited(self, **changes: Any) -> "Experiment":
        """A copy with these changes, and without what they make meaningless."""
        changed = {name for name, value in changes.items() if value != getattr(self, name)}
        result, implied = replace(self, **changes), dict[str, Any]()
        if changed & _PLANNING:
            implied["saved_tester"] = None
        if self.solve_for in changes:  # setting the value that was solved for makes it a given
            implied |= {"solve_for": "nothing" if self.solve_for == "rows" else "rows", "saved_tester": None}
        if "reference" in changed and result.reference == "benford":
            implied["n"] = 9  # the first digits
        if changed & {"property", "method"}:
            implied["threshold"] = None
        if "property" in changed:  # an example's text no longer applies
            implied |= NO_TEXT
        if "page" in changed:
            implied["section"] = 0
        if changed & _DOMAIN and "own" not in changes:
            implied |= {"own": (), "own_name": ""}
            if result.family not in families.FAMILIES[result.property]:
                implied["family"] = next(iter(families.FAMILIES[result.property]))
        if result.distance is None and implied.get("family", result.family) != OWN:
            implied["distance"] = result.epsilon / 2
        return replace(result, **{name: value for name, value in implied.items() if name not in changes})

    def pin(self) -> "Experiment":
        bare = replace(self, pinned=(), title="", question="", watch="")
        return self if bare in self.pinned else replace(self, pinned=(*self.pinned, bare)[-MOST_PINS:])

    def __getstate__(self) -> dict[str, Any]:
        """Without the cached arrays, which can be large."""
        return {each.name: getattr(self, each.name) for each in fields(self)}

    def _spread(self, weights: Floats) -> Floats:
        """A drawn bar gives the mean of a run of categories, which keep their proportions under the null."""
        if self.kind.variables == 2:
            weights = weights.reshape(self.shape)
        elif len(weights) < self.shape[0]:
            bar = bar_of(self.shape[0], len(weights))
            null = self.tester.statistic.domain.reference + 1e-300
            weights = null / np.bincount(bar, null)[bar] * (weights * np.bincount(bar))[bar]
        return weights / weights.sum()


def bar_of(categories: int, bars: int) -> Any:
    """The bar that shows each category."""
    return np.arange(categories) * bars // categories
