"""The settings that give a tester."""

from collections import ChainMap
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from explorer.analysis.protocol import FROM_FILE
from explorer.analysis.references import built_in
from explorer.common import Floats, InputError, Shape
from explorer.common.checks import FINITE, MAX_CATEGORIES
from explorer.common.settings import Part, Setting, setting
from explorer.simulation.calibration import OWN_METHOD, own_method
from explorer.simulation.own_statistic import StatisticFile
from explorer.simulation.planning import plan
from explorer.simulation.truths import references
from explorer.tables.dataset import Reference
from explorer.testers import (
    MAX_RHO,
    MAX_ROWS,
    METHOD_TITLES,
    METHODS,
    OPTIONS,
    PROPERTIES,
    PROVABLE,
    Domain,
    Method,
    Property,
    Tester,
    confirmed,
)

LEAST = min(method.least for method in METHODS)  # each method checks its own when it plans
SIZES = 2, MAX_CATEGORIES
SOLVE_FOR = {"rows": "Rows", "epsilon": "Tolerance ε", "rho": "Replicability ρ", "nothing": "Nothing"}
REFERENCES = {name: each.title for name, each in references.REFERENCES.items()}
UNCHOSEN, EXPECTED = "none", "expected"  # only Your data has these: see `data_reference`
NOT_CHOSEN = {UNCHOSEN: "Choose one…", EXPECTED: "Expected column"}
TYPE, CHOOSE = "type it", "choose a file"  # offers that lead to a dialog
OTHER_SOURCES = {TYPE: "Type or paste…", CHOOSE: "From a file…"}


def _methods(settings: "PlanSettings") -> dict[str, str]:
    titles = {name: method.title for name, method in settings.methods.items()}
    if settings.stands_in_for:
        titles[settings.method] += f", in place of {settings.stands_in_for}"
    return titles


def _references(settings: "PlanSettings") -> dict[str, str]:
    opened = {FROM_FILE: settings.reference_file.name or "The file's"} if settings.reference_file else {}
    present = {name: title for name, title in NOT_CHOSEN.items() if name == settings.reference}
    return present | REFERENCES | opened | OTHER_SOURCES


_METHOD = Setting(
    "Method",
    " ".join({f"{method.title} {method.summary}.": None for method in METHODS}),
    choices=ChainMap({OWN_METHOD: ""}, METHOD_TITLES),
    offered=_methods,
)
_REFERENCE = Setting(
    "Reference",
    "The distribution that the data should fit. A file lists labels and their probabilities.",
    choices=REFERENCES | dict.fromkeys([FROM_FILE, *NOT_CHOSEN], ""),
    offered=_references,
)
_FITTED = Setting(
    "Fitted parameters",
    "How many of the reference's parameters were estimated from this data. Each takes a degree of freedom "
    "from χ², and any voids the promise.",
    (0, MAX_CATEGORIES),
)
_EPSILON = Setting(
    "Tolerance ε",
    "The least distance that must be rejected, as total variation: the share that is out of place.",
    (LEAST, 1.0),
    lambda settings: (settings.procedure.least, 0.95),
    left_open="planned",
)
_RHO = Setting(
    "Replicability ρ",
    "The most that two labs with one seed and one plan may disagree, on average over seeds. It also bounds "
    "both error rates.",
    (LEAST, MAX_RHO),
    lambda settings: (settings.procedure.least, MAX_RHO),
    left_open="planned",
)
_ROWS = Setting(
    "Rows",
    "Rows in each data set. Unless you choose them, the planner does.",
    (2, MAX_ROWS),
    (10, 10**8),
    left_open="planned",
)
_SOLVE_FOR = Setting(
    "Solve for",
    "Which of rows, ε and ρ follows from the other two. With Nothing, the promise follows from the rows.",
    choices=SOLVE_FOR,
)
_PROVED = Setting(
    "Plan by proof", "Plan so that a proof, and not only simulation, keeps the promise. It is slower."
)
_THRESHOLD = Setting(
    "Threshold",
    "Fix the threshold at one value, and watch replicability break.",
    FINITE,
    left_open="as planned",
)


