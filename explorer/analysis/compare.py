"""`compare`: from several tables in any form to a comparison."""

import os
from pathlib import Path
from typing import Any

from explorer.analysis.comparison import Comparison, comparison
from explorer.analysis.table_protocol import TableProtocol, sequential
from explorer.common import InputError, checks
from explorer.common.documents import read_document, undamaged
from explorer.common.settings import settings_of
from explorer.common.words import listed
from explorer.tables import ReadOptions
from explorer.tables.counting.all_columns import read_columns
from explorer.tables.keywords import check_keywords, with_sheets
from explorer.tables.objects.python_data import table_source

# A comparison takes only single rows, and has `bins` among its own keywords.
READING = tuple(name for name in settings_of(ReadOptions) if name not in ("shape", "count_column", "bins"))
ORDINALS = ("first", "second", "third")  # the names of tables that are no files


def compare(
    first: Any,
    second: Any = None,
    *later: Any,
    epsilon: float | None = None,
    rho: float | None = None,
    margin: float | None = None,
    seed: int | None = None,
    bins: int | None = None,
    protocol: TableProtocol | Path | str | None = None,
    **reading: Any,
) -> Comparison:
    """Tells which columns differ between the first table and each later one, each with a row per case.

    Parameters
    ----------
    first, second, *later : path, data frame, or mapping of columns
        Columns are matched by name. With `group_column`, or a list for `sheet`, give one.
    epsilon, rho, margin : float
        As for `plan`, and for each column by itself. The method is "sequential".
    seed : int, optional
        Fix it before seeing the data. By default it comes from the names of the first's shared columns.
    bins : int, optional
        About how many bins a column of numbers, dates or times gets, or 0 for none. By default, measurements
        get 10 and whole numbers none.
    protocol : TableProtocol or path, optional
        In place of all those, and of `columns`, `missing` and `count_missing`.
    **reading
        `columns`, `group_column`, `groups`, `where`, `without`, `missing`, `count_missing`, `sheet`,
        `header`, `delimiter`, `encoding`, `decimal`, `dates`, `skip_hidden` and `unweighted`,
        as for `analyse`.

    Returns
    -------
    Comparison

    Examples
    --------
    >>> old = {"size": ["S", "M"] * 300, "weight": list(range(60)) * 10}
    >>> new = {"weight": list(range(30, 90)) * 10, "size": ["M", "S"] * 300}
    >>> report = explorer.compare(old, new, epsilon=0.3, rho=0.2, margin=0.05, seed=7, bins=10)
    >>> report.columns["weight"].status, report.columns["size"].status
    ('changed', 'steady')
    >>> report = explorer.compare(old, old, new, epsilon=0.3, rho=0.2, margin=0.05, seed=7, bins=10)
    >>> {name: each.columns["weight"].status for name, each in report.against.items()}
    {'second': 'steady', 'third': 'changed'}
    """
    check_keywords(reading, READING)
    data = [first] if second is None and not later else [first, second, *later]
    tables, reading["sheet"] = with_sheets(data, reading.get("sheet"))
    names = [*ORDINALS, *(f"table {place + 1}" for place in range(len(ORDINALS), len(tables)))]
    sources, options = [*map(table_source, tables, names)], ReadOptions(bins=bins, **reading)
    if protocol is not None:
        given: dict[str, Any] = {"epsilon": epsilon, "rho": rho, "margin": margin, "seed": seed, "bins": bins}
        given |= {name: getattr(options, name) or None for name in ("columns", "missing", "count_missing")}
        if twice := [name for name, value in given.items() if value is not None]:
            raise InputError(f"The protocol fixes {listed(twice)}. Leave that out, or the protocol.", *twice)
        protocol = _protocol(protocol)
        counted = read_columns(sources, protocol.reading(options, len(sources)), protocol.codebook.codings)
        return comparison(counted, protocol, is_planned_here=False)
    if epsilon is None or rho is None:
        raise InputError("A comparison needs ε (epsilon) and ρ (rho), or a protocol.", "epsilon", "rho")
    asked = epsilon, rho, margin or 0.0
    sequential(2, *asked)  # refuses bad settings before any reading
    seed = None if seed is None else checks.seed(seed)
    counted = read_columns(sources, options)
    return comparison(counted, TableProtocol.planned(counted, *asked, seed), is_planned_here=True)


def _protocol(given: Any) -> TableProtocol:
    if isinstance(given, TableProtocol):
        return given
    format, document = read_document(given) if isinstance(given, str | os.PathLike) else ("", {})
    if format != "comparison":
        raise InputError("That is no protocol of a comparison. Give one that `compare` made.", "protocol")
    with undamaged(Path(given).name):
        return TableProtocol.recorded(document)
