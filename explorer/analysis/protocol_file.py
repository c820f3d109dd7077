"""The schema of a saved protocol, and its migrations."""

import hashlib
import json
from dataclasses import asdict

import msgspec

from explorer.analysis.codebook import Codebook
from explorer.analysis.saved_plan import SavedPlan
from explorer.common.documents import Document, Format


class SavedProtocol(SavedPlan):
    fingerprint: str
    seed: int
    thresholds: list[float | None]
    reference: dict[str, float] | None
    reference_order: tuple[str, ...] | None  # None beside a reference: the order is lost
    codebook: Codebook | None = None

    def digest(self) -> str:
        """Of all that decides a verdict on labelled data, and worked out as in version 1."""
        entries = msgspec.to_builtins(self)
        del entries["fingerprint"], entries["reference_order"], entries["codebook"]
        if self.codebook:  # entries that are empty stay out, so that a later version can add more
            entries["codebook"] = {name: value for name, value in asdict(self.codebook).items() if value}
        # Through floats and back, since other JSON tools write 1.0 as 1.
        plain = json.loads(
            json.dumps(entries),
            parse_float=lambda text: int(float(text)) if float(text).is_integer() else float(text),
        )
        return hashlib.sha256(json.dumps(plain, sort_keys=True).encode()).hexdigest()[:12]


def _store_the_order(document: Document) -> Document:
    """Version 1 left it to the order of the keys, so a tool that sorted those may have put 10 before 2."""
    labels = list(document["reference"] or ())
    was_sorted = list(document) == sorted(document)
    is_lost = was_sorted and all(map(str.isdecimal, labels)) and labels != sorted(labels, key=int)
    return {"reference_order": labels if labels and not is_lost else None} | document


FORMAT = Format("protocol", SavedProtocol, migrations=(_store_the_order,))
