"""Trials with their successes, as in "variant, visitors, conversions": one column includes the other."""

import re
from itertools import permutations

from explorer.common import InputError
from explorer.common.words import quoted
from explorer.tables.labels import is_total
from explorer.tables.layout.choices import Choices
from explorer.tables.layout.columns import (
    COUNT_NAME,
    Column,
    Layout,
    are_crossed,
    lists_each_once,
    look_like_ratings,
    name_with,
    repeats,
)
from explorer.tables.numbers import parse

TRIALS_NAME = name_with(
    "trials?|visitors?|visits|users|sessions|impressions|(page)?views|recipients|sent|delivered|exposed"
    "|exposures|attempts|participants|patients|subjects|enrolled|tested|applicants|samples?|size|total|besucher"
)
SUCCESSES_NAME = name_with(
    "success(es)?|conversions?|converted|clicks|clicked|opens|opened|orders|purchases|buyers|sign.?ups"
    "|events|responders|responses|deaths|cases|positives?|hits|wins|admitted|defects|konversionen"
)
RATE_NAME = name_with(r"rates?|\w*quote|\w+rate|cr|cvr|ctr|conv\w*|success|converted|clicked|opened")
REST_NAME = name_with(
    r"no|not|non\w*|un(?!ique)\w+|without|fail\w*|surviv\w+|alive|miss\w+|losses|negatives?|controls?|rejected"
)


def trials_layout(choices: Choices) -> Layout | None:
    if asked := _outcome_and_group(choices):
        return _trials_of_outcome(choices, *asked)
    labels, numbers = choices.labels_and_numbers()
    numbers = [column for column in numbers if not column.is_share]
    if choices.shape:
        pairs = [pair for pair in permutations(numbers, 2) if choices.count in (None, pair[1])]
        for narrowed in (_holds, _is_named_trials, _is_named_successes):
            pairs = [pair for pair in pairs if narrowed(*pair)] or pairs
        if len(labels) == 1 and (len(pairs) == 1 or len(numbers) == 2) and pairs:
            return Layout("trials", tuple(labels), pairs[0])
        return None
    if choices.count or not labels or len(choices.chosen_labels) > 1:
        return None
    if labels[0].is_id and not labels[0].is_short:
        return None  # observations, with two numbers in each
    _check_turned(choices, labels[0])
    return _evident_trials(choices, labels, numbers)


def _outcome_and_group(choices: Choices) -> tuple[Column, Column] | None:
    """Where the user has asked for numbers by group, which may be each row's successes."""
    group = choices.group or choices.first
    outcomes = [column for column in choices.named if column is not group]
    is_asked = group and len(outcomes) == 1 and outcomes[0].is_numeric and not choices.count
    return (outcomes[0], group) if group and is_asked else None


def _trials_of_outcome(choices: Choices, outcome: Column, group: Column) -> Layout | None:
    """Rows of many trials each are summaries, as of days. With few they may be people and their visits."""
    if outcome.is_share:
        return None
    others = [column for column in choices.free if column.is_numeric and not column.is_share]
    wholes = [c for c in others if TRIALS_NAME.fullmatch(c.title) and not is_total(c.title)]
    # A slip in one row of a summary must not turn its successes into labels.
    wholes = [c for c in wholes if _holds(c, outcome) or (_is_named_successes(c, outcome) and _are_many(c))]
    if choices.shape:
        wholes = wholes or [column for column in others if _holds(column, outcome)]
        return Layout("trials", (group,), (wholes[0], outcome)) if len(wholes) == 1 else None
    if not wholes or (outcome.distinct <= {"0", "1"} and not lists_each_once([group])):
        return None
    is_named = _is_named_successes(wholes[0], outcome)
    is_summary = lists_each_once([group]) or _are_many(wholes[0])
    if is_named and is_summary and len(wholes) == 1:
        return Layout("trials", (group,), (wholes[0], outcome))
    if is_named or (is_summary and not look_like_ratings([outcome])):
        cause = f"{quoted(outcome.name)} could be the successes among the trials in {quoted(wholes[0].name)}"
        cure = "If so, choose the shape 'trials'. If each row is one observation, choose the shape 'rows'."
        raise choices.grid.refusal(f"{cause}. {cure}", "shape", "without")
    return None


