"""The proof in two pictures, each with the simulated families as dots."""

from typing import NamedTuple

import numpy as np

from explorer.charts.chart import Axis, Chart, Dots, Line, Rule, Span, from_zero
from explorer.charts.thresholds import law_ends
from explorer.common import Floats
from explorer.common.words import percent
from explorer.testers import Proof, Tester

FAMILIES = "Simulated families"


class Measured(NamedTuple):
    """One entry for each simulated truth."""

    means: Floats
    deviations: Floats
    disagreements: Floats


def proof_charts(tester: Tester, proof: Proof, measured: Measured) -> tuple[Chart, Chart]:
    region, role = proof.region, tester.method
    first, last = law_ends(tester.laws[0], tester.fixed_threshold or 0)
    high = max(last, region.far_mean, 1)
    x = Axis("Mean of the statistic", min(first, 0) - 0.08 * high, 1.25 * high)
    means, deviations, splits = (each[measured.means <= x.high] for each in measured)
    thresholds = (
        Span("Thresholds", "threshold", first, last) if last > first else Rule("Threshold", "threshold", last)
    )
    far = Rule("Least mean at ε", "far", region.far_mean)

    places = np.linspace(max(x.low, region.least_mean), x.high, 200)
    ceiling = region.deviation(places)
    bound = Line("Proved limit", "ink", places, ceiling, (0 * ceiling, ceiling), fades=False)
    y = from_zero("Its standard deviation", 1.1 * ceiling)
    dots = Dots(FAMILIES, role, means, deviations)
    spreads = Chart("No distribution leaves this region", x, y, (far, bound, dots))

    steps = np.repeat(proof.mean_edges, 2)[1:-1], np.repeat(proof.disagreements, 2)
    asked = Rule(f"Asked for: {percent(tester.rho)}", "faint", tester.rho, horizontal=True)
    y = from_zero("Two labs disagree", 1.15 * max(tester.rho, proof.disagreement), percent=True)
    marks = thresholds, far, asked, Line("Proved limit", "ink", *steps), Dots(FAMILIES, role, means, splits)
    return spreads, Chart("So none splits labs more often than this", x, y, marks)
