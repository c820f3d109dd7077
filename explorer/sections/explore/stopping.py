"""How the sequential method works: labs that stop once the threshold leaves their interval, and its cost."""

from dataclasses import replace

import numpy as np

from explorer.charts.chart import Axis, Chart, Dots, Line, Mark, Rule, Span, estimated_line, from_zero
from explorer.common.words import number, roughly, when
from explorer.sections.controls import FOLDED, lab_controls
from explorer.sections.explore import curves
from explorer.sections.explore.exploration import Exploration
from explorer.sections.explore.frames import before_slow_runs, frames, summary
from explorer.sections.explore.summaries import at_most_half
from explorer.sections.section import PAUSE, RESET, STEP, Section
from explorer.sections.view import Job, Offer, View
from explorer.sections.wording import tester_title
from explorer.simulation import Cache
from explorer.simulation.runs import Runs
from explorer.simulation.samplers.looks import LookSampler, closed
from explorer.testers import Distance, FixedThreshold, Method, randomness
from explorer.workspace.work import Work

LABS = 3  # more bands would hide one another
STAND_INS = 24  # Brownian paths that predict the mean rows before there are runs
LABS_BLOCK = 2**31  # a block of the sampling stream that no curve reaches


def job(work: Work, cache: Cache) -> Job:
    yield from before_slow_runs(work.experiment, cache, can_predict=False)
    exploration = Exploration(replace(work.experiment, sweep="distance"), cache)
    tester, labs = exploration.tester, _labs_chart(exploration)
    is_comparable = min(tester.epsilon, tester.rho) >= Method.least
    tuned_rows = exploration.experiment.rival("tuned").rows if is_comparable else 0
    yield from frames(exploration, [], lambda: _frame(exploration, labs, tuned_rows))


def _frame(exploration: Exploration, labs: Chart, tuned_rows: int) -> View:
    tester, predicted = exploration.tester, curves.is_curve_predicted(exploration)
    means = _predicted_rows(exploration) if predicted else _simulated_rows(exploration)
    here = float(np.interp(exploration.distance, means[0].x, means[0].y))
    if exploration.here[0].count > 1 and not predicted:
        here = exploration.here[0].rows()[0].value
    lines, threshold = curves.lines(exploration), _threshold(exploration)
    disagreement, _ = curves.sweep_charts(exploration, [lines[0], *lines[2:]], {})
    offer: Offer = "Fix the threshold where it is", {"threshold": round(threshold, 6)}
    detail = "Few seeds put the threshold near the truth, so labs seldom wait long, and seldom disagree."
    if tester.fixed_threshold is not None:
        offer = "Let the seed draw it", {"threshold": None}
        detail = (
            f"The threshold is fixed at {number(threshold)}, so the waiting and the disagreement "
            f"(up to {at_most_half(lines[0][0].y.max(initial=0))}) pile up at one distance."
        )
    if tuned_rows:
        detail += f" Tuned always takes {tuned_rows:,}{when(tester.margin, ', and has no margin')}."
    return replace(
        summary(exploration),
        headline=f"At distance {number(exploration.distance)}, a lab stops after {roughly(here)} rows on "
        f"average{when(predicted, ' (predicted)')}, and after {tester.rows:,} at most.",
        detail=detail,
        charts=(_rows_chart(exploration, means, tuned_rows, disagreement.x), disagreement, labs),
        offers=(offer,),
    )


def _threshold(exploration: Exploration) -> float:
    return exploration.tester.thresholds(exploration.experiment.seed)[0]


