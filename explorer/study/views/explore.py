"""The Explore page."""

from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache, partial
from itertools import zip_longest
from typing import Any

from explorer.simulation.estimates import Estimate, Rates
from explorer.simulation.prediction import predicted_rates
from explorer.study import scripts, sweeps, wording
from explorer.study.experiment import MOST_PINS, Experiment
from explorer.study.exploration import ROUNDS, Exploration
from explorer.study.views import curves
from explorer.study.views.charts import Line
from explorer.study.views.flattening import Inside
from explorer.study.views.statistics import is_shown_predicted, stage_charts
from explorer.study.views.truth import truth_charts
from explorer.study.views.view import Job, Table, View, paced
from explorer.study.wording import percent
from explorer.testers.two_stage import TwoStage

# Far more cells than samples, and so far fewer rows than the promise needs.
FIRST_STAGE_FIRES: dict[str, Any] = {"n1": 600, "n2": 600, "epsilon": 0.8, "rows": 24_000, "solve_for": "nothing"}
FIRST_STAGE_FIRES |= {"family": "diagonal", "marginals": "uniform", "distance": 0.75, "runs": 60}


def explore(experiment: Experiment, afresh: bool = False) -> Job:
    if afresh:
        sweeps.forget()
        _pinned.cache_clear()
    found = Exploration(experiment)
    ghosts = [_pinned(replace(each, sweep=experiment.sweep)) for each in experiment.pinned]
    for each in (found, *ghosts):
        _begin(each)
    statistic = found.tester.statistic
    inside = Inside(found, statistic) if isinstance(statistic, TwoStage) and experiment.section else None
    frame = partial(_frame, found, ghosts, inside, truth_charts(found))
    yield frame()
    work = zip_longest(found.work, inside.work() if inside else (), *map(_resumed, ghosts))
    yield from paced((None for _ in work), frame)


@lru_cache(maxsize=2 * MOST_PINS)
def _pinned(experiment: Experiment) -> Exploration:
    return Exploration(experiment, with_rival=False)


def _resumed(found: Exploration) -> Iterator[None]:
    """Abandoning this leaves the work itself open, for the next job to go on with."""
    while next(found.work, True) is None:
        yield


def _begin(found: Exploration) -> None:
    """The least that a first frame needs."""
    needed = [] if found.is_predictable else [*found.here, *found.ends]
    for point in needed:
        for _ in point.fill(ROUNDS[0] // 2):
            pass
    if found.is_scouted:  # then the curves' extra points are probably remembered too
        for curve in found.curves:
            next(curve.refine(), None)


def _here(found: Exploration, index: int) -> Rates:
    point = found.here[index]
    if not is_shown_predicted(found, point):
        return point.rates()[0]
    values = predicted_rates(found.predictions[index].levels(found.distance))
    return Rates(*(Estimate(*[float(each[0])] * 3) for each in values))


def _worst(line: Line, here: Rates) -> float:
    return float(line.y.max(initial=here.disagreement.value))


def _frame(found: Exploration, ghosts: list[Exploration], inside: Inside | None, beside: Any) -> View:
    experiment, tester = found.experiment, found.tester
    lines, pinned = curves.lines(found), [curves.lines(ghost)[0] for ghost in ghosts]
    here = [_here(found, index) for index in (0, 1)]
    predicted = is_shown_predicted(found, found.here[0])
    charts = (*stage_charts(found, -1), *curves.sweep_charts(found, lines, pinned))
    if inside:
        charts = (*stage_charts(found, 0), *inside.charts())
    points = found.points() + [point for ghost in ghosts for point in ghost.points()]
    runs = sum(point.count for point in points)
    settings = wording.settings(experiment)
    pins = [f"Pin {i}: {_differences(settings, ghost.experiment)}." for i, ghost in enumerate(ghosts, 1)]
    return View(
        experiment,
        _headline(found, here, predicted),
        _detail(found, [_worst(pair[0], rates) for pair, rates in zip(lines, here, strict=False)]),
        charts,
        beside,
        sections=("Runs and rates", "Inside Algorithm 2") * (len(tester.laws) > 1),
        caption=inside.caption() if inside else "",
        table=_comparison([found, *ghosts], [lines[0], *pinned]) if ghosts else None,
        parameters=" ".join(
            [f"{wording.listed(settings)}; {experiment.runs:,} runs a point, 95% intervals.", *pins]
        ),
        solved={name: getattr(tester, name) for name in ("rows", "epsilon", "rho")}
        | {"distance": found.distance, "threshold": tester.thresholds(experiment.seed)[-1]}
        | tester.statistic.constants(),
        limits={"distance": found.top},
        offers=(("Show a setting where stage 1 fires", FIRST_STAGE_FIRES),)
        * bool(inside and not inside.can_fire()),
        status=f"{runs:,} runs",
        progress=runs / sum(point.source.runs for point in points),
        predicted=predicted or curves.is_curve_predicted(found),
        script=partial(
            scripts.for_simulation, experiment, max(found.here[0].count, 2), found.testers[1].method
        ),
    )


def _headline(found: Exploration, here: list[Rates], predicted: bool) -> str:
    own, rival = (each.disagreement for each in here)
    doubt = "predicted" if predicted else wording.interval(own)
    other = "χ²" if found.testers[1].method == "classical" else "a random threshold"
    return (
        f"At distance {wording.number(found.distance)}, two labs disagree in {percent(own.value)} of repeats "
        f"({doubt}). With {other}: {percent(rival.value)}."
    )


def _detail(found: Exploration, worst: list[float]) -> str:
    experiment, rho = found.experiment, wording.promise(found.tester)
    promise = f"Promised: at most {percent(rho)}" if rho else "Nothing is promised"
    each = ", ".join(
        f"{curves.tester_title(t)} {percent(w)}" for t, w in zip(found.testers, worst, strict=True)
    )
    over = "all distances" if experiment.sweep == "distance" else "the rows shown"
    short = " This family reaches no farther." * (found.distance < (experiment.distance or 0))
    return f"{promise}, with {wording.rows(found.tester)}. Worst over {over}: {each}.{short}"


def _differences(now: dict[str, str], other: Experiment) -> str:
    return (
        wording.listed(
            {key: value for key, value in wording.settings(other).items() if now.get(key) != value}
        )
        or "the same"
    )


def _comparison(explorations: list[Exploration], lines: list[curves.Pair]) -> Table:
    settings = [wording.settings(each.experiment) for each in explorations]
    differing = [
        key
        for key in dict.fromkeys(key for each in settings for key in each)
        if len({each.get(key) for each in settings}) > 1
    ]
    rows = []
    for i, (found, pair, own) in enumerate(zip(explorations, lines, settings, strict=True)):
        here = _here(found, 0)
        what = wording.listed({key: own[key] for key in differing if key in own and key != "rows"})
        figures = here.disagreement.value, _worst(pair[0], here), here.rejection.value
        rows.append((f"Pin {i}" if i else "Now", what or "–", found.tester.rows, *map(percent, figures)))
    return Table(("Curve", "What differs", "Rows", "Disagree here", "Worst", "Reject here"), tuple(rows))
