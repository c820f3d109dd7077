"""Whether the present settings lie where the paper speaks."""

from explorer.common.words import number
from explorer.testers import Tester

MOST = 1 / 4  # Definition 1.2 takes ε and ρ below this


def outside_range(tester: Tester) -> str:
    """Empty within it."""
    named = ("ε", tester.epsilon), ("ρ", tester.rho)
    beyond = " and ".join(f"{name} = {number(value)}" for name, value in named if value >= MOST)
    return beyond and f"The paper takes ε and ρ below ¼, so its theorems do not cover {beyond}."


def range_in_words(tester: Tester) -> str:
    within = f"ε = {number(tester.epsilon)} and ρ = {number(tester.rho)} lie below ¼, as the paper asks."
    return outside_range(tester) or within
