"""The results that the window has shown, and so how many settings have been tried on some data."""

from collections.abc import Sequence
from typing import NamedTuple


class Attempt(NamedTuple):
    counts: str  # a hash of what was judged
    settings: str  # all of its plan
    under_protocol: bool
    files: tuple[str, ...] = ()  # hashes of their contents
    shared_settings: str = ""  # those that stay when another column or section is chosen


def on_same_data(shown: Sequence[Attempt], latest: Attempt) -> list[Attempt]:
    """In the order in which they were shown. Data is the same in another format, or with a file added."""

    def has_same_files(attempt: Attempt) -> bool:
        fewer, more = sorted((set(attempt.files), set(latest.files)), key=len)
        return bool(fewer) and fewer <= more

    counts = {latest.counts, *(attempt.counts for attempt in shown if has_same_files(attempt))}
    return [attempt for attempt in (*shown, latest) if attempt.counts in counts]


def settings_tried(attempts: Sequence[Attempt]) -> int:
    """Another column is another question, with a seed and an n of its own. Only a change counts."""
    plans = {(attempt.counts, attempt.settings) for attempt in attempts}
    changes = len(plans) - len({attempt.counts for attempt in attempts})
    return max(1 + changes, len({attempt.shared_settings for attempt in attempts} - {""}))
