"""Gives the labels of all samples one spelling."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence

from explorer.common.labels import label_of
from explorer.tables.coding.coder import Coder
from explorer.tables.coding.coding import MISSING, OTHER, summed
from explorer.tables.coding.spellings import in_true_encoding, listing, plainness, same_values, unread
from explorer.tables.notation import Tally


def matched(tallies: Sequence[Tally], coder: Coder) -> tuple[list[dict[str, str]], list[set[str]]]:
    """For each sample, its own spellings of shared labels, and its labels once those are replaced."""
    seen = [summed(coder.labels(tally.cells.to_pylist()), tally.rows.tolist()) for tally in tallies]
    for rows in seen:
        del rows[MISSING]
    shared = Counter(label for label in coder.coding.labels if label not in (OTHER, MISSING))
    lender, matches = unread("the plan"), [dict[str, str]() for _ in tallies]
    value_labels = {
        label_of(number): label
        for tally in tallies
        for label, number in tally.declared.items()
        if number is not None
    }
    # The plainest sample lends its spellings to the others, whichever came first.
    for index in sorted(range(len(seen)), key=lambda at: (not tallies[at].declared, plainness(seen[at]))):
        tally, others = tallies[index], set(shared).union(*seen[:index], *seen[index + 1 :])
        names = _by_value_labels(seen[index], others, value_labels)
        if tally.habits.encoding:
            names |= in_true_encoding(seen[index], tally.habits.encoding, others)
        values = {}
        if shared:
            values = same_values(listing(_renamed(seen[index], names), tally), listing(shared, lender))
        else:
            lender = tally
        matches[index] = values | {label: values.get(name, name) for label, name in names.items()}
        seen[index] = _renamed(seen[index], matches[index])
        shared.update(seen[index])
    return matches, list(map(set, seen))


def _by_value_labels(
    labels: Collection[str], others: set[str], value_labels: Mapping[str, str]
) -> dict[str, str]:
    """One file has the code 80, and another its label "80 or older"."""
    unmet = others.difference(labels)
    return {
        code: label
        for code, label in value_labels.items()
        if code in labels and code not in others and label in unmet
    }


def _renamed(rows: Counter[str], names: Mapping[str, str]) -> Counter[str]:
    return summed([names.get(label, label) for label in rows], rows.values()) if names else rows
