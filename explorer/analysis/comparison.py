"""Which columns changed, and when? Each later table is set against the first, under one protocol."""

from dataclasses import asdict, astuple, dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

from explorer.analysis import sentences
from explorer.analysis.column_result import ColumnResult, judged
from explorer.analysis.comparison_words import Wording
from explorer.analysis.table_protocol import TableProtocol
from explorer.common import InputError, Note
from explorer.common.table import Table, summary_html
from explorer.common.words import listed, named, when
from explorer.tables.counting.all_columns import CountedColumns
from explorer.tables.rare_labels import unnamed_columns

if TYPE_CHECKING:
    import pyarrow

WEIGHTS = {"changed": 3, "undecided": 2, "steady": 1, "skipped": 0}  # a column is steady only if always so
TEXTS = ("column", "table", "status", "finding")
DISTANCES = ("distance", "distance_low", "distance_high")
NUMBERS = (*DISTANCES, "threshold")


@dataclass(frozen=True, eq=False, repr=False)
class Comparison:
    """Two tables or more, column by column. Made by `compare`.

    Attributes
    ----------
    columns : dict of str to ColumnResult
        The greatest distance first, and the skipped ones last. Of three or more tables, each is that of the
        table in which it most clearly changed, or else is undecided, or else steady, and in that order.
    against : dict of str to Comparison
        For each later table's name, its comparison with the first.
    protocol : TableProtocol
    notes : tuple
        On the reading. Each has a `text`.

    Examples
    --------
    >>> import pyarrow
    >>> old, new = (pyarrow.table({"size": sizes * 100}) for sizes in (["S", "M"], ["S", "XL"]))
    >>> explorer.compare(old, new, epsilon=0.2, rho=0.1, seed=7).summary()[0]
    '1 of 1 column changed.'
    """

    columns: dict[str, ColumnResult]
    protocol: TableProtocol
    tables: CountedColumns
    is_planned_here: bool  # so its labels and bins came from these tables
    settings_tried: int = 1
    pairs: tuple["Comparison", ...] = ()  # of three or more tables

    @property
    def against(self) -> dict[str, "Comparison"]:
        return dict(zip(self.tables.names[1:], self.pairs or [self], strict=True))

    @property
    def rows(self) -> tuple[int, ...]:
        return self.tables.rows

    @property
    def notes(self) -> tuple[Note, ...]:
        return *self.tables.notes, *(note for column in self.tables.columns.values() for note in column.notes)

    @cached_property
    def words(self) -> Wording:
        pairs = [pair.columns for pair in self.against.values()]
        return Wording(self.tables, self.protocol, self.columns, pairs)

    @cached_property
    def measured(self) -> dict[str, ColumnResult]:
        """As `columns`, but only from the tables in which a column has answers to measure."""
        found = {}
        for name in self.columns:
            own = [pair.columns[name] for pair in self.pairs or [self] if pair.columns[name].result]
            if own:
                found[name] = max(own, key=_weight)
        return found

    def without_rare_labels(self) -> "Comparison":
        return comparison(
            unnamed_columns(self.tables), self.protocol, self.is_planned_here, self.settings_tried
        )

    def summary(self) -> list[str]:
        """The headline, the findings, what was compared, and what ρ means for the whole."""
        words, tried = self.words, self.settings_tried
        return [
            words.headline(),
            f"{words.findings()} {words.greatest()}".strip(),
            f"{words.compared()} {words.steady()} {words.out_of_reach()}".strip(),
            sentences.exploratory(tried) if tried > 1 else words.promise(self.is_planned_here),
        ]

    def table(self) -> "pyarrow.Table":
        """The results, with a row for each column and later table.

        Returns
        -------
        pyarrow.Table
            `column`, `table`, `status`, `finding`, `distance` with `distance_low` and `distance_high`,
            `threshold`, `sentence` and `remark`. What a column lacks is null.

        Examples
        --------
        >>> old, new = {"size": ["S", "M"] * 100}, {"size": ["S", "XL"] * 100}
        >>> explorer.compare(old, old, new, epsilon=0.2, rho=0.1, seed=7).table()["distance"].to_pylist()
        [0.0, 0.5]
        """
        import pyarrow  # slow to load

        rows, against = [], self.against
        for name in self.columns:
            for table, pair in against.items():
                column = pair.columns[name]
                ends = astuple(column.distance) if column.distance else (None, None, None)
                distances = dict(zip(DISTANCES, ends, strict=True))
                rows.append({"column": name, "table": table} | _entries(column) | distances)
        names = *TEXTS, *NUMBERS, "sentence", "remark"
        schema = pyarrow.schema({name: "double" if name in NUMBERS else "string" for name in names})
        return pyarrow.Table.from_pylist(rows, schema)

    def to_dict(self) -> dict[str, Any]:
        """What the command line prints as JSON."""
        settings = {name: getattr(self.protocol, name) for name in ("epsilon", "rho", "margin", "seed")}
        values = {
            "columns": self._columns_dict(),
            **settings,
            "rows": list(self.rows),
            "fingerprint": self.protocol.fingerprint(),
            "notes": [note.text for note in self.notes],
        }
        if self.pairs:
            values["against"] = {
                name: {"columns": pair._columns_dict(), "rows": list(pair.rows)}
                for name, pair in self.against.items()
            }
            for name, column in self.columns.items():
                values["columns"][name]["table"] = column.table or None
        return values

    def _columns_dict(self) -> dict[str, Any]:
        return {name: _entries(column) for name, column in self.columns.items()}

    def warnings(self) -> list[Note]:
        """The notes that could bear on a status."""
        return [note for note in self.notes if note.severity != "routine"]

    def tables_to_read(self) -> list[Table]:
        return [self.words.table(), *([self.words.grid()] if self.pairs else [])]

    def text(self) -> str:
        """The summary, the tables and the new labels."""
        new = [
            f"New in {named(name)}{when(self.pairs, f' of {named(column.table)}')}: "
            f"{listed(column.new_labels)}."
            for name, column in self.columns.items()
            if column.new_labels
        ]
        tables = "\n\n".join(table.text(len(self.columns)) for table in self.tables_to_read())
        return "\n".join([*self.summary(), tables, *new])

    def __repr__(self) -> str:
        return "\n".join([self.text(), *(f"Note: {note.text}" for note in self.warnings())])

    def _repr_html_(self) -> str:
        lines = [*self.summary(), *(f"Note: {note.text}" for note in self.warnings())]
        return summary_html(lines, self.tables_to_read(), len(self.columns))


