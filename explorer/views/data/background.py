"""Reads files on a thread, so that moving a slider does not start a long file again."""

from concurrent.futures import CancelledError, ThreadPoolExecutor
from contextlib import suppress
from typing import Any

from explorer.tables import ReadOptions, Source, preview, read_dataset
from explorer.testers import Property


class BackgroundReader:
    """Holds the newest reading, which cancels the one before."""

    def __init__(self) -> None:
        self.fraction, self._thread = 0.0, ThreadPoolExecutor(1)
        self._key: Any = None

    def read(self, sources: tuple[Source, ...], options: ReadOptions, kind: Property) -> None:
        wanted: dict[str, Any] = {"samples": kind.data_sets, "variables": kind.variables}
        key = sources, options, wanted, *map(_stamp, sources)

        def report(fraction: float) -> None:
            if self._key is not key:
                raise CancelledError
            self.fraction = max(self.fraction, min(fraction, 0.99))  # looking up a faulty line reads again

        if key != self._key:
            self.previews = tuple(preview(source, options) for source in sources)
            self._key, self.fraction = key, 0.0
            self.dataset = self._thread.submit(read_dataset, sources, options, **wanted, progress=report)


def _stamp(source: Source) -> Any:
    """Changes when the file does."""
    with suppress(OSError):
        return source.path and (source.path.stat().st_mtime_ns, source.path.stat().st_size)
