"""What a property knows: its domain, its null, and how data is laid on them."""

import math
from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from typing import Any, ClassVar, NamedTuple

import numpy as np

from explorer.common import Array, Floats, InputError, Note, Shape, checks
from explorer.common.words import percent, written
from explorer.testers.planning.method import Method
from explorer.testers.properties.matching import Check, on_union
from explorer.testers.properties.observed import Observed
from explorer.testers.statistic import Domain

Labels = tuple[tuple[str, ...], ...]  # for each variable


class Labelled(NamedTuple):
    """Counts as `Tester.test` takes them. The labels are those of the leading entries."""

    labels: Labels
    counts: tuple[Any, ...]
    notes: tuple[Note, ...] = ()


class Property(ABC):
    """The defaults suit one data set of one variable, whose n is only an upper bound on its labels."""

    name: ClassVar[str]
    question: ClassVar[str]
    null_name: ClassVar[str]  # completes "the distance from …"
    finding: ClassVar[str]  # completes "there is a …"
    data_sets: ClassVar[int] = 1
    variables: ClassVar[int] = 1
    has_reference: ClassVar[bool] = False
    needs_exact_n: ClassVar[bool] = False
    rows_unit: ClassVar[str] = "for each lab"
    size_names: ClassVar[tuple[str, ...]] = ("n",)  # an experiment's fields for the numbers of categories

    def __init__(self, methods: Iterable[Method]) -> None:
        self.methods = {method.name: method for method in methods if method.property == self.name}

    @property
    def has_groups(self) -> bool:
        return self.data_sets * self.variables > 1

    @abstractmethod
    def largest_distance(self, domain: Domain) -> float: ...

    @abstractmethod
    def null(self, domain: Domain, truth: Sequence[Floats]) -> Floats:
        """What the first array of probabilities would be if the property held."""

    @abstractmethod
    def observed(self, domain: Domain, data: Sequence[Any]) -> Observed:
        """Of checked data sets with at least one row each. The distance and the agreement come from it."""

    def example_rates(self, distance: float) -> str:
        """Two rates of one outcome that lie this far apart, in words."""
        return two_rates(distance)

    def distance(self, domain: Domain, truth: Sequence[Floats]) -> float:
        return float(np.abs(truth[0] - self.null(domain, truth)).sum() / 2)

    def freedom(self, domain: Domain) -> int:
        """χ²'s degrees of freedom, if every possible label is seen."""
        return math.prod(size - 1 for size in domain.shape)

    def method(self, name: Any) -> Method:
        return self.methods[checks.choice(name, "method", self.methods)]

    def domain(self, n: Any, reference: Any) -> Domain:
        """From the arguments of `plan`."""
        if reference is not None:
            message = f"A test of {self.name} takes no reference distribution. Give n, or test identity."
            raise InputError(message, "reference")
        sizes = list(n) if isinstance(n, list | tuple) or np.ndim(n) else [n]
        if n is None or len(sizes) != self.variables:
            wanted = ("one number, such as n=100", "two numbers, such as n=(20, 10)")[self.variables - 1]
            raise InputError(f"A test of {self.name} needs the number of categories. Give {wanted}.", "n")
        return Domain(tuple(map(checks.categories, sizes)))

    def check_labels_give_n(self, data: Labelled, variable_names: Sequence[str]) -> None:
        """Where the user gives no n: refuses data that cannot stand in for it."""
        return

    def align(self, data: Labelled, domain: Domain, reference_labels: Sequence[str], origin: str) -> Labelled:
        """Lays labelled counts on the domain. `origin` says where its n came from."""
        seen = tuple(map(len, data.labels))
        if any(size > limit for size, limit in zip(seen, domain.shape, strict=True)):
            raise InputError(
                f"The data has {written(seen)} labels, but n is {written(domain.shape)} ({origin}). Plan "
                "with a larger n, or name the labels that mean missing.",
                "n",
                "missing",
            )
        return data

    def reference_labels(self, reference: Any) -> tuple[str, ...]:
        """From the argument of `plan`."""
        return ()

    def matched(self, given: Sequence[Any], domain: Domain, labels: Sequence[str], check: Check) -> list[Any]:
        """Lays any Series and mappings out by label. `labels` are the reference's."""
        return on_union(given, check)

    def checked_counts(self, given: Sequence[Any], domain: Domain) -> tuple[list[Any], tuple[int, ...]]:
        """The data sets as the statistics take them, and the rows of each."""
        self.check_number(given, "counts")
        arrays = self.fit([checks.counts(values) for values in given], domain.shape)
        return arrays, tuple(int(counts.sum()) for counts in arrays)

    def checked_truth(self, given: Sequence[Any], domain: Domain) -> list[Floats]:
        self.check_number(given, "probabilities")
        dense = [values.toarray() if is_sparse(values) else values for values in given]
        return self.fit([checks.probabilities(values, "probabilities") for values in dense], domain.shape)

    def check_number(self, given: Sequence[Any], what: str) -> None:
        if len(given) != self.data_sets:
            wanted = f"{('one array', 'two arrays')[self.data_sets - 1]} of {what}"
            raise InputError(f"A test of {self.name} takes {wanted}, not {len(given)}. Pass {wanted}.", what)

    def fit(self, arrays: Sequence[Array], shape: Shape) -> list[Array]:
        """Checks that arrays of counts or probabilities fit the domain."""
        given = arrays[0].shape
        if others := [values.shape for values in arrays if values.shape != given]:
            raise InputError(
                f"Two data sets have the shapes {given} and {others[0]}. "
                "List the same categories in the same order in each, with 0 for those not seen.",
                "counts",
            )
        if len(given) != len(shape):
            is_table = len(shape) > 1
            form = "a table of rows by columns" if is_table else "a list with one entry for each category"
            raise InputError(f"The data has shape {given}. Give {form}.", "counts")
        if any(size > limit for size, limit in zip(given, shape, strict=True)):
            message = f"The data has {written(given)} categories, but the plan allows {written(shape)}."
            raise InputError(f"{message} Plan again with a larger n.", "n")
        return list(arrays)


def two_rates(difference: float) -> str:
    low = min(0.05, 1 - difference)
    return f"{percent(low)} against {percent(low + difference)}"


def is_sparse(values: Any) -> bool:
    return hasattr(values, "tocoo")  # asking SciPy would import scipy.sparse for everyone
