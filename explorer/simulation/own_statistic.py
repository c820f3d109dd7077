"""A user's function as a statistic. Whatever goes wrong in it becomes an InputError that names the line."""

import math
import numbers
import sys
import traceback
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from types import ModuleType
from typing import Any, ClassVar

import numpy as np

from explorer.common import Floats, InputError, Ints
from explorer.common.words import shortened
from explorer.testers import Scores, randomness
from explorer.testers.coins import Coins
from explorer.testers.numerics.sparse_table import SparseTable
from explorer.testers.statistic import Statistic, subsets

Function = Callable[..., Any]
FIELDS = ("statistic", "method")  # the second is the control under which the window shows an error
MOST_BYTES = 2**20  # the source goes to the worker with every job
IMPORT_SECONDS, CALL_SECONDS = 30, 5  # for a file with its imports, and for one block of data sets


@dataclass(frozen=True)
class StatisticFile:
    """A Python file as it was read. Holding, comparing or sending one runs nothing."""

    path: str
    source: bytes = field(repr=False)

    # Only a worker process sets this, so no other can run the file. It takes the path and a time limit.
    watch: ClassVar[Callable[[str, float], AbstractContextManager[None]] | None] = None

    @classmethod
    def read(cls, path: Path) -> "StatisticFile":
        if not path.is_file() or path.stat().st_size > MOST_BYTES:
            raise InputError(f"{path.name} is no Python file of under 1 MB. Choose one.", "statistic")
        return cls(str(path.absolute()), path.read_bytes())

    def check(self) -> None:
        """Runs the file, to see that it defines a statistic."""
        _defined(self)

    def watched(self, seconds: float) -> AbstractContextManager[None]:
        if StatisticFile.watch is None:
            raise InputError(
                "A loaded statistic only serves the window's simulations, and cannot go into a protocol. "
                "Choose a built-in method.",
                "method",
            )
        return StatisticFile.watch(self.path, seconds)


@lru_cache(maxsize=8)
def _defined(file: StatisticFile) -> Function:
    module = sys.modules["loaded_statistic"] = ModuleType("loaded_statistic")  # dataclasses look it up there
    module.__file__ = file.path
    if (folder := str(Path(file.path).parent)) not in sys.path:
        sys.path.append(folder)  # for the modules beside it
    with file.watched(IMPORT_SECONDS), _blamed():
        exec(compile(file.source, file.path, "exec"), vars(module))
    if not callable(function := vars(module).get("statistic")):
        raise InputError(
            f"{name_of(file)} defines no function named statistic. Add “def statistic(*counts):”, which "
            "returns a number that is larger when the counts lie farther from the null.",
            *FIELDS,
        )
    return function


def name_of(function: Function | StatisticFile) -> str:
    if isinstance(function, StatisticFile):
        return Path(function.path).name
    name = getattr(function, "__name__", "")
    return name if name.isidentifier() else "Own statistic"


@contextmanager
def _blamed() -> Iterator[None]:
    try:
        yield
    except BaseException as error:
        if isinstance(error, KeyboardInterrupt) and StatisticFile.watch is None:
            raise
        places = [(frame.filename, frame.lineno) for frame in traceback.extract_tb(error.__traceback__)[2:]]
        what, cure = f"{type(error).__name__}: {shortened(str(error), 200)}".rstrip(": "), "Mend it"
        if isinstance(error, SyntaxError):
            places, what = [*places, (error.filename or "", error.lineno)], f"SyntaxError: {error.msg}"
        elif isinstance(error, TypeError) and not places:
            cure = "Have it take one array of counts for each data set (two for closeness)"
        # The last line in the user's own file, and not in a library that it called.
        lines = [f" at line {line} of {Path(file).name}" for file, line in places if file == places[0][0]]
        cause = f"The statistic failed{''.join(lines[-1:])} ({what})."
        raise InputError(f"{cause} {cure}, or choose another method.", *FIELDS) from error


@dataclass(frozen=True)
class OwnStatistic(Statistic):
    """The function always gets `rows` rows in each data set, as dense arrays of the domain's shape."""

    name = "Own statistic"
    stages = ("your own",)
    sampler = "own"

    function: Function | StatisticFile

    def score(self, data: Sequence[Any], seed: int) -> Scores:
        whole = [self._dense(counts) for counts in data]
        count = subsets(max(counts.sum() for counts in whole), self.rows, whole[0].size)
        rng = Coins(seed, *whole)
        drawn = [np.stack([randomness.subset(each, self.rows, rng) for _ in range(count)]) for each in whole]
        return Scores.single(self.values(drawn).mean())

    def values(self, counts: Sequence[Ints]) -> Floats:
        """From runs × cells for each data set."""
        kept = [self._on_domain(each) for each in counts]
        given, function = [each.copy() for each in kept], self.function
        watched: AbstractContextManager[None] = nullcontext()
        if isinstance(function, StatisticFile):
            watched = function.watched(CALL_SECONDS)
            function = _defined(function)
        results = []
        with watched, _blamed(), np.errstate(all="ignore"):  # a NaN gets a message of its own
            for data in zip(*given, strict=True):
                results.append(function(*data))
        if not all(map(np.array_equal, kept, given)):
            raise InputError("The statistic changed its counts. Have it work on counts.copy().", *FIELDS)
        return np.array([_number(result) for result in results])

    def _dense(self, counts: Any) -> Ints:
        """Flat, with 0 for the categories that the data leaves out."""
        if not isinstance(counts, SparseTable):
            return np.pad(counts, (0, max(self.domain.shape[0] - len(counts), 0)))
        table = np.zeros(self.domain.shape, np.int64)
        table[counts.row, counts.column] = counts.counts
        return table.ravel()

    def _on_domain(self, counts: Ints) -> Ints:
        """Rows outside a reference go to its rarest category. Rejecting on one would not replicate."""
        cells = math.prod(self.domain.shape)
        inside = counts[:, :cells].copy()
        if counts.shape[1] > cells:
            inside[:, self.domain.reference.argmin()] += counts[:, cells]
        return inside.reshape(-1, *self.domain.shape)


def _number(result: Any) -> float:
    if isinstance(result, np.ndarray | np.bool_) and result.ndim == 0:
        result = result.item()
    if not isinstance(result, numbers.Real):
        what = "nothing" if result is None else f"a value of type {type(result).__name__}"
        raise InputError(f"The statistic returned {what}. Have it return one real number.", *FIELDS)
    if not -1e150 < result < 1e150:  # type: ignore[operator]  # beyond, its variance overflows
        what = "NaN" if result != result else "an infinite or enormous number"
        raise InputError(
            f"The statistic returned {what}. Have it return a finite number on any counts: a count of 0 "
            "is the usual cause, in a division or a logarithm.",
            *FIELDS,
        )
    return float(result)
