"""What an edit makes of the work, in the window and in an exported lesson alike."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from explorer.sections import registry
from explorer.workspace.data_reference import REFERENCE_FIELDS
from explorer.workspace.data_settings import OWN_FIELDS, DataSettings
from explorer.workspace.work import Work


def edited(work: Work, asked: Mapping[str, Any], data: DataSettings | None = None) -> Work:
    """Besides settings it takes a `section`, or a `page` for its first."""
    changes, front, data = dict(asked), registry.in_front(work), data or work.data or DataSettings()
    page, section = changes.pop("page", front.page), changes.pop("section", work.section)
    if page != front.page and section == work.section:
        section = registry.offered(page, work.experiment)[0].name
    if registry.SECTIONS[section].data:
        data = replace(data, **{name: changes.pop(name) for name in OWN_FIELDS if name in changes})
        data = replace(data, is_epsilon_chosen=True) if "epsilon" in changes else data
        if reference := {name: changes.pop(name) for name in REFERENCE_FIELDS if name in changes}:
            data = replace(data, reference=data.reference.edited(**reference))
    changed = [name for name in changes if changes[name] != registry.value_of(name, work)]
    cleared = {registry.SETTINGS[name].clears for name in changed if name in registry.SETTINGS}
    own = {name: changes.pop(name) for name in registry.OWN_SETTINGS if name in changes}
    experiment = work.experiment.edited(**changes)
    inquiry = {name: value for name, value in work.inquiry.items() if name not in cleared}
    if experiment != work.experiment:
        inquiry |= {name: 1 for name in inquiry if registry.SETTINGS[name].is_tally}
    return registry.checked(Work(experiment, data, inquiry | own, section))
