"""The protocol of a comparison of two tables, and its file."""

import hashlib
from dataclasses import dataclass, replace
from pathlib import Path

from explorer.common import writing
from explorer.common.documents import Document
from explorer.tables import ReadOptions
from explorer.tables.coding.coding import Coding
from explorer.tables.counting.all_columns import CountedColumns
from explorer.tables.labels import FEWEST_NAMED
from explorer.testers import Tester, plan
from explorer.testers.randomness import question_seed


@dataclass(frozen=True)
class TableProtocol:
    """What decides a comparison: the columns, their bins or labels, and one seed. Made by `compare`.

    Attributes
    ----------
    seed : int
    epsilon, rho, margin : float
        They hold for each column by itself.

    Examples
    --------
    >>> import pyarrow
    >>> table = pyarrow.table({"colour": ["red", "blue"] * 50})
    >>> explorer.compare(table, table, epsilon=0.3, rho=0.2, seed=7).protocol.save("columns.json")
    >>> explorer.load("columns.json").seed
    7
    """

    epsilon: float
    rho: float
    margin: float
    seed: int
    codings: tuple[Coding, ...]
    testers: tuple[Tester, ...]  # one for each number of categories
    columns: tuple[str, ...] = ()  # if the user chose them
    missing: tuple[str, ...] = ()
    group_column: str | None = None
    groups: tuple[str, ...] = ()

    @classmethod
    def planned(
        cls, tables: CountedColumns, epsilon: float, rho: float, margin: float, seed: int | None
    ) -> "TableProtocol":
        codings, options = tables.codings, tables.options
        seed = question_seed("closeness", tables.analysed) if seed is None else seed
        sizes = sorted({len(coding.categories) for coding in codings if not coding.skipped})
        testers = tuple(sequential(n, epsilon, rho, margin) for n in sizes)
        first, chosen = testers[0], tuple(coding.name for coding in codings) if options.columns else ()
        return cls(
            first.epsilon,
            first.rho,
            first.margin,
            seed,
            codings,
            testers,
            chosen,
            options.missing,
            options.group_column,
            options.groups if min(tables.rows) >= FEWEST_NAMED else (),
        )

    def tester_for(self, coding: Coding) -> Tester:
        return next(tester for tester in self.testers if tester.n == len(coding.categories))

    def reading(self, options: ReadOptions, tables: int) -> ReadOptions:
        """The user's own choice of groups comes first, and two tables need none."""
        column = options.group_column or (self.group_column if tables == 1 else None)
        groups = options.groups or (self.groups if column and column == self.group_column else ())
        return replace(
            options, columns=self.columns, missing=self.missing, group_column=column, groups=groups
        )

    def fingerprint(self) -> str:
        """A short hash of all that it pins, for labs to compare."""
        return hashlib.sha256(self.text().encode()).hexdigest()[:12]

    def text(self) -> str:
        """The content of its file."""
        from explorer.analysis import table_protocol_file

        return table_protocol_file.text(vars(self))

    @classmethod
    def recorded(cls, document: Document) -> "TableProtocol":
        from explorer.analysis import table_protocol_file

        return cls(**table_protocol_file.entries(document))

    def save(self, path: Path | str) -> None:
        """Writes it as JSON. It holds each column's commonest labels and its edges, and no counts."""
        writing.write_text(Path(path), self.text())


def sequential(n: int, epsilon: float, rho: float, margin: float) -> Tester:
    return plan("closeness", n=n, epsilon=epsilon, rho=rho, method="sequential", margin=margin)
