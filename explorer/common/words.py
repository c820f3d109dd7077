"""Numbers and lists as people read them."""

import math
import re
from collections.abc import Sequence

from explorer.common.arrays import Shape

NAME = "Replicable Explorer"
VERSION = "0.4.0"
SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


def quoted(text: str) -> str:
    return repr(shortened(text, 40))


def listed(texts: Sequence[str], most: int = 12) -> str:
    shown = ", ".join(map(quoted, texts[:most]))
    return shown if len(texts) <= most else f"{shown} and {len(texts) - most:,} more"


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}" + ("" if number == 1 else "s")


def number(value: float, digits: int = 3) -> str:
    if math.isinf(value):
        return "∞"
    text = f"{value:,.0f}" if 10 ** (digits - 1) <= abs(value) < 1e15 else f"{value:.{digits}g}"
    text = re.sub(r"e\+?(-?)0?(\d+)", lambda m: "×10" + (m[1] + m[2]).translate(SUPERSCRIPTS), text)
    return text.replace("-", "−")


def when(condition: object, text: str) -> str:
    return text if condition else ""


def subscripted(name: str) -> str:
    return name.replace("_a", "ₐ")


def percent(share: float) -> str:
    if 0 < abs(share) < 0.01:
        return f"{round(100 * share, 2) + 0:g}%"
    return f"{share:.1%}".replace(".0%", "%")


def written(shape: Shape) -> str:
    return " × ".join(f"{size:,}" for size in shape)


def in_a_line(values: dict[str, str]) -> str:
    return "; ".join(f"{name}: {value}" for name, value in values.items())


def roughly(count: float) -> str:
    """To two digits, for a number that is only an estimate."""
    return f"{float(f'{count:.2g}'):,.0f}"


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


def shortened(text: str, most: int) -> str:
    return text if len(text) <= most else text[: most - 1] + "…"


def named(text: str) -> str:
    """A user's label or name within a sentence."""
    return f"“{shortened(' '.join(text.split()), 40)}”"