def _entries(column: ColumnResult) -> dict[str, Any]:
    return {
        "status": column.status,
        "finding": column.finding,
        "sentence": column.sentence or None,
        "distance": asdict(column.distance) if column.distance else None,
        "threshold": column.result.look.threshold if column.result else None,
        "remark": column.remark,
        "new_labels": list(column.new_labels),
        "missing": list(column.missing),
    }


def comparison(
    tables: CountedColumns, protocol: TableProtocol, is_planned_here: bool, settings_tried: int = 1
) -> Comparison:
    def made(own: CountedColumns, columns: dict[str, ColumnResult], *pairs: Comparison) -> Comparison:
        rank = _weight if pairs else _distance
        ranked = dict(sorted(columns.items(), key=lambda item: rank(item[1]), reverse=True))
        skipped = {name: ColumnResult("skipped", reason) for name, reason in own.skipped.items()}
        return Comparison(ranked | skipped, protocol, own, is_planned_here, settings_tried, pairs)

    def of_two(own: CountedColumns) -> Comparison:
        codings = [coding for coding in protocol.codebook.codings if coding.name in own.columns]
        return made(own, {coding.name: judged(own, coding, protocol, settings_tried) for coding in codings})

    if len(tables.names) == 2:
        whole = of_two(tables)
    else:
        pairs = [of_two(tables.pair(side)) for side in range(1, len(tables.names))]
        telling = {name: max((pair.columns[name] for pair in pairs), key=_weight) for name in tables.columns}
        whole = made(tables, telling, *pairs)
    if not whole.measured:
        cause = f"No column can be compared, since one table has no answers in {listed(list(tables.columns))}"
        raise InputError(f"{cause}. Choose others, or count the missing.", "columns", "count_missing")
    return whole


def _distance(column: ColumnResult) -> float:
    return column.distance.value if column.distance else 0


def _weight(column: ColumnResult) -> tuple[int, float, float]:
    """By the interval's lower end, since noise alone would put the smallest table farthest."""
    return WEIGHTS[column.status], column.distance.low if column.distance else 0, _distance(column)
