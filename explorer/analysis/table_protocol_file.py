"""The schema of a saved comparison protocol, and its migration."""

import hashlib
from typing import Annotated

from msgspec import Meta, Struct, to_builtins

from explorer.analysis.codebook import Codebook
from explorer.analysis.saved_plan import SavedPlan, Share
from explorer.analysis.shared_file import sealed
from explorer.common.documents import Document, Format
from explorer.tables.coding.bins import Bins
from explorer.tables.coding.coding import MISSING, OTHER


class _Asked(Struct):
    epsilon: Share
    rho: Share
    margin: float
    seed: Annotated[int, Meta(ge=0)]


class SavedComparison(_Asked):
    codebook: Codebook
    testers: tuple[SavedPlan, ...]
    most_pooled: Share | None


class _FirstCoding(Struct):
    name: str
    bins: Bins | None
    labels: tuple[str, ...]
    skipped: str


class _FirstVersion(_Asked):
    columns: tuple[str, ...]
    missing: tuple[str, ...]
    group_column: str | None
    groups: tuple[str, ...]
    codings: tuple[_FirstCoding, ...]
    testers: tuple[SavedPlan, ...]


def _hold_a_codebook(document: Document) -> Document:
    """Version 1 always had categories for other and missing cells, and its text's hash as fingerprint."""
    first = Format("comparison", _FirstVersion, migrations=())
    old = first.parse(document)
    codings = []
    for coding in old.codings:
        labels = [*(coding.bins.labels if coding.bins else coding.labels), OTHER, MISSING]
        codings.append(
            to_builtins(coding) | {"labels": labels, "missing": old.missing, "count_missing": True}
        )
    entries = to_builtins(old)
    entries |= {"codebook": entries | {"codings": codings}, "most_pooled": None}
    return sealed(entries, hashlib.sha256(first.text(old).encode()).hexdigest()[:12])


FORMAT = Format("comparison", SavedComparison, migrations=(_hold_a_codebook,))
