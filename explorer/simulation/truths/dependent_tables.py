"""Paths from a product of two marginals to dependent tables."""

import numpy as np

from explorer.common import Floats, Shape
from explorer.simulation.truths import shifts
from explorer.simulation.truths.paths import Truth, TruthPath, straight

MARGINALS = {"uniform": "Uniform", "zipf": "Zipf", "heavy-row": "One heavy row"}


def marginals(name: str, shape: Shape) -> tuple[Floats, Floats]:
    rows, columns = (shifts.zipf(size) if name == "zipf" else np.full(size, 1 / size) for size in shape)
    if name == "heavy-row":
        rows = rows / 2
        rows[0] += 0.5
    return rows, columns


def checkerboard(rows: Floats, columns: Floats) -> TruthPath:
    return straight(np.outer(rows, columns), np.outer(_seesaw(rows), _seesaw(columns)))


def diagonal(rows: Floats, columns: Floats) -> TruthPath:
    """Towards the table that pairs the two variables quantile by quantile."""
    ends = [np.cumsum(each) for each in (rows, columns)]
    cuts = np.union1d(0, np.concatenate(ends))
    paired = np.zeros((len(rows), len(columns)))
    row, column = (each[:-1].searchsorted((cuts[1:] + cuts[:-1]) / 2) for each in ends)
    np.add.at(paired, (row, column), np.diff(cuts))
    product = np.outer(rows, columns)
    return straight(product, paired - product)


def heavy_cell(rows: Floats, columns: Floats) -> TruthPath:
    """A share s of the mass moves to the lightest cell, which gives a distance in proportion to s(1 − s)."""
    reach = (1 - rows[-1]) * (1 - columns[-1]) / 2

    def at(distance: float) -> Truth:
        share = (1 - np.sqrt(max(1 - distance / reach, 0))) / 2
        joint = np.outer(rows * (1 - share), columns)
        joint[-1, -1] += share
        return (joint,)

    return TruthPath(float(reach), at)


def light_corner(rows: Floats, columns: Floats) -> TruthPath:
    """A checkerboard on the lightest rows and columns: as few of them as can carry the distance."""

    def corner(share: float) -> tuple[Floats, Floats, float]:
        up, across = (_seesaw(_tail(each, share)) for each in (rows, columns))
        a, b = up / rows, across / columns
        strength = 1 / max(-a.max() * b.min(), -a.min() * b.max())
        return up, across, strength * np.abs(up).sum() * np.abs(across).sum() / 2

    def at(distance: float) -> Truth:
        for share in np.linspace(min(np.sqrt(2 * distance), 1), 1, 20):
            up, across, reach = corner(share)
            if reach >= distance:
                break
        scale = 2 * distance / (np.abs(up).sum() * np.abs(across).sum())
        return (np.maximum(np.outer(rows, columns) + np.outer(scale * up, across), 0),)

    return TruthPath(corner(1)[2], at)


def _tail(marginal: Floats, share: float) -> Floats:
    """The last entries, two at least, that hold this share of the mass; the others as 0."""
    kept = np.cumsum(marginal[::-1])[::-1] - marginal < share
    kept[-2:] = True
    return marginal * kept


def _seesaw(marginal: Floats) -> Floats:
    """Signed weights that add up to 0: half the mass up, half down."""
    used = marginal > 0
    up = np.zeros(len(marginal), bool)
    up[used] = shifts.balanced(marginal[used] / marginal.sum())
    return np.where(up, marginal / marginal[up].sum(), -marginal / marginal[~up].sum())
