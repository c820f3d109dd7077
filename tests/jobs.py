"""Runs a section's job without the window."""

from explorer.sections.registry import SECTIONS
from explorer.simulation import Cache
from explorer.workspace.work import Work


def job(experiment, section="many-runs", cache=None, data=None, **inquiry):
    return SECTIONS[section].job(Work(experiment, data, inquiry, section), cache or Cache())
