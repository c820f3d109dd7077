"""What a section's view tells of the user's data, beside what it shows."""

from dataclasses import dataclass

from explorer.analysis.labs import LabResult
from explorer.analysis.looks import TakenLook
from explorer.common import InputError, Note
from explorer.tables import Preview, Reading
from explorer.workspace.attempts import Attempt
from explorer.workspace.data_settings import ColumnsSnapshot, Snapshot


@dataclass(frozen=True, eq=False)
class Outcome:
    """As far as the job came."""

    previews: tuple[Preview, ...] = ()
    counts: Snapshot | ColumnsSnapshot | None = None
    readings: tuple[Reading, ...] = ()
    notes: tuple[Note, ...] = ()
    is_stale: bool = False  # the files have changed since their counts were saved
    attempt: Attempt | None = None
    look: TakenLook | None = None
    labs: tuple[LabResult | InputError, ...] = ()  # one for each in the settings
    error: InputError | None = None
