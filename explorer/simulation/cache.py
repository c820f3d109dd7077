"""What the worker remembers from one job to the next."""

import hashlib
from collections import OrderedDict
from collections.abc import Callable, Hashable
from typing import Any, TypeVar

Value = TypeVar("Value")
MOST_BYTES = 200 * 2**20  # a chosen budget: some 400 points of a curve at the window's most runs
SMALL_ENTRY = 2**18  # no entry counts for less, so there are at most 800


class Cache:
    """Forgets the entries that have gone unused the longest. Equal keys must mean equal values."""

    def __init__(self, most_bytes: int = MOST_BYTES) -> None:
        self._entries: OrderedDict[Hashable, tuple[Any, int]] = OrderedDict()
        self._most_bytes, self.bytes = most_bytes, 0

    def get(self, key: Hashable, make: Callable[[], Value], grows_to: int = 0) -> Value:
        """`grows_to` is the most bytes that the caller will let the value take."""
        value, size = self._entries.pop(key, None) or (make(), 0)
        self._entries[key] = value, (new_size := max(size, grows_to, SMALL_ENTRY))
        self.bytes += new_size - size
        while self.bytes > self._most_bytes and len(self._entries) > 1:
            self.bytes -= self._entries.popitem(last=False)[1][1]
        return value

    def clear(self) -> None:
        self._entries.clear()
        self.bytes = 0


def digest(*buffers: Any) -> bytes:
    """Stands in a key for large arrays, which the cache would otherwise keep alive."""
    return b"".join(hashlib.sha256(buffer).digest() for buffer in buffers)
