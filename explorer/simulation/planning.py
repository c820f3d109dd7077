"""The public `plan`. It stands above the planner, because a user's statistic is planned by simulation."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from explorer.common import InputError, checks
from explorer.simulation.calibration import OWN_METHOD, calibrate, own_method
from explorer.simulation.own_statistic import Function, StatisticFile
from explorer.testers import Tester, planner, property_named


def plan(
    property: str,
    *,
    n: int | Sequence[int] | None = None,
    reference: Any = None,
    epsilon: float | None = None,
    rho: float | None = None,
    rows: int | None = None,
    method: str = "tuned",
    threshold: float | None = None,
    alpha: float = 0.05,
    pool: int | None = None,
    repetitions: int | None = None,
    margin: float | None = None,
    statistic: Function | StatisticFile | None = None,
    proved: bool = False,
) -> Tester:
    """Plans a replicable tester for the worst case over all distributions, or calibrates your own.

    Parameters
    ----------
    property : {"closeness", "uniformity", "identity", "independence"}
    n : int or pair of int
        The number of categories: a pair for independence. Identity takes `reference` instead.
    reference : array_like, Series, mapping or str
        For identity, each category's probability or weight under the null, or a ratio such as "9:3:3:1" or
        "round:wrinkled = 3:1". Any labels are kept as the tester's `labels`, and labelled counts are matched
        to them. Numbers whose sum lies between 0.5 and 1.5 are probabilities, and must add up to 1.
    epsilon : float
        The tolerance ε: the least total variation distance that must be detected. From 0.01 or, for
        "sequential", from 0.001 above the margin.
    rho : float
        The replicability ρ: the greatest chance that two labs disagree, or that one errs. At most 0.5,
        and from 0.01 or, for "sequential", from 0.001.
    rows : int
        In each data set. Of `epsilon`, `rho` and `rows`, one may be left out, and is solved for. Given all
        three, the tester's `promised_rho` says what the rows afford.
    method : {"tuned", "paper", "classical", "sequential"}
        "sequential" takes any number of rows, and its `rows` are the most that a lab can need.
        "classical" is χ² on the rows of "tuned", and promises nothing.
    threshold : float, optional
        Fixes the last stage's threshold, which voids the promise.
    alpha : float
        The level of "classical".
    pool, repetitions : int, optional
        Algorithm 2's pool factor, and how many runs of Algorithm 1 it averages.
    margin : float, optional
        For "sequential": distances up to this one count as no difference. By default 0.
    statistic : callable, optional
        Your own, in place of a method: `statistic(*counts) -> float`, larger when farther from the null. It
        gets each data set's counts: two arrays for closeness, a 2-D table for independence. It is simulated
        on the families of `family`, which takes seconds. The tester's method is then "own": it is calibrated
        on these families, promises nothing beyond them, and cannot go into a `Protocol`.
    proved : bool
        Plans so that `Tester.proof` meets ρ, which takes a few seconds. The tester keeps the `bounds`.

    Returns
    -------
    Tester

    Raises
    ------
    InputError
        If an argument is out of range, or the rows afford no value of the one left out. Or if `statistic`
        raises, changes its counts, returns no finite number, or does not separate a family from the null.
        Or if `proved` is asked of a method that has no proof.

    References
    ----------
    “Replicable Distribution Testing” (arXiv:2507.02814), which this package calls the paper. Its Theorems
    1.3 to 1.6 give the rows up to constants and logarithms.

    Examples
    --------
    >>> tester = explorer.plan("closeness", n=100, epsilon=0.1, rho=0.1)
    >>> explorer.plan("closeness", n=100, rows=4 * tester.rows, rho=0.1).epsilon < 0.06
    True
    >>> own = explorer.plan("uniformity", n=6, epsilon=0.2, rho=0.1, statistic=lambda counts: counts.std())
    >>> own.method, own.test([2000, 800, 800, 800, 800, 800], seed=7).reject
    ('own', True)
    """
    asked: dict[str, Any] = {"rows": rows, "epsilon": epsilon, "rho": rho}
    options: dict[str, Any] = {"pool": pool, "repetitions": repetitions, "margin": margin}
    if statistic is None:
        chosen: dict[str, Any] = {"method": method, "threshold": threshold, "alpha": alpha}
        return planner.plan(property, n=n, reference=reference, proved=proved, **asked, **chosen, **options)

    kind = property_named(property)
    if not (callable(statistic) or isinstance(statistic, StatisticFile)):
        cause = f"The statistic is of type {type(statistic).__name__}."
        raise InputError(f"{cause} Give a function from counts to a number.", "statistic")
    if method not in ("tuned", OWN_METHOD):
        raise InputError("A statistic takes the place of a method. Leave one out.", "method", "statistic")
    if proved:
        raise InputError(
            "Your statistic is calibrated, and has no proof. Leave one out.", "proved", "statistic"
        )
    checks.alpha(alpha)
    planner.checked_options(own_method(property, statistic), options)
    labels = kind.reference_labels(reference)
    tester = calibrate(property, kind.domain(n, reference), statistic, **asked)
    return planner.with_threshold(replace(tester, labels=labels), threshold)
