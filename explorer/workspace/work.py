"""All that the window is set to, as one value for undo, saved files and the scenes of lessons."""

from typing import NamedTuple

from explorer.workspace.data_settings import DataSettings
from explorer.workspace.experiment import Experiment
from explorer.workspace.inquiry import USUAL, Inquiry


class Work(NamedTuple):
    experiment: Experiment
    data: DataSettings | None = None  # None: it leaves the Your data page as it is
    inquiry: Inquiry = USUAL
