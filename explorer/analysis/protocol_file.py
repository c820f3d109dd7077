"""The schema of a saved protocol, and its migrations."""

from itertools import zip_longest
from typing import Any

from msgspec import UNSET, UnsetType

from explorer.analysis.codebook import Codebook
from explorer.analysis.saved_plan import SavedPlan
from explorer.analysis.shared_file import digest, sealed
from explorer.common.documents import Document, Format


class SavedProtocol(SavedPlan):
    seed: int
    thresholds: list[float | None]
    reference: dict[str, float] | None
    reference_order: tuple[str, ...] | None  # None beside a reference: the order is lost
    codebook: Codebook | None = None
    fitted: int | UnsetType = UNSET  # left out if 0, so that other protocols keep their fingerprints


def _store_the_order(document: Document) -> Document:
    """Version 1 left it to the order of the keys, so a tool that sorted those may have put 10 before 2."""
    labels = list(document["reference"] or ())
    was_sorted = list(document) == sorted(document)
    is_lost = was_sorted and all(map(str.isdecimal, labels)) and labels != sorted(labels, key=int)
    return {"reference_order": labels if labels and not is_lost else None} | document


def _hold_codings(document: Document) -> Document:
    """Version 2 listed labels, bins and missing codes apart, and its fingerprint was its only check."""
    hashed = (*SavedPlan.__struct_fields__, "seed", "thresholds", "reference")
    entries = {name: document[name] for name in hashed if name != "bounds"}
    if old := document.get("codebook"):
        entries["codebook"] = {name: value for name, value in old.items() if value}
        codings = codings_of(old["labels"], old.get("bins"), old.get("missing", []), old["columns"])
        document = document | {"codebook": old | {"codings": codings}}
    is_whole = digest(entries) == document["fingerprint"]
    return sealed(document, document["fingerprint"]) if is_whole else document


def codings_of(labels: list[Any], bins: list[Any] | None, missing: list[str], names: list[str]) -> list[Any]:
    """From the lists by variable that release 0.3 saved."""
    return [
        {"name": name or "", "labels": own, "bins": edges, "missing": missing}
        for own, edges, name in zip_longest(labels, bins or (), names[: len(labels)])
    ]


FORMAT = Format("protocol", SavedProtocol, migrations=(_store_the_order, _hold_codings))
