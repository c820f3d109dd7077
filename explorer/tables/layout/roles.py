"""Tells the groups from the outcome, where their names or their labels show which is which."""

import re
from collections.abc import Callable, Collection
from typing import NamedTuple

from explorer.common.labels import fold
from explorer.tables.layout.columns import name_with

GROUP_NAME = name_with(
    "variants?|variation|arms?|groups?|grp|treatments?|treated|trt|rx|drug|conditions?|cohorts?|bucket"
    "|version|segment|samples?|sites?|labs?|exposed|exposure|sex|gender|gruppe|variante|groupe|grupo"
)
OUTCOME_NAME = name_with(
    "outcomes?|results?|responses?|responded|answers?|ratings?|scores?|choices?|votes?|success(es)?"
    "|conver(t|ted|sions?)|click(s|ed)?|purchased?|bought|sign(ed)?.?up|churn(ed)?|retained|survived|died"
    "|death|cured|recovered|improved|admit(ted)?|passed|failed|ergebnis|antwort|résultat|resultado"
)
GROUP_LABEL = re.compile(r"control|ctrl|placebo|baseline|treat(ment|ed)|(variant|group|arm)[ _]?\w")
OUTCOME_LABEL = re.compile(
    r"success(es)?|fail(ed|ures?)?|pass(ed)?|died|dead|alive|survived|(not?[ _])?conver(ted|sions?)"
)
FLAGS = ({"0", "1"}, {"no", "yes"}, {"n", "y"}, {"false", "true"})


class Candidate(NamedTuple):
    """A variable. Its labels may be only those of a file's head."""

    name: str
    labels: Collection[str]


def _by_name(candidate: Candidate) -> int:
    """Like the other signs: 1 for the groups, −1 for the outcome, and 0 where it shows nothing."""
    name = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", candidate.name)
    if OUTCOME_NAME.fullmatch(name):  # also "treatment outcome"
        return -1
    return int(bool(GROUP_NAME.fullmatch(name)))


def _by_labels(candidate: Candidate) -> int:
    labels = list(map(fold, candidate.labels))
    return any(map(GROUP_LABEL.fullmatch, labels)) - any(map(OUTCOME_LABEL.fullmatch, labels))


def _is_flag(candidate: Candidate) -> bool:
    labels = {fold(label).removesuffix(".0") for label in candidate.labels}
    return bool(labels) and any(labels <= flags for flags in FLAGS)


SIGNS: tuple[Callable[[Candidate], int], ...] = (_by_name, _by_labels)


def place_of_groups(first: Candidate, second: Candidate) -> int | None:
    """0 or 1. None where nothing shows it, or where the signs contradict each other."""
    places = {int(sign(second) > sign(first)) for sign in SIGNS if sign(first) != sign(second)}
    if places:
        return places.pop() if len(places) == 1 else None
    for place, (groups, outcome) in enumerate(((first, second), (second, first))):
        # Beside more labels, or beside numbers, a yes or no could as well name the groups.
        is_pair = len(groups.labels) == 2 and not any(label[:1].isdigit() for label in groups.labels)
        if is_pair and _is_flag(outcome) and not _is_flag(groups):
            return place
    return None


def is_outcome(candidate: Candidate) -> bool:
    return _is_flag(candidate) or any(sign(candidate) < 0 for sign in SIGNS)


def are_named_apart(first: Candidate, second: Candidate) -> bool:
    """Whether one is named as groups and the other as an outcome, as two samples side by side are not."""
    return _by_name(first) * _by_name(second) < 0
