"""Labels that may not be what they seem: totals, codes for missing, and other spellings of one word."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from explorer.common import Note
from explorer.common.labels import fold
from explorer.common.words import listed
from explorer.tables.arrow import cells_of, pa, texts_like

FEWEST_NAMED = 5  # rows; a label that fewer hold may point at a person, and is not passed on
MOST_NAMED = 1000  # labels of a variable; more would bury a protocol, and are likelier to name people
TOTAL = re.compile(
    r"((grand|row|column|col|sub)[ _-]?)?(totals?|totale|totaal|sum|summe|gesamt|insgesamt)( ?\(.*\))?:?"
    r"|all|overall|gesamtergebnis|total général",
    re.I,
)
# The names of summaries, by the statistic that they give of the other rows.
SUMMARIES = {
    statistic: re.compile(rf"(?:{names})\.?(?: ?\(.*\))?:?", re.I)
    for statistic, names in {
        "sum": rf"{TOTAL.pattern}|(all|total) .+|.+ total|alle|ensemble",
        "mean": "(overall |grand |row |column )?(average|avg|mean)( .+)?"
        "|mittelwert|durchschnitt|moyenne|promedio",
        "median": "median|médiane|mediana",
        "min": "min|minimum|lowest",
        "max": "max|maximum|highest",
        "std": r"s\.?d|st(an)?d(ard)?\.?[ _]?dev(iation)?|std|stdev\.?[ps]|standardabweichung|écart[ -]type",
        "var": "var|variance|varianz",
        "ptp": "range",
        "size": "count|n|anzahl",
        "other": r"mode|se|sem|std\.? error|standard error|iqr",
    }.items()
}
ANY_SUMMARY = re.compile("|".join(names.pattern for names in SUMMARIES.values()), re.I)
# Those that are also answers, ratings, names or states.
EVERYDAY = re.compile(
    r"alle?|overall|(all|total|mean|average) [^(]+|(?!(grand|row|column|col|sub) ).+ total"
    r"|ensemble|average|moyenne"
    r"|m(in|ax)(imum)?|lowest|highest|sd|se|sem|std|var|range|count|n|mode",
    re.I,
)
MISSING_CODE = re.compile(
    r"n/?a|n\.a\.?|nan|nat|null|[(<\[](na|null|blank|missing)[)>\]]|\?|-|-9{2,}(\.0)?"
    r"|\.+|\.[a-z]|\\n"  # SAS, Stata and MySQL
    r"|#n/a|#div/0!|#name\?|#(value|ref|num|null|spill|calc)!",
    re.I,
)
GARBLED = re.compile("Ã[\xa1-\xbf„–œŸ‰]")  # UTF-8's accented letters, read as Windows-1252
PADDING_OF_NUMBER = re.compile(r"^0+(?=\d)|(?<=\d)\.0+$")


def is_total(label: str) -> bool:
    return bool(TOTAL.fullmatch(label))


def statistic_named(label: str) -> str | None:
    """The key of `SUMMARIES` that a label may stand for."""
    if not ANY_SUMMARY.fullmatch(label):
        return None
    return next(statistic for statistic, names in SUMMARIES.items() if names.fullmatch(label))


def summary_names(labels: Sequence[str] | pa.Array) -> list[str]:
    """Those for which `statistic_named` has an answer."""
    cells = labels if isinstance(labels, pa.Array) else cells_of(labels)
    return list(filter(statistic_named, texts_like(cells, ANY_SUMMARY)))


def is_plain_summary(label: str) -> bool:
    """Such as "Total" and "Mean", which unlike "Average" and "Max" are seldom anything else."""
    return bool(ANY_SUMMARY.fullmatch(label)) and not EVERYDAY.fullmatch(label)


def label_notes(labels: Sequence[str]) -> Iterator[Note]:
    """Their texts follow the name of the column or the file."""
    first: dict[str, str] = {}
    alike: dict[str, list[str]] = {}
    for label in labels:
        key = PADDING_OF_NUMBER.sub("", fold(label).rstrip("."))
        if first.setdefault(key, label) != label:
            alike.setdefault(key, [first[key]]).append(label)
    if groups := [" / ".join(spellings) for spellings in alike.values()]:
        yield Note(
            "some labels differ only in letter case, spacing, zeros or a full stop, "
            f"and are counted apart: {listed(groups, 5)}."
        )
    like_missing = [label for label in labels if MISSING_CODE.fullmatch(label.rstrip(".") or label)]
    if like_missing:
        text = f"these were counted as categories: {listed(like_missing)}. If they mean missing, name them."
        yield Note(text, ("missing",))
    if broken := [label for label in labels if "\n" in label]:
        yield Note(f"some labels run over several lines: {listed(broken, 3)}. Check for a stray quote.")
    if garbled := [label for label in labels if not label.isascii() and GARBLED.search(label)]:
        yield Note(f"some labels look garbled: {listed(garbled, 3)}. Save all of the data as UTF-8.")
