"""A setting is declared once. Its check, its control in the window and its flag all come from that."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, fields, replace
from functools import cache
from typing import Any

from explorer.common import InputError, checks

Ends = tuple[Any, Any]  # ints, if the setting takes whole numbers
Titles = Mapping[Any, str]  # of each value


@dataclass(frozen=True, eq=False)
class Setting:
    """A number if it has `limits`, a choice if it has `choices` or `offered`, and else a tick or text."""

    title: str
    tip: str
    limits: Ends | None = None
    slider: Ends | Callable[[Any], Ends] | None = None  # even steps from 0, and else logarithmic ones
    choices: Titles | None = None
    offered: Titles | Callable[[Any], Titles] | None = None  # by its control, where that differs
    left_open: str = ""  # what happens without a value, in a few words
    heading: str = ""  # that its control stands under
    flag: str = ""  # where that is not its name
    example: str = ""  # of what to type, if it is typed
    is_list: bool = False
    is_tally: bool = False  # it counts what was drawn from one experiment, and starts again with the next
    clears: str = ""  # a section's own setting that means nothing once this one changes
    name: str = ""
    default: Any = None

    def checked(self, value: Any) -> Any:
        if value is None and (self.default is None or self.left_open):
            return None
        if self.limits:
            return checks.within(value, self.name, self.title, self.limits)
        if self.choices:
            return checks.choice(value, self.name, self.choices)
        if isinstance(self.default, str) and not isinstance(value, str):
            raise InputError(f"{self.title} is {value!r}. Give a name.", self.name)
        return value

    def titles(self, experiment: Any) -> Titles:
        """Of the values that its control offers."""
        return self.offered(experiment) if callable(self.offered) else self.offered or self.choices or {}

    def as_field(self, default: Any, **more: Any) -> Any:
        return field(default=default, metadata={"setting": self}, **more)


def setting(default: Any, title: str, tip: str, **more: Any) -> Any:
    """A field of a `Part`. What is a function in `more` is called with the experiment."""
    return Setting(title, tip, **more).as_field(default)


@dataclass(frozen=True)
class Part:
    """Some settings that belong together, and are checked when it is made."""

    def __post_init__(self) -> None:
        for name, declared in settings_of(type(self)).items():
            object.__setattr__(self, name, declared.checked(getattr(self, name)))


def settings_of(part: Any) -> dict[str, Setting]:
    """Of a dataclass, by their names."""
    return _declared_in(part)


@cache
def _declared_in(part: Any) -> dict[str, Setting]:
    return {
        each.name: replace(each.metadata["setting"], name=each.name, default=each.default)
        for each in fields(part)
        if each.metadata
    }
