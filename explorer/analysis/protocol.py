"""All that two labs must share, and no data."""

import hashlib
import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from explorer.analysis import saved_plan
from explorer.common import checks, documents, writing
from explorer.tables.dataset import Reference
from explorer.testers.tester import Tester, Verdict, check_tester
from explorer.testers.thresholds import CriticalValue, FixedThreshold
from explorer.workspace.experiment import FROM_FILE


@dataclass(frozen=True)
class Protocol:
    """A tester with its seed. For identity, the counts follow `reference.labels`: by default 1 to n."""

    tester: Tester
    seed: int
    reference: Reference | None = None

    def __post_init__(self) -> None:
        check_tester(self.tester)
        object.__setattr__(self, "seed", checks.seed(self.seed))
        if self.tester.kind.has_reference and self.reference is None:
            probabilities = self.tester.statistic.domain.reference.tolist()
            labels = tuple(str(number) for number, _ in enumerate(probabilities, 1))
            object.__setattr__(self, "reference", Reference(labels, tuple(probabilities)))

    def test(self, *counts: Any) -> Verdict:
        return self.tester.test(*counts, seed=self.seed)

    def settings(self) -> dict[str, Any]:
        """The fields of an experiment that plans likewise."""
        tester, law, shape = self.tester, self.tester.laws[-1], self.tester.statistic.domain.shape
        found = {name: getattr(tester, name) for name in ("property", "method", "epsilon", "rho")}
        found |= dict(zip(("n1", "n2") if len(shape) == 2 else ("n",), shape, strict=True))
        found |= {"repetitions": None} | dict(tester.options) | {"seed": self.seed, "solve_for": "rows"}
        found["threshold"] = law.value if isinstance(law, FixedThreshold) else None
        if isinstance(law, CriticalValue):
            found["alpha"] = law.alpha
        if self.reference:
            found |= {"reference": FROM_FILE, "reference_file": self.reference}
        return found

    def save(self, path: Path | str) -> None:
        writing.write_text(Path(path), self.text())

    def text(self) -> str:
        content = self._content()
        return documents.json_text(
            documents.stamped("protocol", {"fingerprint": _fingerprint(content)} | content)
        )

    def fingerprint(self) -> str:
        """Equal for equal protocols, so that labs can compare theirs at a glance."""
        return _fingerprint(self._content())

    def _content(self) -> dict[str, Any]:
        pairs = zip(self.tester.laws, self.tester.thresholds(self.seed), strict=True)
        # χ²'s threshold depends on how many categories the data shows.
        thresholds = [None if isinstance(law, CriticalValue) else value for law, value in pairs]
        shared = {"seed": self.seed, "thresholds": thresholds}
        return (
            shared
            | saved_plan.tester_record(self.tester)
            | {"reference": saved_plan.reference_record(self.reference)}
        )

    @classmethod
    def recorded(cls, content: dict[str, Any]) -> "Protocol":
        fingerprint = content.pop("fingerprint")
        found = _fingerprint(content)
        reference = saved_plan.recorded_reference(content["reference"])
        tester = saved_plan.recorded_tester(content, reference.probabilities if reference else None)
        protocol = cls(tester, content["seed"], reference)
        documents.require(fingerprint == found, "it was changed after it was saved")
        written, derived = (np.array(each["thresholds"], float) for each in (content, protocol._content()))
        documents.require(np.allclose(written, derived, 1e-12, 0, True), "its thresholds are not its seed's")
        return protocol


def _fingerprint(content: dict[str, Any]) -> str:
    # Through floats and back, since other JSON tools write 1.0 as 1.
    plain = json.loads(
        json.dumps(content),
        parse_float=lambda text: int(float(text)) if float(text).is_integer() else float(text),
    )
    return hashlib.sha256(json.dumps(plain, sort_keys=True).encode()).hexdigest()[:12]
