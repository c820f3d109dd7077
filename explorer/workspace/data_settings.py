"""What the Your data page is set to, beside the property, ε, ρ and margin that it shares with the others."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from explorer.analysis.analysis import MOST_SEQUENTIAL_CELLS
from explorer.analysis.labs import LabResult
from explorer.analysis.protocol import Protocol
from explorer.analysis.table_protocol import TableProtocol
from explorer.common import Shape
from explorer.tables import Dataset, ReadOptions, Source
from explorer.testers import Method, Property
from explorer.testers.randomness import new_seed
from explorer.workspace.experiment import Experiment
from explorer.workspace.settings import ALL_COLUMNS

OWN_FIELDS = ("method", "seed")  # which the page does not share


def compares_columns(experiment: Experiment) -> bool:
    return (experiment.page, experiment.section) == ("data", ALL_COLUMNS)


class Attempt(NamedTuple):
    """A result that has been shown."""

    counts: str  # a hash
    settings: str
    under_protocol: bool


@dataclass(frozen=True, eq=False)
class Snapshot:
    """What a saved analysis keeps of its files, so that it opens the same when they have gone."""

    sources: tuple[Source, ...]
    options: ReadOptions
    hashes: tuple[str, ...]
    dataset: Dataset
    protocol: Protocol | None  # as planned then


@dataclass(frozen=True)
class DataSettings:
    sources: tuple[Source, ...] = ()
    options: ReadOptions = field(default_factory=ReadOptions)
    n: Shape = ()
    protocol: Protocol | None = None
    method: str | None = None  # None: whichever suits the data
    seed: int = field(default_factory=new_seed)
    labs: tuple[LabResult | tuple[Source, ...], ...] = ()  # other labs' results, or their files
    table_protocol: TableProtocol | None = None  # for All columns
    snapshot: Snapshot | None = field(default=None, compare=False)
    attempts: tuple[Attempt, ...] = field(default=(), compare=False)  # in the order in which they were shown

    def paths(self) -> list[Path]:
        """Of every data file that is open."""
        sources = [*self.sources, *(source for lab in self.labs if isinstance(lab, tuple) for source in lab)]
        return [source.path for source in sources if source.path]

    def kind(self, experiment: Experiment) -> Property:
        return (self.protocol.tester if self.protocol else experiment).kind

    def with_attempt(self, attempt: Attempt) -> list[Attempt]:
        """All that have been shown of its data, with itself last."""
        return [earlier for earlier in (*self.attempts, attempt) if earlier.counts == attempt.counts]

    def applied_to_columns(self, experiment: Experiment) -> Experiment:
        """The experiment with the settings that All columns goes by."""
        settings: dict[str, Any] = {"method": "sequential", "seed": self.seed, "solve_for": "rows"}
        if protocol := self.table_protocol:
            settings |= {name: getattr(protocol, name) for name in ("epsilon", "rho", "margin", "seed")}
        return experiment.edited(**settings)

    def applied(self, experiment: Experiment, cells: int) -> Experiment:
        """The experiment with the settings that judge data of this many cells."""
        if self.protocol:
            return experiment.edited(**self.protocol.settings())
        only_sequential = experiment.margin or min(experiment.epsilon, experiment.rho) < Method.least
        suited = "sequential" if cells <= MOST_SEQUENTIAL_CELLS or only_sequential else "tuned"
        return experiment.edited(
            method=self.method or suited, seed=self.seed, solve_for="rows", threshold=None
        )
