"""How the paper's statements are shown: beside pictures, and with whether they cover the settings."""

from dataclasses import replace

from explorer.charts.chart import Axis, Chart, Listing
from explorer.common.words import number
from explorer.testers import Tester

COLUMNS = 5  # of twelve, for the statement
MOST = 1 / 4  # Definition 1.2 takes ε and ρ below this


def stated(title: str, listing: Listing, *pictures: Chart) -> tuple[Chart, ...]:
    blank, height = Axis("", 0, 1, ticks=()), 12 // len(pictures)
    charts = [Chart(title, blank, blank, (listing,), cell=(0, 0, 12, COLUMNS))]
    for place, picture in enumerate(pictures):
        charts.append(replace(picture, cell=(place * height, COLUMNS, height, 12 - COLUMNS)))
    return tuple(charts)


def outside_range(tester: Tester) -> str:
    """Empty within it."""
    named = ("ε", tester.epsilon), ("ρ", tester.rho)
    beyond = " and ".join(f"{name} = {number(value)}" for name, value in named if value >= MOST)
    return beyond and f"The paper takes ε and ρ below ¼, so its theorems do not cover {beyond}."


def range_in_words(tester: Tester) -> str:
    within = f"ε = {number(tester.epsilon)} and ρ = {number(tester.rho)} lie below ¼, as the paper asks."
    return outside_range(tester) or within
