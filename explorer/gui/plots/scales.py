"""From an axis's values to places and ticks."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QFontMetricsF

from explorer.charts.chart import Axis
from explorer.common import words
from explorer.common.sliders import round_step


def ticks(axis: Axis, most: int) -> list[tuple[float, str]]:
    """At most about `most` ticks, as (share of the axis, text)."""
    if axis.ticks is not None:
        return [(axis.share(value), text) for value, text in axis.ticks]
    most = max(most, 2)
    values = _logarithmic(axis, most) if axis.log and axis.high > 4 * axis.low else _linear(axis, most)
    # Rounding can put the last one a hair beyond the axis, where it would not be drawn.
    return [(min(max(axis.share(value), 0), 1), _text(axis, value)) for value in values]


def fitted(names: Sequence[str], slot: float, overhang: float, metrics: QFontMetricsF) -> list[str]:
    """Up to two lines each. A line may take the room that its neighbours leave, and beyond that is cut."""
    lines = []
    for line in range(2):
        parts = [[*name.split("\n"), ""][line] for name in names]
        edge = slot - 2 * overhang
        taken = [edge, *(min(metrics.horizontalAdvance(part), slot) for part in parts), edge]
        rooms = [2 * slot - max(taken[i], taken[i + 2]) for i in range(len(parts))]
        cut = zip(parts, rooms, strict=True)
        lines.append([metrics.elidedText(part, Qt.TextElideMode.ElideRight, room) for part, room in cut])
    return ["\n".join(parts).rstrip("\n") for parts in zip(*lines, strict=True)]


def _linear(axis: Axis, most: int) -> Any:
    in_quarters = axis.percent and axis.high - axis.low > 0.9 and most >= 3
    step = 0.25 if in_quarters else round_step(axis.high - axis.low, most + 1)
    step = max(step, 1) if axis.whole else step
    return step * np.arange(math.ceil(axis.low / step - 1e-9), math.floor(axis.high / step + 1e-9) + 1)


def _logarithmic(axis: Axis, most: int) -> list[float]:
    decades = range(math.floor(math.log10(axis.low)), math.ceil(math.log10(axis.high)) + 1)
    for factors in ((1, 2, 5), (1,)):
        values = [factor * 10.0**decade for decade in decades for factor in factors]
        values = [value for value in values if 0.999 * axis.low <= value <= 1.001 * axis.high]
        if len(values) <= most + 2:
            return values
    return values[:: math.ceil(len(values) / (most + 1))]


def _text(axis: Axis, value: float) -> str:
    if axis.percent:
        return f"{100 * value + 0:.4g}%"
    if value and not 1e-3 <= abs(value) < (1e3 if axis.log and axis.high > 1e5 else 1e6):
        mantissa, exponent = f"{value:.4e}".split("e")
        factor = "" if float(mantissa) == 1 else f"{float(mantissa):g}×"
        return f"{factor}10{str(int(exponent)).translate(words.SUPERSCRIPTS)}"
    return f"{value:,.10g}".replace("-", "−") if abs(value) >= 1000 else words.number(value + 0, 6)
