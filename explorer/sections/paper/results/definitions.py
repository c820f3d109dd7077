"""Definitions 1.1 and 1.2, each beside the rates that it limits."""

from dataclasses import replace

import numpy as np

from explorer.charts.chart import Entry
from explorer.common.words import percent
from explorer.sections import wording
from explorer.sections.explore import curves, summaries
from explorer.sections.explore.exploration import Exploration
from explorer.sections.explore.frames import before_slow_runs, frames, summary
from explorer.sections.paper.hypotheses import range_in_words
from explorer.sections.paper.results.layout import stated
from explorer.sections.view import Job, View
from explorer.simulation import Cache
from explorer.workspace.experiment import Experiment

ONE_FAMILY = "This is asked of every distribution, and the plot shows one family. Plan › Guarantee has more."


def replicability(experiment: Experiment, cache: Cache) -> Job:
    yield from before_slow_runs(experiment, cache)
    exploration = Exploration(replace(experiment, hold_seed=False), cache)

    def frame() -> View:
        tester, lines = exploration.tester, curves.lines(exploration)
        entries = (
            Entry(
                "Says",
                "An algorithm is ρ-replicable if two runs on independent samples of one distribution, with "
                "the same internal randomness r, give the same output with a chance of at least 1 − ρ.",
                "Pr[A(T; r) = A(T′; r)] ≥ 1 − ρ",
            ),
            Entry("Over", "The chance is over both samples and over r, which here is the seed."),
        )
        worst = (
            f"{summaries.worst(exploration, i, lines[i])} with {wording.tester_title(each)}"
            for i, each in enumerate(exploration.testers)
        )
        return replace(
            summary(exploration),
            headline=f"Against ρ = {percent(tester.rho)}, labs disagree up to {', and up to '.join(worst)}.",
            detail=ONE_FAMILY,
            charts=stated(
                "Definition 1.1: replicability", entries, curves.sweep_charts(exploration, lines, {})[:1]
            ),
        )

    yield from frames(exploration, [], frame)


def replicable_testing(experiment: Experiment, cache: Cache) -> Job:
    yield from before_slow_runs(experiment, cache)
    exploration = Exploration(replace(experiment, hold_seed=False), cache)

    def frame() -> View:
        tester, lines = exploration.tester, curves.lines(exploration)
        entries = [
            Entry(
                "Says",
                "An (ε, ρ)-replicable tester is ρ-replicable, and right with a chance of at least 1 − ρ in "
                "two cases. It accepts where the property holds, and rejects at a distance of ε or more.",
                "Pr[accept | d = 0] ≥ 1 − ρ;  Pr[reject | d ≥ ε] ≥ 1 − ρ",
            ),
            Entry(
                "Distance",
                "It is total variation, to the nearest case that has the property; for two distributions, "
                "the mean of their two distances.",
            ),
            Entry("Ours", OUR_DISTANCE.get(tester.property, "The same.")),
            Entry("Here", range_in_words(tester)),
        ]
        rejections, name = lines[0][1], wording.tester_title(tester)
        headline = "Simulating…"
        if len(rejections.x):
            at_0, at_far = np.interp([0, exploration.far], rejections.x, rejections.y)
            headline = f"{name} accepts {percent(1 - at_0)} of the time at distance 0"
            reaches = exploration.far == tester.epsilon
            headline += (
                f", and rejects {percent(at_far)} at ε." if reaches else ". This family does not reach ε."
            )
        return replace(
            summary(exploration),
            headline=headline,
            detail=ONE_FAMILY,
            charts=stated(
                "Definition 1.2: replicable testing", entries, curves.sweep_charts(exploration, lines, {})[1:]
            ),
        )

    yield from frames(exploration, [], frame)


OUR_DISTANCE = {
    "closeness": "We take the distance between the two, as Algorithm 3 does, which is twice that.",
    "independence": "We take the distance from the product of the marginals, which is at least that.",
}
