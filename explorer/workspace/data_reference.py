"""The reference of the Your data page. It is the page's own, since it has no default there."""

from dataclasses import dataclass, fields, replace
from typing import Any

from explorer.analysis.protocol import FROM_FILE
from explorer.common import checks
from explorer.common.documents import require
from explorer.tables import Reference
from explorer.workspace.experiment import Experiment
from explorer.workspace.plan_settings import EXPECTED, UNCHOSEN


@dataclass(frozen=True)
class DataReference:
    """Each field stands in for the experiment's of that name."""

    reference: str = UNCHOSEN  # then a column of expected values serves, if the data has one
    reference_file: Reference | None = None
    n: int = 6
    chance: float = Experiment.chance
    mean: float = Experiment.mean
    fitted: int = 0

    @classmethod
    def of(cls, experiment: Experiment) -> "DataReference":
        own = cls(**{each.name: getattr(experiment, each.name) for each in fields(cls)})
        return replace(own, reference=UNCHOSEN) if own.reference == EXPECTED else own

    def edited(self, **changes: Any) -> "DataReference":
        """By an experiment's rules and checks."""
        return self.of(Experiment(**vars(self)).edited(**changes))

    def checked(self) -> "DataReference":
        """As a file holds it."""
        if own := self.reference_file:
            require(len(set(own.labels)) == len(own.probabilities), "Its reference does not fit its labels.")
            checks.probabilities(own.probabilities, "reference")
        return self.edited()

    def without_unused_file(self) -> "DataReference":
        return self if self.reference == FROM_FILE else replace(self, reference_file=None)


REFERENCE_FIELDS = (*(each.name for each in fields(DataReference)), "trials")
