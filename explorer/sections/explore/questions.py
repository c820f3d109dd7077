"""The what-ifs: for each, what to measure and how to say it."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, ClassVar, NamedTuple

import numpy as np
import scipy

from explorer.analysis.plan_wording import basis, promised
from explorer.charts.chart import Axis, Line, Mark, rate_axis
from explorer.charts.thresholds import promise_marks
from explorer.common import InputError, checks
from explorer.common.settings import Part, setting
from explorer.common.words import counted, number, percent, when
from explorer.sections.explore.curves import DISAGREE
from explorer.sections.explore.exploration import Exploration
from explorer.sections.wording import tester_title
from explorer.simulation import Estimate, Point, Runs, many_labs
from explorer.simulation.real_labs import SurplusPoint
from explorer.simulation.worst_distance import worst_distance
from explorer.testers import MAX_ROWS, Tester
from explorer.testers.thresholds import CriticalValue, FixedThreshold, ThresholdLaw

COUNTS = (1, 2, 3, 4, 5, 7, 10, 14, 20, 30, 50, 70, 100)
VOID = "The promise no longer applies"
WHAT_IFS = {
    "labs": "there are more labs?",
    "rows": "lab B has other rows?",
    "drift": "lab B's source has drifted?",
    "unshared": "the seed is not shared?",
    "seeds": "a lab tries several seeds?",
    "chi-square": "χ² is made stricter?",
    "majority": "labs vote on k χ² tests?",
}


def _number(default: Any, title: str, tip: str, limits: Any, slider: Any = None) -> Any:
    return setting(default, title, tip, limits=limits, slider=slider or limits)


@dataclass(frozen=True)
class Inquiry(Part):
    what_if: str = setting(
        "labs", "What if", "What differs from two labs with one protocol.", choices=WHAT_IFS
    )
    labs: int = _number(10, "Labs", "How many labs sample the source, all with one seed.", (2, 100))
    rows_factor: float = _number(
        2.0, "B's rows ÷ A's", "Lab B's rows, as a multiple of lab A's.", (0.125, 8.0)
    )
    drift: float = _number(0.01, "Drift", "How much farther from the null lab B's source lies.", (0.0, 1.0))
    seeds_tried: int = _number(10, "Seeds tried", "How many seeds a lab tries on its one sample.", (1, 100))
    votes: int = _number(5, "Tests k", "How many χ² tests each lab runs, each on fresh rows.", (1, 25))
    strict_alpha: float = _number(
        0.001, "Stricter α", "How often the stricter χ² rejects at its margin.", checks.ALPHAS, (1e-9, 0.05)
    )
    strict_margin: float = _number(
        0.0, "Its margin", "The distance that the stricter χ² accepts.", (0.0, 1.0)
    )


class Measure(NamedTuple):
    """An estimate from the runs at some points."""

    points: Sequence[Point]
    estimate: Callable[..., Estimate]
    fewest_runs: int = 2


class Series(NamedTuple):
    label: str
    role: str
    tester: Tester  # where its verdicts change fast, the curve gets more points
    at: Callable[[float, Any], Measure | None]  # a distance, and the value of the question's control
    dashed: bool = False
    peaks: tuple[float, ...] = ()  # distances that its curve must not miss


class Question(ABC):
    """`field` is the inquiry's that it varies. Without one, the left chart shows the rates of rejection."""

    field: ClassVar[str] = ""
    title: ClassVar[str] = "Disagreement"
    y: ClassVar[Axis] = DISAGREE

    def __init__(self, exploration: Exploration, inquiry: Inquiry) -> None:
        self.exploration, self.inquiry, self.rho = exploration, inquiry, promised(exploration.tester)
        self.value: Any = getattr(inquiry, self.field, None)
        self.names = [tester_title(each) for each in exploration.testers]

    @abstractmethod
    def series(self) -> list[Series]: ...

    @abstractmethod
    def headline(self, here: list[str]) -> str:
        """From each series' figure at the present settings."""

    @abstractmethod
    def detail(self, worst: list[str]) -> str:
        """From each series' greatest figure along the distance."""

    def control(self) -> tuple[Axis, Sequence[float]]:
        """The axis of the field, and the values to measure along it."""
        raise NotImplementedError

    def guides(self, along_control: bool) -> list[Mark]:
        return promise_marks(self.exploration.tester)

    def point(self, tester: Tester, distance: float) -> Point:
        return Point(self.exploration.truths, tester, min(distance, self.exploration.truths.path.reach))

    def for_both(self, at: Callable[[Tester, float, Any], Measure | None]) -> list[Series]:
        """The tester's series and its rival's."""
        return [
            Series(name, tester.method, tester, partial(at, tester))
            for name, tester in zip(self.names, self.exploration.testers, strict=True)
        ]

    def usual(self, tester: Tester, distance: float, _: Any) -> Measure:
        return Measure([self.point(tester, distance)], lambda runs: runs.disagreement)


