"""The schema of a saved result."""

from typing import Annotated, Any

from msgspec import Meta, Struct, structs

from explorer.common.documents import Format, require
from explorer.simulation import Estimate

Count = Annotated[int, Meta(ge=1)]


class SavedResult(Struct):
    name: str
    reject: bool | None
    distance: Estimate
    agreement: Annotated[float, Meta(ge=0, le=1)] | None
    rows: tuple[Count, ...]
    settings_tried: Count
    protocol: dict[str, Any]  # as in a protocol's own file, with its own version

    def entries(self) -> dict[str, Any]:
        distance = self.distance
        require(0 <= distance.low <= distance.value <= distance.high <= 1, "Its distance is no distance.")
        return structs.asdict(self)


FORMAT = Format("result", SavedResult, migrations=())
