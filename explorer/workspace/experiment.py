"""The one frozen value behind the window, undo, saved files, examples and rendered figures."""

import math
from dataclasses import dataclass, field, fields, replace
from typing import Any

from explorer.analysis.plan_wording import SEED_WARNING
from explorer.analysis.protocol import Protocol
from explorer.common import checks
from explorer.common.settings import Setting, setting, settings_of
from explorer.simulation import MOST_SIMULATED_RUNS
from explorer.simulation.calibration import OWN_METHOD
from explorer.simulation.own_statistic import name_of
from explorer.simulation.truths import families, references
from explorer.testers import MAX_ROWS, OPTIONS
from explorer.workspace.numbered_places import checked_place
from explorer.workspace.truth_settings import OWN, TruthSettings

MOST_RUNS = 20_000  # in the window, for each point of a curve: any rate is then known to about ±0.01
MOST_PINS = 3  # more would crowd the plots
PLAN_AXES = {"n": "Categories n", "epsilon": "Tolerance ε", "rho": "Replicability ρ"}
SWEPT = {
    **{"distance": "Distance", "rows": "Rows", "n1": "Categories n₁", "n2": "Categories n₂"},
    **PLAN_AXES,
    **{name: option.title for name, option in OPTIONS.items()},
    **{"method": "Method", "family": "Family", "marginals": "Marginals", "reference": "Reference"},
}
NO_TEXT = {"title": "", "credit": ""}  # what an example says about itself

_NULL, _SIZES = {"property", "reference", "reference_file", "chance", "mean"}, {"n", "n1", "n2"}
_METHOD = {"method", "statistic"}
_PROMISE = {"epsilon", "rho", "rows", "solve_for", "threshold", "proved"}
_PLANNING = {*_NULL, *_SIZES, *_METHOD, *OPTIONS, *_PROMISE}

_SEED = Setting("Seed", f"Sets the threshold that labs share. {SEED_WARNING}", (0, math.inf))
_RUNS = Setting(
    "Runs",
    "The most data sets that are simulated for a point of a curve.",
    (2, MOST_SIMULATED_RUNS),
    (10, MOST_RUNS),
)
_SWEEP = Setting(
    "Along x",
    "The setting that the sweep varies.",
    choices=SWEPT,
    offered=lambda experiment: experiment.sweepable(),
    clears="sweep_values",
)
_XI = Setting(
    "Bias ξ", "How far each category leans. The true distance is half of it.", (0.0, 1.0), (0.0, 0.2)
)
_M = Setting(
    "Rows m",
    "The rows that the tester gets. Empty the box for an eighth of the planned rows.",
    (1, MAX_ROWS),
    (1, 10**8),
)


@dataclass(frozen=True)
class Experiment(TruthSettings):
    """The window's settings: a tester, a truth to try it on, and how to show the result.

    Parameters
    ----------
    property, method, n, epsilon, rho, rows, threshold, alpha, pool, repetitions, proved
        As for `plan`. Independence has `n1` and `n2` in place of `n`.
    solve_for : {"rows", "epsilon", "rho", "nothing"}
        The setting that the planner works out, and whose value here is ignored.
    reference : str
        For identity, a name that `reference` takes.
    chance, mean : float
        The binomial's and the Poisson's.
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

    seed: int = _SEED.as_field(7)
    runs: int = _RUNS.as_field(2000)
    hold_seed: bool = setting(
        False, "This seed only", "Give every pair of labs this seed's threshold, and show what it does."
    )
    sweep: str = _SWEEP.as_field("distance")
    pinned: tuple["Experiment", ...] = ()
    plan_axis: str = setting("n", "Curves against", "What the curves vary.", choices=PLAN_AXES)
    xi: float = _XI.as_field(0.1)
    m: int | None = _M.as_field(None)
    page: str = field(default="explore", compare=False)  # where it was saved: see `numbered_places`
    section: int = field(default=0, compare=False)
    title: str = ""
    credit: str = ""

    def __post_init__(self) -> None:
        super().__post_init__()
        checked_place(self.page, self.section)
        checks.whole(len(self.pinned), "pinned", "The number of pinned experiments", 0, MOST_PINS)

    def without_code(self) -> "Experiment":
        """As it is saved: with the default method in place of a loaded statistic."""
        if self.statistic is None or self.method != OWN_METHOD:
            return self
        return self.edited(method=Experiment.method, statistic=None, stands_in_for=name_of(self.statistic))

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
        if "trials" in changes:
            changes["n"] = references.TRIALS.checked(changes.pop("trials")) + 1
        changed = {name for name, value in changes.items() if value != getattr(self, name)}
        new, implied = vars(self) | changes, dict[str, Any]()
        if changed & _PLANNING:
            implied["saved_tester"] = None
        if self.solve_for in changes:  # setting the value that was solved for makes it a given
            implied |= {"solve_for": "nothing" if self.solve_for == "rows" else "rows", "saved_tester": None}
        if "reference" in changed and new["reference"] == "benford":
            implied["n"] = references.FIRST_DIGITS
        if new["reference"] == "poisson" and changed & {"reference", "mean"}:
            is_n_open = "reference" in changed or self.n == references.poisson_categories(self.mean)
            if is_n_open:
                implied["n"] = references.poisson_categories(
                    settings_of(Experiment)["mean"].checked(new["mean"])
                )
        if changed & {"property", *_METHOD}:
            implied["threshold"] = None
        if "distance" in changes:
            implied["worst_for"] = ""
        if changed & _METHOD:
            implied["stands_in_for"] = ""
        if "property" in changed:  # an example's text no longer applies
            implied |= NO_TEXT
        if "own" in changes:
            implied["own_shape"] = ()
        elif changed & _NULL:
            implied |= {"own": (), "own_name": "", "own_shape": ()}
            if new["family"] not in families.FAMILIES.get(new["property"], ()):
                implied["family"] = Experiment.family
        implied |= self.law_changes(changes)
        result = replace(self, **implied | changes)
        if result.own and "own" not in changes and result.shape != self.shape:
            made_for = self.own_shape or self.shape  # the weights stay as they are, so they come back exactly
            result = replace(result, own_shape=() if result.shape == made_for else made_for)
        if result.distance is None and result.family != OWN and "distance" not in changes:
            return replace(result, distance=result.epsilon / 2)
        return result

    def sweepable(self) -> dict[str, str]:
        """The titles of the settings that apply now."""
        names = {"distance", "rows", "epsilon", "rho", "method", "family"}
        names |= {option.name for option in self.procedure.options}
        if not self.reference_from_file:
            names |= set(self.kind.size_names)
        if self.kind.has_reference:
            names.add("reference")
        if self.has_marginals:
            names.add("marginals")
        return {name: title for name, title in SWEPT.items() if name in names}

    def protocol(self) -> Protocol:
        return Protocol(self.tester, self.seed, self.labelled_reference())

    def pin(self) -> "Experiment":
        bare = replace(self, pinned=(), title="")
        is_pinned = any((each, each.saved_tester) == (bare, bare.saved_tester) for each in self.pinned)
        return self if is_pinned else replace(self, pinned=(*self.pinned, bare)[-MOST_PINS:])

    def __getstate__(self) -> dict[str, Any]:
        """Without the cached arrays, which can be large."""
        return {each.name: getattr(self, each.name) for each in fields(self)}


FIRST_EXPERIMENT = Experiment(n=6, family="heavy", worst_for="classical")  # the window's: a loaded die
