"""The order and the names of three or more tables or groups."""

import re
from collections import Counter
from collections.abc import Sequence

from explorer.tables.coding.fitting import in_order

MONTHS = "january february march april may june july august september october november december"
WEEKDAYS = "monday tuesday wednesday thursday friday saturday sunday"


def in_sequence(groups: Sequence[str]) -> list[str]:
    """Numbers rise, also within words, and months and weekdays follow the calendar."""
    if places := _calendar_places(groups):
        return sorted(groups, key=places.__getitem__)
    if are_numbers(groups):
        return list(in_order(groups))
    return sorted(groups, key=lambda name: (re.sub(r"\d+", lambda digits: digits[0].zfill(20), name), name))


def is_sequence(groups: Sequence[str]) -> bool:
    """Whether “from this one to that one” would name those between them, as it would not for countries."""
    is_numbered = are_numbers(groups) or len({re.sub(r"\d+", "0", name) for name in groups}) == 1
    return bool(is_numbered or _calendar_places(groups)) and list(groups) == in_sequence(groups)


def told_apart(names: Sequence[str]) -> tuple[str, ...]:
    """A name that recurs gets its table's place."""
    times = Counter(names)
    own = tuple(name if times[name] == 1 else f"{name} ({place})" for place, name in enumerate(names, 1))
    return own if len(set(own)) == len(own) else told_apart(own)


def telling_parts(names: Sequence[str]) -> list[str]:
    """Without the words with which all begin or end: of flights_03.csv, only 03."""
    parts = [re.findall(r"[^\W_]+|[\W_]+", name) for name in names]
    for end in (0, -1):
        while all(parts) and len({each[end] for each in parts}) == 1:
            for each in parts:
                del each[end]
    return ["".join(each) for each in parts] if all(parts) else list(names)


def are_numbers(groups: Sequence[str]) -> bool:
    return all(re.fullmatch(r"-?\d+(\.\d+)?", name) for name in groups)


def _calendar_places(groups: Sequence[str]) -> dict[str, int]:
    for calendar in (MONTHS, WEEKDAYS):
        places = {form: place for place, word in enumerate(calendar.split()) for form in (word, word[:3])}
        if all(name.casefold() in places for name in groups):
            return {name: places[name.casefold()] for name in groups}
    return {}
