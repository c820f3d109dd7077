"""Tries to break the promise: python -m tests.benchmarks.audit [PROPERTY] [METHOD]

For each setting it starts from the families, random mixtures and the shipped real data, climbs towards
the worst disagreement and the worst of each error, and confirms what it found on fresh runs. No rate may
lie above ρ, or above a proved bound. The words
`groups` and `defaults` run the parts of those names alone.
"""

import sys
from dataclasses import astuple
from pathlib import Path

import numpy as np

import explorer
from explorer.simulation.truths import paths as truth_paths
from explorer.tables import ReadOptions, Source, read_dataset
from explorer.testers.statistic import Scores
from tests.benchmarks import defaults, groups, sequential_audit
from tests.benchmarks.promise import paths
from tests.benchmarks.settings import SETTING, TARGETS, Setting, header, row, shown

DATA = Path(__file__).parents[2] / "resources" / "data"

ONE_VARIABLE = [(2, 0.1, 0.1), (2, 0.5, 0.5), (2, 0.45, 0.1), (3, 0.2, 0.01), (3, 0.6, 0.3), (10, 0.9, 0.1)]
ONE_VARIABLE += [(30, 0.5, 0.5), (100, 0.3, 0.01), (5000, 0.5, 0.3), (5000, 0.95, 0.1)]
TABLES = [((2, 2), 0.1, 0.1), ((2, 2), 0.5, 0.5), ((2, 2), 0.4, 0.1), ((3, 2), 0.2, 0.01), ((3, 3), 0.6, 0.3)]
TABLES += [
    ((10, 10), 0.85, 0.1),
    ((30, 30), 0.5, 0.5),
    ((200, 200), 0.8, 0.3),
    ((8000, 2), 0.45, 0.3),
    ((60, 60), 0.1, 0.1),
    ((20, 10), 0.54, 0.1),
    ((20, 10), 0.3, 0.01),
]
TWO_STAGE = [
    ((2, 2), 0.4, 0.3),
    ((2, 2), 0.1, 0.01),
    ((3, 3), 0.6, 0.15),
    ((6, 4), 0.2, 0.03),
    ((20, 10), 0.3, 0.1),
    ((20, 10), 0.4, 0.3),
    ((300, 2), 0.4, 0.4),
    ((60, 60), 0.9, 0.5),
]


def grid():
    """(setting, method, surplus): data sets have `surplus` times the planned rows."""
    for name in ("uniformity", "closeness", "identity"):
        corners = [Setting(name, *each) for each in ONE_VARIABLE]
        if name == "identity":
            corners += [Setting(name, 50, 0.2, 0.1, reference) for reference in ("binomial", "uniform")]
        if name != "uniformity":  # where the planner's grid is coarsest
            corners.append(Setting(name, 100_000, 0.05, 0.5, "uniform"))
        for method in ("tuned", "paper"):
            yield from ((s, method, 1) for s in [s for s in TARGETS if s.property == name] + corners)
            yield Setting(name, 10, 0.3, 0.2), method, 1.5
    tables = [s for s in TARGETS if s.property == "independence"] + [
        Setting("independence", *t) for t in TABLES
    ]
    yield from ((setting, "tuned", 1) for setting in tables)
    yield Setting("independence", (4, 3), 0.3, 0.2), "tuned", 1.5
    yield from ((Setting("independence", *each), "paper", 1) for each in TWO_STAGE)
    yield Setting("independence", (2, 2), 0.4, 0.3), "paper", 1.05  # each subset is a whole run


