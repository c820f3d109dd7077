"""The sequential method's part of the audit: python -m tests.benchmarks.audit sequential [PROPERTY]

For each setting it screens many truths, narrows them down on more runs, picks the two kinds of lab that
disagree most, and measures those on fresh runs. Both errors are found in the same way.
"""

import itertools
from typing import NamedTuple

import numpy as np
import scipy

import explorer
from explorer.simulation.truths import paths as truth_paths
from tests.benchmarks import labs
from tests.benchmarks.promise import paths
from tests.benchmarks.settings import SETTING, Setting, header, row

WORK = 20_000_000  # cells in all the looks of one setting's last measurement
SURPLUS_RUNS = 200  # these go through `Tester.look`, one by one
RATES = (0.001, 0.01, 0.05, 0.16, 0.3, 0.5)  # at 0.16 the spread is 0.73 of the worst, and the boundary least


class Case(NamedTuple):
    setting: Setting
    margin: float = 0.0
    ratio: int = 1  # of the two data sets' sizes
    surplus: bool = False
    rare: float | None = None  # for identity: the reference's share outside its first label

    def plan(self):
        if self.rare is None:
            return self.setting.plan("sequential", margin=self.margin)
        _, n, epsilon, rho, _ = self.setting
        more = {"epsilon": epsilon, "rho": rho, "margin": self.margin}
        return explorer.plan("identity", reference=tailed(self.rare, n), method="sequential", **more)

    def __str__(self):
        notes = [f"margin {self.margin:g}"] * (self.margin > 0) + [f"1:{self.ratio}"] * (self.ratio > 1)
        return f"{self.setting} | {', '.join(notes + ['surplus'] * self.surplus)}"


def case(name, n, epsilon, rho, rare=None, **more):
    reference = "zipf" if rare is None else f"{rare:.1%} rare".replace(".0", "")
    return Case(Setting(name, n, epsilon, rho, reference), rare=rare, **more)


CASES = [
    case("uniformity", 2, 0.1, 0.1, surplus=True),
    case("uniformity", 2, 0.5, 0.5),
    case("uniformity", 2, 0.051, 0.001, margin=0.05),
    case("uniformity", 3, 0.6, 0.3, margin=0.3),
    case("uniformity", 10, 0.1, 0.01),
    case("uniformity", 10, 0.9, 0.1),
    case("uniformity", 300, 0.3, 0.1),
    case("identity", 2, 0.5, 0.5),
    case("identity", 2, 0.002, 0.1, rare=0.001),
    case("identity", 2, 0.01, 0.01, rare=0.01),
    case("identity", 2, 0.01, 0.1, rare=0.05, margin=0.005),
    case("identity", 2, 0.02, 0.001, rare=0.15),
    case("identity", 10, 0.1, 0.1, margin=0.02, surplus=True),
    case("identity", 100, 0.1, 0.05, rare=0.1),
    case("closeness", 2, 0.1, 0.1, surplus=True),
    case("closeness", 2, 0.5, 0.5, ratio=10),
    case("closeness", 2, 0.01, 0.05, ratio=100),
    case("closeness", 2, 0.011, 0.001, margin=0.01),
    case("closeness", 3, 0.9, 0.1, ratio=10),
    case("closeness", 10, 0.1, 0.01, ratio=10),
    case("closeness", 10, 0.2, 0.2, margin=0.1, ratio=100, surplus=True),
    case("closeness", 200, 0.3, 0.1, ratio=10),
    case("independence", (2, 2), 0.1, 0.1, surplus=True),
    case("independence", (2, 2), 0.5, 0.5),
    case("independence", (2, 2), 0.4, 0.01),
    case("independence", (2, 2), 0.011, 0.001, margin=0.01),
    case("independence", (3, 2), 0.25, 0.01, margin=0.15),
    case("independence", (2, 3), 0.2, 0.001, margin=0.15),
    case("independence", (2, 8), 0.2, 0.05),
    case("independence", (100, 2), 0.3, 0.1),
    case("independence", (3, 3), 0.5, 0.5),
    case("independence", (3, 3), 0.1, 0.001),
    case("independence", (4, 4), 0.3, 0.05, margin=0.2, surplus=True),
    case("independence", (6, 4), 0.1, 0.01),
    case("independence", (6, 6), 0.6, 0.03),
    case("independence", (14, 14), 0.3, 0.1),
]


def tailed(share, n, labels=None):
    """One heavy label, and `share` spread evenly over some or all of the others."""
    labels = labels or n - 1
    return np.pad([1 - share] + [share / labels] * labels, (0, n - 1 - labels))


def sample_curves(n):
    for rate, labels in itertools.product(RATES, {1, n - 1}):
        base, tail, one = tailed(rate, n, labels), tailed(1, n, labels), tailed(1, n, 1)
        yield f"{rate:g} in {labels}", lambda t, p=base, q=tail: (p + t * (q - p), p)
        yield f"{rate:g} in {labels}, swapped", lambda t, p=base, q=one: (p, p + t * (q - p))


