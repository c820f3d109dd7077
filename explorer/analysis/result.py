"""The one result that the page, the report, the command line and `analyse` share."""

from dataclasses import asdict, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from explorer.analysis import finding_words, sentences
from explorer.analysis.analysis import Analysis
from explorer.analysis.effects import Effect, rates
from explorer.analysis.finding import BASELINES, Finding
from explorer.analysis.labs import LabResult
from explorer.analysis.looks import TakenLook, largest_cells
from explorer.analysis.plan_wording import plan_summary
from explorer.common import Note, writing
from explorer.common.arrays import Floats
from explorer.common.documents import as_json
from explorer.common.table import Table, Tenths, summary_html
from explorer.common.words import when
from explorer.tables.rare_labels import names_in, unnamed_dataset, unquoted
from explorer.testers import Scores

if TYPE_CHECKING:
    import pyarrow

NOTEBOOK_ROWS = 20


class Result(Analysis):
    """How big the difference is, how sure that is, and whether another lab would agree. Made by `analyse`.

    Printing it gives its summary, and a notebook shows that with the table.

    Attributes
    ----------
    finding : {"large", "small", "present", "below", "unclear"}
        From the distance's interval, with no seed: at least ε; above the margin and below ε; above the margin
        and perhaps ε; at most below ε; or none of these. Where the totals could not reach ε, it is never
        "small" or "below".
    effects : dict
        An `Effect` for each label: the second group against the first, or the data against the reference. It
        is empty for three or more groups, whose `pairs` have their own.
    rejecting_seeds : float or None
        The share of seeds under which these rows are rejected. None where the method cannot look at so few.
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

    @cached_property
    def found(self) -> Finding:
        return Finding(self)

    @property
    def finding(self) -> str:
        return self.found.word

    @property
    def effects(self) -> dict[str, Effect]:
        return self.found.effects if len(self.crosstab.groups) < 3 else {}

    @cached_property
    def rejecting_seeds(self) -> float | None:
        """Any coins of the tester fall as they do under this seed."""
        look, tester = self.look, self.tester
        if look.statistic is None:
            return None
        if look.verdict and tester.statistic.uses_every_row:
            return float(look.verdict.reject)
        earlier = [stage.statistic for stage in look.verdict.stages[:-1]] if look.verdict else []
        last = look.verdict.stages[-1].statistic if look.verdict and earlier else look.low
        return float(1 - np.prod(1 - tester.levels(Scores.single(*earlier, last))))

    def without_rare_labels(self) -> "Result":
        """The same numbers, for a report."""
        reference, codebook = self.protocol.reference, self.protocol.codebook
        public = [*(reference.labels if reference else ()), *(codebook.missing if codebook else ())]
        dataset = unnamed_dataset(self.dataset, public)
        renamed = dict(zip(self.dataset.labels, dataset.labels, strict=True))
        names = zip(self.dataset.sample_names, dataset.sample_names, strict=True)
        groups = {old: new for old, new in names if old != new}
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

    def verdict_in_words(self) -> str:
        return sentences.verdict(self, self.rejecting_seeds, self.found.can_reach_epsilon)

    def summary(self) -> list[str]:
        """The finding, the verdict, and then the small print."""
        found = [
            finding_words.contrast(self.found),
            finding_words.meaning(self.found),
            self.verdict_in_words(),
        ]
        parts = sentences.agreement, sentences.reason, sentences.rows, sentences.promise, sentences.chi_square
        return found + [text for part in (*parts, sentences.standing) if (text := part(self))]

    def table(self) -> "pyarrow.Table":
        """The counts, with a row for each group and label.

        Returns
        -------
        pyarrow.Table
            `group`, `label`, `count`, its `share` of the group with `share_low` and `share_high`, the
            `expected_share` under the null, and the adjusted `residual`.

        Examples
        --------
        >>> result = explorer.analyse("uniformity", {"heads": 56, "tails": 44}, epsilon=0.1, rho=0.1)
        >>> result.table()["share"].to_pylist()
        [0.56, 0.44]
        """
        import pyarrow  # slow to load

        table = self.crosstab
        shares = np.hstack([rates(*each) for each in zip(table.counts, table.totals, strict=True)])
        return pyarrow.table(
            {
                "group": [group for group in table.groups for _ in table.categories],
                "label": list(table.categories) * len(table.groups),
                "count": table.counts.ravel(),
                **dict(zip(("share", "share_low", "share_high"), shares, strict=True)),
                "expected_share": np.tile(table.null_shares, len(table.groups)),
                "residual": table.residuals.ravel(),
            }
        )

    def counts_table(self) -> Table:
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

    def tables_to_read(self) -> list[Table]:
        return [self.counts_table(), *([self.pairs_table()] if self.pairs else [])]

    def pairs_table(self) -> Table:
        rows = []
        for names, pair in self.pairs.items():
            distance = pair.distance.value, sentences.span(pair.distance)
            rows.append((" against ".join(names), *distance, sentences.verdict_word(pair.reject)))
        return Table(("Pair", "Distance", "95% interval", "Verdict"), tuple(rows))

    def to_dict(self) -> dict[str, Any]:
        """What the command line prints as JSON."""
        look = self.look
        if look.verdict:
            values = asdict(look.verdict)
        else:
            values = {"reject": None, "statistic": look.statistic, "threshold": look.threshold}
            values |= {"stage": None, "stages": [], "seed": self.protocol.seed}
        values |= plan_summary(self.tester)
        values |= {"rows_read": self.dataset.rows, "likely_rows": look.likely_rows}
        values |= {"chi_square": self.chi_square._asdict(), "cramers_v": self.cramers_v}
        values |= {"distance": asdict(self.distance), "agreement": self.agreement}
        values |= {"finding": self.finding, "rejecting_seeds": self.rejecting_seeds}
        values["effects"] = {label: asdict(effect) for label, effect in self.effects.items()}
        for names, pair in self.pairs.items():
            own = {"reject": pair.reject, "distance": asdict(pair.distance), "agreement": pair.agreement}
            values.setdefault("pairs", []).append({"groups": names} | own)
        return as_json(values)

    def for_other_labs(self, name: str = "") -> LabResult:
        numbers = self.reject, self.distance, self.agreement, self.dataset.rows
        public = self.without_rare_labels()
        effects = {label: effect for label, effect in public.effects.items() if label in self.effects}
        groups = public.crosstab.groups if len(public.crosstab.groups) == 2 else ()
        if groups and groups[1].casefold() in BASELINES:
            groups, effects = groups[::-1], {label: effect.reversed() for label, effect in effects.items()}
        differences = {label: effect.difference for label, effect in effects.items()}
        return LabResult(
            name or self._sources, self.protocol, *numbers, self.settings_tried, groups, differences
        )

    def save(self, path: Path | str) -> None:
        """Writes the protocol, the verdict and the effects for other labs to open, and no rows of data."""
        writing.write_text(Path(path), self.for_other_labs(Path(path).stem).text())

    def __repr__(self) -> str:
        return "\n".join([*self.summary(), *(f"Note: {note.text}" for note in self.warnings())])

    def _repr_html_(self) -> str:
        return summary_html(repr(self).split("\n"), self.tables_to_read(), NOTEBOOK_ROWS)


def _percentages(shares: Floats) -> list[float]:
    return [value if 0 < value < 1 else Tenths(value) for value in (100 * shares).tolist()]
