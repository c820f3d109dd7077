"""Reads files on a thread, so that moving a slider does not start a long file again."""

from concurrent.futures import CancelledError, ThreadPoolExecutor
from contextlib import suppress
from typing import Any, ClassVar

from explorer import tables
from explorer.tables import ReadOptions, Source
from explorer.testers.properties.registry import Property

_THREAD = ThreadPoolExecutor(1)


class BackgroundRead:
    """A newer one cancels it."""

    current: ClassVar["BackgroundRead | None"] = None

    def __init__(self, key: Any, sources: tuple[Source, ...], options: ReadOptions, kind: Property) -> None:
        self.key, self.fraction = key, 0.0
        self.previews = tuple(tables.preview(each, options) for each in sources)
        BackgroundRead.current = self
        wanted: dict[str, Any] = {"samples": kind.data_sets, "variables": kind.variables}
        self.dataset = _THREAD.submit(tables.read_dataset, sources, options, **wanted, progress=self._report)

    @classmethod
    def of(cls, sources: tuple[Source, ...], options: ReadOptions, kind: Property) -> "BackgroundRead":
        key = sources, options, kind.data_sets, kind.variables, *map(_stamp, sources)
        return cls.current if cls.current and cls.current.key == key else cls(key, sources, options, kind)

    def _report(self, fraction: float) -> None:
        if BackgroundRead.current is not self:
            raise CancelledError
        self.fraction = min(fraction, 0.99)


def _stamp(source: Source) -> Any:
    """Changes when the file does."""
    with suppress(OSError):
        return source.path and (source.path.stat().st_mtime_ns, source.path.stat().st_size)
