"""A lesson as one web page, which holds a frame for each setting of each scene's controls."""

import base64
import gzip
import json
from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict, dataclass, field, replace
from html import escape
from pathlib import Path
from typing import Any
from urllib.parse import quote

from explorer.charts.chart import Chart, Listing
from explorer.common import writing
from explorer.common.markup import from_markdown
from explorer.common.table import tag
from explorer.common.words import NAME, when
from explorer.export.knobs import Knob, knobs_of
from explorer.export.scene_frames import as_shown, combinations, final_view, ready, view_or_refusal
from explorer.sections.scenes import credit_of
from explorer.sections.view import View
from explorer.simulation import Cache
from explorer.workspace import resources
from explorer.workspace.lessons import Lesson, Scene

MOST_FRAMES, MOST_IN_A_SCENE, LEAST_IN_A_SCENE = 600, 50, 12
TABLE_ROWS = 12
WIDTH, ALONE_WIDTH = 460, 560  # pixels; a phone shows such a figure at a size that can still be read
POLICY = "default-src 'none'; img-src data:; style-src 'unsafe-inline'; script-src 'unsafe-inline'"
DrawSvg = Callable[[Chart, int, int], bytes]  # at this width and height


@dataclass
class Picture:
    drawing: int  # its place among the page's drawings
    alt: str
    width: int
    height: int


@dataclass
class Frame:
    headline: str
    detail: str
    notes: str  # HTML, as the table is
    pictures: list[Picture]
    idle: list[int] = field(default_factory=list)  # the knobs that have no effect here


