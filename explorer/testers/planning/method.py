"""What a method declares. The planner, the simulation, the window and the command line ask nothing else."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any

from explorer.common import checks
from explorer.common.settings import Setting
from explorer.testers.planning.worst_case import Design
from explorer.testers.statistic import Statistic


@dataclass(frozen=True)
class Method:
    """One way to test one property. Its statistic names its sampler, and says whether it can be predicted."""

    name: str
    title: str
    summary: str  # completes "<title> …"
    property: str
    statistic: type[Statistic]
    design: Callable[..., Design]  # (shape, rows, ε, **options)
    replicable: bool = True  # if not, `design` only sets the rows, for a like-for-like comparison
    options: tuple[Setting, ...] = ()  # the arguments of `plan` that only some methods take
    row_step: Callable[..., int] = lambda **options: 1  # planned rows are a multiple of this
    solved_rows: Callable[..., float] | None = None  # (shape, ε, ρ, **options), if there is a closed form
    least: float = 0.01  # the smallest ε and ρ that it is planned for
    calibrated: bool = False  # a user's statistic, whose promise holds only on the simulated families

    def checked_options(self, given: Mapping[str, Any]) -> tuple[tuple[str, float], ...]:
        """This method's own among the given values, less those left open."""
        return tuple(
            (option.name, option.checked(given[option.name]))
            for option in self.options
            if given.get(option.name) is not None
        )


ALPHA = Setting(
    "Level α",
    "How often χ² rejects where the property holds (0.05 by default).",
    checks.ALPHAS,
    (0.001, 0.5),
    name="alpha",
)

tuned_method = partial(Method, "tuned", "Tuned", "needs the fewest rows of any test of fixed size")
paper_method = partial(Method, "paper", "Paper", "is the published algorithm")


def classical_method(property: str, statistic: type[Statistic], tuned: Callable[..., Design]) -> Method:
    names = "classical", "Classical χ²", "promises no replicability"
    return Method(*names, property, statistic, tuned, replicable=False, options=(ALPHA,))
