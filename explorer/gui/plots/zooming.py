"""From one zoom to the next. Places are shares of the frame, across and up."""

from explorer.charts.chart import Zoom

NARROWEST = 0.02  # of an axis; marks are cut off at 50 frames from the frame
Place = tuple[float, float]


def between(zoom: Zoom, corner: Place, opposite: Place) -> Zoom:
    """The corners may lie outside the frame, but the result stays within the whole chart."""
    parts = []
    for (start, end), *shares in zip(zoom, corner, opposite, strict=True):
        low, high = sorted(start + share * (end - start) for share in shares)
        width = min(max(high - low, NARROWEST), 1)
        low = min(max((low + high - width) / 2, 0), 1 - width)
        parts.append((0.0, 1.0) if width > 0.999 else (low, low + width))
    return parts[0], parts[1]


def about(zoom: Zoom, place: Place, factor: float) -> Zoom:
    """Magnified, while the place stays where it is."""
    (x, y), widest = place, max(end - start for start, end in zoom)
    size = max(1 / factor, NARROWEST / widest)
    return between(zoom, (x - x * size, y - y * size), (x + (1 - x) * size, y + (1 - y) * size))


def panned(zoom: Zoom, across: float, up: float) -> Zoom:
    return between(zoom, (across, up), (1 + across, 1 + up))
