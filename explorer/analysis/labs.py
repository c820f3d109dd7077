"""One lab's result as other labs see it: the protocol, the verdict and the distance, and no rows of data."""

import json
from dataclasses import dataclass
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
    protocol: Document  # as in a protocol's own file, with its own version


FORMAT = Format("result", SavedResult, migrations=())


@dataclass(frozen=True)
class LabResult:
    name: str
    protocol: Protocol
    reject: bool | None
    distance: Estimate
    agreement: float | None
    rows: tuple[int, ...]
    settings_tried: int = 1

    def text(self) -> str:
        return FORMAT.text(SavedResult(**vars(self) | {"protocol": json.loads(self.protocol.text())}))

    @classmethod
    def recorded(cls, document: Document) -> "LabResult":
        saved = FORMAT.parse(document)
        distance = saved.distance
        require(0 <= distance.low <= distance.value <= distance.high <= 1, "Its distance is no distance.")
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
