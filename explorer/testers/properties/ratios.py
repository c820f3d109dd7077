"""A reference as the user gives it: probabilities, weights, or a ratio such as 9:3:3:1."""

import math
import re
from typing import Any

from explorer.common import Floats, InputError, checks
from explorer.common.labels import label_of
from explorer.common.words import counted, quoted, shortened
from explorer.testers.properties.matching import labels_of, numbers_of

RATIO = re.compile(r"(?:([^=\n]+)=)?([-\d./ ]*(?::[-\d./ ]*)+)")
FORMS = "Write a ratio such as 3:1, or with its labels, as in round:wrinkled = 3:1."
NEARLY_ONE = 0.5, 1.5  # fractions with such a sum were meant as probabilities


def is_ratio(given: Any) -> bool:
    return isinstance(given, str) and RATIO.fullmatch(given.strip()) is not None


def labels_in(reference: Any) -> list[str]:
    return _parsed(reference)[0] if isinstance(reference, str) else labels_of(reference) or []


def shares_of(reference: Any) -> Floats:
    is_text = isinstance(reference, str)
    weights = checks.numbers(_parsed(reference)[1] if is_text else numbers_of(reference), "reference")
    total = math.fsum(weights.flat) if weights.max(initial=0) < 1e300 else math.inf
    if not 0 < total < math.inf:
        raise InputError(f"The reference adds up to {total:g}. Give probabilities or weights.", "reference")
    if abs(total - 1) <= 1e-6:
        return checks.probabilities(weights, "reference")
    if not is_text and NEARLY_ONE[0] < total < NEARLY_ONE[1]:
        raise InputError(
            f"The reference's probabilities must add up to 1, not {total:.7g}. Look for a typo or a missing "
            "category. If they are weights, divide them by their sum.",
            "reference",
        )
    return checks.probabilities(weights.astype(float) / total, "reference")


def _parsed(text: str) -> tuple[list[str], list[float]]:
    match = RATIO.fullmatch(text.strip())
    weights = [checks.fraction(part) for part in match[2].split(":")] if match else []
    if not match or any(isinstance(weight, str) for weight in weights):
        raise InputError(f"The reference {quoted(shortened(text, 40))} is no ratio. {FORMS}", "reference")
    labels = [label_of(label) for label in match[1].split(":")] if match[1] else []
    if labels and len(labels) != len(weights):
        cause = f"The ratio has {counted(len(labels), 'label')} and {len(weights)} numbers."
        raise InputError(f"{cause} Give one number for each label.", "reference")
    return labels, weights
