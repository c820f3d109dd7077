"""The schema of a saved comparison protocol."""

from typing import Annotated, Any

from msgspec import Meta, Struct, structs

from explorer.analysis.saved_plan import SavedPlan, Share
from explorer.common.documents import Document, Format, require
from explorer.tables.coding.coding import Coding


class SavedComparison(Struct):
    epsilon: Share
    rho: Share
    margin: float
    seed: Annotated[int, Meta(ge=0)]
    columns: tuple[str, ...]
    missing: tuple[str, ...]
    group_column: str | None
    groups: tuple[str, ...]
    codings: tuple[Coding, ...]
    testers: tuple[SavedPlan, ...]


FORMAT = Format("comparison", SavedComparison, migrations=())


def text(entries: dict[str, Any]) -> str:
    entries = entries | {"testers": tuple(map(SavedPlan.of, entries["testers"]))}
    return FORMAT.text(SavedComparison(**entries))


def entries(document: Document) -> dict[str, Any]:
    saved = FORMAT.parse(document)
    testers = tuple(each.tester(None) for each in saved.testers)
    asked = "closeness", "sequential", saved.epsilon, saved.rho, saved.margin
    sizes = {
        each.n
        for each in testers
        if (each.property, each.method, each.epsilon, each.rho, each.margin) == asked
    }
    require(
        all(each.skipped or len(each.categories) in sizes for each in saved.codings),
        "Its plans do not fit its columns.",
    )
    return structs.asdict(saved) | {"testers": testers}
