"""Checks the model that plans Algorithm 2: python -m tests.benchmarks.calibration

Each column is the worst ratio of a simulated quantity to its model in `algorithm_2/design.py`,
over marginals, families and distances; Nₐ's null mean is set against its lowest threshold. The least mean
at ε must be at least 1, and the others at most 1. The variances are each known to about a sixth, so the worst
ones are measured again, on four times the runs.
"""

import explorer
from explorer.testers.properties.algorithm_2 import design
from tests.benchmarks.promise import paths
from tests.benchmarks.settings import header, row

SETTINGS = [  # shape, ε, ρ, and other arguments of `plan`
    ((2, 2), 0.4, 0.4, {}),
    ((2, 2), 0.3, 0.1, {}),
    ((2, 2), 0.1, 0.01, {}),
    ((3, 3), 0.15, 0.1, {"pool": 3}),
    ((4, 4), 0.6, 0.03, {}),
    ((6, 4), 0.1, 0.1, {"pool": 100}),
    ((6, 4), 0.2, 0.01, {}),
    ((12, 2), 0.3, 0.05, {"repetitions": 2}),
    ((20, 10), 0.2, 0.1, {}),
    ((20, 10), 0.4, 0.3, {}),
    ((200, 3), 0.3, 0.2, {}),
    ((60, 60), 0.8, 0.3, {}),
    ((2000, 2), 0.4, 0.5, {}),
    ((300, 300), 0.9, 0.5, {"rows": 24_000}),  # so sparse that the first stage matters
]
RUNS = 70


def ratios(tester):
    statistic, shape = tester.statistic, tester.n
    model = design.model(shape, statistic.samples, tester.epsilon, statistic.pool)
    lowest_threshold = tester.laws[0].at(0)

    def measured(truth, runs=RUNS, seed=0):
        count, value = explorer.simulate(tester, *truth, runs=runs, seed=seed).scores.values.T
        noise = design.collision_variance(shape, count.mean(), statistic.repetitions)
        spread = value.var(ddof=1) / model.variance(statistic.repetitions)
        return count.mean() / lowest_threshold, count.var(ddof=1) / noise, spread, value.mean() / model.gap

    collisions, signals, edges = [], [], []
    for name, path in paths(tester):
        if name.startswith("diagonal"):
            collisions.append(measured(path.at(0), 20)[0])
        distance = min(tester.epsilon, path.reach)
        signal = measured(path.at(distance), RUNS // 2)[3]
        if distance == tester.epsilon:
            signals.append(signal)
        while signal > 1.1:  # beyond the threshold's band, variance splits no labs
            distance /= signal**0.55
            signal = measured(path.at(distance), 10)[3]
        edges.append((path.at(distance), measured(path.at(distance))))
    again = [measured(max(edges, key=lambda edge: edge[1][i])[0], 4 * RUNS, 1)[i] for i in (1, 2)]
    return max(collisions), *again, min(signals)


def main():
    header("n", "ε", "ρ", "rows", "repetitions", "null mean of Nₐ", "Var Nₐ", "Var Zₐ", "least mean of Zₐ")
    for shape, epsilon, rho, more in SETTINGS:
        tester = explorer.plan("independence", n=shape, epsilon=epsilon, rho=rho, method="paper", **more)
        figures = (f"{value:.2f}" for value in ratios(tester))
        row(shape, epsilon, rho, f"{tester.rows:,}", tester.statistic.repetitions, *figures)


if __name__ == "__main__":
    main()