def _are_many(trials: Column) -> bool:
    sizes = sorted(len(re.sub(r"\D", "", cell)) for cell in trials.cells)
    return sizes[len(sizes) // 2] >= 3  # digits, in the median row


def refuse_rates(choices: Choices) -> None:
    """A rate beside its trials has lost its successes to rounding."""
    numbers = [column for column in choices.used if column.is_numeric and column is not choices.group]
    rates, wholes = [c for c in numbers if c.is_share], [c for c in numbers if not c.is_share]
    if choices.shape or choices.count or len(wholes) != 1 or not TRIALS_NAME.fullmatch(wholes[0].title):
        return
    for rate in rates:
        is_meant = rate in choices.named or not any(column.is_numeric for column in choices.named)
        if is_meant and RATE_NAME.fullmatch(rate.title) and _are_many(wholes[0]):
            cause = f"{quoted(rate.name)} is a rate among {quoted(wholes[0].name)}, and a test needs counts"
            cure = "Save the number of successes in a column too, or choose the count column."
            raise choices.grid.refusal(f"{cause}. {cure}", "count_column")


def _evident_trials(choices: Choices, labels: list[Column], numbers: list[Column]) -> Layout | None:
    """Only the names tell trials from a cross-table with one larger column, so half a sign is a question."""
    if len(numbers) == 2:
        pairs = list(permutations(numbers))
    else:  # a total of several columns is a cross-table's margin
        wholes = [c for c in numbers if TRIALS_NAME.fullmatch(c.title) and not is_total(c.title)]
        pairs = [(whole, part) for whole in wholes[:1] for part in numbers if part is not whole]
        pairs = [pair for pair in pairs if _is_named_successes(*pair)]
    for trials, successes in pairs:
        titles = trials.title, successes.title
        if _are_apart(trials, successes) or _is_second_label(labels, successes):
            continue
        named = _is_named_trials(trials, successes), _is_named_successes(trials, successes)
        named = named[0], named[1] and not REST_NAME.fullmatch(successes.title)  # "no clicks" is a question
        is_list = len(labels) == 1 and not repeats(labels)
        is_only = len(labels) == 1 and (len(numbers) == 2 or len(pairs) == 1)
        if all(named) and is_only and (is_list or trials.is_short) and _holds(trials, successes):
            return Layout("trials", tuple(labels), (trials, successes))
        is_alike = any(all(map(name.fullmatch, titles)) for name in (TRIALS_NAME, SUCCESSES_NAME))
        is_planned = len(trials.distinct) == 1 < len(successes.distinct)  # groups of one size
        could_be = is_list and (any(named) or is_planned) and not is_alike
        if all(named) or (could_be and _holds(trials, successes)):
            raise _question(choices, trials, successes)
    return None


def _are_apart(trials: Column, successes: Column) -> bool:
    """As "tested" and "untested" are, while the "unsubscribed" are among the "recipients"."""
    whole, part = trials.title.casefold(), successes.title.casefold()
    is_whole = TRIALS_NAME.fullmatch(whole) and not is_total(whole)
    may_hold = is_whole and whole not in part and "control" not in part
    return bool(REST_NAME.fullmatch(whole) or (REST_NAME.fullmatch(part) and not may_hold))


def _is_second_label(labels: list[Column], column: Column) -> bool:
    """As "converted" is in a list of counts, where it holds 0 and 1 for each variant."""
    is_code = column.distinct <= {"0", "1"} or are_crossed([*labels, column], fully=True)
    return is_code and repeats(labels) > 0


def _question(choices: Choices, trials: Column, successes: Column) -> InputError:
    cause = f"{quoted(successes.name)} could be the successes among the trials in {quoted(trials.name)}"
    cure = (
        "If so, choose the shape 'trials', and any column of labels and count column of successes. "
        "If no observation is in both, choose the shape 'table'."
    )
    return choices.grid.refusal(f"{cause}. {cure}", "shape", "columns", "count_column")


def _check_turned(choices: Choices, label: Column) -> None:
    trials = [cell for cell in label.cells if TRIALS_NAME.fullmatch(cell) and not is_total(cell)]
    successes = [cell for cell in label.cells if SUCCESSES_NAME.fullmatch(cell) and cell not in trials]
    has_rest = any(map(REST_NAME.fullmatch, label.cells))
    if trials and successes and not has_rest and len(label.cells) <= 3 and lists_each_once([label]):
        cause = (
            f"the row {quoted(successes[0])} could be the successes among the trials in {quoted(trials[0])}"
        )
        cure = "If so, save them as two columns. If no observation is in both, choose the shape 'table'."
        raise choices.grid.refusal(f"{cause}. {cure}", "shape")


def _is_named_trials(trials: Column, successes: Column) -> bool:
    is_named = TRIALS_NAME.fullmatch(trials.title) or COUNT_NAME.fullmatch(trials.title)
    return bool(is_named) and not SUCCESSES_NAME.fullmatch(trials.title)


def _is_named_successes(trials: Column, successes: Column) -> bool:
    return bool(SUCCESSES_NAME.fullmatch(successes.title))


def _holds(trials: Column, successes: Column) -> bool:
    """Whether no row has more successes than trials, under either decimal mark."""
    rows = list(zip(trials.cells, successes.cells, strict=True))
    return any(
        all((parse(part, mark) or 0) <= (parse(whole, mark) or 0) for whole, part in rows) for mark in ".,"
    )
