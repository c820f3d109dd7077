"""The one result that the page, the report, the command line and `analyse` share."""

from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from explorer.analysis import sentences
from explorer.analysis.analysis import Analysis
from explorer.analysis.labs import LabResult
from explorer.analysis.looks import TakenLook, largest_cells
from explorer.analysis.plan_wording import plan_summary
from explorer.common import Note, writing
from explorer.common.arrays import Floats
from explorer.common.documents import as_json
from explorer.common.table import Table, Tenths, tag
from explorer.common.words import when
from explorer.tables.rare_labels import names_in, unnamed_dataset, unquoted

NOTEBOOK_ROWS = 20


class Result(Analysis):
    """How big the difference is, how sure that is, and whether another lab would agree. Made by `analyse`.

    Printing it gives its summary, and a notebook shows that with the table.

    Attributes
    ----------
    verdict : Verdict or None
        None where the rows are too few. Three or more groups get one, from the greatest of their pairs.
    distance : Estimate
        The data's own distance from the null, with a 95% interval for that of its source. For three or more
        groups, the greatest among the pairs.
    agreement : float or None
        The chance that another lab, with this protocol and this source, reaches the same verdict. It
        collects the planned rows: under "sequential" until it has a verdict, and for χ² as many as this one.
    protocol : Protocol
        All that another lab needs.
    pairs : dict
        For three or more groups, a `Result` for each pair of their names.

    Examples
    --------
    >>> result = explorer.analyse("uniformity", {"heads": 56, "tails": 44}, epsilon=0.1, rho=0.1)
    >>> result.verdict, round(result.distance.value, 2), result.to_dict()["rows_read"]
    (None, 0.06, [100])
    """

    def without_rare_labels(self) -> "Result":
        """The same numbers, for a report."""
        reference, codebook = self.protocol.reference, self.protocol.codebook
        public = [*(reference.labels if reference else ()), *(codebook.missing if codebook else ())]
        dataset = unnamed_dataset(self.dataset, public)
        renamed = dict(zip(self.dataset.labels, dataset.labels, strict=True))
        groups = {
            old: new
            for old, new in zip(self.dataset.sample_names, dataset.sample_names, strict=True)
            if old != new
        }
        notes = unquoted(self.notes, [*names_in(dataset), *public], groups)
        labels = tuple(renamed.get(axis, axis) for axis in self.labels)
        return replace(self, dataset=dataset, labels=labels, notes=notes)

    def as_look(self, data: str) -> TakenLook:
        """`data` tells it from other looks."""
        own = replace(self, first_verdict=None) if self.first_verdict else self
        numbers = self.dataset.rows, self.distance, own.reject, own.agreement
        return TakenLook(
            self.protocol.fingerprint(), data, self._sources, *numbers, largest_cells(self.dataset)
        )

    @property
    def _sources(self) -> str:
        return " and ".join(reading.name for reading in self.dataset.readings)

    def looks_table(self) -> Table:
        """The earlier looks, and then this one."""
        rows = []
        for look in self.earlier_looks:
            verdict = sentences.verdict_word(look.reject) + when(look is self.first_verdict, ": it stands")
            rows.append((look.name, sum(look.rows), look.distance.value, verdict))
        alone = sentences.verdict_word(self.verdict.reject if self.verdict else None)
        rows.append((self._sources, sum(self.dataset.rows), self.distance.value, alone))
        return Table(("Look", "Rows", "Distance", "Verdict"), tuple(rows))

    def warnings(self) -> list[Note]:
        return [note for note in self.notes if note.severity != "routine"]

    def summary(self) -> list[str]:
        """The headline, and then the other sentences."""
        parts = sentences.headline, sentences.size, sentences.agreement, sentences.reason, sentences.rows
        return [
            text
            for part in (*parts, sentences.promise, sentences.chi_square, sentences.standing)
            if (text := part(self))
        ]

    def table(self) -> Table:
        """A row for each category: each group's count, its percentage and its adjusted residual."""
        crosstab = self.crosstab
        titles, columns = [crosstab.category_title], [list[Any](crosstab.categories)]
        for group, name in enumerate(crosstab.groups):
            titles += [name if len(crosstab.groups) > 1 else "Rows", "%", "Residual"]
            residuals = list(map(Tenths, crosstab.residuals[group]))
            columns += [crosstab.counts[group].tolist(), _percentages(crosstab.shares[group]), residuals]
        if len(crosstab.groups) == 1:
            titles.insert(3, "Expected %")
            columns.insert(3, _percentages(crosstab.null_shares))
        return Table(tuple(titles), tuple(zip(*columns, strict=True)))

    def pairs_table(self) -> Table:
        rows = [
            (
                " against ".join(names),
                pair.distance.value,
                sentences.span(pair.distance),
                sentences.verdict_word(pair.reject),
            )
            for names, pair in self.pairs.items()
        ]
        return Table(("Pair", "Distance", "95% interval", "Verdict"), tuple(rows))

    def to_dict(self) -> dict[str, Any]:
        """What the command line prints as JSON."""
        look = self.look
        values: dict[str, Any] = {
            "reject": None,
            "statistic": look.statistic,
            "threshold": look.threshold,
            "stage": None,
        }
        values = asdict(look.verdict) if look.verdict else values | {"stages": [], "seed": self.protocol.seed}
        values |= plan_summary(self.tester) | {
            "rows_read": self.dataset.rows,
            "likely_rows": look.likely_rows,
        }
        values |= {"chi_square": self.chi_square._asdict(), "cramers_v": self.cramers_v}
        values |= {"distance": asdict(self.distance), "agreement": self.agreement}
        if self.pairs:
            values["pairs"] = [
                {
                    "groups": names,
                    "reject": pair.reject,
                    "distance": asdict(pair.distance),
                    "agreement": pair.agreement,
                }
                for names, pair in self.pairs.items()
            ]
        return as_json(values)

    def for_other_labs(self, name: str = "") -> LabResult:
        numbers = self.reject, self.distance, self.agreement, self.dataset.rows
        return LabResult(name or self._sources, self.protocol, *numbers, self.settings_tried)

    def save(self, path: Path | str) -> None:
        """Writes the protocol, the verdict and the distance for other labs to open, and no rows of data."""
        writing.write_text(Path(path), self.for_other_labs(Path(path).stem).text())

    def __repr__(self) -> str:
        return "\n".join([*self.summary(), *(f"Note: {note.text}" for note in self.warnings())])

    def _repr_html_(self) -> str:
        headline, *others = repr(self).split("\n")
        tables = [self.table(), *([self.pairs_table()] if self.pairs else [])]
        return (
            tag("h4", headline)
            + "".join(tag("p", text) for text in others)
            + "".join(each.html(NOTEBOOK_ROWS) for each in tables)
        )


def _percentages(shares: Floats) -> list[float]:
    return [value if 0 < value < 1 else Tenths(value) for value in (100 * shares).tolist()]
