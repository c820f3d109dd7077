"""The one frozen value behind the window, undo, saved files, examples and rendered figures."""

from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from typing import Any

import numpy as np

from explorer.analysis.protocol import FROM_FILE
from explorer.common import Floats, InputError, Shape, checks
from explorer.simulation import Truth, TruthPath
from explorer.simulation.calibration import OWN_METHOD, own_method
from explorer.simulation.own_statistic import StatisticFile, name_of
from explorer.simulation.planning import plan
from explorer.simulation.truths import families, own_truths, paths
from explorer.tables.dataset import Reference
from explorer.testers import OPTIONS, PROPERTIES, Domain, Method, Property, Tester, confirmed
from explorer.workspace.settings import CHOICES, MOST_PINS, OPTIONAL, OWN, RANGES

NO_TEXT = dict.fromkeys(("title", "question", "watch", "credit"), "")  # what an example says about itself

_NULL, _SIZES = {"property", "reference", "reference_file"}, {"n", "n1", "n2"}
_METHOD = {"method", "statistic"}
_PLANNING = {*_NULL, *_SIZES, *_METHOD, *OPTIONS, "epsilon", "rho", "rows", "solve_for", "threshold"}


@dataclass(frozen=True)
class Experiment:
    """The window's settings: a tester, a truth to try it on, and how to show the result.

    Parameters
    ----------
    property, method, n, epsilon, rho, rows, threshold, alpha, pool, repetitions
        As for `plan`. Independence has `n1` and `n2` in place of `n`.
    solve_for : {"rows", "epsilon", "rho", "nothing"}
        The setting that the planner works out, and whose value here is ignored.
    reference : str
        For identity, a name that `reference` takes.
    family, marginals, distance
        As for `family`, but a distance beyond the family's reach is cut short.
    seed, runs : int
        The labs' shared seed, and the runs at each simulated point. The window sets the other fields.

    Attributes
    ----------
    tester : Tester
    truth : tuple of ndarray
        The probabilities to pass to `simulate`.

    Raises
    ------
    InputError
        If a setting is out of its range. Settings that cannot be planned together raise it from `tester`.

    Examples
    --------
    >>> experiment = explorer.Experiment("independence", n1=3, n2=2, distance=0.2)
    >>> explorer.simulate(experiment.tester, *experiment.truth, runs=50).rejection.value
    1.0
    """

    property: str = "uniformity"
    method: str = "tuned"
    n: int = 100
    n1: int = 6
    n2: int = 4
    reference: str = "zipf"
    reference_file: Reference | None = None
    epsilon: float = 0.1
    rho: float = 0.1
    rows: int = 10_000
    solve_for: str = "rows"  # that one of the three above is ignored
    threshold: float | None = None
    alpha: float = 0.05
    pool: int = 4
    repetitions: int | None = None

    family: str = "half"  # independence has no such family, and then takes its first
    marginals: str = "uniform"
    distance: float | None = 0.029  # None: as far as the own truth itself is
    own: tuple[tuple[float, ...], ...] = ()  # for each data set, flat weights of categories or of bars
    own_name: str = ""

    seed: int = 7
    runs: int = 2000
    hold_seed: bool = False
    sweep: str = "distance"
    pinned: tuple["Experiment", ...] = ()
    plan_axis: str = "n"
    xi: float = 0.1
    m: int | None = None  # the hard instance's rows; None: well under the planned rows

    page: str = field(default="explore", compare=False)
    section: int = field(default=0, compare=False)
    title: str = ""
    question: str = ""
    watch: str = ""
    credit: str = ""
    saved_tester: Tester | None = field(default=None, compare=False, repr=False)
    margin: float = 0.0  # like alpha and pool, it counts only under the method that takes it
    own_shape: tuple[int, ...] = ()  # the n that `own` was made for, while n is another
    statistic: StatisticFile | None = None  # that of the method "own"; it is never saved
    stands_in_for: str = field(default="", compare=False)  # the name of the statistic that it was saved under

    def __post_init__(self) -> None:
        for name, options in CHOICES.items():
            checks.choice(getattr(self, name), name, options)
        for name, limits in RANGES.items():
            if not (getattr(self, name) is None and name in (*OPTIONAL, self.solve_for)):
                object.__setattr__(self, name, checks.within(getattr(self, name), name, name, limits))
        if self.method == OWN_METHOD and self.statistic is None:
            raise InputError("No statistic is loaded. Load one, or choose another method.", "method")
        offered = [*families.FAMILIES[self.property], *([OWN] if self.own else [])]
        if self.family == Experiment.family and self.family not in offered:
            object.__setattr__(self, "family", offered[0])
        checks.choice(self.family, "family", offered)
        checks.whole(len(self.pinned), "pinned", "The number of pinned experiments", 0, MOST_PINS)
        if self.saved_tester and self.unlike(self.saved_tester):
            object.__setattr__(self, "saved_tester", None)

    def unlike(self, tester: Tester) -> list[str]:
        """The settings that this tester was not planned with."""
        planned = {name: getattr(tester, name) for name in ("property", "method", "epsilon", "rho", "rows")}
        planned |= {"shape": tester.domain.shape, "threshold": tester.fixed_threshold}
        options = {"margin": tester.margin} | dict(tester.options)
        planned |= {name: options[name] for name in self.options().keys() & options.keys()}
        planned.pop(self.solve_for, None)
        return [name for name, value in planned.items() if getattr(self, name) != value]

    @cached_property
    def kind(self) -> Property:
        return PROPERTIES[self.property]

    @cached_property
    def procedure(self) -> Method:
        return self.methods[self.method]

    @cached_property
    def methods(self) -> dict[str, Method]:
        own = {OWN_METHOD: own_method(self.property, self.statistic)} if self.statistic else {}
        return self.kind.methods | own

    def method_titles(self) -> dict[str, str]:
        """The methods to offer on the page in front. Your data keeps to the built-in ones."""
        if self.page == "data":
            return {name: method.title for name, method in self.kind.methods.items()}
        titles = {name: method.title for name, method in self.methods.items()}
        if self.stands_in_for:
            titles[self.method] += f", in place of {self.stands_in_for}"
        return titles

    def without_code(self) -> "Experiment":
        """As it is saved: with the default method in place of a loaded statistic."""
        if self.statistic is None or self.method != OWN_METHOD:
            return self
        return self.edited(method=Experiment.method, statistic=None, stands_in_for=name_of(self.statistic))

    @cached_property
    def domain(self) -> Domain:
        return self.kind.domain(self.shape, self.reference_probabilities)

    @cached_property
    def has_marginals(self) -> bool:
        return self.family != OWN and families.FAMILIES[self.property][self.family].has_marginals

    @cached_property
    def shape(self) -> Shape:
        if self.kind.has_reference and self.reference == FROM_FILE and self.reference_file:
            return (len(self.reference_file.labels),)
        return tuple(getattr(self, name) for name in self.kind.size_names)

    @cached_property
    def reference_probabilities(self) -> Floats | None:
        if not self.kind.has_reference:
            return None
        if self.reference != FROM_FILE:
            return families.reference(self.reference, self.n)
        if self.reference_file is None:
            raise InputError("No reference file is open. Choose one, or another reference.", "reference")
        return np.array(self.reference_file.probabilities)

    def labelled_reference(self) -> Reference | None:
        """A built-in reference numbers its categories from 1; the binomial counts successes from 0."""
        probabilities = self.reference_probabilities
        if probabilities is None or self.reference == FROM_FILE:
            return None if probabilities is None else self.reference_file
        first = int(self.reference != "binomial")
        name = f"{families.REFERENCES[self.reference][0]} on the labels {first} to {first + self.n - 1}"
        labels = tuple(map(str, range(first, first + self.n)))
        return Reference(labels, tuple(probabilities.tolist()), name=name)

    def options(self) -> dict[str, Any]:
        """The arguments of `plan` that only some methods take."""
        return dict(self.procedure.checked_options(vars(self)))

    def plan_arguments(self) -> dict[str, Any]:
        """All but the domain."""
        given = {name: getattr(self, name) for name in ("epsilon", "rho", "rows") if name != self.solve_for}
        fixed = {} if self.threshold is None else {"threshold": self.threshold}
        return given | {"method": self.method} | self.options() | fixed

    def plan(self, **arguments: Any) -> Tester:
        """Any tester on this domain."""
        if arguments.get("method") == OWN_METHOD:
            arguments["statistic"] = self.statistic
        return plan(self.property, n=self.shape, reference=self.reference_probabilities, **arguments)

    def rival(self, method: str, **arguments: Any) -> Tester:
        """Another method's tester, for the same ε and ρ as far as that method goes down."""
        least = self.methods[method].least
        same = {"epsilon": max(self.tester.epsilon, least), "rho": max(self.tester.rho, least)}
        return self.plan(**same, method=method, **arguments)

    @cached_property
    def tester(self) -> Tester:
        """The saved one until a parameter of the plan changes, so that a file outlives its planner."""
        return confirmed(self.saved_tester) if self.saved_tester else self.plan(**self.plan_arguments())

    @cached_property
    def own_truth(self) -> Truth:
        if self.own_shape:
            made = self.as_drawn()
            truth = [own_truths.stretched(shares, made.domain, self.domain) for shares in made.own_truth]
        else:
            truth = [own_truths.from_weights(np.array(weights), self.domain) for weights in self.own]
        return tuple(self.kind.checked_truth(truth, self.domain))

    def as_drawn(self) -> "Experiment":
        """With the n that the own truth was made for."""
        sizes: dict[str, Any] = dict(zip(self.kind.size_names, self.own_shape or self.shape, strict=True))
        return replace(self, **sizes, own_shape=())

    @cached_property
    def truth(self) -> Truth:
        """The probability arrays to pass to `simulate`."""
        return self.path().at(self.true_distance)

    @cached_property
    def true_distance(self) -> float:
        """The distance asked for, as far as the family reaches."""
        return self.own_distance if self.distance is None else min(self.distance, float(self.path().reach))

    @cached_property
    def own_distance(self) -> float:
        """Of the drawn or loaded truth, if that is the family."""
        return self.kind.distance(self.domain, self.own_truth) if self.family == OWN else 0.0

    def path(self) -> TruthPath:
        return self._path

    @cached_property
    def _path(self) -> TruthPath:
        if self.family == OWN:
            return paths.through(self.tester, self.own_truth)
        return families.path(self.family, self.tester, self.marginals)

    def edited(self, **changes: Any) -> "Experiment":
        """A copy with these changes, and without what they make meaningless, such as a saved plan.

        Parameters
        ----------
        **changes
            New values of fields. Setting the value that was solved for makes it a given.

        Returns
        -------
        Experiment

        Examples
        --------
        >>> experiment = explorer.Experiment().edited(rows=5000)
        >>> experiment.solve_for, experiment.tester.rows
        ('nothing', 5000)
        """
        changed = {name for name, value in changes.items() if value != getattr(self, name)}
        new, implied = vars(self) | changes, dict[str, Any]()
        if changed & _PLANNING:
            implied["saved_tester"] = None
        if self.solve_for in changes:  # setting the value that was solved for makes it a given
            implied |= {"solve_for": "nothing" if self.solve_for == "rows" else "rows", "saved_tester": None}
        if "reference" in changed and new["reference"] == "benford":
            implied["n"] = 9  # the first digits
        if changed & {"property", *_METHOD}:
            implied["threshold"] = None
        if changed & _METHOD:
            implied["stands_in_for"] = ""
        if "property" in changed:  # an example's text no longer applies
            implied |= NO_TEXT
        if "page" in changed:
            implied["section"] = 0
        if "own" in changes:
            implied["own_shape"] = ()
        elif changed & _NULL:
            implied |= {"own": (), "own_name": "", "own_shape": ()}
            if new["family"] not in families.FAMILIES.get(new["property"], ()):
                implied["family"] = Experiment.family
        result = replace(self, **implied | changes)
        if result.own and "own" not in changes and result.shape != self.shape:
            made_for = self.own_shape or self.shape  # the weights stay as they are, so they come back exactly
            result = replace(result, own_shape=() if result.shape == made_for else made_for)
        if result.distance is None and result.family != OWN and "distance" not in changes:
            return replace(result, distance=result.epsilon / 2)
        return result

    def pin(self) -> "Experiment":
        bare = replace(self, pinned=(), title="", question="", watch="")
        is_pinned = any((each, each.saved_tester) == (bare, bare.saved_tester) for each in self.pinned)
        return self if is_pinned else replace(self, pinned=(*self.pinned, bare)[-MOST_PINS:])

    def __getstate__(self) -> dict[str, Any]:
        """Without the cached arrays, which can be large."""
        return {each.name: getattr(self, each.name) for each in fields(self)}
