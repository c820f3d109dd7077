"""One lab's result as other labs see it: the protocol, the verdict and the distance, and no rows of data."""

import json
from dataclasses import dataclass

from explorer.analysis.protocol import Protocol
from explorer.common import InputError
from explorer.common.documents import Document
from explorer.simulation import Estimate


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
        from explorer.analysis.lab_file import FORMAT, SavedResult

        return FORMAT.text(SavedResult(**vars(self) | {"protocol": json.loads(self.protocol.text())}))

    @classmethod
    def recorded(cls, document: Document) -> "LabResult":
        from explorer.analysis.lab_file import FORMAT

        entries = FORMAT.parse(document).entries()
        return cls(**entries | {"protocol": Protocol.recorded(entries["protocol"])})

    def check_protocol(self, own: Protocol) -> None:
        if self.protocol.fingerprint() != own.fingerprint():
            raise InputError(
                f"{self.name} was judged under protocol {self.protocol.fingerprint()}, and your data under "
                f"{own.fingerprint()}, so the verdicts cannot be compared. Open that result as a protocol, "
                "to test your data in the same way."
            )
