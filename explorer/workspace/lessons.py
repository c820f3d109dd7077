"""A lesson is a list of scenes. The tour and the examples are lessons that come with the program."""

from dataclasses import dataclass

from explorer.workspace.work import Work


@dataclass(frozen=True)
class Scene:
    work: Work
    text: str = ""
    answer: str = ""  # hidden until it is asked for
    plot: int | None = None  # the one to enlarge; None for all
    controls: tuple[str, ...] | None = None  # the fields whose controls are shown; None for all


@dataclass(frozen=True)
class Lesson:
    title: str
    scenes: tuple[Scene, ...]
