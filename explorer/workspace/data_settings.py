"""What the Your data page is set to, beside the property, ε, ρ and margin that it shares with the others."""

from dataclasses import dataclass, field, replace
from pathlib import Path

from explorer.analysis.labs import LabResult
from explorer.analysis.looks import TakenLook
from explorer.analysis.protocol import Protocol
from explorer.analysis.table_protocol import TableProtocol
from explorer.common import Shape
from explorer.common.settings import Setting
from explorer.tables import Dataset, ReadOptions, Source
from explorer.tables.counting.all_columns import CountedColumns
from explorer.testers import Property
from explorer.workspace.attempts import Attempt
from explorer.workspace.data_reference import DataReference
from explorer.workspace.experiment import Experiment
from explorer.workspace.law_settings import AS_PLANNED

OWN_FIELDS = ("method", "seed")  # which the page does not share

_N = Setting(
    "Categories n",
    "How many labels there can be, seen or not. For two variables, such as 20 x 10.",
    example="from the labels",
)


@dataclass(frozen=True, eq=False)
class Snapshot:
    """What a saved analysis keeps of its files, so that it opens the same when they have gone."""

    sources: tuple[Source, ...]
    options: ReadOptions
    hashes: tuple[str, ...]
    dataset: Dataset
    protocol: Protocol | None  # as planned then


@dataclass(frozen=True, eq=False)
class ColumnsSnapshot:
    """The same for All columns."""

    sources: tuple[Source, ...]
    options: ReadOptions
    hashes: tuple[str, ...]
    tables: CountedColumns
    under_protocol: bool


@dataclass(frozen=True)
class DataSettings:
    sources: tuple[Source, ...] = ()
    options: ReadOptions = field(default_factory=ReadOptions)
    n: Shape = _N.as_field(())
    protocol: Protocol | None = None
    method: str | None = None  # None: whichever suits the data
    seed: int | None = None  # None: the question's
    is_epsilon_chosen: bool = False
    labs: tuple[LabResult | tuple[Source, ...], ...] = ()  # other labs' results, or their files
    table_protocol: TableProtocol | None = None  # for All columns
    snapshot: Snapshot | None = field(default=None, compare=False)
    counted_columns: ColumnsSnapshot | None = field(default=None, compare=False)
    looks: tuple[TakenLook, ...] = field(default=(), compare=False)  # in the order in which they were taken
    reference: DataReference = field(default_factory=DataReference)
    fresh_starts: tuple[str, ...] = ()  # the data of looks that the user says are of a new study
    attempts: tuple[Attempt, ...] = field(default=(), compare=False)  # in the order in which they were shown

    def paths(self) -> list[Path]:
        """Of every data file that is open."""
        sources = [*self.sources, *(source for lab in self.labs if isinstance(lab, tuple) for source in lab)]
        return [source.path for source in sources if source.path]

    def leaves_epsilon_open(self, experiment: Experiment) -> bool:
        """Whether the data's totals set it."""
        is_untouched = (experiment.epsilon, experiment.margin) == (Experiment.epsilon, Experiment.margin)
        return is_untouched and not (self.is_epsilon_chosen or self.protocol)

    def kind(self, experiment: Experiment) -> Property:
        return (self.protocol.tester if self.protocol else experiment).kind

    def saved_counts(self) -> Snapshot | None:
        """They serve for as long as the same files are read in the same way."""
        saved = self.snapshot
        return saved if saved and (saved.sources, saved.options) == (self.sources, self.options) else None

    def saved_columns(self, bins: int | None) -> ColumnsSnapshot | None:
        saved, protocol = self.counted_columns, self.table_protocol
        if saved is None or (saved.sources, saved.options) != (self.sources, self.options_for_columns(bins)):
            return None
        is_coded_alike = (
            saved.tables.codings == protocol.codebook.codings if protocol else not saved.under_protocol
        )
        return saved if is_coded_alike else None

    def options_for_columns(self, bins: int | None = None) -> ReadOptions:
        options = replace(self.options, columns=(), shape=None, count_column=None, bins=bins)
        if len(self.sources) > 1:
            options = replace(options, group_column=None, groups=())
        return self.table_protocol.reading(options, len(self.sources)) if self.table_protocol else options

    def with_counts(self, *counted: Snapshot | ColumnsSnapshot) -> "DataSettings":
        """Those that are of its files."""
        settings = self
        for counts in counted:
            if counts.sources == self.sources and isinstance(counts, Snapshot):
                settings = replace(settings, snapshot=counts)
            elif counts.sources == self.sources and isinstance(counts, ColumnsSnapshot):
                settings = replace(settings, counted_columns=counts)
        return settings

    def shared_settings(self, in_force: Experiment) -> str:
        """For an `Attempt`."""
        return repr((in_force.epsilon, in_force.rho, float(in_force.margin), self.options.bins))

    def applied(self, experiment: Experiment, suited: str = "sequential") -> Experiment:
        """The experiment with the settings that judge the data. `suited` is the method if none is chosen."""
        # Only built-in methods judge data.
        experiment = replace(experiment.without_code(), statistic=None, stands_in_for="")
        if self.protocol:
            return experiment.edited(**self.protocol.settings())
        if experiment.kind.has_reference:
            experiment = experiment.edited(**vars(self.reference))
        return experiment.edited(
            method=self.method or suited,
            seed=self.seed or 0,
            solve_for="rows",
            threshold=None,
            proved=False,
            **AS_PLANNED,
        )
