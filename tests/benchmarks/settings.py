"""The settings that the benchmarks share."""

import math
from typing import NamedTuple

import explorer
from explorer.simulation.truths.references import REFERENCES

SETTING = "property | n | ε | ρ"  # the titles of a Setting's columns


class Setting(NamedTuple):
    property: str
    n: int | tuple[int, int]
    epsilon: float
    rho: float
    reference: str = "zipf"  # for identity

    def plan(self, method="tuned", **more):
        domain = {"n": self.n}
        if self.property == "identity":
            domain = {"reference": REFERENCES[self.reference][1](self.n)}
        return explorer.plan(
            self.property, epsilon=self.epsilon, rho=self.rho, method=method, **domain, **more
        )

    def cells(self):
        return self.n if isinstance(self.n, int) else math.prod(self.n)

    def __str__(self):
        n = f"{self.n:,}" if isinstance(self.n, int) else " × ".join(f"{size:,}" for size in self.n)
        reference = f" ({self.reference})" * (self.property == "identity")
        return f"{self.property}{reference} | {n} | {self.epsilon:g} | {self.rho:g}"


# For each: the information reference (a first-order estimate of the fewest rows that any random threshold
# can need), and the most rows that `tuned` may plan.
TARGETS = {
    Setting("uniformity", 10, 0.1, 0.1): (4_160, 5_500),
    Setting("uniformity", 1000, 0.1, 0.1): (15_430, 19_300),
    Setting("uniformity", 1000, 0.2, 0.05): (8_830, 11_000),
    Setting("uniformity", 100_000, 0.2, 0.1): (33_270, 41_600),
    Setting("closeness", 10, 0.1, 0.1): (8_360, 10_500),
    Setting("closeness", 1000, 0.1, 0.1): (30_910, 38_600),
    Setting("closeness", 1000, 0.2, 0.05): (18_000, 22_500),
    Setting("closeness", 100_000, 0.2, 0.1): (64_500, 87_000),
    Setting("identity", 1000, 0.1, 0.1): (15_430, 23_000),
    Setting("independence", (20, 10), 0.1, 0.1): (7_930, 12_700),
    Setting("independence", (100, 20), 0.2, 0.1): (4_990, 8_000),
}


def shown(estimate):
    return f"{estimate.value:.4f} ± {(estimate.high - estimate.low) / 2:.4f}"


def header(*titles):
    print()
    row(*titles)
    print("|---" * len("|".join(titles).split("|")) + "|")


def row(*values):
    print("| " + " | ".join(map(str, values)) + " |", flush=True)
