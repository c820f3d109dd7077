"""One frame of a page. A job is a generator of frames, which yields None wherever it may be interrupted."""

import time
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from explorer.analysis.finding import TwoRates
from explorer.analysis.labs import LabResult
from explorer.analysis.looks import TakenLook
from explorer.charts.chart import Chart
from explorer.common import InputError, Note
from explorer.common.table import Table
from explorer.tables import Preview, Reading
from explorer.testers import Tester
from explorer.workspace.attempts import Attempt
from explorer.workspace.data_settings import ColumnsSnapshot, Snapshot
from explorer.workspace.experiment import Experiment

FRAME_SECONDS = 0.12
FIRST_STEP = 36  # of an animation, so that its plot begins full
Offer = tuple[str, dict[str, Any]]  # a button's text, and the edit that it makes


@dataclass(frozen=True, eq=False)
class Outcome:
    """What a view tells of the user's data beside what it shows, as far as the job came."""

    previews: tuple[Preview, ...] = ()
    counts: Snapshot | ColumnsSnapshot | None = None
    readings: tuple[Reading, ...] = ()
    notes: tuple[Note, ...] = ()
    is_stale: bool = False  # the files have changed since their counts were saved
    attempt: Attempt | None = None
    look: TakenLook | None = None
    labs: tuple[LabResult | InputError, ...] = ()  # one for each in the settings
    error: InputError | None = None


class Simulated(NamedTuple):
    """What repeats Explore's numbers. Whole testers, with a long reference each, would slow every frame."""

    runs: int
    rival_runs: int
    rival: dict[str, Any]  # the arguments of its plan
    calibrated: Tester | None


@dataclass(frozen=True, eq=False)
class View:
    experiment: Experiment
    headline: str
    detail: str = ""
    charts: tuple[Any, ...] = ()  # each a Chart, or a function from the animation's step to one
    film: Callable[[float], tuple[str, tuple[Chart, ...]]] | None = None  # headline and charts at a moment
    moment: int = 0  # of the film, that is on show
    beside: tuple[Chart, ...] = ()  # small ones for the parameter panel
    caption: str = ""
    table: Table | None = None
    second_table: Table | None = None
    table_rows: int = 5  # that are in view at once
    stretched: int | None = None  # the column of `table` that takes the spare room
    row_picks: str = ""  # the setting that a click on a row of `table` sets to its first cell
    footnote: str = ""
    parameters: str = ""  # all that an exported figure must state
    solved: dict[str, float] = field(default_factory=dict)  # values of the fields that were left open
    limits: dict[str, float] = field(default_factory=dict)  # where sliders should end
    tolerance: TwoRates | None = None  # for the panel
    offers: tuple[Offer, ...] = ()
    outcome: Outcome = field(default_factory=Outcome)
    status: str = ""
    progress: float = 1
    predicted: bool = False  # some of it is not yet simulated
    subject: Any = None  # what its numbers are of, for `export.scripts`

    def still(self, step: int) -> tuple[Chart, ...]:
        return tuple(chart(step) if callable(chart) else chart for chart in self.charts)


def planned_values(tester: Tester) -> dict[str, float]:
    """For `View.solved`: whatever the planner may have chosen."""
    return {name: getattr(tester, name) for name in ("rows", "epsilon", "rho")} | tester.statistic.constants()


Job = Iterator[View | None]


def paced(work: Iterable[None], frame: Callable[[], View], first_within: float = FRAME_SECONDS) -> Job:
    """Does the work, with a frame now and then and one at the end."""
    due = time.monotonic() + first_within
    for _ in work:
        if (start := time.monotonic()) < due:
            yield None
        else:
            view = frame()
            due = time.monotonic() + max(FRAME_SECONDS, 5 * (time.monotonic() - start))
            yield view
    yield frame()


def finished(job: Job) -> View:
    last = None
    for view in job:
        last = view or last
    assert last
    return last