class ManyLabs(Question):
    field, title, y = "labs", "Agreement of all labs", rate_axis("All labs agree")

    def series(self) -> list[Series]:
        if self.value > self.exploration.truths.runs:
            raise InputError(f"{self.value} labs need at least as many runs. Raise Runs.", "runs")
        return self.for_both(self._unanimous)

    def _unanimous(self, tester: Tester, distance: float, labs: int) -> Measure:
        return Measure([self.point(tester, distance)], lambda runs: runs.unanimous(labs), labs)

    def control(self) -> tuple[Axis, Sequence[float]]:
        return Axis("Number of labs", 2, 100, log=True, whole=True), COUNTS[1:]

    def guides(self, along_control: bool) -> list[Mark]:
        """Labs that are not unanimous split at least k − 1 of their k(k − 1)/2 pairs."""
        if not self.rho:
            return []
        labs = np.geomspace(2, 100, 80) if along_control else np.full(80, self.value)
        x = labs if along_control else np.linspace(0, self.exploration.top, 80)
        least = np.maximum(1 - labs * self.rho / 2, 0)
        return [Line("The least that ρ allows", "ink", x, least, dashed=True)]

    def headline(self, here: list[str]) -> str:
        return (
            f"All {self.value} labs agree in {here[0]} of repeats with {self.names[0]}, and in {here[1]} "
            f"with {self.names[1]}."
        )

    def detail(self, worst: list[str]) -> str:
        words = "All sample one source and share one seed."
        if not self.rho:
            return f"{words} {self.names[0]} promises nothing about their agreeing."
        least = 1 - self.value * self.rho / 2
        follows = f"it follows only that all agree in at least {percent(least)}"
        more = f"; for {self.value}, {follows if least > 0 else 'nothing follows from it'}"
        promise = f"The {basis(self.exploration.tester)} promise, {percent(self.rho)},"
        return f"{words} {promise} is about two labs{when(self.value > 2, more)}."


class OtherRows(Question):
    field, y = "rows_factor", replace(DISAGREE, high=1.03)

    def series(self) -> list[Series]:
        own, rival = self.for_both(self._planned_again)
        if self.exploration.tester.statistic.uses_every_row:
            return [own, rival._replace(label=f"{rival.label}, B plans again")]
        kept = own._replace(label=f"{own.label}, B keeps A's protocol", at=self._with_surplus)
        return [own._replace(label=f"{own.label}, B plans again", dashed=True), rival, kept]

    def control(self) -> tuple[Axis, Sequence[float]]:
        factors = 2 ** np.arange(-3, 3.5, 0.5)
        ticks = tuple(zip(factors[::2], ("⅛", "¼", "½", "1", "2", "4", "8"), strict=True))
        axis = Axis("Lab B's rows, as a multiple of lab A's", 0.125, 8, log=True, ticks=ticks)
        return axis, factors.tolist()

    def headline(self, here: list[str]) -> str:
        start = f"Lab B has {self._rows(self.value):,} rows against A's {self.exploration.tester.rows:,}."
        if len(here) == 2:
            return f"{start} They disagree in {here[0]} of repeats with {self.names[0]}."
        kept = f"{here[2]} under one protocol, " if self.value >= 1 else ""
        return (
            f"{start} They disagree in {kept}{here[0]} if B plans for its own rows, and {here[1]} with "
            f"{self.names[1]}."
        )

    def detail(self, worst: list[str]) -> str:
        if not self.rho:
            return f"{self.names[0]} promises nothing, and with more rows it rejects at smaller distances."
        early = self.exploration.tester.statistic.stops_early
        fewer = "fewer may leave B without a verdict" if early else "fewer give B no verdict"
        return (
            f"Under one protocol surplus rows keep the promise, and {fewer}. If B plans again, it runs "
            f"another test. {VOID} then."
        )

    def _rows(self, factor: float) -> int:
        fewest = max(tester.search().fewest_rows for tester in self.exploration.testers)
        return min(max(round(factor * self.exploration.tester.rows), fewest), MAX_ROWS)

    def _planned_again(self, tester: Tester, distance: float, factor: float) -> Measure:
        other = self.exploration.with_rows(tester, self._rows(factor))
        return Measure([self.point(tester, distance), self.point(other, distance)], _between)

    def _with_surplus(self, distance: float, factor: float) -> Measure | None:
        truths, tester = self.exploration.truths, self.exploration.tester
        other = SurplusPoint(truths, tester, distance, self._rows(factor))
        return Measure([self.point(tester, distance), other], _between) if factor >= 1 else None


