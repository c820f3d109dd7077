"""From typed, pasted or stored probabilities to the edit that makes them an experiment's truth."""

import math
import re
from collections import Counter
from pathlib import Path
from typing import Any

import numpy as np

from explorer.common import Floats, InputError, checks
from explorer.common.words import counted, listed, named, written
from explorer.tables import Reference
from explorer.tables.coding.spellings import spelt_as
from explorer.tables.numbers import ROUNDING
from explorer.workspace.experiment import Experiment
from explorer.workspace.loose_numbers import CURE, Line, no_number, read_lines, text_of
from explorer.workspace.truth_settings import OWN

TYPED = "As typed"
MOST_SHOWN = 1000  # numbers, in the text that typing starts from
# By the numbers of data sets and of variables: what is wanted, and an example.
FORMS = {
    (1, 1): ("one number for each category, in a line or a column", "1/6, 1/6, 1/6, 1/6, 1/12, 1/4"),
    (2, 1): ("two lines or two columns, one for each data set", "50% 30% 20%\n45% 30% 25%"),
    (1, 2): ("a table, with a line for each label of the first variable", "30 20 10\n10 15 15"),
}
Edit = tuple[dict[str, Any], str]  # the changes, and how the numbers were understood


def form(experiment: Experiment) -> tuple[str, str]:
    return FORMS[experiment.kind.data_sets, experiment.kind.variables]


def starting_text(experiment: Experiment) -> str:
    """The own truth if it is short, or else an example."""
    if experiment.own and math.prod(experiment.shape) <= MOST_SHOWN:
        lines = [line for shares in experiment.own_truth for line in np.atleast_2d(shares)]
        return "\n".join(", ".join(f"{share:.6g}" for share in line) for line in lines)
    return form(experiment)[1]


def from_file(path: Path, experiment: Experiment) -> Edit:
    text = text_of(path)
    try:
        return from_text(text, experiment, path.name)
    except InputError as error:
        raise InputError(f"{path.name}: {error}") from error


def from_text(text: str, experiment: Experiment, name: str = TYPED) -> Edit:
    kind, sizes = experiment.kind, dict[str, int]()
    labels, table = _table(read_lines(text), kind.data_sets if kind.variables == 1 else None)
    truth = [table] if kind.variables == 2 else _data_sets(table, kind.data_sets)
    if len(truth) != kind.data_sets or min(truth[0].shape) < 2:
        found = f"{counted(len(table), 'line')} of {counted(table.shape[1], 'number')}"
        cure = f"For {kind.name}, give {form(experiment)[0]}, with two categories or more."
        raise InputError(f"This is {found}. {cure}")
    totals = [float(weights.sum()) for weights in truth]
    if not all(totals):
        raise InputError("Every number of a distribution is 0. Give one category at least a positive one.")
    if reference := experiment.reference_from_file:
        truth = [_on_reference(truth[0], labels if table.shape[1] == 1 else [], reference)]
    else:
        sizes = dict(zip(kind.size_names, map(checks.categories, truth[0].shape), strict=True))
    note = f"The truth has {written(truth[0].shape)} categories."
    if any(abs(total - 1) > ROUNDING for total in totals):
        sums = " and ".join(f"{total:,.6g}" for total in totals)
        note += f" Its numbers sum to {sums}, and were scaled to 1."
    own = tuple(tuple(weights.ravel().tolist()) for weights in truth)
    return {**sizes, "family": OWN, "own": own, "own_name": name, "distance": None, "page": "explore"}, note


def _table(lines: list[Line], columns: int | None) -> tuple[list[str], Floats]:
    """Each line's label, if they have any, and the numbers. Labels leave `columns` of them; a table, any."""
    header = lines.pop(0) if len(lines) > 1 and _is_header(lines[0], lines[1]) else None
    if columns == 1 and _is_wrapped(lines):
        lines = [Line("", [value for line in lines for value in line.values])]
    lines = _checked(lines)
    labels, table = [line.label for line in lines if line.label], np.array([line.values for line in lines])
    if not labels and _begins_with_labels(table, header, columns):
        labels, table = [f"{value:.0f}" for value in table[:, 0]], table[:, 1:]
    if twice := [label for label, times in Counter(labels).items() if times > 1]:
        raise InputError(f"The label {named(twice[0])} stands twice. Give each category one line.")
    if columns == 2 and table.shape == (2, 2) and (header or _only_columns_sum_alike(table)):
        table = table.T
    return labels, table


