"""Every section, in the order of the tabs. A new one is a module and a line here."""

from dataclasses import replace
from typing import Any

from explorer.common import checks
from explorer.common.settings import settings_of
from explorer.sections.data import all_columns, answer, labs
from explorer.sections.explore import many_runs, stopping, sweep, threshold, two_labs, what_if
from explorer.sections.paper.algorithms import section as algorithms
from explorer.sections.paper.lower_bound import section as lower_bound
from explorer.sections.paper.results import section as results
from explorer.sections.plan import costs, guarantee, rows_map
from explorer.sections.section import Section
from explorer.simulation.truths.references import TRIALS
from explorer.workspace.experiment import Experiment
from explorer.workspace.work import Work

_MODULES: tuple[Any, ...] = (
    *(many_runs, two_labs, threshold, what_if, sweep, stopping),
    *(costs, rows_map, guarantee),
    *(results, algorithms, lower_bound),
    *(answer, all_columns, labs),
)
SECTIONS: dict[str, Section] = {module.SECTION.name: module.SECTION for module in _MODULES}
OWN_SETTINGS = {name: own for each in SECTIONS.values() for name, own in settings_of(each.settings).items()}
SETTINGS = settings_of(Experiment) | {"trials": TRIALS} | OWN_SETTINGS


def offered(page: str, experiment: Experiment) -> list[Section]:
    return [each for each in SECTIONS.values() if each.page == page and each.is_offered(experiment)]


def in_front(work: Work) -> Section:
    """The first of its page, while the settings do not offer the one that was chosen."""
    chosen = SECTIONS[work.section]
    return chosen if chosen.is_offered(work.experiment) else offered(chosen.page, work.experiment)[0]


def value_of(name: str, work: Work) -> Any:
    if name in OWN_SETTINGS:
        return work.inquiry.get(name, OWN_SETTINGS[name].default)
    return getattr(work.experiment, name)


def checked(work: Work) -> Work:
    """With only those of the sections' own settings that are not at their defaults."""
    values = {name: own.checked(value_of(name, work)) for name, own in OWN_SETTINGS.items()}
    inquiry = {name: value for name, value in values.items() if value != OWN_SETTINGS[name].default}
    checks.choice(work.section, "section", SECTIONS)
    return replace(work, inquiry=inquiry)
