"""How tuned rows grow where one term of a theorem rules: python -m tests.benchmarks.slopes"""

from typing import NamedTuple

import numpy as np

from tests.benchmarks.settings import Setting, header, row


class Regime(NamedTuple):
    term: str
    setting: Setting
    exponents: tuple[float, float, float]  # of n, ε and ρ


REGIMES = [
    Regime("√n/(ε²ρ)", Setting("uniformity", 500_000, 0.02, 0.2), (1 / 2, -2, -1)),
    Regime("1/(ε²ρ²)", Setting("uniformity", 4, 0.02, 0.016), (0, -2, -2)),
    Regime("√n/(ε²ρ)", Setting("closeness", 100_000, 0.016, 0.2), (1 / 2, -2, -1)),
    Regime("1/(ε²ρ²)", Setting("closeness", 4, 0.02, 0.016), (0, -2, -2)),
    Regime("∛(n²/(ε⁴ρ²))", Setting("closeness", 500_000, 0.3, 0.3), (2 / 3, -4 / 3, -2 / 3)),
]
FACTOR = 1.5


def slopes(setting):
    """On log-log axes, from each parameter divided by FACTOR to it multiplied by FACTOR."""
    found = []
    for name in ("n", "epsilon", "rho"):
        ends = [getattr(setting, name) * factor for factor in (1 / FACTOR, FACTOR)]
        ends = [round(end) for end in ends] if name == "n" else ends
        rows = [setting._replace(**{name: end}).plan().rows for end in ends]
        found.append(np.log(rows[1] / rows[0]) / np.log(ends[1] / ends[0]))
    return found


if __name__ == "__main__":
    header("term", "property", "n", "ε", "ρ", "slope in n", "in ε", "in ρ")
    for term, setting, exponents in REGIMES:
        row(term, setting, *(f"{a:.2f} ({b:.2f})" for a, b in zip(slopes(setting), exponents, strict=True)))
