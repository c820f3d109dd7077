"""What release 0.3.0 saved from its window opens on the page that it showed."""

from pathlib import Path

import pytest

from tests.gui.gestures import open_section

FOLDER = Path(__file__).parents[1] / "released" / "0.3.0"
# In the order of the lesson's scenes: the tab in front, and words of the page.
SHOWN = {
    "what-if": ("What if", "seeds"),
    "map": ("Map", "rows"),
    "pasted": ("Answer", "Exploratory: 2 settings"),
    "labs": ("Answer", "Reject"),
    "all-columns": ("All columns", "2 of 3 columns changed"),
}


def assert_shows(window, view, name):
    (tab, words), tabs = SHOWN[name], window.page.sections
    assert tabs.tabText(tabs.currentIndex()) == tab
    assert words in f"{view.headline} {view.detail} {view.caption}"


@pytest.mark.parametrize("name", SHOWN)
def test_an_experiment(window, settle, name):
    window.documents.open([FOLDER / f"experiment-{name}.json"])
    assert_shows(window, settle(window), name)
    if name == "labs":
        open_section(window, "Labs")
        settle(window)
        assert window.page.headline.text().startswith("Both labs Reject, but their results do not tell")


def test_a_lesson(window, settle):
    window.documents.open([FOLDER / "lesson.json"])
    for index, name in enumerate(SHOWN):
        window.player.go(index)
        assert_shows(window, settle(window), name)
