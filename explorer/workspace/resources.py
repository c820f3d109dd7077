"""The files that ship with the program."""

from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from explorer.common import InputError
from explorer.common.documents import read_document
from explorer.workspace.lessons import Lesson
from explorer.workspace.loading import load_whole
from explorer.workspace.work import Work

_PACKAGE = Path(__file__).parents[1]
# An installed copy holds the folder inside the package; a clone holds it beside the package.
FOLDER = _PACKAGE / "resources" if (_PACKAGE / "resources").is_dir() else _PACKAGE.parent / "resources"
TOUR = "tour"
GROUPS = ("", "The idea", "What if", "What it costs", "The paper", "Real data")


class ExampleData(NamedTuple):
    title: str
    property: str
    epsilon: float
    files: tuple[Path, ...]
    reference: Path | None = None
    columns: tuple[str, ...] = ()


def _data(*names: str) -> tuple[Path, ...]:
    return tuple(FOLDER / "data" / f"{name}.csv" for name in names)


EXAMPLE_DATA = (
    ExampleData(
        "Who survived the Titanic", "independence", 0.1, _data("titanic"), columns=("sex", "survived")
    ),
    ExampleData(
        "Penguins' species and island", "independence", 0.1, _data("penguins"), columns=("species", "island")
    ),
    ExampleData("Digits of π", "uniformity", 0.05, _data("pi_digit_pairs")),
    ExampleData("Flights' departure minutes", "uniformity", 0.1, _data("flights_scheduled_minute")),
    ExampleData(
        "Destinations in two half-years",
        "closeness",
        0.04,
        _data("flights_dest_jan_jun", "flights_dest_jul_dec"),
    ),
    ExampleData(
        "Populations and Benford's law (GeoNames, CC BY 4.0)",
        "identity",
        0.05,
        _data("geonames_first_digit"),
        _data("benford_reference")[0],
    ),
    ExampleData("Airline and destination", "independence", 0.1, _data("flights_carrier_dest")),
    ExampleData("Airport and month", "independence", 0.2, _data("flights_origin_month")),
)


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
        work = min((scene.work for scene in opened.scenes), key=lambda work: work.experiment.page == "data")
        return work._replace(experiment=replace(work.experiment, title=opened.title))
    if not isinstance(opened, Work):
        raise InputError(
            f"{path.name} is a protocol or a result. Choose a saved experiment, or an example's name."
        )
    return opened
