"""From what a caller names as the reference to one with labels."""

import re
from os import PathLike
from pathlib import Path
from typing import Any

from explorer.common import InputError
from explorer.common.words import listed, quoted, shortened
from explorer.simulation.truths import references
from explorer.tables import Dataset, Reference
from explorer.testers import PROPERTIES
from explorer.testers.properties.matching import places_in_reference
from explorer.testers.properties.ratios import is_ratio

MOST_SUGGESTED = 8  # labels in a ratio that a message spells out


def file_named(given: Any) -> Path | None:
    """Text names a file if there is one, or if it is no ratio and has a folder or a suffix."""
    if not isinstance(given, str):
        return Path(given) if isinstance(given, PathLike) else None
    is_like_path = not is_ratio(given) and re.search(r"[/\\]|\.[a-zA-Z]\w*$", given)
    try:
        return Path(given) if is_like_path or Path(given).is_file() else None
    except OSError:  # a long ratio is too long for a file's name
        return None


def as_reference(given: Any, n: Any = None, **parameters: Any) -> Reference | None:
    """None for a file too. Only a built-in reference goes by `n` and the `parameters`."""
    is_file = file_named(given)
    name = given if isinstance(given, str) and given in references.REFERENCES and not is_file else None
    parameters = references.checked_parameters(name, parameters)
    if name:
        return built_in(name, n[0] if isinstance(n, list | tuple) and len(n) == 1 else n, **parameters)
    if given is None or is_file:
        return None
    if isinstance(given, Reference):
        return given
    if isinstance(given, str) and not is_ratio(given):
        raise InputError(
            f"The reference {quoted(shortened(given, 40))} is no ratio, and no file has that name. Give a "
            f"file, a ratio such as round:wrinkled = 3:1, or one of: {', '.join(references.REFERENCES)}.",
            "reference",
        )
    identity = PROPERTIES["identity"]
    shares = identity.domain(None, given).reference.tolist()
    labels = identity.reference_labels(given) or references.labels_for("uniform", len(shares))
    return Reference(labels, tuple(shares), name=given.strip() if is_ratio(given) else "as given")


def built_in(name: str, n: int | None, trials: int | None = None, **parameters: Any) -> Reference:
    shares = references.reference(name, n, trials=trials, **parameters).tolist()
    title = references.described(name, len(shares), **parameters)
    return Reference(references.labels_for(name, len(shares)), tuple(shares), name=title)


def check_numbers_meet(reference: Reference, dataset: Dataset) -> None:
    """A reference that only numbers its categories cannot say which of the data's words is which."""
    labels, own = dataset.labels[0], reference.labels
    is_numbered = own[:-1] in (tuple(map(str, range(first, first + len(own) - 1))) for first in (0, 1))
    if not is_numbered or places_in_reference(labels, own).min() < len(own):
        return
    cure = "Choose a reference with the data's labels."
    if len(labels) == len(own) <= MOST_SUGGESTED:
        cure = f"Give each label its share, as in “{':'.join(labels)} = {':'.join('…' * len(own))}”."
    raise InputError(
        f"This reference's labels are {own[0]} to {own[-1]}, and the data has none of them: it has "
        f"{listed(labels, 4)}. {cure}",
        "reference",
    )
