"""All that two labs must share, and no data."""

import hashlib
import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from explorer.study import files, records
from explorer.tables.values import Reference
from explorer.testers import checks
from explorer.testers.tester import Tester, Verdict
from explorer.testers.thresholds import CriticalValue


@dataclass(frozen=True)
class Protocol:
    """A tester with its seed. For identity, `reference.labels` gives the order of the counts."""

    tester: Tester
    seed: int
    reference: Reference | None = None

    def test(self, *counts: Any) -> Verdict:
        return self.tester.test(*counts, seed=self.seed)

    def save(self, path: Path | str) -> None:
        files.write_text(Path(path), self.text())

    def text(self) -> str:
        return files.json_text(
            files.stamped("protocol", {"fingerprint": self.fingerprint()} | self._content())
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
            | records.tester_record(self.tester)
            | {"reference": records.reference_record(self.reference)}
        )

    @classmethod
    def recorded(cls, content: dict[str, Any]) -> "Protocol":
        fingerprint = content.pop("fingerprint")
        found = _fingerprint(content)
        reference = records.recorded_reference(content["reference"])
        tester = records.recorded_tester(content, reference.probabilities if reference else None)
        protocol = cls(tester, checks.seed(content["seed"]), reference)
        files.require(fingerprint == found, "it was changed after it was saved")
        written, derived = (np.array(each["thresholds"], float) for each in (content, protocol._content()))
        files.require(np.allclose(written, derived, 1e-12, 0, True), "its thresholds are not its seed's")
        return protocol


def _fingerprint(content: dict[str, Any]) -> str:
    # Through floats and back, since other JSON tools write 1.0 as 1.
    plain = json.loads(
        json.dumps(content),
        parse_float=lambda text: int(float(text)) if float(text).is_integer() else float(text),
    )
    return hashlib.sha256(json.dumps(plain, sort_keys=True).encode()).hexdigest()[:12]
