"""A lesson, written as a web page or a PDF."""

import re
from collections.abc import Iterator
from pathlib import Path

from explorer.charts.chart import Chart
from explorer.charts.figure_options import FigureOptions
from explorer.export.lesson_page import LessonPage
from explorer.gui.lessons.handout import write_handout
from explorer.gui.plots.figure import CENTIMETRE, Figure
from explorer.simulation import Cache
from explorer.workspace.lessons import Lesson

KINDS = "Web page (*.html);;PDF (*.pdf)"


def write_lesson(lesson: Lesson, path: Path, cache: Cache) -> Iterator[float]:
    """Yields the share that is done."""
    if path.suffix.lower() == ".pdf":
        yield from write_handout(lesson, path, cache)
    else:
        yield from LessonPage(lesson, _svg, cache).write(path)


def _svg(chart: Chart, width: int, height: int) -> bytes:
    options = FigureOptions(width / CENTIMETRE, height / CENTIMETRE)
    # Qt writes a group for every change of the painter's state, and most of them are empty.
    return re.sub(rb"<g [^>]*>\s*</g>\s*", b"", Figure.of_chart(None, chart, options).svg())