def _checked(lines: list[Line]) -> list[Line]:
    """All as long, and all or none with a label."""
    if not lines:
        raise InputError(f"There are no numbers. {CURE}")
    labelled = [line for line in lines if line.label]
    for line in labelled:
        if not line.values or (len(lines) == 1 and _looks_numeric(line.label)):
            raise no_number(line.label)
    if labelled and all(line.label or len(line.values) == len(labelled[0].values) + 1 for line in lines):
        # Beside a label such as “6+”, the numbers 1 to 5 are labels too.
        lines = [line if line.label else Line(f"{line.values[0]:.15g}", line.values[1:]) for line in lines]
    elif labelled:
        raise InputError(f"{named(labelled[0].label)} is no number. Give every line a label, or none.")
    if len(widths := {len(line.values) for line in lines}) > 1:
        cause = f"One line has {counted(min(widths), 'number')}, and another {max(widths):,}."
        raise InputError(f"{cause} Give each line as many, with 0 for a category that cannot occur.")
    return lines


def _is_header(first: Line, second: Line) -> bool:
    """Words alone, or the numbers of the columns over lines that begin with a label."""
    if not first.values:
        return " " in first.label or not _looks_numeric(first.label)
    has_labels = (second.label and not first.label) or len(second.values) == len(first.values) + 1
    return bool(has_labels) and _counts_up(first.values)


def _is_wrapped(lines: list[Line]) -> bool:
    """One long list over several lines, as NumPy prints it."""
    is_bare = len(lines) > 1 and not any(line.label for line in lines)
    return is_bare and len(lines[0].values) > max(len(lines[-1].values), 2)


def _begins_with_labels(table: Floats, header: Line | None, columns: int | None) -> bool:
    first, width = table[:, 0], table.shape[1]
    if columns is None:
        return bool(header and width == len(header.values) + 1 > 1)
    are_distinct = (first % 1 == 0).all() and len(set(first)) == len(first)
    is_evident = header or (_counts_up(first) and len(first) > columns)
    return bool(width == columns + 1 and are_distinct and is_evident)


def _counts_up(values: Any) -> bool:
    return len(values) > 1 and values[0] % 1 == 0 and bool((np.diff(values) == 1).all())


def _looks_numeric(label: str) -> bool:
    return bool(re.match(r"[-+.\d]|(nan|inf)\b", label, re.IGNORECASE))


def _only_columns_sum_alike(table: Floats) -> bool:
    columns, lines = (np.ptp(sums) <= ROUNDING * sums.max() for sums in (table.sum(0), table.sum(1)))
    return bool(columns and not lines)


def _data_sets(table: Floats, count: int) -> list[Floats]:
    """Empty if neither the lines nor the columns are as many."""
    return list(table) if len(table) == count else list(table.T) if table.shape[1] == count else []


def _on_reference(weights: Floats, labels: list[str], reference: Reference) -> Floats:
    """A reference from a file fixes the categories."""
    given = dict(zip(spelt_as(labels, reference.labels), weights, strict=False))
    if unknown := sorted(given.keys() - set(reference.labels)):
        raise InputError(f"The reference has no label {listed(unknown)}. Use {listed(reference.labels)}.")
    if given:
        return np.array([given.get(label, 0.0) for label in reference.labels])
    if len(weights) != len(reference.labels):
        cause = f"The reference has {len(reference.labels):,} labels, and these are {len(weights):,} numbers."
        raise InputError(f"{cause} Give one for each of {listed(reference.labels)}, or name their labels.")
    return weights
