"""The schema of a saved lesson."""

from pathlib import Path
from typing import Annotated

import msgspec
from msgspec import Meta, Struct, structs

from explorer.common import writing
from explorer.common.documents import Document, Format
from explorer.common.markup import as_markdown
from explorer.workspace import experiment_file
from explorer.workspace.lessons import Lesson, PlotLook, Scene


class SavedScene(Struct, omit_defaults=True):
    experiment: Document | None = None  # as in an experiment's own file; what is left out has its default
    text: str = ""
    answer: str = ""
    plot: Annotated[int, Meta(ge=0, le=9)] | None = None
    controls: tuple[str, ...] | None = None
    title: str = ""
    name: str = ""
    looks: tuple[PlotLook, ...] = ()
    hides_headline: bool = False


class SavedLesson(Struct):
    title: str
    experiment_version: int
    scenes: Annotated[list[SavedScene], Meta(min_length=1)]
    summary: str = ""


def _from_version_1(document: Document) -> Document:
    """It had plain text, and one name for Plan's two choices of axes."""
    for scene in document["scenes"]:
        if "axes" in (scene.get("controls") or ()):
            scene["controls"] += ["plan_axis", "map_axes"]
        scene |= {name: as_markdown(scene[name]) for name in ("text", "answer") if name in scene}
    return document


FORMAT = Format("lesson", SavedLesson, migrations=(_from_version_1,))


def restored(document: Document, folder: Path) -> Lesson:
    saved, scenes = FORMAT.parse(document), []
    for scene in saved.scenes:
        rest = structs.asdict(scene)
        experiment, version = rest.pop("experiment"), {"version": saved.experiment_version}
        work = None if experiment is None else experiment_file.restored(experiment | version, folder)
        scenes.append(Scene(work, **rest))
    return Lesson(saved.title, tuple(scenes), saved.summary)


def save(lesson: Lesson, path: Path) -> None:
    scenes = []
    for scene in lesson.scenes:
        rest = dict(vars(scene))
        work = rest.pop("work")
        document = work and msgspec.to_builtins(experiment_file.recorded(work, folder=path.parent))
        scenes.append(SavedScene(document, **rest))
    version = len(experiment_file.FORMAT.migrations) + 1
    writing.write_text(path, FORMAT.text(SavedLesson(lesson.title, version, scenes, lesson.summary)))
