"""All that two labs must share, and no data."""

from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from explorer.common import InputError, checks, writing
from explorer.common.documents import require
from explorer.tables.dataset import Reference
from explorer.testers import CriticalValue, Tester, Verdict, check_tester

FROM_FILE = "file"  # in an experiment, the reference that came with labels of its own


@dataclass(frozen=True)
class Protocol:
    """A tester with its seed. For identity, the counts follow `reference.labels`: by default 1 to n."""

    tester: Tester
    seed: int
    reference: Reference | None = None
    order_is_lost: bool = field(default=False, repr=False)  # see `protocol_file`

    def __post_init__(self) -> None:
        check_tester(self.tester)
        object.__setattr__(self, "seed", checks.seed(self.seed))
        if self.tester.kind.has_reference and self.reference is None:
            probabilities = self.tester.domain.reference.tolist()
            labels = tuple(str(number) for number, _ in enumerate(probabilities, 1))
            object.__setattr__(self, "reference", Reference(labels, tuple(probabilities)))

    def test(self, *counts: Any) -> Verdict:
        if self.order_is_lost:
            raise InputError(
                "This protocol's file had its keys sorted, which lost the order of the reference's labels. "
                "Use the file as it was first saved, or test data that has labels.",
                "counts",
            )
        return self.tester.test(*counts, seed=self.seed)

    def settings(self) -> dict[str, Any]:
        """The fields of an experiment that plans likewise."""
        tester = self.tester
        settings = {name: getattr(tester, name) for name in ("property", "method", "epsilon", "rho")}
        settings |= dict(zip(tester.kind.size_names, tester.domain.shape, strict=True))
        settings |= {"repetitions": None} | dict(tester.options) | {"seed": self.seed, "solve_for": "rows"}
        settings["threshold"] = tester.fixed_threshold
        return settings | (
            {"reference": FROM_FILE, "reference_file": self.reference} if self.reference else {}
        )

    def save(self, path: Path | str) -> None:
        writing.write_text(Path(path), self.text())

    def text(self) -> str:
        from explorer.analysis.protocol_file import FORMAT

        return FORMAT.text(self._saved)

    def fingerprint(self) -> str:
        """Equal for equal protocols, so that labs can compare theirs at a glance."""
        return str(self._saved.fingerprint)

    @cached_property
    def _saved(self) -> Any:
        from explorer.analysis.protocol_file import SavedProtocol
        from explorer.analysis.saved_plan import reference_entries

        pairs = zip(self.tester.laws, self.tester.thresholds(self.seed), strict=True)
        shares, order = reference_entries(self.reference)
        saved = SavedProtocol.of(
            self.tester,
            fingerprint="",
            seed=self.seed,
            # χ²'s threshold depends on how many categories the data shows.
            thresholds=[None if isinstance(law, CriticalValue) else value for law, value in pairs],
            reference=shares,
            reference_order=None if self.order_is_lost else order,
        )
        saved.fingerprint = saved.digest()
        return saved

    @classmethod
    def recorded(cls, content: dict[str, Any]) -> "Protocol":
        """From the JSON object of a protocol's file."""
        from explorer.analysis.protocol_file import FORMAT
        from explorer.analysis.saved_plan import saved_reference

        saved = FORMAT.parse(content)
        reference = saved_reference(saved.reference, saved.reference_order)
        tester = saved.tester(reference and reference.probabilities)
        require(saved.fingerprint == saved.digest(), "It was changed after it was saved.")
        protocol = cls(tester, saved.seed, reference, bool(reference) and saved.reference_order is None)
        written, derived = (np.array(each.thresholds, float) for each in (saved, protocol._saved))
        require(np.allclose(written, derived, 1e-12, 0, True), "Its thresholds are not its seed's.")
        return protocol
