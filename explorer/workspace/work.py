"""All that the window is set to, as one value for undo, saved files and the scenes of lessons."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from explorer.workspace.data_settings import DataSettings
from explorer.workspace.experiment import Experiment


@dataclass(frozen=True)
class Work:
    experiment: Experiment
    data: DataSettings | None = None  # None: it leaves the Your data page as it is
    # Those of the sections' own settings that were set.
    inquiry: Mapping[str, Any] = field(default_factory=dict)
    section: str = field(default="many-runs", compare=False)  # the name of the one in front
