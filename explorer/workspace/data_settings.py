"""What the Your data page is set to, beside the property, ε, ρ and margin that it shares with the others."""

from dataclasses import dataclass, field

from explorer.analysis.analysis import MOST_SEQUENTIAL_CELLS
from explorer.analysis.protocol import Protocol
from explorer.common import Shape
from explorer.tables import ReadOptions, Source
from explorer.testers import Method, Property
from explorer.testers.randomness import new_seed
from explorer.workspace.experiment import Experiment

OWN_FIELDS = ("method", "seed")  # which the page does not share


@dataclass(frozen=True)
class DataSettings:
    sources: tuple[Source, ...] = ()
    options: ReadOptions = field(default_factory=ReadOptions)
    n: Shape = ()
    protocol: Protocol | None = None
    method: str | None = None  # None: whichever suits the data
    seed: int = field(default_factory=new_seed)

    def kind(self, experiment: Experiment) -> Property:
        return (self.protocol.tester if self.protocol else experiment).kind

    def applied(self, experiment: Experiment, cells: int) -> Experiment:
        """The experiment with the settings that judge data of this many cells."""
        if self.protocol:
            return experiment.edited(**self.protocol.settings())
        only_sequential = experiment.margin or min(experiment.epsilon, experiment.rho) < Method.least
        suited = "sequential" if cells <= MOST_SEQUENTIAL_CELLS or only_sequential else "tuned"
        return experiment.edited(
            method=self.method or suited, seed=self.seed, solve_for="rows", threshold=None
        )
