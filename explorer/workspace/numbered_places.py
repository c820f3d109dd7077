"""`Experiment.page` and `.section`, and files before version 3, give a section by its page and a number."""

from collections.abc import Mapping
from typing import Any

from explorer.common import checks

BOUND_STEPS = ("instance", "information", "acceptance", "walk", "consequence", "any tester")
# For each number: the section's name, and any of its settings that the number stood for.
PLACES: dict[str, list[tuple[str, dict[str, str]]]] = {
    "explore": [
        ("many-runs", {}),
        ("stopping-early", {}),
        ("two-labs", {}),
        ("what-if", {}),
        ("algorithms", {}),
    ],
    "plan": [("costs", {}), ("guarantee", {}), ("map", {})],
    "bounds": [("lower-bound", {"bound_step": step}) for step in BOUND_STEPS],
    "data": [("answer", {}), ("labs", {}), ("answer", {}), ("all-columns", {})],
}
INSIDE_ALGORITHM_2 = "algorithms", {"algorithm": "Inside Algorithm 2"}


def checked_place(page: Any, number: Any) -> tuple[str, int]:
    return checks.choice(page, "page", PLACES), checks.whole(number, "section", "The section", 0, 9)


def named_place(settings: Mapping[str, Any]) -> tuple[str, dict[str, str]]:
    """From an experiment's saved settings, any of which may be left out."""
    page, number = checked_place(settings.get("page", "explore"), settings.get("section", 0))
    has_algorithm_2 = (settings.get("property"), settings.get("method")) == ("independence", "paper")
    if has_algorithm_2 and (page, number) == ("explore", 1):
        return INSIDE_ALGORITHM_2
    return PLACES[page][number if number < len(PLACES[page]) else 0]


def numbered_place(section: str, inquiry: Mapping[str, Any]) -> dict[str, Any]:
    """A section that never had a number counts as the first."""
    if (section, {"algorithm": inquiry.get("algorithm")}) == INSIDE_ALGORITHM_2:
        return {"page": "explore", "section": 1}
    chosen = {"bound_step": BOUND_STEPS[0], **inquiry}
    for page, places in PLACES.items():
        for number, (name, settings) in enumerate(places):
            if name == section and settings.items() <= chosen.items():
                return {"page": page, "section": number}
    return {"page": "explore", "section": 0}
