"""One lab's result as other labs see it: the protocol, the verdict and the effects, and no rows of data."""

import json
from dataclasses import dataclass, field
from typing import Annotated

from msgspec import Meta, Struct, structs

from explorer.analysis.protocol import Protocol
from explorer.common import InputError
from explorer.common.documents import Document, Format, require
from explorer.simulation import Estimate

Count = Annotated[int, Meta(ge=1)]


class SavedResult(Struct):
    name: str
    reject: bool | None
    distance: Estimate
    agreement: Annotated[float, Meta(ge=0, le=1)] | None
    rows: tuple[Count, ...]
    settings_tried: Count
    groups: tuple[str, ...]
    differences: dict[str, Estimate]
    protocol: Document  # as in a protocol's own file, with its own version


def _without_effects(document: Document) -> Document:
    """Version 1 did not say which way a difference pointed."""
    return document | {"groups": [], "differences": {}}


FORMAT = Format("result", SavedResult, migrations=(_without_effects,))


@dataclass(frozen=True)
class LabResult:
    name: str
    protocol: Protocol
    reject: bool | None
    distance: Estimate
    agreement: float | None
    rows: tuple[int, ...]
    settings_tried: int = 1
    groups: tuple[str, ...] = ()  # two, or none beside a reference
    # By label: the second's rate less the first's.
    differences: dict[str, Estimate] = field(default_factory=dict, hash=False)

    def text(self) -> str:
        return FORMAT.text(SavedResult(**vars(self) | {"protocol": json.loads(self.protocol.text())}))

    @classmethod
    def recorded(cls, document: Document) -> "LabResult":
        saved = FORMAT.parse(document)
        distance = saved.distance
        require(0 <= distance.low <= distance.value <= distance.high <= 1, "Its distance is no distance.")
        is_sound = all(-1 <= each.low <= each.value <= each.high <= 1 for each in saved.differences.values())
        require(is_sound and len(saved.groups) in (0, 2), "Its effects are no differences of two rates.")
        entries = structs.asdict(saved)
        entries["protocol"] = Protocol.recorded(saved.protocol)
        return cls(**entries)

    def check_protocol(self, own: Protocol) -> None:
        if self.protocol.fingerprint() != own.fingerprint():
            raise InputError(
                f"{self.name} was judged under protocol {self.protocol.fingerprint()}, and your data under "
                f"{own.fingerprint()}, so the verdicts cannot be compared. Open that result as a protocol, "
                "to test your data in the same way."
            )
