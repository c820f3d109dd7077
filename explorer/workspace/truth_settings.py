"""The settings that give the truth which simulated labs sample."""

from collections.abc import Hashable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self

import numpy as np

from explorer.common import checks
from explorer.common.settings import Setting, setting
from explorer.simulation import Cache, Truth, TruthPath, Truths, digest
from explorer.simulation.truths import families, own_truths, paths
from explorer.simulation.truths.dependent_tables import MARGINALS
from explorer.simulation.worst_distance import CORRECTING_RUNS, worst_distance
from explorer.testers import Tester
from explorer.workspace.law_settings import LawSettings
from explorer.workspace.plan_settings import OTHER_SOURCES

OWN = "own"  # the family of a drawn or a loaded truth


def _families(settings: "TruthSettings") -> dict[str, str]:
    titles = {name: family.title for name, family in families.FAMILIES[settings.property].items()}
    return titles | ({OWN: settings.own_name} if settings.own else {}) | OTHER_SOURCES


_FAMILY = Setting("Family", "The shape in which the truth departs from the null.", offered=_families)
_DISTANCE = Setting(
    "Distance",
    "The truth's total variation distance from the null. At 0 the property holds.",
    (0.0, 1.0),
    (0.0, 0.125),
    left_open="that of the own truth",
)
_WORST_FOR = Setting(
    "Worst case",
    "Keeps the distance where this test splits labs most often.",
    choices={"": "No", "replicable": "For the replicable test", "classical": "For χ²"},
)


@dataclass(frozen=True)
class TruthSettings(LawSettings):
    """It builds on the plan's, since a family is laid on the plan's domain."""

    family: str = _FAMILY.as_field("half")  # independence has no such family, and then takes its first
    marginals: str = setting(
        "uniform", "Marginals", "The two variables' own distributions.", choices=MARGINALS
    )
    distance: float | None = _DISTANCE.as_field(0.029)
    worst_for: str = _WORST_FOR.as_field("", kw_only=True)  # it then takes the place of `distance`
    own: tuple[tuple[float, ...], ...] = ()  # for each data set, flat weights of categories or of bars
    own_name: str = ""
    # The shape that `own` was made for, while n is another.
    own_shape: tuple[int, ...] = field(default=(), kw_only=True)

    def __post_init__(self) -> None:
        super().__post_init__()
        offered = [*families.FAMILIES[self.property], *([OWN] if self.own else [])]
        if self.family == TruthSettings.family and self.family not in offered:
            object.__setattr__(self, "family", offered[0])
        checks.choice(self.family, "family", offered)

    @cached_property
    def has_marginals(self) -> bool:
        return self.family != OWN and families.FAMILIES[self.property][self.family].has_marginals

    @cached_property
    def own_truth(self) -> Truth:
        if self.own_shape:
            made = self.as_drawn()
            truth = [own_truths.stretched(shares, made.domain, self.domain) for shares in made.own_truth]
        else:
            truth = [own_truths.from_weights(np.array(weights), self.domain) for weights in self.own]
        return tuple(self.kind.checked_truth(truth, self.domain))

    def as_drawn(self) -> Self:
        """With the n that the own truth was made for."""
        sizes: dict[str, Any] = dict(zip(self.kind.size_names, self.own_shape or self.shape, strict=True))
        return replace(self, **sizes, own_shape=())

    @cached_property
    def truth(self) -> Truth:
        """The probability arrays to pass to `simulate`."""
        return self.path.at(self.true_distance)

    @cached_property
    def true_distance(self) -> float:
        """The distance asked for, as far as the family reaches."""
        if self.worst_for:
            return self.worst_distance(Cache())
        return self.own_distance if self.distance is None else min(self.distance, float(self.path.reach))

    @cached_property
    def rival_tester(self) -> Tester:
        """What it is set beside, on the same rows: χ², or for χ² the Tuned test."""
        return self.rival("classical" if self.procedure.replicable else "tuned", rows=self.planned.rows)

    def worst_distance(self, cache: Cache) -> float:
        """For the test that `worst_for` names. It does not depend on the seed."""
        is_own = self.procedure.replicable == (self.worst_for == "replicable")
        truths = self.truths(0, CORRECTING_RUNS, cache)
        return worst_distance(truths, self.tester if is_own else self.rival_tester)

    def truths(self, seed: int, runs: int, cache: Cache) -> Truths:
        """What its simulated labs sample."""
        tester = self.planned
        variant: Hashable = self.marginals
        if self.family == OWN:
            variant = digest(*self.own_truth)
        elif families.FAMILIES[self.property][self.family].follows_plan:
            variant = tester.method, tester.rows, tester.epsilon
        key = self.property, tester.domain.shape, digest(tester.domain.reference_bytes), self.family, variant
        return Truths(self.path, key, seed, runs, cache)

    @cached_property
    def own_distance(self) -> float:
        """Of the drawn or loaded truth, if that is the family."""
        return self.kind.distance(self.domain, self.own_truth) if self.family == OWN else 0.0

    @cached_property
    def path(self) -> TruthPath:
        if self.family == OWN:
            return paths.through(self.planned, self.own_truth)
        return families.path(self.family, self.planned, self.marginals)
