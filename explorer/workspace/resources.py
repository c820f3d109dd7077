"""The files that ship with the program."""

from dataclasses import replace
from pathlib import Path

from explorer.common import InputError
from explorer.common.documents import read_document
from explorer.workspace.lessons import Lesson
from explorer.workspace.loading import load_whole
from explorer.workspace.work import Work

_PACKAGE = Path(__file__).parents[1]
# An installed copy holds the folder inside the package; a clone holds it beside the package.
FOLDER = _PACKAGE / "resources" if (_PACKAGE / "resources").is_dir() else _PACKAGE.parent / "resources"
TOUR = "tour"
REAL_DATA = "Real data"
GROUPS = ("", "The idea", "What if", "What it costs", "The paper", REAL_DATA)


def examples() -> dict[str, Path]:
    """The built-in lessons by name, in the order of the numbers that begin their files' names."""
    return {path.stem.partition("-")[2]: path for path in sorted((FOLDER / "examples").glob("*.json"))}


def example_titles() -> dict[str, tuple[str, str]]:
    """Each one's group, which the first digit of its file's name gives, and its title."""
    return {
        name: (GROUPS[int(path.name[0])], read_document(path)[1]["title"])
        for name, path in examples().items()
    }


def example(name: str) -> Lesson:
    lesson = load_whole(examples()[name])
    assert isinstance(lesson, Lesson)
    return lesson


def open_work(name_or_path: str) -> Work:
    """Of a lesson, the first scene that needs no data."""
    path = Path(name_or_path)
    if not path.is_file() and name_or_path not in examples():
        raise InputError(f"There is no file or example {name_or_path!r}. Examples: {', '.join(examples())}.")
    opened = load_whole(path if path.is_file() else examples()[name_or_path])
    if isinstance(opened, Lesson):
        work = min((scene.work for scene in opened.scenes), key=lambda work: work.data is not None)
        return replace(work, experiment=replace(work.experiment, title=opened.title))
    if not isinstance(opened, Work):
        raise InputError(
            f"{path.name} is a protocol or a result. Choose a saved experiment, or an example's name."
        )
    return opened
