"""Progress and cancelling for work whose single steps can be long."""

from collections.abc import Callable
from concurrent.futures import CancelledError, ThreadPoolExecutor
from contextlib import suppress
from queue import Empty, SimpleQueue
from threading import Event
from typing import TypeVar

Report = Callable[[float], None]
Result = TypeVar("Result")
HEARTBEAT_SECONDS = 0.05  # short enough for cancelling to feel immediate


def ignore(fraction: float) -> None:
    """The Report of a caller that shows no progress."""


def part(report: Report, index: int, parts: int) -> Report:
    return lambda fraction: report((index + fraction) / parts)


def watched(work: Callable[[Report], Result], progress: Report | None) -> Result:
    """Run `work` in a thread and call `progress` from this one, even while a library call is under way.

    If `progress` raises, the work stops at its next report and the thread is joined.
    """
    if progress is None:
        return work(ignore)
    fractions: SimpleQueue[float] = SimpleQueue()
    stopped = Event()

    def report(fraction: float) -> None:
        if stopped.is_set():
            raise CancelledError
        fractions.put(fraction)

    reached = 0.0
    with ThreadPoolExecutor(1) as pool:
        try:
            future = pool.submit(work, report)
            future.add_done_callback(lambda _: fractions.put(0.0))
            while not (future.done() and fractions.empty()):
                progress(reached)
                with suppress(Empty):
                    reached = max(reached, min(fractions.get(timeout=HEARTBEAT_SECONDS), 0.99))
        finally:
            stopped.set()
    result = future.result()
    progress(1.0)
    return result
