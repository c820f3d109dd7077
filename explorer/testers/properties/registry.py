"""The properties and their methods. Everything above this layer reads them from here."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from explorer.common import checks
from explorer.common.errors import InputError
from explorer.testers.numerics.sparse_table import Table
from explorer.testers.planning.worst_case import Design
from explorer.testers.properties import closeness, identity, independence, shapes, uniformity
from explorer.testers.properties.algorithm_2 import design, two_stage
from explorer.testers.properties.one_sample import PearsonFit
from explorer.testers.statistic import Domain, Statistic

METHOD_TITLES = {"tuned": "Tuned", "paper": "Paper", "classical": "Classical χ²"}


@dataclass(frozen=True)
class Method:
    statistic: type[Statistic]
    design: Callable[..., Design]  # (shape, rows, ε, **options)
    replicable: bool = True  # if not, `design` only sets the rows, for a like-for-like comparison
    options: tuple[str, ...] = ()
    row_step: Callable[..., int] = lambda **options: 1  # planned rows are a multiple of this


@dataclass(frozen=True)
class Property:
    name: str
    question: str
    null: str  # completes "the distance from …"
    finding: str  # completes "there is a …"
    methods: dict[str, Method]
    largest_distance: Callable[[Domain], float]
    fit: shapes.Fit
    data_sets: int = 1
    variables: int = 1
    has_reference: bool = False

    @property
    def rows_unit(self) -> str:
        return "per data set" if self.data_sets > 1 else "in total"

    @property
    def bounds_categories(self) -> bool:
        """Whether n is only an upper bound on the categories, and not their exact number."""
        return self.fit is shapes.at_most

    def __reduce__(self) -> tuple[Any, ...]:
        return _named, (self.name,)  # its functions cannot be pickled

    def check_number(self, given: Sequence[Any], what: str) -> None:
        if len(given) != self.data_sets:
            wanted = f"one array of {what}" if self.data_sets == 1 else f"two arrays of {what}"
            raise InputError(f"A test of {self.name} takes {wanted}, not {len(given)}. Pass {wanted}.", what)

    def checked_counts(self, given: Sequence[Any], domain: Domain) -> tuple[list[Any], tuple[int, ...]]:
        """The data sets as the statistics take them, and the rows of each."""
        self.check_number(given, "counts")
        if self.variables == 1:
            arrays = self.fit([checks.counts(values) for values in given], domain.shape)
            return arrays, tuple(int(counts.sum()) for counts in arrays)
        if shapes.is_sparse(given[0]):
            table = shapes.sparse_table(given[0], domain.shape)
        else:
            table = Table.of(*self.fit([checks.counts(given[0])], domain.shape))
        return [table], (int(table.counts.sum()),)


def _named(name: str) -> Property:
    return PROPERTIES[name]


_ALL = (
    Property(
        "closeness",
        "Do two data sets share one distribution?",
        "each other",
        "difference between the distributions",
        {
            "tuned": Method(closeness.NormalisedDifference, closeness.tuned),
            "paper": Method(closeness.SplitDifference, closeness.paper, row_step=lambda: 2),
            "classical": Method(closeness.Homogeneity, closeness.tuned, replicable=False),
        },
        largest_distance=lambda domain: 1.0,
        fit=shapes.at_most,
        data_sets=2,
    ),
    Property(
        "uniformity",
        "Are all categories equally likely?",
        "uniform",
        "departure from uniform",
        {
            "tuned": Method(uniformity.ClippedUniformity, uniformity.tuned),
            "paper": Method(uniformity.TotalDeviation, uniformity.paper),
            "classical": Method(PearsonFit, uniformity.tuned, replicable=False),
        },
        largest_distance=lambda domain: 1 - 1 / domain.shape[0],
        fit=shapes.exactly,
    ),
    Property(
        "identity",
        "Does the data fit a given distribution?",
        "the reference",
        "departure from the reference",
        {
            "tuned": Method(identity.ClippedIdentity, identity.tuned),
            "paper": Method(identity.Goldreich, identity.paper),
            "classical": Method(identity.ReferenceFit, identity.tuned, replicable=False),
        },
        largest_distance=lambda domain: 1 - float(domain.reference.min()),
        fit=shapes.with_pooled,
        has_reference=True,
    ),
    Property(
        "independence",
        "Are two variables unrelated?",
        "independence",
        "dependence between the variables",
        {
            "tuned": Method(independence.ClippedIndependence, independence.tuned),
            "paper": Method(
                two_stage.TwoStage,
                design.paper,
                options=("pool", "repetitions"),
                row_step=lambda pool=two_stage.POOL, **others: 6 * pool,
            ),
            "classical": Method(independence.Contingency, independence.tuned, replicable=False),
        },
        largest_distance=lambda domain: 1 - 1 / min(domain.shape),
        fit=shapes.at_most,
        variables=2,
    ),
)
PROPERTIES = {each.name: each for each in _ALL}
