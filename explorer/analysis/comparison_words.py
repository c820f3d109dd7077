"""A comparison in sentences, and as a table to read. Tables change, and the groups of one table differ."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby

from explorer.analysis import sentences
from explorer.analysis.column_result import ColumnResult, titles
from explorer.analysis.table_protocol import TableProtocol
from explorer.common.table import Table
from explorer.common.words import counted, named, number, percent, when
from explorer.tables.counting.all_columns import CountedColumns
from explorer.tables.counting.series import is_sequence, telling_parts

FINDINGS = {
    "large": "ε or more",
    "small": "real, under ε",
    "present": "real, may reach ε",
    "below": "under ε, if any",
    "unclear": "cannot tell",
    None: "",
}
MEANINGS = {
    "large": "a {} of at least what matters",
    "small": "a real {}, but less than what matters",
    "present": "a real {}, which may reach what matters",
    "below": "any {} is less than what matters",
    "unclear": "these rows cannot tell whether any {} reaches what matters",
}
OF_GROUPS = {"changed": "differs", "steady": "alike"}
MOST_NAMED = 3  # columns, or stretches of tables, in one sentence
LONGEST_BRIEF = 20  # characters of such stretches in the table


@dataclass(frozen=True, eq=False)
class Wording:
    tables: CountedColumns
    protocol: TableProtocol
    columns: Mapping[str, ColumnResult]
    pairs: Sequence[Mapping[str, ColumnResult]]  # the columns of each later table against the first

    @property
    def are_groups(self) -> bool:
        return bool(self.tables.options.group_column)

    @property
    def are_many(self) -> bool:
        return len(self.pairs) > 1

    @cached_property
    def short_names(self) -> Sequence[str]:
        return self.tables.names if self.are_groups else telling_parts(self.tables.names)

    def status(self, status: str) -> str:
        return OF_GROUPS.get(status, status) if self.are_groups else status

    def headline(self) -> str:
        tally = Counter(column.status for column in self.columns.values())
        verb = "changed" if not self.are_groups else "differs" if tally["changed"] == 1 else "differ"
        text = f"{tally['changed']:,} of {counted(len(self.columns) - tally['skipped'], 'column')} {verb}"
        if self.are_many:
            text += f" {'from' if self.are_groups else 'since'} {named(titles(self.tables)[0])}"
            changed = [name for name, column in self.columns.items() if column.status == "changed"]
            places = [f"{named(name)} {self.where(name)}" for name in changed]
            if 0 < len(places) <= MOST_NAMED:
                text += f": {'; '.join(places)}"
            elif places:
                text += f", most of all {places[0]}"
        statuses = self._tests()
        if not (undecided := statuses.count("undecided")):
            return f"{text}."
        joint = f". Of the {len(statuses):,} tests," if self.are_many else ", and"
        return f"{text}{joint} {undecided:,} cannot be decided from these rows."

    def _tests(self) -> list[str]:
        """The status of each compared column in each later table."""
        return [
            column.status for pair in self.pairs for column in pair.values() if column.status != "skipped"
        ]

    def where(self, column: str, is_brief: bool = False) -> str:
        """The later tables in which it changed, such as “in 4 to 6 and 9”."""
        names = (self.short_names if is_brief else self.tables.names)[1:]
        noun = "group" if self.are_groups else "table"
        changed = [pair[column].status == "changed" for pair in self.pairs]
        if not any(changed):
            return ""
        if all(changed):
            return f"in all {len(names):,} other {noun}s"
        # Numbers follow their column's name once, and need no quotation marks.
        are_numbers = self.are_groups and all(name.isdecimal() for name in self.tables.names)
        opening = "in " + when(are_numbers and not is_brief, f"{self.tables.options.group_column} ")
        is_ordered = not self.are_groups or is_sequence(self.tables.names)
        parts = []
        for has_changed, run in groupby(zip(names, changed, strict=True), key=lambda each: each[1]):
            stretch = [name if are_numbers or is_brief else named(name) for name, _ in run]
            if has_changed:
                parts += [f"{stretch[0]} to {stretch[-1]}"] if is_ordered and len(stretch) > 2 else stretch
        if len(parts) > MOST_NAMED or (is_brief and len(parts) > 1 and len("".join(parts)) > LONGEST_BRIEF):
            return f"in {sum(changed):,} of the {len(names):,} other {noun}s"
        return opening + " and ".join(filter(None, [", ".join(parts[:-1]), parts[-1]]))

    def findings(self) -> str:
        """What the intervals say, which needs no seed."""
        found = [{pair[name].finding for pair in self.pairs} for name in self.columns]
        beyond = sum(bool(words & {"large", "small", "present"}) for words in found)
        large, protocol = sum("large" in words for words in found), self.protocol
        least = f"the margin of {number(protocol.margin)}" if protocol.margin else "0"
        somewhere = when(self.are_many, f" in some {'group' if self.are_groups else 'table'}")
        text = f"The distance's 95% interval lies above {least}{somewhere} for "
        if not beyond:
            return f"{text}no column."
        most = f"{large:,}" if large else "none"
        return f"{text}{counted(beyond, 'column')}, and at ε = {number(protocol.epsilon)} or more for {most}."

    def greatest(self) -> str:
        """The leading column's own sentence, unless chance could account for it."""
        column = next(iter(self.columns.values()))
        return when(column.finding in ("large", "small", "present"), column.sentence)

    def compared(self) -> str:
        rows = self.tables.rows
        sizes = [
            f"{named(name)} ({counted(count, 'row')})"
            for name, count in zip(titles(self.tables), rows, strict=True)
        ]
        if self.are_many:
            low, high = min(rows[1:]), max(rows[1:])
            each = when(low < high, f"{low:,} to ") + counted(high, "row")
            sizes[1] = f"each of {len(self.pairs):,} others ({each})"
        skipped = sum(column.status == "skipped" for column in self.columns.values())
        left_out = when(skipped, f", with {counted(skipped, 'more column')} skipped")
        return f"{sizes[0]} against {sizes[1]}{left_out}."

    def steady(self) -> str:
        opening = "Alike means no difference" if self.are_groups else "Steady means no change"
        return f"{opening} as large as ε = {number(self.protocol.epsilon)} in the binned or pooled column."

    def out_of_reach(self) -> str:
        """Such a column is steady whatever its rare answers do."""
        names = [
            name
            for name, column in self.columns.items()
            if column.status == "steady" and column.result and not column.result.found.can_reach_epsilon
        ]
        shown = ", ".join(map(named, names[:MOST_NAMED]))
        shown += when(names[MOST_NAMED:], f" and {len(names) - MOST_NAMED:,} more")
        cause = f"In {shown} one answer is so common that the distance could not reach ε."
        return when(names, f"{cause} Go by the rates, or lower ε.")

    def promise(self, is_planned_here: bool) -> str:
        protocol, count = self.protocol, len(self._tests())
        text = (
            f"{sentences.SHARING_LABS} give a column{when(self.are_many, ' of one pair')} opposite verdicts"
        )
        text += f" at most {percent(protocol.rho)} of the time (simulated)"
        if count > 1:
            needed = protocol.rho / count
            text += f", so on average for at most {number(count * protocol.rho, 2)} of these {count:,}"
            text += when(self.are_many, " tests")
            text += f". The same promise for the whole report needs ρ = {number(needed, 2)}"
            text += when(needed < protocol.testers[0].procedure.least, ", which is less than can be planned")
        guessed = ("the labels", "the bins") if is_planned_here else ()
        return f"{text}.{sentences.needs_protocol(guessed)}"

    def of_column(self, column: ColumnResult) -> str:
        """Which way it moved, and whether that matters."""
        assert column.distance and column.finding
        distance = f"The distance is {number(column.distance.value, 2)} ({sentences.span(column.distance)})"
        meaning = MEANINGS[column.finding].format("difference" if self.are_groups else "change")
        hidden = when(column.could_hide_more, " Pooled or missing answers could hide more.")
        return f"{column.sentence} {distance}: {meaning}, ε = {number(self.protocol.epsilon)}.{hidden}"

    def table(self) -> Table:
        """A row for each column."""
        rows = []
        for name, column in self.columns.items():
            size, status, remark = ("", ""), self.status(column.status), column.remark
            if distance := column.distance:
                size = f"{distance.value:.3f}", f"{distance.low:.3f} to {distance.high:.3f}"
            if self.are_many:
                status = f"{status} {self.where(name, is_brief=True)}".strip()
                names = titles(self.tables) if self.are_groups else self.short_names
                title = dict(zip(self.tables.names, names, strict=True)).get(column.table)
                remark = when(title, f"in {title}, ") + remark
            rows.append((name, FINDINGS[column.finding], status, *size, remark))
        last = "What differs most" if self.are_groups else "What moved most"
        return Table(("Column", "Finding", "Status", "Distance", "95% interval", last), tuple(rows))

    def grid(self) -> Table:
        """A row for each compared column, with its status and distance in each later table."""
        rows = [
            (name, *(self._cell(pair[name]) for pair in self.pairs))
            for name, column in self.columns.items()
            if column.status != "skipped"
        ]
        return Table(("Column", *self.short_names[1:]), tuple(rows))

    def _cell(self, column: ColumnResult) -> str:
        status = self.status(column.status)
        return f"{status} {column.distance.value:.3f}" if column.distance else status
