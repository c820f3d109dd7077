"""The lower bound's main point: it holds for testers that are not symmetric too."""

import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from explorer.charts.chart import Axis, Chart, Dots, Line, Mark, Rule, Span, spanning
from explorer.common import Array, Floats
from explorer.common.words import number, roughly, when
from explorer.lower_bounds import asymmetric
from explorer.lower_bounds.asymmetric import TiltedTester
from explorer.lower_bounds.instances import HardInstance
from explorer.sections.view import Job, View, paced
from explorer.testers import MAX_ROWS

MOST_CATEGORIES = 400  # with the same rows per category, more would show the same
INSTANCES, SAMPLES = 24, 60
WALK_STEPS, SHOWN_STEPS, MIXING_STEPS = 600, 60, 8
FACTORS = 10.0 ** np.arange(-2, 2.1, 0.5)  # of n/ξ²
FAR_PAST = 100
ACCEPTED = Axis("Accepted", -0.04, 1.04, percent=True)
KNOWN_AND_NEW = (
    "Liu and Ye proved the bound for symmetric testers only, which treat all instances of one ξ alike. This "
    "paper drops that assumption (Lemma 3.6): a tester that replicates seldom changes its verdict along the "
    "walk (Lemma 3.9), and the walk soon forgets its instance (Lemma 3.8), so most instances get about the "
    "mean."
)


class _Study:
    def __init__(self, hard: HardInstance, tilt: float, seed: int) -> None:
        self.hard, self._rng = hard, np.random.default_rng(seed)
        self.tester = TiltedTester(min(hard.n, MOST_CATEGORIES), hard.m / hard.n, hard.xi, tilt)
        self.limit = hard.n / max(hard.xi, 1e-3) ** 2
        self.instances = self.tester.instances(INSTANCES, self._rng)
        self.accepted = self._verdicts(self.tester, self.instances, SAMPLES)
        self.path = self.tester.walk(self._rng.poisson(self.instances[0]), WALK_STEPS, self._rng)
        self.mixing: list[Floats] = []  # the acceptance after each step, from two instances
        self.by_rows: list[tuple[float, float, float, float]] = []  # m, κ, the walk's changes, and the gap

    def work(self) -> Iterator[None]:
        rates = self.accepted.mean(axis=1)
        for instance in self.instances[[rates.argmax(), rates.argmin()]]:
            starts = self._rng.poisson(instance, (4 * SAMPLES, self.tester.n))
            self.mixing.append((self.tester.walk(starts, MIXING_STEPS, self._rng) <= 0).mean(axis=1))
            yield
        for m in np.unique(np.clip((self.limit * FACTORS).round(), 1, MAX_ROWS)):
            tester = replace(self.tester, rate=m / self.hard.n)
            instances = tester.instances(10 * INSTANCES, self._rng)
            split = asymmetric.disagreement(self._verdicts(tester, instances, 4))
            changed = asymmetric.changes(tester.walk(self._rng.poisson(instances), 3, self._rng)).mean()
            self.by_rows.append((m, split, changed, replace(self.hard, m=int(m)).spectral_gap))
            yield

    def _verdicts(self, tester: TiltedTester, instances: Floats, samples: int) -> Array:
        return tester.accepts(self._rng.poisson(instances[:, None], (len(instances), samples, tester.n)))