class Drift(Question):
    field, y = "drift", replace(DISAGREE, high=1.03)

    def series(self) -> list[Series]:
        return self.for_both(self._drifted)

    def _drifted(self, tester: Tester, distance: float, drift: float) -> Measure:
        points = self.point(tester, distance), self.point(tester, distance + drift)
        return Measure(points, _between) if drift else self.usual(tester, distance, None)

    def control(self) -> tuple[Axis, Sequence[float]]:
        most = max(self.exploration.tester.epsilon, self.value)
        drifts = most * np.linspace(0, 1, 17) ** 1.5
        return Axis("How much farther from the null lab B's source lies", 0, most), drifts.tolist()

    def headline(self, here: list[str]) -> str:
        distance = self.exploration.distance
        other = min(distance + self.value, self.exploration.truths.path.reach)
        return (
            f"With A's source at distance {number(distance)} and B's at {number(other)}, the labs disagree "
            f"in {here[0]} of repeats with {self.names[0]}, and in {here[1]} with {self.names[1]}."
        )

    def detail(self, worst: list[str]) -> str:
        words = f"Worst over all distances: {self.names[0]} {worst[0]}, {self.names[1]} {worst[1]}."
        if not self.rho:
            return f"{self.names[0]} promises nothing. {words}"
        if not self.value:
            return f"With no drift both labs sample one source, and the promise applies. {words}"
        return (
            f"{VOID}: it is about two samples of one source, and these labs may differ because their "
            f"sources do. {words}"
        )


class Unshared(Question):
    def series(self) -> list[Series]:
        shared = self.for_both(self.usual)[0]

        def apart(distance: float, _: Any) -> Measure:
            point = self.point(shared.tester, distance)
            return Measure([point], lambda runs: many_labs.unshared_disagreement(runs.rejection))

        own = Series("A seed each", "classical", shared.tester, apart)
        return [shared._replace(label="One shared seed"), own]

    def headline(self, here: list[str]) -> str:
        return (
            f"With a seed each, two labs disagree in {here[1]} of repeats. With one shared seed: {here[0]}."
        )

    def detail(self, worst: list[str]) -> str:
        if not self.rho:
            return f"{self.names[0]} promises nothing: its threshold is the same whatever the seed."
        return (
            f"{VOID}: it is the sharing that makes labs agree, and not the randomness. Worst over all "
            f"distances: {worst[1]}, against {worst[0]}."
        )


class Shopping(Question):
    field, title, y = "seeds_tried", "Rejection", rate_axis("The lab reports Reject")

    def series(self) -> list[Series]:
        tester = self.exploration.tester

        def at(wish: bool, distance: float, seeds: int) -> Measure:
            point = self.point(tester, distance)
            return Measure([point], lambda runs: many_labs.shopped_rejection(runs.levels, seeds, wish))

        return [
            Series("Wants Reject", "far", tester, partial(at, True), dashed=True),
            Series("One seed", tester.method, tester, lambda distance, _: at(False, distance, 1)),
            Series("Wants Accept", "null", tester, partial(at, False), dashed=True),
        ]

    def control(self) -> tuple[Axis, Sequence[float]]:
        return Axis("Seeds tried", 1, 100, log=True, whole=True), COUNTS

    def guides(self, along_control: bool) -> list[Mark]:
        return []

    def headline(self, here: list[str]) -> str:
        return (
            f"An honest lab reports Reject in {here[1]} of repeats. Trying {counted(self.value, 'seed')}, a "
            f"lab can push that up to {here[0]}, or down to {here[2]}, as it likes."
        )

    def detail(self, worst: list[str]) -> str:
        if not self.rho:
            return f"{self.names[0]} promises nothing: its threshold is the same whatever the seed."
        if self.value == 1:
            return "With one seed, fixed before the data is seen, the promise applies."
        return f"{VOID}: it needs a seed that was fixed before the data was seen. Publish the seed first."


