"""A lesson is a list of scenes. The tour and the gallery's others are lessons that come with the program."""

from dataclasses import dataclass

from explorer.common import InputError
from explorer.common.words import shortened
from explorer.workspace.work import Work


@dataclass(frozen=True)
class PlotLook:
    """What the author has hidden in one plot, and how far it is zoomed."""

    hidden: tuple[str, ...] = ()
    zoom: tuple[tuple[float, float], tuple[float, float]] = ((0, 1), (0, 1))  # shares of x, and of y

    def __post_init__(self) -> None:
        if not all(0 <= start < start + 0.01 < end <= 1.000001 for start, end in self.zoom):
            raise InputError("A zoom runs from one share of an axis to a greater one.")


@dataclass(frozen=True)
class Scene:
    work: Work | None  # None: it is text alone
    text: str = ""  # Markdown, as is the answer
    answer: str = ""  # hidden until it is asked for
    plot: int | None = None  # the one to enlarge; None for all
    controls: tuple[str, ...] | None = None  # the fields whose controls are shown; None for all
    title: str = ""
    name: str = ""  # by which `render` finds a built-in one
    looks: tuple[PlotLook, ...] = ()  # of its first plots
    hides_headline: bool = False  # until the answer

    @property
    def label(self) -> str:
        """For a list."""
        return shortened(" ".join((self.title or self.text).split()), 60) or "Without words"

    def heading(self, number: int) -> str:
        return f"{number}. {self.title}" if self.title else f"Scene {number}"


@dataclass(frozen=True)
class Lesson:
    title: str
    scenes: tuple[Scene, ...]
    summary: str = ""  # for the gallery
