"""The job behind each page that shows an experiment."""

from collections.abc import Callable

from explorer.views.bounds.page import bounds
from explorer.views.explore.page import explore
from explorer.views.plan.page import planning
from explorer.views.view import Job

JOBS: dict[str, Callable[..., Job]] = {"explore": explore, "plan": planning, "bounds": bounds}
