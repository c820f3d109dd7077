"""The built-in reference distributions."""

from collections.abc import Callable
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np
import scipy

from explorer.common import Floats, InputError, checks
from explorer.common.arrays import LabelledArray
from explorer.common.labels import OR_MORE
from explorer.common.settings import Setting
from explorer.simulation.truths import shifts

LEAST_TAIL = 0.01  # of a Poisson's last category, where n is left open
FIRST_DIGITS = 9

TRIALS = Setting(
    "Trials",
    "The binomial's number of trials. Its labels are the successes, from 0 to that number.",
    (1, checks.MAX_CATEGORIES - 1),
    name="trials",
    default=1,
)
CHANCE = Setting(
    "Chance of success",
    "The binomial's chance of success in a trial, such as 0.25 or 1/3.",
    (1e-9, 1 - 1e-9),
    name="chance",
)
MEAN = Setting(
    "Mean", "The Poisson's mean. Its last category takes all larger values.", (1e-6, 100_000.0), name="mean"
)
PARAMETERS = {each.name: each for each in (TRIALS, CHANCE, MEAN)}


class BuiltIn(NamedTuple):
    title: str
    shares: Callable[..., Floats]  # from n, and then its parameter
    parameter: str = ""


def _from_logs(logs: Floats) -> Floats:
    """No share is 0, since that would make a possible value impossible."""
    weights = np.exp(np.maximum(logs - logs.max(), -200))
    return weights / weights.sum()


def _binomial(n: int, chance: float = 0.5) -> Floats:
    k = np.arange(n)
    odds = k * np.log(chance / (1 - chance))
    return _from_logs(odds - scipy.special.gammaln(k + 1) - scipy.special.gammaln(n - k))


def _poisson(n: int, mean: float) -> Floats:
    k = np.arange(n - 1)
    tail = np.log(max(scipy.special.pdtrc(n - 2, mean), 1e-300))
    return _from_logs(np.append(k * np.log(mean) - mean - scipy.special.gammaln(k + 1), tail))


REFERENCES = {
    "uniform": BuiltIn("Uniform", lambda n: np.full(n, 1 / n)),
    "zipf": BuiltIn("Zipf", shifts.zipf),
    "benford": BuiltIn("Benford", lambda n: np.log1p(1 / np.arange(1, n + 1)) / np.log(n + 1)),
    "binomial": BuiltIn("Binomial", _binomial, "chance"),
    "poisson": BuiltIn("Poisson", _poisson, "mean"),
}


def poisson_categories(mean: float) -> int:
    """The most that leave the tail its least share. They follow from no data, so labs get the same."""
    tails = scipy.special.pdtrc(np.arange(int(2 * mean) + 20), mean)
    return max(int(np.count_nonzero(tails >= LEAST_TAIL)) + 1, 2)


def labels_for(name: str, n: int) -> tuple[str, ...]:
    """The binomial and the Poisson count from 0, and the others number their categories from 1."""
    first = 0 if REFERENCES[name].parameter else 1
    *labels, last = map(str, range(first, first + n))
    return *labels, last + OR_MORE if name == "poisson" else last


def described(name: str, n: int, chance: float | None = None, mean: float | None = None) -> str:
    if name == "binomial":
        chance = chance or 0.5
        simple = Fraction(chance).limit_denominator(100)
        shown = simple if float(simple) == chance != round(chance, 4) else f"{chance:.6g}"
        return f"Binomial with {n - 1:,} trial{'s' * (n > 2)} and chance {shown}"
    if name == "poisson":
        return f"Poisson with mean {mean:.6g}, up to “{n - 1}{OR_MORE}”"
    return f"{REFERENCES[name].title} on the labels 1 to {n}"


def checked_parameters(name: str | None, given: dict[str, Any]) -> dict[str, Any]:
    """Less those that are None. `name` is None for a reference that is not built in."""
    values = {}
    for key, value in given.items():
        if value is None:
            continue
        if name != (owner := "poisson" if key == "mean" else "binomial"):
            message = f"Only the reference {owner!r} takes {key}. Choose that one, or leave {key} out."
            raise InputError(message, key, "reference")
        values[key] = PARAMETERS[key].checked(checks.fraction(value) if isinstance(value, str) else value)
    return values


def reference(
    name: str,
    n: int | None = None,
    *,
    trials: int | None = None,
    chance: float | None = None,
    mean: float | None = None,
) -> Floats:
    """One of the window's reference distributions.

    Parameters
    ----------
    name : {"uniform", "zipf", "benford", "binomial", "poisson"}
    n : int, optional
        The number of categories. By default Benford has 9, the binomial one more than its trials, and the
        Poisson as many as leave 1% to its last one, which takes all larger values.
    trials : int, optional
    chance : float, optional
        The binomial's. The chance is by default a half.
    mean : float, optional
        The Poisson's, which needs it.

    Returns
    -------
    ndarray
        n probabilities. Given `trials`, `chance` or `mean`, the array also has `labels` from 0, by which
        `plan` and `analyse` match the data.

    Examples
    --------
    >>> explorer.reference("benford", 9)[:3].round(3).tolist()
    [0.301, 0.176, 0.125]
    >>> explorer.reference("binomial", trials=2, chance=1 / 3).round(3).tolist()
    [0.444, 0.444, 0.111]
    >>> explorer.reference("poisson", 4, mean=0.61).labels
    ('0', '1', '2', '3 or more')
    """
    built_in = REFERENCES[checks.choice(name, "reference", REFERENCES)]
    given = checked_parameters(name, {"trials": trials, "chance": chance, "mean": mean})
    size = _size(name, n, given)
    shares = built_in.shares(size, **{key: value for key, value in given.items() if key != "trials"})
    return LabelledArray.of(shares, labels_for(name, size)) if given else shares


def _size(name: str, n: Any, given: dict[str, Any]) -> int:
    if name == "poisson" and not given:
        raise InputError("A Poisson reference needs its mean. Give one.", "mean")
    if "trials" in given:
        if n is not None and checks.categories(n) != given["trials"] + 1:
            raise InputError("A binomial has one more category than trials. Leave n out.", "n", "trials")
        return int(given["trials"]) + 1
    if n is not None:
        return checks.categories(n)
    if name == "poisson":
        return poisson_categories(given["mean"])
    if name == "benford":
        return FIRST_DIGITS
    if name == "binomial":
        raise InputError("A binomial reference needs its number of trials. Give it.", "trials")
    raise InputError(f"The reference {name!r} needs its number of categories. Give n.", "n")
