"""What the sections ask of an experiment: settings that belong neither to a tester nor to a truth."""

from dataclasses import dataclass, fields
from typing import Any

from explorer.common import checks
from explorer.tables.bins import MOST_BINS, USUAL_BINS

MOST_PAIRS = 10_000
WHAT_IFS = {
    "labs": "there are more labs?",
    "rows": "lab B has other rows?",
    "drift": "lab B's source has drifted?",
    "unshared": "the seed is not shared?",
    "seeds": "a lab tries several seeds?",
    "chi-square": "χ² is made stricter?",
}
MAPS = {"n-rho": "n and ρ", "n-epsilon": "n and ε", "epsilon-rho": "ε and ρ"}
CHOICES = {"what_if": WHAT_IFS, "map_axes": MAPS, "algorithm": ("Algorithm 2", "Algorithm 1")}
# A field whose lower limit is an int takes whole numbers.
RANGES: dict[str, tuple[Any, Any]] = {
    "pairs": (0, MOST_PAIRS),
    "labs": (2, 100),
    "rows_factor": (0.125, 8.0),
    "drift": (0.0, 1.0),
    "seeds_tried": (1, 100),
    "strict_alpha": checks.ALPHAS,
    "strict_margin": (0.0, 1.0),
    "step": (0, 20),
    "bins": (2, MOST_BINS),
    "tilt": (0.0, 1.0),
}


@dataclass(frozen=True)
class Inquiry:
    pairs: int = 0  # drawn so far, in Two labs
    what_if: str = "labs"
    labs: int = 10
    rows_factor: float = 2.0  # lab B's rows, as a multiple of lab A's
    drift: float = 0.01  # how much farther from the null lab B's source lies
    seeds_tried: int = 10
    strict_alpha: float = 0.001
    strict_margin: float = 0.0
    map_axes: str = "n-rho"
    step: int = 0  # in Step by step, from 0; past the end means the last
    algorithm: str = "Algorithm 2"  # to follow, where a test has one inside another
    bins: int = USUAL_BINS  # in All columns
    column: str = ""  # the one that is shown in full there
    tilt: float = 1.0  # of the lower bound's tester, from symmetric to asymmetric

    def __post_init__(self) -> None:
        for name, options in CHOICES.items():
            checks.choice(getattr(self, name), name, options)
        for name, limits in RANGES.items():
            object.__setattr__(self, name, checks.within(getattr(self, name), name, name, limits))


FIELDS = tuple(each.name for each in fields(Inquiry))
USUAL = Inquiry()
