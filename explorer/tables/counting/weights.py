"""A distribution from a column of probabilities, weights, counts or percentages."""

import math
from dataclasses import replace

from explorer.tables.counting.categories import Sample, in_categories
from explorer.tables.counting.entries import read_entries
from explorer.tables.dataset import Reference
from explorer.tables.formats.grid import Grid, Header
from explorer.tables.layout.columns import Layout
from explorer.tables.layout.variables import variable_names


def read_weights(grid: Grid, header: Header, layout: Layout) -> tuple[Reference, float]:
    """The distribution, and what the weights summed to."""
    entries = read_entries(grid, header, replace(layout, weights=True))
    sample = Sample(grid.name, variable_names(header, layout), entries, grid.habits)
    _, (sample,) = in_categories([sample], replace(grid.options, bins=0), (), grid.notes)
    entries = sample.entries
    key = entries.keys[0]
    weights = dict(zip(key.texts, entries.sums(0).tolist(), strict=True))
    labels = tuple(sorted(key.present()))
    total = math.fsum(weights.values())
    if not total:
        raise grid.refusal("every weight is 0. Give at least one label a positive weight.")
    return Reference(labels, tuple(weights[label] / total for label in labels), name=grid.name), total
