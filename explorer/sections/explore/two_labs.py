"""The Two labs section: pairs of labs, drawn one at a time and judged by the tester itself."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

import numpy as np

from explorer.analysis.plan_wording import basis, promised
from explorer.charts.chart import Axis, evenly_spaced, spanning
from explorer.charts.thresholds import law_ends, promise_marks
from explorer.common import Floats, Ints
from explorer.common.settings import Part, setting
from explorer.common.words import number, percent
from explorer.sections import wording
from explorer.sections.controls import FOLDED, lab_controls
from explorer.sections.explore.exploration import Exploration
from explorer.sections.explore.film import FILMED, Film, Judged, Lab, Scale
from explorer.sections.explore.frames import QUICK_FRAME_SECONDS, WORST_BUTTONS, without_sweep
from explorer.sections.explore.truth import MOST_BARS
from explorer.sections.section import RESET, Button, Section, own_settings
from explorer.sections.view import Job, View, paced
from explorer.simulation import Cache
from explorer.simulation.real_labs import run_lab
from explorer.testers import Look, Scores, Tester, randomness
from explorer.workspace.work import Work

MOST_PAIRS = 10_000
SCALE_RUNS = 64  # which set the statistic's scale, so that it holds still from pair to pair


@dataclass(frozen=True)
class Settings(Part):
    pairs: int = setting(1, "Pairs", "The pairs of labs drawn so far.", limits=(0, MOST_PAIRS), is_tally=True)


@dataclass
class _Drawn:
    splits: list[list[bool]] = field(default_factory=list)  # pairs × testers
    filmed: dict[int, tuple[Lab, Lab]] = field(default_factory=dict)


class TwoLabs:
    """Pair k has a sampling stream of its own, and the seed + k unless the seed is held."""

    def __init__(self, exploration: Exploration, pairs: int) -> None:
        self._exploration, self._wanted, experiment = exploration, pairs, exploration.experiment
        tester, truths, distance = exploration.tester, exploration.truths, exploration.distance
        self._testers = exploration.testers if tester.procedure.replicable else [tester]
        self._truth = truths.at(tester, distance)
        self._cells = evenly_spaced(math.prod(tester.domain.shape), MOST_BARS)
        key = "pairs", truths.key, tester, distance, experiment.seed, experiment.hold_seed
        self._drawn = truths.cache.get(key, _Drawn)
        self._scales: list[Scale] = []

    def work(self) -> Iterator[None]:
        for tester, point in zip(self._testers, self._exploration.here, strict=False):
            runs = 4 if tester.statistic.is_slow else SCALE_RUNS
            yield from point.fill(runs)
            self._scales.append(Scale.of(tester, self._axis(tester, point.runs().scores.first(runs))))
        for pair in range(len(self._drawn.splits), self._wanted):
            first, second = (lab.results for lab in self._pair(pair))
            self._drawn.splits.append([a.reject != b.reject for a, b in zip(first, second, strict=True)])
            yield

    def fill(self, view: View) -> View:
        exploration, count = self._exploration, min(len(self._drawn.splits), self._wanted)
        if len(self._scales) < len(self._testers):
            return replace(view, headline="Two labs are getting ready…", status="Simulating…", progress=0)
        first = max(count - FILMED, 0) if count == self._wanted else max(count - 1, 0)
        self._drawn.filmed = {pair: self._pair(pair) for pair in range(first, count)}
        splits = np.array(self._drawn.splits[:count], bool).reshape(count, len(self._testers))
        blank = self._lab([np.zeros(shares.shape, int) for shares in self._truth], [], self._truth)
        is_held = exploration.experiment.hold_seed
        rho = None if is_held else promised(exploration.tester)
        promise = promise_marks(exploration.tester) if rho else ()
        film = Film(tuple(self._scales), splits, self._drawn.filmed, blank, *self._count_axes(blank), promise)
        headline, charts = film(count)
        seeds = ", held." if is_held else " for the first pair, and one more for each next."
        return replace(
            view,
            headline=headline,
            detail=self._detail(rho),
            charts=charts,
            film=film,
            moment=self._wanted,
            parameters=view.parameters + seeds,
            status=f"{count:,} of {self._wanted:,} pairs" if count < self._wanted else "",
            progress=count / self._wanted if self._wanted else 1,
        )

    def _pair(self, pair: int) -> tuple[Lab, Lab]:
        if pair not in self._drawn.filmed:
            experiment = self._exploration.experiment
            rng = randomness.sampling_stream(experiment.seed, pair)
            seed = experiment.seed + (0 if experiment.hold_seed else pair)
            self._drawn.filmed[pair] = self._run(seed, rng), self._run(seed, rng)
            self._drawn.filmed.pop(pair - FILMED, None)
        return self._drawn.filmed[pair]

    def _run(self, seed: int, rng: np.random.Generator) -> Lab:
        counts, look = run_lab(self._exploration.tester, self._truth, seed, rng)
        looks = [look, *(rival.look(*counts, seed=seed) for rival in self._testers[1:])]
        return self._lab(counts, looks, [each / each.sum() for each in counts])

    def _lab(self, counts: list[Ints], looks: list[Look], shares: list[Floats]) -> Lab:
        tester, rows = self._exploration.tester, int(counts[0].sum())
        null = tester.kind.null(tester.domain, shares).ravel()[self._cells]
        shown = np.array([each.ravel()[self._cells] for each in counts])
        return Lab(rows, shown, null, tuple(map(Judged.of, looks)))

    def _axis(self, tester: Tester, scores: Scores) -> Axis:
        values, freedom = scores.values[:, -1], float(np.median(scores.freedom))
        own = self._exploration.tester
        if own.statistic.stops_early and tester is not own:  # it sees fewer rows
            labs = [lab for pair in range(FILMED // 2) for lab in self._pair(pair)]
            values = np.array([lab.results[1].statistic for lab in labs])
        values = values[np.isfinite(values)]
        spread = [values.mean() + np.array([-1, 1]) * np.ptp(values) * 0.7] if len(values) else []
        band = law_ends(tester.laws[-1], tester.thresholds(self._exploration.experiment.seed, freedom)[-1])
        if tester.statistic.stops_early:  # a lab that stops early has a wide interval
            spread.append(np.array([0, 2.5 * values.max()]))
        axis = spanning("", values, *spread, band, pad=0.06)
        return replace(axis, low=max(axis.low, -axis.high / 50)) if values.min(initial=0) >= 0 else axis

    def _count_axes(self, blank: Lab) -> tuple[Axis, float]:
        """The categories, and the greatest share of a lab's rows that a bar may show."""
        tester, shown = self._exploration.tester, len(self._cells)
        shape, total = tester.domain.shape, math.prod(tester.domain.shape)
        noun = "cells of the table, row by row" if len(shape) == 2 else "categories"
        title = f"The {shown} {noun}" if shown == total else f"{shown} of the {total:,} {noun}"
        names = (",".join(map(str, at)) for at in 1 + np.transpose(np.unravel_index(self._cells, shape)))
        ticks = tuple(enumerate(names, 1)) if shown <= 12 else ()
        most = max(blank.null.max(), *(shares.ravel()[self._cells].max() for shares in self._truth))
        return Axis(title, 0.5, shown + 0.5, ticks=ticks), most

    def _detail(self, rho: float | None) -> str:
        exploration, seed = self._exploration, self._exploration.experiment.seed
        source = f"Both sample one source, {number(exploration.distance)} from the null."
        if rho:
            terms = "Each pair shares a fresh seed. "
            terms += (
                f"Promised: at most {percent(rho)} disagree in the long run ({basis(exploration.tester)})."
            )
        elif promised(exploration.tester):
            terms = f"Every pair uses seed {seed}. Nothing is promised for a single seed."
        else:
            terms = "Nothing is promised about their agreeing."
        return f"{source}{wording.calibration(exploration.tester)} {terms}"


def job(work: Work, cache: Cache) -> Job:
    exploration, blank = yield from without_sweep(work.experiment, cache)
    labs = TwoLabs(exploration, own_settings(Settings, work).pairs)
    yield from paced(labs.work(), lambda: labs.fill(blank), first_within=QUICK_FRAME_SECONDS)


def _drawing(name: str, text: str, count: int) -> Button:
    return Button(
        name,
        text,
        "Let more pairs of labs sample the source and test it.",
        lambda work, _: {"pairs": min(own_settings(Settings, work).pairs + count, MOST_PAIRS)},
        is_enabled=lambda work, _: own_settings(Settings, work).pairs < MOST_PAIRS,
    )


SECTION = Section(
    "two-labs",
    "Two labs",
    "explore",
    job,
    lambda work: [*lab_controls(work), "hold_seed"],
    Settings,
    (
        _drawing("step", "Draw one pair", 1),
        _drawing("ten", "Draw 10", 10),
        _drawing("thousand", "Draw 1,000", 1000),
        replace(RESET, edit=lambda *_: {"pairs": 0}, in_scenes=""),
        *WORST_BUTTONS,
    ),
    folded=FOLDED,
)
