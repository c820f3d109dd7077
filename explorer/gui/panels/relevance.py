"""When a row of the parameter panel is shown: where it acts on the section in front, and only there."""

from collections.abc import Callable
from typing import Any

from explorer.analysis.protocol import FROM_FILE
from explorer.gui.panels.controls import Shown
from explorer.testers import ALPHA, Option
from explorer.workspace.data_settings import compares_columns
from explorer.workspace.settings import (
    ACCEPTANCE,
    ANY_TESTER,
    CHECK,
    CONSEQUENCE,
    INFORMATION,
    MAP,
    STEP_BY_STEP,
    TWO_LABS,
)

When = Callable[[Shown], Any]


def on(*pages: str) -> When:
    return lambda experiment: experiment.page in pages


def exploring(section: int) -> When:
    return lambda e: e.page == "explore" and e.section == section


def takes(option: Option) -> When:
    return lambda e: option in e.procedure.options and (e.page != "bounds" or option is ALPHA)


def has_reference(e: Shown) -> bool:
    return e.kind.has_reference and e.page != "bounds"


def has_threshold(e: Shown) -> bool:
    return e.page == "explore" or (e.threshold is not None and e.page != "data")


def has_runs(e: Shown) -> bool:
    if e.page == "explore":
        return e.section not in (TWO_LABS, STEP_BY_STEP)
    return (e.page, e.section) in (("plan", CHECK), ("bounds", ACCEPTANCE), ("bounds", CONSEQUENCE))


def is_tilted(e: Shown) -> bool:
    return (e.page, e.section) == ("bounds", ANY_TESTER)


def compares(e: Shown) -> bool:
    return compares_columns(e.experiment)


def has_chance(e: Shown) -> bool:
    return (e.page, e.section) not in (("plan", MAP), ("bounds", INFORMATION))


def has_size(name: str) -> When:
    def applies(e: Shown) -> bool:
        if e.page == "bounds":
            return name == "n"
        if e.kind.has_reference:
            return name == "n" and e.reference != FROM_FILE
        return name in e.kind.size_names and e.page != "data"

    return applies