@dataclass(frozen=True)
class PlanSettings(Part):
    property: str = setting(
        "uniformity", "Property", "What is tested.", choices={name: name.title() for name in PROPERTIES}
    )
    method: str = _METHOD.as_field("tuned")
    n: int = setting(
        100, "Categories n", "How many different labels there can be.", limits=SIZES, slider=SIZES
    )
    n1: int = setting(
        6, "Categories n₁", "How many labels variable 1 can have.", limits=SIZES, slider=(2, 3000)
    )
    n2: int = setting(
        4, "Categories n₂", "How many labels variable 2 can have.", limits=SIZES, slider=(2, 3000)
    )
    reference: str = _REFERENCE.as_field("zipf")
    reference_file: Reference | None = None
    chance: float = references.CHANCE.as_field(0.5, kw_only=True)
    mean: float = references.MEAN.as_field(3.0, kw_only=True)
    fitted: int = _FITTED.as_field(0, kw_only=True)  # only on Your data: simulated labs fit nothing
    epsilon: float = _EPSILON.as_field(0.1)
    rho: float = _RHO.as_field(0.1)
    rows: int = _ROWS.as_field(10_000)
    solve_for: str = _SOLVE_FOR.as_field("rows")  # that one of the three above is ignored
    threshold: float | None = _THRESHOLD.as_field(None)
    proved: bool = _PROVED.as_field(False, kw_only=True)
    # Each of these counts only under a method that takes it.
    alpha: float = OPTIONS["alpha"].as_field(0.05)
    pool: int = OPTIONS["pool"].as_field(4)
    repetitions: int | None = OPTIONS["repetitions"].as_field(None)
    margin: float = OPTIONS["margin"].as_field(0.0, kw_only=True)

    statistic: StatisticFile | None = field(default=None, kw_only=True)  # of the method "own"; never saved
    stands_in_for: str = field(default="", compare=False, kw_only=True)  # the statistic it was saved under
    saved_tester: Tester | None = field(default=None, compare=False, repr=False, kw_only=True)

    def __post_init__(self) -> None:
        super().__post_init__()
        for name in ("epsilon", "rho", "rows"):
            if getattr(self, name) is None and name != self.solve_for:
                raise InputError(f"The setting {name} is needed, unless it is solved for.", name)
        if self.method == OWN_METHOD and self.statistic is None:
            raise InputError("No statistic is loaded. Load one, or choose another method.", "method")
        if self.saved_tester and self.unlike(self.saved_tester):
            object.__setattr__(self, "saved_tester", None)

    def unlike(self, tester: Tester) -> list[str]:
        """The settings that this tester was not planned with."""
        planned = {name: getattr(tester, name) for name in ("property", "method", "epsilon", "rho", "rows")}
        planned |= {"shape": tester.domain.shape, "threshold": tester.fixed_threshold}
        options = {"margin": tester.margin} | dict(tester.options)
        planned |= {name: options[name] for name in self.options().keys() & options.keys()}
        planned.pop(self.solve_for, None)
        return [name for name, value in planned.items() if getattr(self, name) != value]

    @cached_property
    def kind(self) -> Property:
        return PROPERTIES[self.property]

    @cached_property
    def procedure(self) -> Method:
        return self.methods[self.method]

    @cached_property
    def methods(self) -> dict[str, Method]:
        own = {OWN_METHOD: own_method(self.property, self.statistic)} if self.statistic else {}
        return self.kind.methods | own

    @cached_property
    def domain(self) -> Domain:
        return self.kind.domain(self.shape, self.reference_probabilities)

    @cached_property
    def reference_from_file(self) -> Reference | None:
        """If that is the null, whose labels then fix n."""
        return self.reference_file if self.kind.has_reference and self.reference == FROM_FILE else None

    @cached_property
    def shape(self) -> Shape:
        if self.reference_from_file:
            return (len(self.reference_from_file.labels),)
        return tuple(getattr(self, name) for name in self.kind.size_names)

    @cached_property
    def trials(self) -> int:
        """A binomial's, which is another way to give n."""
        return self.n - 1

    @cached_property
    def reference_parameters(self) -> dict[str, Any]:
        """Those that the built-in reference takes."""
        chosen = references.REFERENCES.get(self.reference) if self.kind.has_reference else None
        return {chosen.parameter: getattr(self, chosen.parameter)} if chosen and chosen.parameter else {}

    @cached_property
    def reference_probabilities(self) -> Floats | None:
        if not self.kind.has_reference:
            return None
        if self.reference != FROM_FILE:
            return np.asarray(references.reference(self.reference, self.n, **self.reference_parameters))
        if self.reference_file is None:
            raise InputError("No reference file is open. Choose one, or another reference.", "reference")
        return np.array(self.reference_file.probabilities)

    def labelled_reference(self) -> Reference | None:
        probabilities = self.reference_probabilities
        if probabilities is None or self.reference == FROM_FILE:
            return self.reference_from_file
        return built_in(self.reference, self.n, **self.reference_parameters)

    @cached_property
    def can_be_proved(self) -> bool:
        return self.procedure.statistic in PROVABLE and self.threshold is None

    def options(self) -> dict[str, Any]:
        """The arguments of `plan` that only some methods take."""
        return dict(self.procedure.checked_options(vars(self)))

    def plan_arguments(self) -> dict[str, Any]:
        """All but the domain."""
        given = {name: getattr(self, name) for name in ("epsilon", "rho", "rows") if name != self.solve_for}
        fixed = {} if self.threshold is None else {"threshold": self.threshold}
        proved = {"proved": True} if self.proved and self.can_be_proved else {}
        return given | {"method": self.method} | self.options() | fixed | proved

    def plan(self, **arguments: Any) -> Tester:
        """Any tester on this domain."""
        if arguments.get("method") == OWN_METHOD:
            arguments["statistic"] = self.statistic
        return plan(self.property, n=self.shape, reference=self.reference_probabilities, **arguments)

    def rival(self, method: str, **arguments: Any) -> Tester:
        """Another method's tester, for the same ε and ρ as far as that method goes down."""
        least = self.methods[method].least
        same = {"epsilon": max(self.planned.epsilon, least), "rho": max(self.planned.rho, least)}
        return self.plan(**same, method=method, **arguments)

    @cached_property
    def planned(self) -> Tester:
        """The saved one until a parameter of the plan changes, so that a file outlives its planner."""
        return confirmed(self.saved_tester) if self.saved_tester else self.plan(**self.plan_arguments())
