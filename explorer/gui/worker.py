"""The process that computes, so that Python's interpreter lock never holds up the window.

It reads pickled requests on standard input and runs the newest job. A job's last argument is the one cache.
Each reply is (job number, kind, value). If a user's statistic crashes or hangs, the process ends, and
Python's own dump of the stack follows the last reply.
"""

import faulthandler
import os
import pickle
import struct
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from queue import Empty, SimpleQueue
from threading import Thread
from typing import Any, BinaryIO

from explorer.common import InputError
from explorer.sections.view import View
from explorer.simulation import Cache
from explorer.simulation.own_statistic import StatisticFile

LENGTH = struct.Struct("<Q")
SETTLING_SECONDS = 0.1


class _Replaced(BaseException):
    """Leaves a calibration, which cannot yield, when a newer job waits."""


def call(function: Callable[..., Any], arguments: tuple[Any, ...], cache: Cache) -> Iterator[tuple[Any]]:
    """A plain function as a job, whose one frame holds its result."""
    yield (function(*arguments),)


def main() -> None:
    pipe, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # a stray print must not land among the replies
    # On Windows, loading SciPy's libraries can hang while a thread waits on standard input.
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    if hasattr(os, "nice"):
        os.nice(5)  # the window and the display come first
    requests: SimpleQueue[tuple[Any, ...]] = SimpleQueue()
    newest = [0]  # the number of the last job asked for
    Thread(target=_listen, args=(pipe, requests, newest), daemon=True).start()

    def reply(kind: str, value: Any = None) -> None:
        message = pickle.dumps((number, kind, value))
        with suppress(BrokenPipeError):  # the window is gone, and `_listen` is about to see it
            replies.write(LENGTH.pack(len(message)) + message)
            replies.flush()

    announced = 0, ""

    @contextmanager
    def watch(path: str, seconds: float) -> Iterator[None]:
        nonlocal announced
        if newest[0] != number:
            raise _Replaced
        if announced != (number, path):
            announced = number, path
            reply("statistic", path)
        # Its timer needs no interpreter lock, so it also ends a loop in compiled code.
        faulthandler.enable(replies)
        faulthandler.dump_traceback_later(seconds, file=replies, exit=True)
        try:
            yield
        finally:
            faulthandler.cancel_dump_traceback_later()
            faulthandler.disable()

    StatisticFile.watch = watch
    job: Iterator[Any] | None = None
    number, paused, is_dragged, cache = 0, False, False, Cache()

    def obey(kind: str, *rest: Any) -> None:
        nonlocal job, number, paused, is_dragged
        paused = kind == "pause"
        if kind == "start":
            number, function, arguments, is_dragged = rest
            job = function(*arguments, cache) if function else None
            reply("began")

    while True:
        while job is None or paused or not requests.empty():
            obey(*requests.get())
        try:
            if (frame := next(job)) is not None:
                reply("frame", frame)
                if is_dragged and isinstance(frame, View) and frame.predicted:
                    # Waits for the next position, which a block of runs would hold up.
                    is_dragged = False
                    with suppress(Empty):
                        obey(*requests.get(timeout=SETTLING_SECONDS))
            continue
        except StopIteration:
            reply("done")
        except _Replaced:
            pass
        except InputError as error:
            reply("refused", error)
        except MemoryError:
            reply("refused", InputError("This needs more memory than there is. Lower n.", "n"))
        except Exception:
            reply("crashed", traceback.format_exc())
        job = None


def _listen(pipe: BinaryIO, requests: SimpleQueue[tuple[Any, ...]], newest: list[int]) -> None:
    try:
        while True:
            request = pickle.load(pipe)
            if request[0] == "start":
                newest[0] = request[1]
            requests.put(request)
    except EOFError:
        pass  # the window is gone
    except Exception:
        traceback.print_exc()
    finally:
        os._exit(0)
