"""The properties and their methods. Everything above this layer reads them from here."""

from typing import Any

from explorer.common import checks
from explorer.testers.properties import algorithm_3, closeness, goldreich, identity, independence, uniformity
from explorer.testers.properties.algorithm_2 import design as algorithm_2
from explorer.testers.properties.base import Property
from explorer.testers.properties.sequential import design as sequential

METHODS = (
    *(closeness.TUNED, algorithm_3.PAPER, closeness.CLASSICAL),
    *(uniformity.TUNED, uniformity.PAPER, uniformity.CLASSICAL),
    *(identity.TUNED, goldreich.PAPER, identity.CLASSICAL),
    *(independence.TUNED, algorithm_2.PAPER, independence.CLASSICAL),
    *sequential.METHODS,
)
PROPERTIES: dict[str, Property] = {
    kind.name: kind(METHODS)
    for kind in (closeness.Closeness, uniformity.Uniformity, identity.Identity, independence.Independence)
}
METHOD_TITLES = {method.name: method.title for method in METHODS}
OPTIONS = {option.name: option for method in METHODS for option in method.options}


def property_named(name: Any) -> Property:
    return PROPERTIES[checks.choice(name, "property", PROPERTIES)]