class StricterChiSquare(Question):
    def series(self) -> list[Series]:
        exploration, alpha, margin = self.exploration, self.inquiry.strict_alpha, self.inquiry.strict_margin
        usual = exploration.experiment.rival("classical", rows=exploration.tester.rows)
        replicable = next(each for each in self.for_both(self.usual) if each.tester.procedure.replicable)
        strict = replace(usual, laws=(self._law(usual, alpha, margin),))
        name = f"χ² at α = {alpha:g}" + when(margin, f", margin {number(margin)}")
        return [
            Series(name, usual.method, strict, partial(self.usual, strict)),
            Series("The usual χ²", "faint", usual, partial(self.usual, usual), dashed=True),
            replicable,
        ]

    def _law(self, tester: Tester, alpha: float, margin: float) -> ThresholdLaw:
        """With a margin, the quantile of χ² on this family at that distance."""
        if not margin:
            return CriticalValue(alpha)
        truth = self.exploration.truths.at(tester, min(margin, self.exploration.truths.path.reach))
        null = np.mean(truth, axis=0) if len(truth) > 1 else tester.kind.null(tester.domain, truth)
        shift = tester.rows * sum(((shares - null)[null > 0] ** 2 / null[null > 0]).sum() for shares in truth)
        freedom = tester.kind.freedom(tester.domain)
        return FixedThreshold(float(scipy.special.chndtrix(1 - alpha, freedom, shift)))

    def headline(self, here: list[str]) -> str:
        return f"Here the stricter χ² splits {here[0]} of pairs of labs, and the usual χ² {here[1]}."

    def detail(self, worst: list[str]) -> str:
        name = self.series()[2].label
        return (
            "A smaller α or a margin moves the distance at which labs disagree, but every fixed threshold "
            f"has one. Worst over all distances: stricter {worst[0]}, usual {worst[1]}, {name} {worst[2]}."
        )


class Majority(Question):
    field = "votes"

    def series(self) -> list[Series]:
        both = self.for_both(self.usual)
        replicable, single = both if self.exploration.tester.procedure.replicable else both[::-1]

        def at(distance: float, votes: int) -> Measure:
            point = self.point(single.tester, distance)
            return Measure([point], lambda runs: many_labs.majority_disagreement(runs.rejection, votes))

        peak = worst_distance(self.exploration.truths, single.tester)
        voting = single._replace(label="Majority of χ² tests", at=at, peaks=(peak,))
        return [voting, single._replace(label="One χ² test", role="faint", dashed=True), replicable]

    def control(self) -> tuple[Axis, Sequence[float]]:
        return Axis("χ² tests that each lab runs", 1, 25, whole=True), range(1, 26, 2)

    def headline(self, here: list[str]) -> str:
        return (
            f"If each lab takes the majority of {counted(self.value, 'χ² test')}, two labs disagree "
            f"in {here[0]} of repeats. With one test: {here[1]}."
        )

    def detail(self, worst: list[str]) -> str:
        return (
            "Each test takes fresh rows, and a coin settles a tie. A vote promises nothing: it does "
            "not help where one test rejects half the time. Worst over all distances: "
            f"{worst[0]}, against {worst[2]} with {self.series()[2].label}."
        )


def _between(first: Runs, second: Runs) -> Estimate:
    return many_labs.disagreement_between(first.levels, second.levels)


QUESTIONS: dict[str, type[Question]] = {
    "labs": ManyLabs,
    "rows": OtherRows,
    "drift": Drift,
    "unshared": Unshared,
    "seeds": Shopping,
    "chi-square": StricterChiSquare,
    "majority": Majority,
}
