"""`analyse`: one call from data in any form to a result."""

import inspect
from collections.abc import Sequence
from dataclasses import fields, replace
from functools import partial
from pathlib import Path
from typing import Any

from explorer import tables
from explorer.analysis.dataset_to_result import analysis, planned_analysis, read_under, with_labels_of
from explorer.analysis.protocol import Protocol, load_protocol
from explorer.analysis.references import as_reference, check_numbers_meet, file_named
from explorer.analysis.result import Result
from explorer.common import InputError, Note, checks
from explorer.common.errors import after_notes
from explorer.simulation import planning
from explorer.simulation.truths.references import PARAMETERS
from explorer.tables import Dataset, ReadOptions, Reference, Source
from explorer.tables.keywords import check_keywords, with_sheets
from explorer.testers import property_named

READING = tuple(field.name for field in fields(ReadOptions))
PLANNING = tuple(inspect.signature(planning.plan).parameters)[1:-1]  # less `property` and `statistic`
FITTING = (*PARAMETERS, "fitted")


def analyse(
    *arguments: Any, protocol: Protocol | Path | str | None = None, seed: int | None = None, **keywords: Any
) -> Result:
    """Describes data and tests it: `analyse(property, *data, ...)` or `analyse(*data, protocol=...)`.

    Parameters
    ----------
    property : {"closeness", "uniformity", "identity", "independence"}
        Left out beside a protocol.
    *data
        Each is a file's path, a data frame (pandas, Polars or Arrow), a column of observations, or a mapping
        from label to count. Closeness takes two or more, or one that holds all the groups.
    protocol : Protocol or path, optional
        In place of the property, the plan and the seed.
    seed : int, optional
        Choose it before seeing the data. By default it comes from the question: the property and the names
        of the analysed columns.
    **keywords
        Those of `plan`, where `n` comes from the labels seen, `method` is "sequential" on up to 200 cells
        and "tuned" beyond, and `reference` may also be a file, or a name that `explorer.reference` takes,
        with its `n`, `trials`, `chance` or `mean`; `fitted`, the number of the reference's parameters that
        came from this data, which lowers χ²'s degrees of freedom and voids the promise; and
        those for reading: `columns`, `count_column`, `group_column`, `groups`, `shape`, `sheet`, `missing`,
        `count_missing`, `header`, `delimiter`, `encoding`, `decimal`, `dates`, `skip_hidden`, `unweighted`,
        `where` (the rows to keep, as "site=A", "site!=A" or {"site": ["A", "B"]}), `without` (columns)
        and `bins` (how many, their edges, or 0 for none). A reference takes the two on what is missing, the
        decimal mark, those others that it cannot be read without, and `reference_sheet`. A list of sheets
        names one for each sample.

    Returns
    -------
    Result
        Too few rows are no error: its verdict is then None.

    Examples
    --------
    >>> women, men = {"yes": 344, "no": 126}, {"yes": 367, "no": 1364}
    >>> result = explorer.analyse("closeness", women, men, epsilon=0.1, rho=0.1)
    >>> result.verdict.reject, round(result.distance.value, 2), result.agreement > 0.99
    (True, 0.52, True)
    """
    check_keywords(keywords, (*PLANNING, *FITTING, *READING, "reference_sheet"))
    reference_sheet = keywords.pop("reference_sheet", None)
    reading = {name: keywords.pop(name) for name in READING if name in keywords}
    given: dict[str, Any] = {
        name: value for name, value in (keywords | {"seed": seed}).items() if value is not None
    }
    data: Sequence[Any]
    first = arguments[0] if arguments and isinstance(arguments[0], str) else None
    if protocol is None:
        tested, data = property_named(first), arguments[1:]
    else:
        protocol = protocol if isinstance(protocol, Protocol) else load_protocol(protocol)
        for name in given:
            raise InputError(f"The protocol fixes {name}. Leave out one of the two.", name, "protocol")
        tested = protocol.tester.kind
        data = arguments[1:] if first == tested.name else arguments
    data, reading["sheet"] = with_sheets(data, reading.get("sheet"))
    options = ReadOptions(**reading)
    reader = partial(tables.dataset_of, data, samples=tested.data_sets, variables=tested.variables)
    if protocol:
        dataset = read_under(protocol, reader, options)
        with after_notes(dataset.notes):
            return analysis(dataset, protocol, options)
    if sum(name in given for name in ("epsilon", "rho", "rows")) < 2:
        message = "A test needs a tolerance and a replicability. Give both, or a protocol."
        raise InputError(message, "epsilon", "rho", "protocol")
    if seed is not None:
        checks.seed(seed)  # before a long read
    named = given.pop("reference", None)
    parameters = {name: given.pop(name, None) for name in PARAMETERS}
    file, reference = file_named(named), as_reference(named, given.get("n"), **parameters)
    dataset = reader(options, with_labels_of(reference) if tested.has_reference else ())
    with after_notes(dataset.notes):
        if file:
            reference = _reference_beside(dataset, file, options, reference_sheet)
        elif reference and tested.has_reference:
            check_numbers_meet(reference, dataset)
        return planned_analysis(dataset, tested.name, options=options, reference=reference, **given)


def _reference_beside(dataset: Dataset, path: Path, options: ReadOptions, sheet: str | None) -> Reference:
    """Beside data that has no sheets, a chosen sheet can only be the reference's."""
    if sheet is None and not any(reading.sheet for reading in dataset.readings):
        sheet = options.sheet

    def renamed(note: Note) -> Note:
        return replace(
            note, settings=tuple("reference_sheet" if name == "sheet" else name for name in note.settings)
        )

    try:
        reference = tables.read_reference(Source(path), ReadOptions(sheet=sheet), options)
    except InputError as error:
        error.note = renamed(error.note)
        raise
    return replace(reference, notes=tuple(map(renamed, reference.notes)))
