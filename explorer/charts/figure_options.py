"""How a page or a plot is laid out as a figure."""

from dataclasses import dataclass

from explorer.common import checks

LIMITS = {"width": (5.0, 100.0), "height": (3.0, 100.0), "text_size": (5.0, 40.0)}
_WORDS = {"width": "The width in cm", "height": "The height in cm", "text_size": "The text size in points"}


@dataclass(frozen=True)
class FigureOptions:
    width: float | None = None  # in centimetres; None: one that suits the text size
    height: float | None = None  # of the whole figure; None: one that suits the width
    text_size: float = 10.0  # in points
    caption: str | None = None  # stands under the plots, in place of the page's own sentences and tables
    parameters: bool = True  # the small print that says how the figure was made

    def __post_init__(self) -> None:
        for name, limits in LIMITS.items():
            if getattr(self, name) is not None:
                checks.within(getattr(self, name), name, _WORDS[name], limits)


USUAL_FIGURE = FigureOptions()
