"""Takes the names off labels that few rows hold, for whatever is passed on. No number changes."""

import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace

from explorer.common import Note
from explorer.common.words import quoted
from explorer.tables.coding.coding import MISSING, OTHER
from explorer.tables.counting.all_columns import CountedColumns
from explorer.tables.dataset import Dataset
from explorer.tables.labels import FEWEST_NAMED, MISSING_CODE, is_total
from explorer.tables.source import SHAPES

QUOTATION = r"""(?<!\w)'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\""""
HIDDEN = "'…'"


def unnamed_dataset(dataset: Dataset, public: Collection[str] = ()) -> Dataset:
    """`public` labels, such as a reference's, stay."""
    codings, hidden = [], dict[str, str]()
    for coding, margin in zip(dataset.codings, dataset.margins(), strict=True):
        rows = margin.sum(axis=0)
        names = {} if coding.bins else _stand_ins(coding.labels, rows, "label", [*public, MISSING, OTHER])
        codings.append(replace(coding, labels=tuple(names.get(label, label) for label in coding.labels)))
        hidden |= names
    files = [reading.name for reading in dataset.readings]
    groups = _stand_ins(dataset.sample_names, dataset.rows, "group", files)
    hidden |= groups
    readings = tuple(  # a cross-table's columns are labels
        replace(reading, columns=tuple(hidden.get(name, name) for name in reading.columns))
        for reading in dataset.readings
    )
    samples = tuple(groups.get(name, name) for name in dataset.sample_names)
    unnamed = replace(dataset, codings=tuple(codings), sample_names=samples, readings=readings)
    return replace(unnamed, notes=unquoted(dataset.notes, [*names_in(unnamed), *public], groups))


def unnamed_columns(tables: CountedColumns) -> CountedColumns:
    groups = _stand_ins(
        tables.names, tables.rows, "group", () if tables.options.group_column else tables.names
    )
    names = tuple(groups.get(name, name) for name in tables.names)
    known, columns = [*names, *tables.columns, *tables.skipped, *tables.options.missing], {}
    for name, column in tables.columns.items():
        new, *later = (
            {label: rows for label, rows in labels.items() if rows >= FEWEST_NAMED}
            for labels in (column.new_labels, *column.later_labels)
        )
        notes = unquoted(column.notes, [name, *names, *column.coding.labels, *new], groups)
        columns[name] = replace(column, new_labels=new, later_labels=tuple(later), notes=notes)
    options = replace(tables.options, where=(), groups=() if groups else tables.options.groups)
    notes = unquoted(tables.notes, known, groups)
    return replace(tables, names=names, columns=columns, options=options, notes=notes)


def names_in(dataset: Dataset) -> list[str]:
    """Of its labels, samples, files and columns."""
    names = [*dataset.sample_names, *dataset.variable_names]
    for reading in dataset.readings:
        names += [reading.name, *reading.columns, *reading.analysed]
        names += filter(None, [reading.sheet, reading.count_column, reading.group_column])
    return [*names, *(label for labels in dataset.labels for label in labels)]


def unquoted(notes: Iterable[Note], known: Sequence[str], groups: dict[str, str]) -> tuple[Note, ...]:
    """Notes also quote cells that were not counted, such as footnotes. So only `known` quotations stay."""
    allowed = {quoted(name) for name in (*known, *SHAPES, *",.;")}
    # An apostrophe in a file's name opens no quotation, and a sample's notes begin with its bare name.
    bare = [
        f"^{re.escape(name)}:" for name in (*groups, *known) if name in groups or re.search("['\"]", name)
    ]
    pattern = re.compile("|".join([*bare, QUOTATION]))

    def shown(match: re.Match[str]) -> str:
        text = match[0]
        if text.endswith(":"):
            return f"{groups.get(text[:-1], text[:-1])}:"
        is_common_word = MISSING_CODE.fullmatch(text[1:-1]) or is_total(text[1:-1])
        return text if text in allowed or is_common_word else HIDDEN

    return tuple(replace(note, text=pattern.sub(shown, note.text)) for note in notes)


def _stand_ins(
    names: Sequence[str], rows: Iterable[int], noun: str, public: Collection[str]
) -> dict[str, str]:
    kept = set(public)
    rare = [
        name for name, count in zip(names, rows, strict=True) if count < FEWEST_NAMED and name not in kept
    ]
    return {name: f"(rare {noun} {number})" for number, name in enumerate(rare, 1)}
