"""Pairs of labs, one after another, each pair with its threshold."""

from dataclasses import dataclass

import numpy as np

from explorer.charts.chart import Axis, Chart, Dots, Mark, Span
from explorer.common import Floats
from explorer.common.words import counted
from explorer.testers import Scores, ThresholdLaw, randomness

SHOWN = 36


@dataclass(frozen=True, eq=False)
class Pairs:
    """Pair k takes runs 2k and 2k + 1 (again when they run out), and the seed + k unless it is held."""

    scores: Scores
    laws: tuple[ThresholdLaw, ...]
    stage: int  # −1 draws the last stage, but judges by all of them
    seed: int
    hold_seed: bool
    axis: Axis
    title: str

    def __call__(self, step: int) -> Chart:
        pairs = np.arange(max(step - SHOWN, 0), step)
        first = 2 * (pairs % (len(self.scores.values) // 2))
        a, b = self.scores.values[first], self.scores.values[first + 1]
        seeds = [self.seed + (0 if self.hold_seed else int(pair)) for pair in pairs]
        at_a, at_b = (self._thresholds(seeds, self.scores.freedom[runs]) for runs in (first, first + 1))
        judged = slice(None) if self.stage < 0 else slice(self.stage, self.stage + 1)
        split = (a > at_a)[:, judged].any(axis=1) != (b > at_b)[:, judged].any(axis=1)
        x = pairs + 1.0
        a, b = np.clip([a[:, self.stage], b[:, self.stage]], self.axis.low, self.axis.high)
        marks: list[Mark] = [Span("", "ink", place - 0.45, place + 0.45) for place in x[split]]
        marks += [
            Dots("Labs agree", "here", x[~split], a[~split], b[~split]),
            Dots("Labs disagree", "ink", x[split], a[split], b[split], "big"),
            Dots("The pair's threshold", "threshold", x, at_a[:, self.stage], symbol="dash"),
        ]
        title = f"{self.title}: {split.sum()} of {counted(len(pairs), 'pair')} split"
        seeds_used = "all with this seed" if self.hold_seed else "each with a fresh seed"
        across = Axis(f"Pair of labs, {seeds_used}", x[0] - 0.8, x[0] + SHOWN - 0.2, whole=True)
        return Chart(title, across, self.axis, tuple(marks))

    def _thresholds(self, seeds: list[int], freedom: Floats) -> Floats:
        """Pairs × stages."""
        columns = []
        for stage, law in enumerate(self.laws):
            columns.append(law.at([randomness.threshold_quantile(seed, stage) for seed in seeds], freedom))
        return np.column_stack(columns)