def real_shapes(tester):
    """The shipped data, folded or stretched onto the domain."""
    shape, options = tester.domain.shape, ReadOptions(count_column="count")
    names = ["flights_scheduled_minute", "flights_dest_jan_jun", "flights_dest_jul_dec"]
    for name in names if len(shape) == 1 else ["flights_carrier_dest", "flights_origin_month"]:
        (counts,) = read_dataset(
            [Source(DATA / f"{name}.csv")], options, samples=1, variables=len(shape)
        ).counts
        counts = counts if len(shape) == 1 else counts.toarray().T
        for axis, size in enumerate(shape):
            have = counts.shape[axis]
            if size < have:
                counts = np.add.reduceat(counts, np.arange(size) * have // size, axis)
            else:
                counts = counts.take(np.arange(size) * have // size, axis)
        yield counts / counts.sum()


def jolted(values, rng, strength):
    """Multiplies a few groups of cells (for a table also of rows and columns) by random factors."""

    def factors(size):
        ends = np.sort(size ** rng.random(3) if rng.random() < 0.5 else size * rng.random(3))
        groups = ends.searchsorted(np.arange(size) + 0.5)[:: rng.choice([1, -1])]
        return np.exp(strength * rng.normal(size=8))[groups + 4 * (np.arange(size) % 2) * rng.integers(2)]

    result = values * factors(values.size).reshape(values.shape)
    if values.ndim == 2:
        result = result * np.outer(*map(factors, values.shape))
    return result / result.sum()


def starts(tester, rng):
    found = [path for _, path in paths(tester)]
    flat = np.ones(tester.domain.shape)
    shapes = [*real_shapes(tester), *(jolted(flat, rng, strength) for strength in (0.5, 1, 2, 4))]
    for first, second in zip(shapes, shapes[1:] + shapes[:1], strict=True):
        found.append(truth_paths.through(tester, (first, second)[: tester.kind.data_sets]))
    if tester.kind.variables == 2:  # one heavy cell and a light diagonal leave the relaxation no slack
        size = min(flat.shape)
        for light in np.array([0.06, 0.12, 0.25]) * tester.epsilon:
            joint = np.zeros(flat.shape)
            joint[range(size), range(size)] = [1 - light] + [light / (size - 1)] * (size - 1)
            yield (joint,)
    for path in found:
        for share in (0, 0.15, 0.4, 0.7, 0.9, 1):
            yield path.at(min(share * tester.epsilon, path.reach))


def neighbour(tester, truth, rng, distance):
    """A nearby truth: at `distance` from the null, or at about its present distance if that is None."""
    strength, shared = rng.choice([0.1, 0.4, 1.2]), rng.integers(2**32)
    together = rng.random() < 0.5  # moves both data sets alike
    moved = [jolted(each, np.random.default_rng(shared if together else rng), strength) for each in truth]
    path = truth_paths.through(tester, moved)
    if distance is None:
        distance = tester.kind.distance(tester.domain, truth) * np.exp(0.2 * rng.normal())
    return path.at(min(distance, path.reach))


def simulated(tester, truth, runs, seed, surplus):
    if surplus == 1:
        return explorer.simulate(tester, *truth, runs=runs, seed=seed)
    rng, rows, scores = np.random.default_rng(seed), int(surplus * tester.rows), []
    for _ in range(runs):
        counts = [
            rng.multinomial(rows, p.ravel()).reshape(p.shape)
            for p in tester.kind.checked_truth(truth, tester.domain)
        ]
        scores.append(tester.statistic.score(tester.kind.checked_counts(counts, tester.domain)[0], seed))
    return explorer.Runs(tester, Scores.joined(scores))


def audit(tester, runs, steps, surplus=1):
    """The confirmed worst disagreement, false rejection and false acceptance."""
    rng = np.random.default_rng(0)

    def harms(truth, runs, seed):
        result, distance = (
            simulated(tester, truth, runs, seed, surplus),
            tester.kind.distance(tester.domain, truth),
        )
        power = result.rejection
        missed = power.complement()
        nothing = explorer.Estimate(-1, -1, -1)
        return (
            result.disagreement,
            power if distance < 1e-9 else nothing,
            missed if distance > tester.epsilon - 1e-9 else nothing,
        )

    screened = [(truth, harms(truth, runs, 1)) for truth in starts(tester, rng)]
    confirmed = []
    for goal, distance in enumerate([None, 0, tester.epsilon]):
        leaders = sorted(screened, key=lambda entry: -entry[1][goal].value)[:4]
        harm, truth = max(
            ((harms(t, 3 * runs, 2)[goal].value, t) for t, _ in leaders), key=lambda entry: entry[0]
        )
        for _ in range(steps if goal == 0 else steps // 3):
            candidate = neighbour(tester, truth, rng, distance)
            if (found := harms(candidate, 3 * runs, 2)[goal].value) > harm:
                harm, truth = found, candidate
        confirmed.append(harms(truth, 20 * runs, 3)[goal])
    return confirmed


def effort(setting, method, surplus):
    """Runs for each candidate, and climbing steps: fewer where a run is slow."""
    if surplus > 1 or (setting.property, method) == ("independence", "paper"):
        return 30, 9
    if setting.property == "independence" or setting.cells() > 10_000:
        return (60, 12) if setting.cells() > 10_000 else (150, 24)
    return (2000, 60) if setting.cells() <= 100 else (400, 30)


def main(wanted):
    if "defaults" in wanted:
        return 0 if defaults.main(wanted - {"defaults"}) else 1
    if "groups" in wanted:
        return 0 if groups.main() else 1
    if "sequential" in wanted:
        return 0 if sequential_audit.main(wanted) else 1
    header(SETTING, "method", "rows", "× reference", "disagreement", "false reject", "false accept")
    held = True
    for setting, method, surplus in grid():
        if wanted <= {setting.property, method}:
            tester = setting.plan(method)
            worst = audit(tester, *effort(setting, method, surplus), surplus)
            broken = any(estimate.low > setting.rho for estimate in worst)
            if proof := tester.proof():
                broken |= any(
                    each.low > bound for each, bound in zip(worst, astuple(proof.bounds), strict=True)
                )
            held &= not broken
            multiple = f"{tester.rows / TARGETS[setting][0]:.2f}" if setting in TARGETS else ""
            rows = f"{tester.rows:,}" + f" (× {surplus} given)" * (surplus > 1)
            row(setting, method + " **broken**" * broken, rows, multiple, *map(shown, worst))
    held &= sequential_audit.main(wanted)
    if not wanted:
        held &= groups.main() & defaults.main(())
    return 0 if held else 1


if __name__ == "__main__":
    sys.exit(main(set(sys.argv[1:])))
