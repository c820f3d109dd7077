"""The job behind each page that shows an experiment."""

from collections.abc import Callable

from explorer.study.views.bounds import bounds
from explorer.study.views.explore import explore
from explorer.study.views.planning import planning
from explorer.study.views.view import Job

JOBS: dict[str, Callable[..., Job]] = {"explore": explore, "plan": planning, "bounds": bounds}
