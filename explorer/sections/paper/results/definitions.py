"""Definitions 1.1 and 1.2, each beside the rates that it limits."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np

from explorer.charts.chart import Entry, Listing
from explorer.common.words import percent
from explorer.sections import wording
from explorer.sections.explore import curves, summaries
from explorer.sections.explore.exploration import Exploration
from explorer.sections.explore.frames import before_slow_runs, frames, summary
from explorer.sections.paper.statements import range_in_words, stated
from explorer.sections.view import Job, View
from explorer.simulation import Cache
from explorer.workspace.experiment import Experiment

ONE_FAMILY = "This is asked of every distribution, and the plot shows one family. Plan › Guarantee has more."


REPLICABLE = Entry(
    "Says",
    "An algorithm is ρ-replicable if two runs on independent samples of one distribution, with the same "
    "internal randomness r, give the same output with a chance of at least 1 − ρ.",
    "Pr[A(T; r) = A(T′; r)] ≥ 1 − ρ",
)
OVER = Entry("Over", "The chance is over both samples and over r, which here is the seed.")
TESTER = Entry(
    "Says",
    "An (ε, ρ)-replicable tester is ρ-replicable, and right with a chance of at least 1 − ρ in two cases. "
    "It accepts where the property holds, and rejects at a distance of ε or more.",
    "Pr[accept | d = 0] ≥ 1 − ρ;  Pr[reject | d ≥ ε] ≥ 1 − ρ",
)
DISTANCE = Entry(
    "Distance",
    "It is total variation, to the nearest case that has the property; for two distributions, the mean of "
    "their two distances.",
)
OUR_DISTANCE = {
    "closeness": "We take the distance between the two, as Algorithm 3 does, which is twice that.",
    "independence": "We take the distance from the product of the marginals, which is at least that.",
}


def definition(frame: Callable[[Exploration], View], experiment: Experiment, cache: Cache) -> Job:
    yield from before_slow_runs(experiment, cache)
    exploration = Exploration(replace(experiment, hold_seed=False), cache)
    yield from frames(exploration, [], partial(frame, exploration))


def replicability(exploration: Exploration) -> View:
    lines, names = curves.lines(exploration), map(wording.tester_title, exploration.testers)
    worst = [f"{summaries.worst(exploration, i, lines[i])} with {name}" for i, name in enumerate(names)]
    headline = (
        f"Against ρ = {percent(exploration.tester.rho)}, labs disagree up to {', and up to '.join(worst)}."
    )
    splits, _ = curves.sweep_charts(exploration, lines, {})
    charts = stated("Definition 1.1: replicability", Listing([REPLICABLE, OVER]), splits)
    return replace(summary(exploration), headline=headline, detail=ONE_FAMILY, charts=charts)


def replicable_testing(exploration: Exploration) -> View:
    tester, lines = exploration.tester, curves.lines(exploration)
    rejections, headline = lines[0][1], "Simulating…"
    if len(rejections.x):
        at_0, at_far = np.interp([0, exploration.far], rejections.x, rejections.y)
        headline = f"{wording.tester_title(tester)} accepts {percent(1 - at_0)} of the time at distance 0"
        if exploration.far == tester.epsilon:
            headline += f", and rejects {percent(at_far)} at ε."
        else:
            headline += ". This family does not reach ε."
    ours = Entry("Ours", OUR_DISTANCE.get(tester.property, "The same."))
    listing = Listing([TESTER, DISTANCE, ours, Entry("Here", range_in_words(tester))])
    _, chart = curves.sweep_charts(exploration, lines, {})
    charts = stated("Definition 1.2: replicable testing", listing, chart)
    return replace(summary(exploration), headline=headline, detail=ONE_FAMILY, charts=charts)
