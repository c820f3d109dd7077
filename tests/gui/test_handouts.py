"""Lessons as web pages, PDFs and animations."""

import shutil
from dataclasses import replace

import pytest
from PIL import Image
from playwright.sync_api import expect, sync_playwright
from pypdf import PdfReader
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QInputDialog, QMessageBox, QProgressDialog

from explorer.cli import main
from explorer.export import knobs, lesson_page
from explorer.export.scene_frames import final_view
from explorer.gui.lessons import animation
from explorer.gui.lessons.exports import write_lesson
from explorer.simulation import Cache
from explorer.workspace import lesson_file, resources
from explorer.workspace.experiment import Experiment
from explorer.workspace.lessons import Lesson, PlotLook, Scene
from explorer.workspace.work import Work

HOSTILE = "</script><img src=x onerror=alert(1)><!-- {title} "
COSTS = Work(Experiment(n=6, plan_axis="rho"), section="costs")
MINE = Lesson(
    HOSTILE,
    (
        Scene(None, f"Only *words*. {HOSTILE}", title=HOSTILE),
        Scene(
            COSTS, "Predict.", "Many.", 0, ("rho", "seed"), looks=(PlotLook(("Paper",)),), hides_headline=True
        ),
    ),
)


def written(lesson, path):
    shares = list(write_lesson(lesson, path, Cache()))
    assert shares == sorted(shares) and shares[-1] == 1
    return path


@pytest.fixture
def browse():
    """Opens a file in a real browser. Any request, dialog or error fails the test."""
    if not (chromium := shutil.which("chromium")):
        pytest.skip("Chromium is not installed")
    faults = []
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium)
        page = browser.new_page(viewport={"width": 390, "height": 800}, offline=True)

        def browse(path):
            page.on("request", lambda request: request.url != path.as_uri() and faults.append(request.url))
            for event in ("pageerror", "console", "dialog"):
                page.on(event, lambda fault: faults.append(fault))
            page.goto(path.as_uri())
            return page

        yield browse
        browser.close()
    assert faults == []


def test_the_tour_works_in_a_browser_from_disk(qapp, tmp_path, browse, monkeypatch):
    monkeypatch.setattr(knobs, "SLIDER_STOPS", (2,))
    monkeypatch.setattr(knobs, "SINGLE_PAIRS", 2)
    monkeypatch.setattr(lesson_page, "MOST_IN_A_SCENE", 4)
    monkeypatch.setattr(lesson_page, "LEAST_IN_A_SCENE", 4)
    tour = resources.lesson("tour")
    page = browse(written(tour, tmp_path / "tour.html"))
    assert page.locator("section").count() == len(tour.scenes)
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    assert page.evaluate("[...document.images].every(image => image.naturalWidth > 0 && image.alt)")

    scene = page.locator("#scene-3")
    before = scene.locator("img").screenshot()
    scene.get_by_role("slider").press("ArrowRight")
    expect(scene.locator(".headline")).to_contain_text("With a shared threshold")
    assert scene.locator("img").screenshot() != before
    assert scene.locator("output").inner_text() == "1" and "shared" in scene.locator("img").get_attribute(
        "alt"
    )

    scene = page.locator("#scene-1")
    scene.get_by_role("button", name="Draw one pair").press("Space")
    expect(scene.locator(".headline")).to_contain_text("of 1 pair ")


def test_an_authors_page_keeps_text_as_text_and_the_headline_for_the_answer(qapp, tmp_path, browse):
    page = browse(written(MINE, tmp_path / "mine.html"))
    assert page.locator("h1").inner_text() == HOSTILE.strip()
    assert page.locator("#scene-1 .text").inner_text() == f"Only words. {HOSTILE}".strip()
    scene = page.locator("#scene-2")
    picture = scene.locator("img")
    assert "Tuned" in picture.get_attribute("src") and "Paper" not in picture.get_attribute("src")
    assert "4,547" not in scene.inner_text() + picture.get_attribute("alt")
    assert "left fixed: Seed." in scene.inner_text()
    scene.get_by_text("Show the answer").press("Enter")
    assert "4,547 rows" in scene.inner_text() and "Many." in scene.inner_text()


def test_too_many_combinations_leave_the_last_controls_fixed():
    wanted = ["rho", "n", "epsilon", "property"]
    kept, fixed = knobs.knobs_of(COSTS, final_view(COSTS, Cache()), wanted, 12)
    assert ([knob.name for knob in kept], fixed) == (["rho", "n", "epsilon"], ["Property"])
    assert [knob.values[knob.start] for knob in kept] == [0.1, 6, 0.1]


def test_a_pdf_has_a_page_for_each_scene_and_the_answers(qapp, tmp_path):
    long = replace(MINE.scenes[1], text="Many words. " * 900)
    lesson_file.save(replace(MINE, scenes=(*MINE.scenes, long)), tmp_path / "mine.json")
    assert main(["render", str(tmp_path / "mine.json"), str(tmp_path / "mine.pdf")]) == 0
    pages = [page.extract_text() for page in PdfReader(tmp_path / "mine.pdf").pages]
    pages = [" ".join(page.split()) for page in pages]
    assert len(pages) == 4 and "Only words. </script>" in pages[0]
    assert (
        "Predict." in pages[1]
        and "Rows needed" in pages[1]
        and "4,547 rows for each lab detect" not in pages[1]
    )
    assert pages[3].startswith("Answers") and "4,547 rows for each lab detect" in pages[3]

    assert main(["render", str(tmp_path / "mine.json"), str(tmp_path / "one.pdf"), "--plot", "1"]) == 0
    assert len(PdfReader(tmp_path / "one.pdf").pages) == 1


@pytest.mark.parametrize(("example", "frames"), [("two-labs", 3), ("price-of-rho", 6)])
def test_an_animation_has_a_frame_for_each_moment(qapp, tmp_path, monkeypatch, example, frames):
    for name, value in {"SLOW_PAIRS": 1, "MOMENTS": 2, "QUICK_PAIRS": 1, "SLIDER_STOPS": 8}.items():
        monkeypatch.setattr(animation, name, value)
    assert main(["render", example, str(tmp_path / "a.gif")]) == 0
    with Image.open(tmp_path / "a.gif") as moving:
        assert moving.n_frames == frames  # Pillow would merge frames that are alike


def test_the_window_exports_an_animation(window, save_as, monkeypatch):
    monkeypatch.setattr(QInputDialog, "getItem", lambda *_, **__: ("Replicability ρ", True))
    path = save_as("a.gif")
    window.exporter.save_animation(
        Scene(Work(Experiment(), inquiry={"result": "high-confidence"}, section="results"))
    )
    with Image.open(path) as moving:
        assert moving.n_frames > 5


def test_an_export_shows_progress_and_a_cancelled_one_changes_nothing(window, save_as):
    path = save_as("lesson.html")
    path.write_text("earlier")

    def cancel_once_begun():
        dialog = window.findChild(QProgressDialog)
        if dialog and dialog.value() > 0:
            dialog.canceled.emit()

    timer = QTimer(window, interval=20)
    timer.timeout.connect(cancel_once_begun)
    timer.start()
    window.exporter.save_lesson(resources.lesson("tour"))
    assert "cancelled" in window.findChild(QMessageBox).text() and path.read_text() == "earlier"
