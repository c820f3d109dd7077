"""The job behind each page that shows an experiment."""

from collections.abc import Callable

from explorer.sections.explore.many_runs import explore
from explorer.sections.paper.lower_bound.section import bounds
from explorer.sections.plan.costs import planning
from explorer.sections.view import Job

JOBS: dict[str, Callable[..., Job]] = {"explore": explore, "plan": planning, "bounds": bounds}
