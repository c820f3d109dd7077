"""The settings that give a plan a threshold law of the user's own."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np

from explorer.common import checks
from explorer.common.errors import InputError
from explorer.common.settings import Setting
from explorer.testers import RandomThreshold, Tester, own_laws
from explorer.workspace.plan_settings import PlanSettings

LAWS = {
    "planned": "The plan's",
    "even": "Even",
    "bell": "Bell",
    "point": "One point",
    "paper": "The paper's",
    "drawn": "Drawn by hand",
}
AS_PLANNED: dict[str, Any] = {"law": "planned", "band_low": 0.0, "band_high": 1.0, "drawn_law": ()}
BARS, FIRST_HEIGHT = 20, 0.2  # of a drawn law
BELL = np.exp(-(np.linspace(-3, 3, 40) ** 2) / 2)

_LAW = Setting("Shape", "The law: how the seeds spread the threshold over its band.", choices=LAWS)
_ENDS = "The planned band runs from 0 to 1."
_LOW = Setting("Band from", f"The lowest threshold. {_ENDS}", (-2.0, 3.0), (0.0, 1.5))
_HIGH = Setting("Band to", f"The highest threshold. {_ENDS}", (-2.0, 3.0), (0.0, 1.5))


@dataclass(frozen=True)
class LawSettings(PlanSettings):
    """The band is in shares of the planned one, so that a law keeps its meaning under another plan."""

    law: str = _LAW.as_field("planned", kw_only=True)
    band_low: float = _LOW.as_field(0.0, kw_only=True)
    band_high: float = _HIGH.as_field(1.0, kw_only=True)
    drawn_law: tuple[float, ...] = field(default=(), kw_only=True)  # the heights of equal bars

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.band_low > self.band_high:
            raise InputError("The band ends before it begins. Exchange its ends.", "band_low", "band_high")
        for height in self.drawn_law:
            checks.number(height, "drawn_law", "A drawn height", 0, 1)

    @cached_property
    def has_own_law(self) -> bool:
        is_changed = (self.law, self.band_low, self.band_high) != ("planned", 0, 1)
        return is_changed and self.procedure.replicable and self.threshold is None

    @cached_property
    def drawn_heights(self) -> tuple[float, ...]:
        return self.drawn_law if any(self.drawn_law) else (FIRST_HEIGHT,) * BARS

    @cached_property
    def tester(self) -> Tester:
        planned = self.planned.laws[-1]
        if not self.has_own_law or not isinstance(planned, RandomThreshold):
            return self.planned
        first, width = planned.knots[0], planned.knots[-1] - planned.knots[0]
        low, high = first + width * self.band_low, first + width * self.band_high
        if self.law == "planned":
            return self.planned.with_law(own_laws.moved(planned, low, high))
        shares = BELL if self.law == "bell" else self.drawn_heights if self.law == "drawn" else [1.0]
        return self.planned.with_law(own_laws.shaped(low, high, shares))

    @cached_property
    def unfixed(self) -> Tester:
        """With the threshold that its method would give it."""
        return self.planned if self.threshold is None else replace(self, threshold=None).planned

    def law_changes(self, changes: dict[str, Any]) -> dict[str, Any]:
        """What else follows from an edit. A fixed threshold and a law take each other's place."""
        if changes.get("threshold") is not None:
            return AS_PLANNED
        if changes.keys().isdisjoint(AS_PLANNED):
            return {}
        low, high = changes.get("band_low", self.band_low), changes.get("band_high", self.band_high)
        law = changes.get("law", "even" if self.law in ("point", "paper") else self.law)
        if "law" in changes and "band_low" not in changes and "band_high" not in changes:
            low, high = self._band_for(law)
        elif "band_high" in changes:  # one end pushes the other along
            low = min(low, high)
        else:
            high = max(low, high)
        return {"law": law, "band_low": low, "band_high": high, "threshold": None}

    def _band_for(self, law: str) -> tuple[float, float]:
        if law == "point":
            return ((self.band_low + self.band_high) / 2,) * 2
        if law == "paper" and self.method != "paper":
            return 0.25, 0.75
        is_whole = law in ("planned", "paper") or self.band_low == self.band_high
        return (0.0, 1.0) if is_whole else (self.band_low, self.band_high)