class LessonPage:
    def __init__(self, lesson: Lesson, draw: DrawSvg, cache: Cache) -> None:
        self._lesson, self._draw, self._cache = lesson, draw, cache
        self._drawings: dict[bytes, int] = {}  # many frames share a plot
        self._sections: list[str] = []
        self._scripts: list[dict[str, Any] | None] = []

    def write(self, path: Path) -> Iterator[float]:
        """Yields the share that is done."""
        scenes = self._lesson.scenes
        for index, scene in enumerate(scenes):
            for share in self._add(index + 1, scene):
                yield (index + share) / len(scenes)
        writing.write_text(path, self._html())

    def _add(self, number: int, scene: Scene) -> Iterator[float]:
        if scene.work is None:
            self._sections.append(_section(number, scene, "", ""))
            self._scripts.append(None)
            return
        work = ready(scene.work)
        view = final_view(work, self._cache)
        most = max(min(MOST_IN_A_SCENE, MOST_FRAMES // len(self._lesson.scenes)), LEAST_IN_A_SCENE)
        knobs, fixed = knobs_of(work, view, scene.controls, most)
        first, settings = self._frame(scene, view), list(combinations(work, knobs))
        known: dict[frozenset[Any], Frame] = {frozenset(): first}
        frames = []
        for changes, idle in settings:
            if (key := frozenset(changes.items())) not in known:
                known[key] = self._frame(scene, view_or_refusal(work, changes, self._cache))
            frames.append(asdict(replace(known[key], idle=idle)))
            yield len(frames) / len(settings)
        self._scripts.append({"knobs": [_for_script(knob) for knob in knobs], "frames": frames})
        words = f'<p class="headline" aria-live="polite">{escape(first.headline)}</p>'
        words += f'<p class="detail">{escape(first.detail)}</p>'
        left = tag("p", f"To keep this page small, these are left fixed: {', '.join(fixed)}.")
        body = (
            f'<div class="knobs">{"".join(map(_control, knobs))}</div>{when(not scene.hides_headline, words)}'
        )
        body += f'<div class="pictures">{"".join(map(self._image, first.pictures))}</div>'
        body += f'<div class="notes">{first.notes}</div><div class="small">{when(fixed, left)}</div>'
        self._sections.append(_section(number, scene, body, when(scene.hides_headline, words)))

    def _frame(self, scene: Scene, whole: View) -> Frame:
        view, charts = as_shown(scene, whole)
        pictures = []
        for chart in charts:
            width, height = _size(chart, len(charts))
            place = self._drawings.setdefault(self._draw(chart, width, height), len(self._drawings))
            pictures.append(
                Picture(place, _alt(chart, when(not scene.hides_headline, view.headline)), width, height)
            )
        notes = [tag("p", text) for text in (view.caption, view.footnote) if text]
        tables = filter(None, (view.table, view.second_table))
        notes += [f'<div class="wide" tabindex="0">{table.html(TABLE_ROWS)}</div>' for table in tables]
        return Frame(view.headline, view.detail, "".join(notes), pictures)

    def _image(self, picture: Picture) -> str:
        """Whole, so that it shows where scripts do not run, as in the preview of a mail."""
        source = quote(list(self._drawings)[picture.drawing], safe=" ='/:,()<>")
        size = f'width="{picture.width}" height="{picture.height}"'
        return f'<img {size} alt="{escape(picture.alt)}" src="data:image/svg+xml,{source}">'

    def _html(self) -> str:
        lesson = self._lesson
        drawings = [base64.b64encode(gzip.compress(each, mtime=0)).decode() for each in self._drawings]
        data = json.dumps({"scenes": self._scripts, "drawings": drawings}, ensure_ascii=False)
        places = enumerate(lesson.scenes, 1)
        contents = "".join(f'<li><a href="#scene-{i}">{escape(scene.label)}</a></li>' for i, scene in places)
        parts = {
            "policy": POLICY,
            "title": escape(lesson.title or NAME),
            "contents": when(len(lesson.scenes) > 1, f'<nav aria-label="Scenes"><ol>{contents}</ol></nav>'),
            "scenes": "\n".join(self._sections),
            "data": data.replace("<", "\\u003c"),
            "style": _resource("lesson.css"),
            "script": _resource("lesson.js"),
        }
        return _resource("lesson.html").format(**parts)


def _resource(name: str) -> str:
    return (resources.FOLDER / "web" / name).read_text("utf-8")


def _size(chart: Chart, count: int) -> tuple[int, int]:
    for mark in chart.marks:
        if isinstance(mark, Listing):
            return WIDTH, 320 if mark.current is None else 460
    if count == 1:
        return ALONE_WIDTH, 360
    is_low = count > 3 and chart.cell is not None
    return WIDTH, 200 if is_low else 300


def _alt(chart: Chart, headline: str) -> str:
    for mark in chart.marks:
        if isinstance(mark, Listing):
            entries = mark.entries if mark.current is None else [mark.entries[mark.current]]
            return " ".join(f"{each.place}: {each.text} {each.formula} {each.values}" for each in entries)
    axes = when(chart.x.title and chart.y.title, f" {chart.y.title} against {chart.x.title}.")
    return f"{chart.title}.{axes} {headline}".strip()


def _section(number: int, scene: Scene, body: str, hidden: str) -> str:
    answer, credit = hidden + from_markdown(scene.answer), credit_of(scene.work)
    parts: Sequence[str] = (
        tag("h2", scene.heading(number)),
        f'<div class="text">{from_markdown(scene.text)}</div>',
        body,
        when(answer, f"<details><summary>Show the answer</summary>{answer}</details>"),
        when(credit, f'<div class="small">{tag("p", credit)}</div>'),
    )
    return f'<section id="scene-{number}">{"".join(parts)}</section>'


def _control(knob: Knob) -> str:
    title, now = escape(knob.title), escape(knob.texts[knob.start])
    if knob.kind == "buttons":
        buttons = "".join(f'<button type="button">{escape(text)}</button>' for text, _ in knob.buttons)
        return f'<div class="knob" role="group" aria-label="{title}">{buttons}</div>'
    if knob.kind == "slider":
        ends = f'min="0" max="{len(knob.values) - 1}" value="{knob.start}"'
        inside = f'<input type="range" {ends} aria-valuetext="{now}"><output>{now}</output>'
    elif knob.kind == "tick":
        inside = f'<input type="checkbox"{when(knob.start, " checked")}>'
    else:
        chosen = [when(index == knob.start, " selected") for index in range(len(knob.texts))]
        options = (
            f"<option{mark}>{escape(text)}</option>" for mark, text in zip(chosen, knob.texts, strict=True)
        )
        inside = f"<select>{''.join(options)}</select>"
    return f'<label class="knob"><span>{title}</span>{inside}</label>'


def _for_script(knob: Knob) -> dict[str, Any]:
    return {"texts": knob.texts, "start": knob.start, "leads": [leads for _, leads in knob.buttons]}