def asymmetric_step(view: View, hard: HardInstance, tilt: float, seed: int) -> Job:
    study = _Study(hard, tilt, seed)
    rates, split = study.accepted.mean(axis=1), asymmetric.disagreement(study.accepted)
    apart = int(np.sum(np.abs(rates - rates.mean()) > 1 / 4))
    headline = (
        f"Two labs disagree {min(split, 0.5):.0%} of the time, and {apart} of {INSTANCES} instances are "
        "accepted much more or less often than the mean."
    )
    if hard.m < study.limit:
        detail = (
            f"Below m = n/ξ² = {roughly(study.limit)} the walk mixes, so a tester cannot be sure on each "
            "instance and yet split them."
        )
        far_past = {"m": min(round(FAR_PAST * study.limit), MAX_ROWS)}
        offers = (("Take m far past n/ξ²", far_past),) if hard.xi else ()
    else:
        detail = (
            f"Past m = n/ξ² = {roughly(study.limit)} the walk's gap closes, and the argument stops: a "
            "tester can be sure on each instance and yet split them."
        )
        offers = (("Take m back below n/ξ²", {"m": max(round(study.limit / 30), 1)}),)
    detail += " That limit is ours: the paper asks for m well below n/ε²."
    if split > (allowed := 1 / math.log(hard.n) ** 2):
        detail += (
            f" Lemma 3.6 covers only testers that disagree at most 1/log²n = {allowed:.1%}, so not this one."
        )
    detail += when(hard.n > MOST_CATEGORIES, f" Simulated on {MOST_CATEGORIES} categories, at the same m/n.")
    detail += when(view.experiment.property != "uniformity", " This is uniformity's instance.")
    view = replace(view, headline=headline, detail=detail, caption=KNOWN_AND_NEW, offers=offers)
    view = replace(view, parameters=f"{view.parameters} Asymmetry: {number(tilt)}.")
    at_once = _instances_chart(rates), _walk_chart(study.path)

    def frame() -> View:
        charts = *at_once, _mixing_chart(study, rates.mean()), _rows_chart(study)
        return replace(view, charts=charts, progress=0.5)

    yield frame()
    yield from paced(study.work(), frame)
    yield replace(frame(), progress=1)


def _instances_chart(rates: Floats) -> Chart:
    ends, mean = np.array([0, len(rates) + 1]), np.full(2, rates.mean())
    band = Line("Mean ± ¼", "null", ends, mean, (mean - 0.25, mean + 0.25), fades=False)
    dots = Dots("", "here", 1.0 + np.arange(len(rates)), rates, symbol="big")
    x = Axis(f"Instance, with {SAMPLES} samples each", 0, len(rates) + 1, whole=True)
    return Chart("Acceptance over instances (Lemma 3.6)", x, ACCEPTED, (band, dots))


def _walk_chart(path: Floats) -> Chart:
    steps, shown = np.arange(SHOWN_STEPS + 1.0), path[: SHOWN_STEPS + 1]
    accepts, changed = shown <= 0, asymmetric.changes(path).mean()
    marks: tuple[Mark, ...] = (
        Rule("", "threshold", 0, horizontal=True),
        Line("", "faint", steps, shown),
        Dots("Accept", "null", steps[accepts], shown[accepts]),
        Dots("Reject", "far", steps[~accepts], shown[~accepts]),
    )
    x = Axis(f"The first {SHOWN_STEPS} of {WALK_STEPS} steps", 0, SHOWN_STEPS, whole=True)
    y = spanning("Statistic", 0, shown, pad=0.1)
    return Chart(f"The verdict changes at {changed:.0%} of steps (Lemma 3.9)", x, y, marks)


def _mixing_chart(study: _Study, mean: float) -> Chart:
    names = ("From the most accepted instance", "here"), ("From the least", "group 1")
    steps = np.arange(MIXING_STEPS + 1)
    lines = [Line(*name, steps, rates) for name, rates in zip(names, study.mixing, strict=False)]
    x = Axis("Steps of the walk", 0, MIXING_STEPS, whole=True)
    title = f"Mixing, with a spectral gap of {number(study.hard.spectral_gap, 2)} (Lemma 3.8)"
    return Chart(title, x, ACCEPTED, (Rule("", "null", mean, horizontal=True), *lines))


def _rows_chart(study: _Study) -> Chart:
    m, split, changed, gap = np.reshape(study.by_rows, (-1, 4)).T
    x = spanning("Rows m", study.limit * FACTORS, study.hard.m, log=True, pad=0.02)
    marks = (
        Span("", "faint", study.limit, x.high, "past n/ξ²"),
        Line("Gap", "ink", m, gap, dashed=True),
        Line("Labs disagree, κ", "paper", m, split),
        Dots("The walk's verdict changes", "paper", m, changed, symbol="big"),
        Rule("", "here", study.hard.m, field="m"),
    )
    return Chart("Where the argument stops", x, Axis("", -0.04, 1.15, percent=True), marks)