def table_curves(shape):
    size, flip = min(shape), shape[0] > shape[1]

    def placed(*blocks):
        joint = np.zeros(sorted(shape))
        block = scipy.linalg.block_diag(*blocks)
        joint[: block.shape[0], : block.shape[1]] = block
        return (joint.T if flip else joint,)

    def linked(a, b, t):
        """From independence to the most that the light labels can coincide."""
        signs = [np.append(-1, each[1:] / each[1:].sum()) for each in (a, b)]
        a_light, b_light = 1 - a[0], 1 - b[0]
        return np.outer(a, b) + t * (min(a_light, b_light) - a_light * b_light) * np.outer(*signs)

    for a, b in itertools.combinations_with_replacement(RATES[1:], 2):
        margins = tailed(a, size), tailed(b, max(shape))
        yield f"margins {a:g} and {b:g}", lambda t, margins=margins: placed(linked(*margins, t))
    for labels in {1, size - 1}:
        yield f"diagonal of {labels + 1}", lambda t, k=labels: placed(np.diag(tailed(t * k / (k + 1), k + 1)))
    for labels in {2, max(shape) - 1} if max(shape) > 2 else ():
        even = np.full((1, labels), 1 / labels)
        yield f"a rare pair beside {labels} labels", lambda t, even=even: placed((1 - t / 2) * even, t / 2)
    for tilt in (0.02, 0.1) if size > 2 else ():
        block, light = (1 + tilt * np.array([[1, -1], [-1, 1]])) / 4, np.eye(size - 2) / (size - 2)
        yield f"block {tilt:g} and diagonal", lambda t, b=block, d=light: placed((1 - t / 2) * b, t / 2 * d)


def curves(tester, rng):
    """Names, each with truths whose distance rises as t goes from 0 to 1."""
    found, shape = list(paths(tester)), tester.domain.shape
    for weight in (0.2, 0.5, 1):
        drawn = rng.dirichlet(np.full(np.prod(shape), weight), tester.kind.data_sets).reshape(-1, *shape)
        truth = tester.kind.checked_truth(drawn, tester.domain)
        found.append((f"random {weight:g}", truth_paths.through(tester, truth)))
    yield from ((name, lambda t, path=path: path.at(t * path.reach)) for name, path in found)
    if tester.property == "closeness":
        yield from sample_curves(tester.n)
    if tester.property == "independence":
        yield from table_curves(shape)


def reaching(tester, curve, distance):
    """The curve's truth at this distance, or None."""

    def excess(t):
        return tester.kind.distance(tester.domain, curve(t)) - distance

    if excess(0) > 1e-12 or excess(1) < -1e-12:
        return None
    t = 0 if excess(0) >= 0 else 1 if excess(1) <= 0 else scipy.optimize.brentq(excess, 0, 1)
    return tester.kind.checked_truth([np.maximum(each, 0) for each in curve(t)], tester.domain)


def audit(case, work=WORK):
    """The worst disagreement, false rejection and false acceptance, and where the first was found."""
    tester, rng = case.plan(), np.random.default_rng(0)
    named, cells = list(curves(tester, rng)), case.setting.cells() * tester.kind.data_sets + 4

    def simulated(truth, share, growth, ratios=frozenset({1, case.ratio})):
        runs = max(int(share * work / (cells * len(labs.sizes(tester, growth)) * len(ratios))), 30)
        found = [labs.habits(tester, truth, runs, rng, growth, ratio) for ratio in sorted(ratios)]
        return {kind: levels for each in found for kind, levels in each.items()}

    def worst(distances, harm, share):
        """Each round keeps the most harmful quarter of the truths."""
        left = [(name, d, reaching(tester, curve, d)) for name, curve in named for d in distances]
        left = [entry for entry in left if entry[2] is not None]
        while len(left) > 1:
            harms = [harm(simulated(truth, share / len(left), 0.15, {case.ratio})) for *_, truth in left]
            left = [left[i] for i in np.argsort(harms)[::-1][: -(-len(left) // 4)]]
        return left[0]

    def every_kind(truth, share, surplus_runs):
        found = simulated(truth, share, 0.02)
        if case.surplus:
            found["surplus"] = labs.with_surplus(tester, truth, surplus_runs, rng)
        return found

    def error(distance, wrong):
        def kinds(found):
            return [labs.mean(wrong(levels)) for levels in found.values()]

        *_, truth = worst([distance], lambda found: max(each.value for each in kinds(found)), 0.1)
        return max(kinds(every_kind(truth, 0.2, SURPLUS_RUNS // 4)), key=lambda each: each.value)

    def split(found):
        often, last = next(iter(found.values())), found["at the end"]
        return max(labs.disagreement(often, other).value for other in (often, last))

    name, distance, truth = worst(tester.laws[0].at([0.15, 0.5, 0.85]), split, 0.8)
    pair = labs.worst_pair(simulated(truth, 0.3, 0.02))
    fresh = every_kind(truth, 1, SURPLUS_RUNS)
    # The few runs with surplus would often win by noise, so they count only where they clearly do worse.
    pairs = [pair] + [("surplus", other) for other in ("surplus", "often") if case.surplus]
    pair = max(pairs, key=lambda pair: labs.disagreement(*map(fresh.get, pair)).low)
    errors = error(tester.margin, lambda levels: levels), error(tester.epsilon, lambda levels: 1 - levels)
    return (labs.disagreement(*map(fresh.get, pair)), *errors), f"{name} at {distance:.3g}", pair


def main(wanted):
    cases = [each for each in CASES if wanted <= {each.setting.property, "sequential"}]
    if cases:
        titles = "disagreement ÷ ρ", "false reject ÷ ρ", "false accept ÷ ρ", "worst truth", "labs that look"
        print()
        header(SETTING, "with", "most rows", *titles)
    held = True
    for each in cases:
        (worst, truth, pair), rho = audit(each), each.setting.rho
        broken = any(estimate.low > rho for estimate in worst)
        held &= not broken
        shares = (f"{e.value / rho:.2f} ± {(e.high - e.value) / rho:.2f}" for e in worst)
        row(f"{each}{' **broken**' * broken}", f"{each.plan().rows:,}", *shares, truth, "; ".join(pair))
    return held
