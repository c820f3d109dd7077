"""The What if section: one question's curves along its own control, and along the distance."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

from explorer.charts.chart import Axis, Chart, Line, Rule, estimated_line, rate_axis
from explorer.common.words import number, percent
from explorer.sections import wording
from explorer.sections.controls import FOLDED, lab_controls
from explorer.sections.explore.curves import DISAGREE
from explorer.sections.explore.exploration import HEAD_START, ROUNDS, Exploration
from explorer.sections.explore.frames import QUICK_FRAME_SECONDS, WORST_BUTTONS, without_sweep
from explorer.sections.explore.questions import QUESTIONS, Inquiry, Measure, Series
from explorer.sections.section import PAUSE, Section, own_settings
from explorer.sections.view import Job, View, paced
from explorer.simulation import Cache, Estimate
from explorer.testers.tester import Tester
from explorer.workspace.work import Work

Measures = Sequence[tuple[float, Measure | None]]  # each at a place along an axis


class WhatIf:
    def __init__(self, exploration: Exploration, inquiry: Inquiry) -> None:
        self._exploration, self._question = exploration, QUESTIONS[inquiry.what_if](exploration, inquiry)
        self._series = self._question.series()
        self._curves = [exploration.curve(series.tester, *series.peaks) for series in self._series]
        self._here = [series.at(exploration.distance, self._question.value) for series in self._series]
        self._progress = 0.0
        # The curves by distance stay the same while the distance is dragged.
        truths = exploration.truths
        key = "what if", truths.key, truths.seed, truths.runs, exploration.tester, exploration.top, inquiry
        self._finished: list[Line] = truths.cache.get(key, list)

    def work(self) -> Iterator[None]:
        most, is_slow = self._exploration.truths.runs, self._exploration.tester.statistic.is_slow
        for runs in (*(each for each in ROUNDS if each < most), most):
            yield from _filled(self._here, runs if is_slow and runs == ROUNDS[0] else HEAD_START * runs)
            for index, curve in enumerate(self._curves):
                measures = [each for _, each in (*self._by_distance(index), *self._by_control(index))]
                yield from _filled(measures, self._exploration.lead(self._series[index].tester) * runs)
                if curve.is_scouted:
                    yield from curve.refine()
                self._progress = min(runs / most * (index + 1) / len(self._curves), 0.99)
        for index in range(len(self._curves)):  # the points that the last round added
            yield from _filled([each for _, each in self._by_distance(index)], most)
        self._finished[:] = self._lines_by_distance()
        self._progress = 1

    def fill(self, view: View) -> View:
        exploration, question = self._exploration, self._question
        lines = self._finished or self._lines_by_distance()
        here = [_estimate(measure) for measure in self._here]
        # An unbiased estimate can pass a half, which the truth cannot.
        top = 0.5 if question.y is DISAGREE else 1
        figures = [percent(min(each.value, top)) if each else "…" for each in here]
        worst = [
            percent(min(line.y.max(initial=each.value if each else 0), top)) if len(line.y) else "…"
            for line, each in zip(lines, here, strict=True)
        ]
        whose = "Lab A's true distance" if question.field == "drift" else "True distance"
        farthest = max(exploration.top, *(line.x.max(initial=0) for line in lines))
        x = Axis(f"{whose} from the null", 0, farthest or 1)
        marker = Rule("Here", "here", exploration.distance, field="distance")
        marks = *lines[::-1], *question.guides(False), marker
        charts = [Chart(f"{question.title} by distance", x, question.y, marks)]
        if question.field:
            charts.insert(0, self._control_chart())
        else:
            charts.append(self._rejection_chart(x, marker))
        return replace(
            view,
            headline=question.headline(figures),
            detail=question.detail(worst) + wording.calibration(exploration.tester),
            charts=tuple(charts),
            parameters=f"{view.parameters}; up to {exploration.truths.runs:,} runs a point, 95% intervals.",
            status="" if self._progress == 1 else "Simulating…",
            progress=self._progress,
        )

    def _control_chart(self) -> Chart:
        question, x = self._question, self._question.control()[0]
        lines = [_line(series, self._by_control(i)) for i, series in enumerate(self._series)]
        marks = *lines[::-1], *question.guides(True), Rule("", "here", question.value, field=question.field)
        title = f"{question.title} at distance {number(self._exploration.distance)}"
        return Chart(title, x, question.y, marks)

    def _rejection_chart(self, x: Axis, marker: Rule) -> Chart:
        lines: dict[Tester, Line] = {}
        for series, curve in zip(self._series, self._curves, strict=True):
            measures = [(at, Measure([point], lambda runs: runs.rejection)) for at, point in curve.measured()]
            lines.setdefault(series.tester, _line(series, measures))
        shown = [replace(line, label="") if len(lines) == 1 else line for line in lines.values()]
        return Chart("Rejection by distance", x, rate_axis("One lab rejects"), (*shown[::-1], marker))

    def _lines_by_distance(self) -> list[Line]:
        return [_line(series, self._by_distance(index)) for index, series in enumerate(self._series)]

    def _by_distance(self, index: int) -> Measures:
        at, value = self._series[index].at, self._question.value
        return [(distance, at(distance, value)) for distance in sorted(self._curves[index].points)]

    def _by_control(self, index: int) -> Measures:
        question, at = self._question, partial(self._series[index].at, self._exploration.distance)
        values = sorted({*question.control()[1], question.value}) if question.field else []
        return [(value, at(value)) for value in values]


def _filled(measures: Sequence[Measure | None], runs: int) -> Iterator[None]:
    for measure in filter(None, measures):
        for point in measure.points:
            yield from point.fill(runs)


def _estimate(measure: Measure | None) -> Estimate | None:
    if measure and all(point.count >= measure.fewest_runs for point in measure.points):
        return measure.estimate(*(point.runs() for point in measure.points))
    return None


def _line(series: Series, measures: Measures) -> Line:
    known = {place: estimate for place, measure in measures if (estimate := _estimate(measure))}
    line = estimated_line(series.label, series.role, list(known), list(known.values()))
    return replace(line, dashed=series.dashed)


def job(work: Work, cache: Cache) -> Job:
    exploration, blank = yield from without_sweep(work.experiment, cache)
    limits = blank.limits | dict.fromkeys(("drift", "strict_margin"), exploration.tester.epsilon)
    question, blank = WhatIf(exploration, own_settings(Inquiry, work)), replace(blank, limits=limits)
    yield from paced(question.work(), lambda: question.fill(blank), first_within=QUICK_FRAME_SECONDS)


def _controls(work: Work) -> list[str]:
    asked = own_settings(Inquiry, work).what_if
    own = ["strict_alpha", "strict_margin"] if asked == "chi-square" else [QUESTIONS[asked].field]
    return ["what_if", *own, *lab_controls(work), "runs"]


SECTION = Section(
    "what-if", "What if", "explore", job, _controls, Inquiry, (PAUSE, *WORST_BUTTONS), folded=FOLDED
)
