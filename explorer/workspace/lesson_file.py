"""The schema of a saved lesson."""

from pathlib import Path
from typing import Annotated

import msgspec
from msgspec import Meta, Struct

from explorer.common import writing
from explorer.common.documents import Document, Format
from explorer.workspace import experiment_file
from explorer.workspace.lessons import Lesson, Scene


class SavedScene(Struct):
    experiment: Document  # as in an experiment's own file; what is left out has its default
    text: str = ""
    answer: str = ""
    plot: Annotated[int, Meta(ge=0, le=9)] | None = None
    controls: tuple[str, ...] | None = None


class SavedLesson(Struct):
    title: str
    experiment_version: int
    scenes: Annotated[list[SavedScene], Meta(min_length=1)]


def _name_the_axes(document: Document) -> Document:
    """Version 1 had one name for Plan's two choices of axes."""
    for scene in document["scenes"]:
        if "axes" in (scene.get("controls") or ()):
            scene["controls"] += ["plan_axis", "map_axes"]
    return document


FORMAT = Format("lesson", SavedLesson, migrations=(_name_the_axes,))


def restored(document: Document, folder: Path) -> Lesson:
    saved, scenes = FORMAT.parse(document), []
    for scene in saved.scenes:
        work = experiment_file.restored(scene.experiment | {"version": saved.experiment_version}, folder)
        scenes.append(Scene(work, scene.text, scene.answer, scene.plot, scene.controls))
    return Lesson(saved.title, tuple(scenes))


def save(lesson: Lesson, path: Path) -> None:
    scenes = []
    for scene in lesson.scenes:
        document = msgspec.to_builtins(experiment_file.recorded(scene.work, folder=path.parent))
        scenes.append(SavedScene(document, scene.text, scene.answer, scene.plot, scene.controls))
    version = len(experiment_file.FORMAT.migrations) + 1
    writing.write_text(path, FORMAT.text(SavedLesson(lesson.title, version, scenes)))