def _labs_chart(exploration: Exploration) -> Chart:
    tester, threshold = exploration.tester, _threshold(exploration)
    assert isinstance(tester.statistic, Distance)
    rows, truth = tester.statistic.looks, exploration.truths.at(tester, exploration.distance)
    rng = randomness.sampling_stream(exploration.experiment.seed, LABS_BLOCK)
    distance, low, high = LookSampler(tester.statistic, truth).looks(LABS, rng)
    stops = ((threshold < low) | (threshold >= high)).argmax(axis=0)
    marks: list[Mark] = []
    for lab, stop in enumerate(stops):
        seen = slice(stop + 1)
        label = when(lab == 0, "A lab's distance so far, and its interval")
        band = low[seen, lab], high[seen, lab]
        marks.append(Line(label, tester.method, rows[seen], distance[seen, lab], band, fades=False))
    used, ends = rows[stops], distance[stops, range(LABS)]
    rejects = ends > threshold
    for verdict, role, whose in (("rejects", "far", rejects), ("accepts", "null", ~rejects)):
        if whose.any():
            marks.append(Dots(f"It stops, and {verdict}", role, used[whose], ends[whose], symbol="big"))
    name = "This seed's threshold" if tester.fixed_threshold is None else "Fixed threshold"
    marks.append(Rule("True distance", "here", exploration.distance, horizontal=True))
    marks.append(Rule(name, "threshold", threshold, horizontal=True))
    top = 1.3 * max(exploration.top, *ends)
    # The axis begins where the intervals first fit the picture.
    first = rows[min(((high - low).max(axis=1) < 1.5 * top).argmax(), max(stops.min() - 12, 0))]
    x = Axis("Rows so far", min(first, rows[-1] / 4), 1.1 * rows[-1], log=True)
    title = f"{LABS} labs stop once the threshold leaves their interval"
    return Chart(title, x, Axis("Distance from the null", 0, top), tuple(marks))


def _rows_chart(exploration: Exploration, means: list[Line], tuned_rows: int, x: Axis) -> Chart:
    tester = exploration.tester
    marks: list[Mark] = [Span("", "null", 0, tester.margin)] if tester.margin else []
    marks += means[::-1] if tester.fixed_threshold is None else means[:1]
    if tuned_rows:
        marks.append(Rule("Tuned", "tuned", tuned_rows, horizontal=True))
    marks.append(Rule("", "here", exploration.distance, field="distance"))
    title = "Rows by distance" + when(curves.is_curve_predicted(exploration), " (predicted)")
    return Chart(title, x, from_zero("Mean rows used", tester.rows, tuned_rows), tuple(marks))


def _simulated_rows(exploration: Exploration) -> list[Line]:
    tester, measured = exploration.tester, exploration.curves[0].measured()
    places, rows = [x for x, _ in measured], [point.rows() for _, point in measured]
    return [
        estimated_line(tester_title(tester), tester.method, places, [over_seeds for over_seeds, _ in rows]),
        estimated_line("This seed", "threshold", places, [at_seed for _, at_seed in rows]),
    ]


def _predicted_rows(exploration: Exploration) -> list[Line]:
    """From the predicted distance at the most rows, with more bias and Brownian noise before that."""
    tester, statistic = exploration.tester, exploration.tester.statistic
    assert isinstance(statistic, Distance)
    looks, truth = statistic.looks[:, None], exploration.truths.at(tester, exploration.distance)
    steps = np.random.default_rng(0).standard_normal((len(looks), STAND_INS))
    noise = np.cumsum(steps * np.sqrt(np.diff(looks, axis=0, prepend=0)), axis=0) / looks
    glance = statistic.glance([statistic.rows * p for p in truth], [np.array(statistic.rows)] * len(truth))
    places = np.linspace(0, exploration.top, 21)
    held = replace(tester, laws=(FixedThreshold(_threshold(exploration)),))
    null_mean, rows = exploration.predictions[0].at(0)[0], []
    for mean, deviation in zip(*exploration.predictions[0].at(places), strict=True):
        paths = np.sqrt(mean**2 + null_mean**2 * (statistic.rows / looks - 1))
        paths = np.abs(paths + deviation * np.sqrt(statistic.rows) * noise)
        scores = closed(statistic.interval(glance._replace(distance=paths), [looks] * len(truth)))
        rows.append([Runs(each, scores).rows.value for each in (tester, held)])
    over_seeds, at_seed = np.transpose(rows)
    own = Line(tester_title(tester), tester.method, places, over_seeds)
    return [own, Line("This seed", "threshold", places, at_seed)]


SECTION = Section(
    "stopping-early",
    "Stopping early",
    "explore",
    job,
    lambda work: [*lab_controls(work), "hold_seed", "runs"],
    buttons=(PAUSE, STEP, RESET),
    is_offered=lambda experiment: experiment.procedure.statistic.stops_early,
    favourite=2,
    folded=FOLDED,
)
