"""What a tester makes of counts."""

from dataclasses import dataclass

from explorer.common.errors import InputError


@dataclass(frozen=True)
class Stage:
    """One statistic, set against its threshold. Algorithm 2 has two stages, and every other method one.

    Attributes
    ----------
    name : str
    statistic, threshold : float
    reject : bool
        Whether the statistic lies above the threshold.

    Examples
    --------
    >>> tester = explorer.plan("independence", n=(2, 2), epsilon=0.4, rho=0.4, method="paper")
    >>> [(stage.name, stage.reject) for stage in tester.test([[900, 0], [0, 900]], seed=7).stages]
    [('non-singleton count N_a', False), ('averaged statistic Z_a', True)]
    """

    name: str
    statistic: float
    threshold: float
    reject: bool


@dataclass(frozen=True)
class Verdict:
    """The result of one test.

    Attributes
    ----------
    reject : bool
        If true there is a difference, possibly below ε. Otherwise none of ε or more was found.
    statistic, threshold : float
        Those of the stage that decided: the first that rejects, or else the last.
    stage : str
        That stage's name.
    stages : tuple of Stage
    seed : int
        The one given or derived, which another lab needs.

    Examples
    --------
    >>> tester = explorer.plan("uniformity", n=6, epsilon=0.1, rho=0.1)
    >>> verdict = tester.test([2000, 800, 800, 800, 800, 800], seed=7)
    >>> verdict.reject, verdict.stage, verdict.statistic > verdict.threshold
    (True, 'clipped Pearson', True)
    """

    reject: bool
    statistic: float
    threshold: float
    stage: str
    stages: tuple[Stage, ...]
    seed: int


@dataclass(frozen=True)
class Look:
    """What a lab knows from the rows that it has so far.

    Attributes
    ----------
    verdict : Verdict or None
        None while the threshold lies between `low` and `high`. A lab's first verdict stands.
    statistic : float or None
        For "sequential", the data's distance from the null. None if the rows are too few to give one.
    threshold : float
    low, high : float
        Where the statistic is expected to end. They meet once every data set has the tester's `rows`. A
        method of fixed size knows nothing before that, and they are infinite.
    likely_rows : int or None
        Without a verdict: the rows per data set, those so far included, at which one is likely to come.

    Examples
    --------
    >>> tester = explorer.plan("closeness", n=2, epsilon=0.1, rho=0.1, method="sequential")
    >>> look = tester.look([48, 52], [55, 45], seed=7)
    >>> look.verdict, look.low < look.threshold < look.high, 100 < look.likely_rows <= tester.rows
    (None, True, True)
    """

    verdict: Verdict | None
    statistic: float | None
    threshold: float
    low: float
    high: float
    likely_rows: int | None = None


class TooFewRows(InputError):
    """Says also which ε (at the same ρ) and which ρ (at the same ε) the rows afford, if any."""

    epsilon: float | None = None
    rho: float | None = None
