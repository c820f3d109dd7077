"""What a section declares. The window builds its tab, its panel and its buttons from this alone."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

from explorer.common.settings import Part, settings_of
from explorer.sections.view import Job, View
from explorer.simulation import Cache
from explorer.workspace.data_settings import ColumnsSnapshot, Snapshot
from explorer.workspace.experiment import Experiment
from explorer.workspace.work import Work

PAGES = {"explore": "Explore", "plan": "Plan", "paper": "Paper", "data": "Your data"}
Own = TypeVar("Own", bound=Part)
OnShow = Callable[[Work, View | None], Any]  # the view is None until the section has one


def always(*anything: Any) -> bool:
    return True


def has_view(work: Work, view: View | None) -> bool:
    return view is not None


def has_result(work: Work, view: View | None) -> bool:
    return bool(view and view.subject)


def is_working(work: Work, view: View | None) -> bool:
    return view is not None and view.progress < 1


@dataclass(frozen=True)
class Button:
    name: str  # by which a key presses it
    text: str | OnShow
    tip: str
    edit: OnShow | None = None  # gives the settings to change; without it, the window has an action so named
    is_shown: OnShow = always
    is_enabled: OnShow = always
    in_scenes: str = ""  # the name by which a scene asks for it; without one, every scene has it
    is_on_top: bool = False


@dataclass(frozen=True)
class DataUse:
    """How a section reads the user's data."""

    in_force: Callable[[Work, View | None], Experiment]  # the settings that it goes by
    protocol: str  # the fields of `DataSettings` that hold its protocol, and its counts
    counts: str
    saved_counts: Callable[[Work], Snapshot | ColumnsSnapshot | None]  # if they still apply


@dataclass(frozen=True)
class Section:
    name: str
    title: str
    page: str
    job: Callable[[Work, Cache], Job]
    controls: Callable[[Work], Sequence[str]]  # the settings that act on it now
    settings: type[Part] = Part  # its own, which `Work.inquiry` holds
    buttons: tuple[Button, ...] = ()
    tabs: str = ""  # one of its settings, whose choices stand in a row of tabs
    is_offered: Callable[[Experiment], Any] = always
    favourite: int | None = None  # the plot that a presentation begins with
    data: DataUse | None = None
    has_question: bool = False  # an outcome and its groups, from which the property follows
    folded: Collection[str] = ()  # the controls that wait under More


def own_settings(part: type[Own], work: Work) -> Own:
    return part(**{name: work.inquiry[name] for name in settings_of(part) if name in work.inquiry})


def saving(name: str, text: str, tip: str) -> Button:
    return Button(name, text, tip, is_enabled=has_result, in_scenes="save")


PAUSE = Button("pause", "Pause", "Stop simulating and animating, or go on.", in_scenes="pause")
STEP = Button("step", "Step", "Pause, and show one more pair of labs or one more step.", in_scenes="pause")
RESET = Button("reset", "Reset", "Start again, from the first pair of labs.", in_scenes="pause")
SAVE_PLAN = Button(
    "save_plan", "Save protocol…", "Write this plan and seed for other labs.", in_scenes="save"
)
SCENE_TITLES = {"pause": "Pause and Step", "pinned": "Pins", "save": "Saving", "worst": "Worst cases"}
