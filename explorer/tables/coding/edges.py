"""The setting `bins`, as users write it: a number of bins, or their edges."""

import numpy as np

from explorer.common import InputError
from explorer.tables.arrow import cells_of
from explorer.tables.coding.bins import MOST_BINS, Bins
from explorer.tables.notation import Habits, fitting_forms
from explorer.tables.values import PATTERNS, values_of

CURE = f"Give 2 to {MOST_BINS} bins, 0 for none, or rising edges such as 0,10,20 or 0,5; 1,5 or dates."


def check_count(count: int) -> None:
    if count and not 2 <= count <= MOST_BINS:
        raise InputError(f"The number of bins cannot be {count:,}. {CURE}", "bins")


def bins_at(text: str) -> Bins:
    """Commas separate the edges, unless semicolons do."""
    parts = [part.strip() for part in text.split(";" if ";" in text else ",") if part.strip()]
    cells, habits = cells_of(parts), Habits("," if any("," in part for part in parts) else ".")
    for quantity in PATTERNS if 0 < len(parts) <= MOST_BINS + 1 else ():
        for form in fitting_forms(cells, quantity, habits)[:1]:
            edges = values_of(cells, quantity, form)
            if np.isfinite(edges).all() and (np.diff(edges) > 0).all():
                return Bins(quantity, tuple(edges.tolist()))
    raise InputError(f"The bins cannot be {text!r}. {CURE}", "bins")
