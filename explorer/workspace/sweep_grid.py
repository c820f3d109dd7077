"""A grid of experiments, and one tidy row of results for each."""

import math
import re
from collections import deque
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from dataclasses import replace
from itertools import product
from threading import Event
from typing import Any, NamedTuple

from explorer.common import InputError, checks
from explorer.common.settings import Setting
from explorer.simulation import Cache, Point
from explorer.simulation.runs import THREADS
from explorer.workspace.experiment import Experiment

MOST_COMBINATIONS = 2000
WAIT_SECONDS = 0.02
WORST, AT_EPSILON = "worst", "epsilon"  # distances that follow from each plan
RATES = tuple(f"{rate}{end}" for rate in ("disagreement", "rejection") for end in ("", "_low", "_high"))
Row = dict[str, Any]


class Combination(NamedTuple):
    experiment: Experiment
    distance: float | str | None  # None: it is only planned


def combinations(axes: Mapping[str, Sequence[Any]]) -> list[dict[str, Any]]:
    """The last axis varies fastest."""
    for name, values in axes.items():
        if not len(values):
            raise InputError(f"The list for {name} is empty. Give at least one value.", name)
    count = math.prod(map(len, axes.values()))
    if count > MOST_COMBINATIONS:
        cause = f"This sweep has {count:,} combinations, and the limit is {MOST_COMBINATIONS:,}."
        raise InputError(f"{cause} Give fewer values.", *(name for name in axes if len(axes[name]) > 1))
    return [dict(zip(axes, values, strict=True)) for values in product(*axes.values())]


def typed_values(text: str, declared: Setting, words: Sequence[str] = ()) -> list[Any]:
    """From a list such as 10,100 or 10, 100, 1,000. Beside spaces, a bare comma marks thousands."""
    parts = re.split(r"[,;]?\s+|;", text.strip(" ,;"))
    if len(parts) == 1:
        parts = parts[0].split(",")
    if any(re.fullmatch(r"0\d+|\d+,(?!\d{3}(,|$)).*", part) for part in parts):
        cause = f"In “{text}” a comma could part two values, or be within one."
        raise InputError(f"{cause} Write a list like 0.1, 10, 1000.", declared.name)
    values = []
    for part in parts:
        is_number = declared.limits and part.lower() not in words
        values.append(declared.checked(_number(part)) if is_number else part.lower())
    return values


def _number(text: str) -> Any:
    plain = text.replace(",", "")
    try:
        value = float(plain[:-1]) / 100 if plain.endswith("%") else float(plain)
    except ValueError:
        return checks.fraction(text)
    return int(value) if value.is_integer() else value


def measured(grid: Sequence[Combination], workers: int | None = None) -> Iterator[tuple[int, Row] | None]:
    """Yields each finished row with its place, and None while it waits. Closing it stops the work."""
    stop = Event()
    if any(each.experiment.statistic for each in grid):  # a user's function need not be safe in threads
        yield from ((place, _row(each, stop)) for place, each in enumerate(grid))
        return
    workers = workers or THREADS
    waiting, running = deque(enumerate(grid)), dict[Future[Row], int]()
    pool = ThreadPoolExecutor(workers)
    try:
        while waiting or running:
            while waiting and len(running) < 2 * workers:
                place, each = waiting.popleft()
                running[pool.submit(_row, each, stop)] = place
            for future in wait(running, WAIT_SECONDS, FIRST_COMPLETED).done:
                yield running.pop(future), future.result()
            yield None
    finally:
        stop.set()
        pool.shutdown(wait=False, cancel_futures=True)


def _row(combination: Combination, stop: Event) -> Row:
    """What cannot be planned or simulated stays empty, and `problem` says why."""
    experiment, distance = combination
    row = _settings(experiment) | {"promised_rho": None}
    if distance is not None:
        row |= {"family": experiment.family} | (
            {"marginals": experiment.marginals} if experiment.has_marginals else {}
        )
        row |= {
            "distance": None if isinstance(distance, str) else distance,
            "runs": experiment.runs,
            "seed": experiment.seed,
        }
        row |= dict.fromkeys(RATES)
    try:
        tester = experiment.tester
        row |= {name: getattr(tester, name) for name in ("epsilon", "rho", "rows", "promised_rho")}
        if distance is not None:
            row |= _simulated(experiment, distance, stop)
    except InputError as error:
        return row | {"problem": str(error)}
    return row | {"problem": None}


def _settings(experiment: Experiment) -> Row:
    row: Row = {"property": experiment.property, "method": experiment.method}
    row |= dict(zip(experiment.kind.size_names, experiment.shape, strict=True))
    if experiment.kind.has_reference:
        own = experiment.reference_from_file
        row["reference"] = (own.name or "given") if own else experiment.reference
        row |= experiment.reference_parameters
    if experiment.procedure.calibrated:
        row["statistic"] = experiment.procedure.title
    row |= {
        name: None if name == experiment.solve_for else getattr(experiment, name)
        for name in ("epsilon", "rho", "rows")
    }
    row |= {name: value for name, value in experiment.plan_arguments().items() if name not in row}
    if experiment.has_own_law:
        row |= {name: getattr(experiment, name) for name in ("law", "band_low", "band_high")}
    return row


def _simulated(experiment: Experiment, distance: float | str, stop: Event) -> Row:
    cache, reach = Cache(), float(experiment.path.reach)
    if distance == WORST:
        own = "replicable" if experiment.procedure.replicable else "classical"
        place = replace(experiment, worst_for=own).worst_distance(cache)
    else:
        place = experiment.tester.epsilon if distance == AT_EPSILON else float(distance)
    if place > reach + 1e-12:
        raise InputError(f"This family reaches no farther than {reach:.4g}. Lower the distance.", "distance")
    point = Point(
        experiment.truths(experiment.seed, experiment.runs, cache), experiment.tester, min(place, reach)
    )
    for _ in point.fill(experiment.runs):
        if stop.is_set():
            return {}
    rates = point.runs().over_seeds
    values = [
        value for rate in (rates.disagreement, rates.rejection) for value in (rate.value, rate.low, rate.high)
    ]
    return {"distance": place} | dict(zip(RATES, values, strict=True))


def columns_of(rows: Sequence[Row]) -> list[str]:
    """A setting that only some methods take stands among the other settings."""
    names = list(dict.fromkeys(name for row in rows for name in row))
    return sorted(names, key=lambda name: (name == "problem", name in RATES))
