"""Reads files on a thread, so that moving a slider does not start a long file again."""

from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor, wait
from contextlib import suppress
from typing import Any

from explorer.common import Note
from explorer.tables import Source
from explorer.tables.source import content_hash
from explorer.workspace.data_settings import ColumnsSnapshot, Snapshot

Report = Callable[[float], None]
PROGRESS_SECONDS = 0.15


class BackgroundReader:
    """Holds the newest piece of work on some files, which cancels the one before."""

    future: Future[Any]

    def __init__(self) -> None:
        self._fraction, self._thread = 0.0, ThreadPoolExecutor(1)
        self._key: Any = None

    def progress(
        self, sources: tuple[Source, ...], settings: Any, work: Callable[[Report], Any]
    ) -> Iterator[float]:
        """Ends once `future` has the result. The work starts anew if the settings or files change."""
        key = sources, settings, *map(_stamp, sources)

        def report(fraction: float) -> None:
            if self._key is not key:
                raise CancelledError
            self._fraction = min(fraction, 0.99)

        if key != self._key:
            self._key, self._fraction = key, 0.0
            self.future = self._thread.submit(work, report)
        while not wait([self.future], PROGRESS_SECONDS).done:
            yield self._fraction


def hashes(sources: tuple[Source, ...]) -> tuple[str, ...]:
    return tuple(map(content_hash, sources))


def changes_since(saved: Snapshot | ColumnsSnapshot) -> list[Note]:
    """On each file that is no longer as it was counted."""
    return [
        Note(f"{source.name} has {'changed' if now else 'gone'}. These are its counts as they were saved.")
        for source, then, now in zip(saved.sources, saved.hashes, hashes(saved.sources), strict=True)
        if source.is_readable and now != then
    ]


def _stamp(source: Source) -> Any:
    """Changes when the file does."""
    with suppress(OSError):
        return source.path and (source.path.stat().st_mtime_ns, source.path.stat().st_size)
