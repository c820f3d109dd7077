"""How the sequential method works: labs that stop once the threshold leaves their interval, and its cost."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from explorer.charts.chart import Axis, Chart, Dots, Line, Mark, Rule, Span, estimated_line, from_zero
from explorer.common.words import number, percent, roughly, when
from explorer.sections.controls import lab_controls
from explorer.sections.explore import curves
from explorer.sections.explore.exploration import Exploration
from explorer.sections.explore.frames import inside
from explorer.sections.section import (
    PAUSE,
    RESET,
    STEP,
    Section,
)
from explorer.sections.view import Job, View
from explorer.simulation import Cache
from explorer.simulation.runs import Runs
from explorer.simulation.samplers.looks import LookSampler, closed
from explorer.testers import Distance, FixedThreshold, Interval, Method, randomness
from explorer.workspace.work import Work

LABS = 3  # more bands would hide one another
STAND_INS = 24  # Brownian paths that predict the mean rows before there are runs
LABS_BLOCK = 2**31  # a block of the sampling stream that no curve reaches


class Stopping:
    is_swept = True

    def __init__(self, exploration: Exploration) -> None:
        tester = exploration.tester
        assert isinstance(tester.statistic, Distance)
        self._exploration, self._statistic = exploration, tester.statistic
        self._threshold = tester.thresholds(exploration.experiment.seed)[0]
        self._truth = exploration.truths.at(tester, exploration.distance)
        rng = randomness.sampling_stream(exploration.experiment.seed, LABS_BLOCK)
        self._labs = self._labs_chart(LookSampler(self._statistic, self._truth).looks(LABS, rng))
        is_comparable = min(tester.epsilon, tester.rho) >= Method.least
        self._tuned_rows = exploration.experiment.rival("tuned").rows if is_comparable else None

    def work(self) -> Iterator[None]:
        yield

    def fill(self, view: View) -> View:
        exploration, tester = self._exploration, self._exploration.tester
        predicted = curves.is_curve_predicted(exploration)
        means = self._predicted_rows() if predicted else self._simulated_rows()
        here = float(np.interp(exploration.distance, means[0].x, means[0].y))
        if exploration.here[0].count > 1 and not predicted:
            here = exploration.here[0].rows()[0].value
        tuned = f" Tuned always takes {self._tuned_rows or 0:,}{when(tester.margin, ', and has no margin')}."
        lines = curves.lines(exploration)
        disagreement, _ = curves.sweep_charts(exploration, [lines[0], *lines[2:]], {})
        offer: tuple[str, dict[str, Any]] = (
            "Fix the threshold where it is",
            {"threshold": round(self._threshold, 6)},
        )
        detail = "Few seeds put the threshold near the truth, so labs seldom wait long, and seldom disagree."
        if tester.fixed_threshold is not None:
            offer = "Let the seed draw it", {"threshold": None}
            worst = percent(min(lines[0][0].y.max(initial=0), 0.5))
            detail = (
                f"The threshold is fixed at {number(self._threshold)}, so the waiting and the disagreement "
                f"(up to {worst}) pile up at one distance."
            )
        return replace(
            view,
            headline=f"At distance {number(exploration.distance)}, a lab stops after {roughly(here)} rows on "
            f"average{when(predicted, ' (predicted)')}, and after {tester.rows:,} at most.",
            detail=detail + when(self._tuned_rows, tuned),
            charts=(self._rows_chart(means, disagreement.x, predicted), disagreement, self._labs),
            offers=(offer,),
        )

    def _labs_chart(self, intervals: Interval) -> Chart:
        rows, threshold, tester = self._statistic.looks, self._threshold, self._exploration.tester
        distance, low, high = intervals
        stops = ((threshold < low) | (threshold >= high)).argmax(axis=0)
        marks: list[Mark] = []
        for lab, stop in enumerate(stops):
            seen = slice(stop + 1)
            label = when(lab == 0, "A lab's distance so far, and its interval")
            band = low[seen, lab], high[seen, lab]
            marks.append(Line(label, tester.method, rows[seen], distance[seen, lab], band, fades=False))
        ends = distance[stops, range(LABS)]
        for verdict, role, stopped in (
            ("rejects", "far", ends > threshold),
            ("accepts", "null", ends <= threshold),
        ):
            if stopped.any():
                marks.append(
                    Dots(f"It stops, and {verdict}", role, rows[stops[stopped]], ends[stopped], symbol="big")
                )
        name = "This seed's threshold" if tester.fixed_threshold is None else "Fixed threshold"
        marks.append(Rule("True distance", "here", self._exploration.distance, horizontal=True))
        marks.append(Rule(name, "threshold", threshold, horizontal=True))
        top = 1.3 * max(self._exploration.top, *ends)
        # The axis begins where the intervals first fit the picture.
        first = rows[min(((high - low).max(axis=1) < 1.5 * top).argmax(), max(stops.min() - 12, 0))]
        x = Axis("Rows so far", min(first, rows[-1] / 4), 1.1 * rows[-1], log=True)
        title = f"{LABS} labs stop once the threshold leaves their interval"
        return Chart(title, x, Axis("Distance from the null", 0, top), tuple(marks))

    def _rows_chart(self, means: list[Line], x: Axis, predicted: bool) -> Chart:
        tester = self._exploration.tester
        marks: list[Mark] = [Span("", "null", 0, tester.margin)] if tester.margin else []
        marks += means[::-1] if tester.fixed_threshold is None else means[:1]
        if self._tuned_rows:
            marks.append(Rule("Tuned", "tuned", self._tuned_rows, horizontal=True))
        marks.append(Rule("", "here", self._exploration.distance, field="distance"))
        y = from_zero("Mean rows used", tester.rows, self._tuned_rows or 0)
        return Chart("Rows by distance" + when(predicted, " (predicted)"), x, y, tuple(marks))

    def _simulated_rows(self) -> list[Line]:
        measured = self._exploration.curves[0].measured()
        places, rows = [x for x, _ in measured], [point.rows() for _, point in measured]
        return [
            estimated_line(*names, places, [pair[i] for pair in rows])
            for i, names in enumerate(self._names())
        ]

    def _predicted_rows(self) -> list[Line]:
        """From the predicted distance at the most rows, with more bias and Brownian noise before that."""
        exploration, statistic, looks = self._exploration, self._statistic, self._statistic.looks[:, None]
        steps = np.random.default_rng(0).standard_normal((len(looks), STAND_INS))
        noise = np.cumsum(steps * np.sqrt(np.diff(looks, axis=0, prepend=0)), axis=0) / looks
        sizes = [np.array(statistic.rows)] * len(self._truth)
        glance = statistic.glance([statistic.rows * p for p in self._truth], sizes)
        places = np.linspace(0, exploration.top, 21)
        held = replace(exploration.tester, laws=(FixedThreshold(self._threshold),))
        null_mean, rows = exploration.predictions[0].at(0)[0], []
        for mean, deviation in zip(*exploration.predictions[0].at(places), strict=True):
            paths = np.sqrt(mean**2 + null_mean**2 * (statistic.rows / looks - 1))
            paths = np.abs(paths + deviation * np.sqrt(statistic.rows) * noise)
            scores = closed(statistic.interval(glance._replace(distance=paths), [looks] * len(sizes)))
            rows.append([Runs(tester, scores).rows.value for tester in (exploration.tester, held)])
        return [Line(*names, places, y) for names, y in zip(self._names(), np.transpose(rows), strict=True)]

    def _names(self) -> list[tuple[str, str]]:
        return [
            (curves.tester_title(self._exploration.tester), self._exploration.tester.method),
            ("This seed", "threshold"),
        ]


def job(work: Work, cache: Cache) -> Job:
    return inside(work.experiment, cache, Stopping)


SECTION = Section(
    "stopping-early",
    "Stopping early",
    "explore",
    job,
    lambda work: [*lab_controls(work), "hold_seed", "runs"],
    buttons=(PAUSE, STEP, RESET),
    is_offered=lambda experiment: experiment.procedure.statistic.stops_early,
    favourite=2,
)
