"""The protocol of a comparison of tables."""

from dataclasses import dataclass, fields, replace
from typing import Any

from explorer.analysis.codebook import Codebook
from explorer.analysis.saved_plan import SavedPlan
from explorer.analysis.shared_file import SharedFile
from explorer.analysis.table_protocol_file import FORMAT, SavedComparison
from explorer.common.documents import require
from explorer.tables import ReadOptions
from explorer.tables.coding.coding import Coding
from explorer.tables.coding.pooling import pooled
from explorer.tables.counting.all_columns import CountedColumns
from explorer.tables.labels import FEWEST_NAMED
from explorer.testers import Tester, plan
from explorer.testers.randomness import question_seed


@dataclass(frozen=True)
class TableProtocol(SharedFile):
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

    format = FORMAT

    epsilon: float
    rho: float
    margin: float
    seed: int
    codebook: Codebook
    testers: tuple[Tester, ...]  # one for each number of categories
    most_pooled: float | None  # the share of rows that a steady column's pooled labels stay under

    @classmethod
    def planned(
        cls, tables: CountedColumns, epsilon: float, rho: float, margin: float, seed: int | None
    ) -> "TableProtocol":
        seed = question_seed("closeness", tables.analysed) if seed is None else seed
        codings = {coding.name: coding for coding in tables.codings}
        for name, column in tables.columns.items():
            codings[name] = pooled(column.coding, column.counts, epsilon / 2)
        sizes = sorted({_size(coding) for coding in codings.values() if not coding.skipped})
        testers = tuple(sequential(n, epsilon, rho, margin) for n in sizes)
        first, options = testers[0], tables.options
        chosen = tuple(codings) if options.columns else ()
        groups = options.groups if min(tables.rows) >= FEWEST_NAMED else ()
        codebook = Codebook(tuple(codings.values()), chosen, options.group_column, groups)
        return cls(first.epsilon, first.rho, first.margin, seed, codebook, testers, first.epsilon / 2)

    def tester_for(self, coding: Coding, categories: int) -> Tester:
        """Later tables may add OTHER or MISSING to the categories. The threshold and the rows stay."""
        tester = next(tester for tester in self.testers if tester.n == _size(coding))
        if categories <= _size(coding):
            return tester
        return replace(
            tester, statistic=replace(tester.statistic, domain=tester.kind.domain(categories, None))
        )

    def reading(self, options: ReadOptions, tables: int) -> ReadOptions:
        """The user's own choice of groups comes first, and several tables need none."""
        book = self.codebook
        column = options.group_column or (book.group_column if tables == 1 else None)
        groups = options.groups or (book.groups if column and column == book.group_column else ())
        options = replace(options, missing=book.missing, count_missing=book.count_missing, bins=None)
        return replace(options, columns=book.columns, group_column=column, groups=groups)

    def _entries(self) -> Any:
        entries = {each.name: getattr(self, each.name) for each in fields(self)}
        return entries | {"testers": tuple(map(SavedPlan.of, self.testers))}

    @classmethod
    def _of(cls, saved: SavedComparison) -> "TableProtocol":
        entries = {each.name: getattr(saved, each.name) for each in fields(cls)}
        entries["testers"] = tuple(each.tester(None) for each in saved.testers)
        return cls(**entries)

    def _check(self, saved: SavedComparison) -> None:
        asked = "closeness", "sequential", self.epsilon, self.rho, self.margin
        sizes = {
            each.n
            for each in self.testers
            if (each.property, each.method, each.epsilon, each.rho, each.margin) == asked
        }
        fit = [coding.skipped or _size(coding) in sizes for coding in self.codebook.codings]
        require(all(fit), "Its plans do not fit its columns.")


def _size(coding: Coding) -> int:
    return max(len(coding.labels), 2)


def sequential(n: int, epsilon: float, rho: float, margin: float) -> Tester:
    return plan("closeness", n=n, epsilon=epsilon, rho=rho, method="sequential", margin=margin)
