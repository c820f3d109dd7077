"""The rows that sequential labs use: python -m tests.benchmarks.stopping [TABLES]

TABLES is a file with a JSON object on each line, whose "counts" is a cross-table. With it, this gives instead
the share of those tables that get a verdict on independence.
"""

import json
import sys
from pathlib import Path

import numpy as np

import explorer
from tests.benchmarks.settings import SETTING, Setting, header, row

ALLOWANCE = 1.05
FAR = 0.25
# The most rows, then the mean rows at the null, at the worst truth and at distance FAR, of a prototype that
# always took the worst spread and bias.
TARGETS = {
    Setting("uniformity", 10, 0.1, 0.1): (5_837, 2_060, 2_920, 200),
    Setting("uniformity", 10, 0.1, 0.01): (419_775, 20_800, 34_400, 320),
    Setting("uniformity", 100, 0.1, 0.1): (11_297, 5_540, 6_950, 580),
    Setting("closeness", 2, 0.1, 0.1): (9_194, 2_670, 3_950, 220),
    Setting("closeness", 10, 0.1, 0.01): (839_549, 41_500, 68_900, 630),
    Setting("independence", (2, 2), 0.1, 0.1): (4_597, 1_340, 1_970, 110),
    Setting("independence", (6, 4), 0.1, 0.01): (424_653, 23_100, 36_000, 380),
}


def mean_rows(tester, distance, runs, seed=1):
    family = "checkerboard" if tester.property == "independence" else "half"
    truth = explorer.family(family, tester, distance)
    return explorer.simulate(tester, *truth, runs=runs, seed=seed, workers=1).rows


def rows_used(tester, runs, distances=7):
    """The mean rows at the null, at the worst truth (measured again on fresh runs) and far away."""
    worst = max(np.linspace(0.02, 0.08, distances), key=lambda d: mean_rows(tester, d, runs // 8, 0).value)
    return [mean_rows(tester, distance, runs) for distance in (0, worst, FAR)]


def decided(counts):
    """The share of seeds under which a table gets a verdict at ε = ρ = 0.1."""
    tester = Setting("independence", np.shape(counts), 0.1, 0.1).plan("sequential")
    look = tester.look(counts, seed=0)
    low, high = tester.laws[0].level(np.array([look.low, look.high]), 0)
    return 1 - (high - low)


def main(arguments):
    if arguments:
        lines = Path(arguments[0]).read_text(encoding="utf-8").splitlines()
        shares = [decided(json.loads(line)["counts"]) for line in lines if line.strip()]
        print(f"{np.mean(shares):.1%} of {len(shares):,} tables get a verdict, averaged over seeds.")
        return 0
    header(SETTING, "Tuned's rows", "most rows", "mean: at the null", "at the worst truth", f"at {FAR}")
    held = True
    for setting, targets in TARGETS.items():
        tester = setting.plan("sequential")
        means = rows_used(tester, 20_000)
        found = [tester.rows, *(each.value for each in means)]
        ratios = np.divide(found, targets)
        held &= ratios.max() <= ALLOWANCE
        halves = ["", *(f" ± {each.high - each.value:,.0f}" for each in means)]
        shown = map("{:,.0f}{} ({:.3f} ×)".format, found, halves, ratios)
        row(setting, f"{setting.plan().rows:,}", *shown)
    return 0 if held else 1


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
