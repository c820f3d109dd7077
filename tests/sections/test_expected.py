"""A column of expected values is the page's reference, and is saved with the counts."""

from dataclasses import replace

import msgspec

from explorer.tables import Source
from explorer.workspace.data_file import SavedData
from explorer.workspace.data_settings import DataSettings
from explorer.workspace.experiment import Experiment
from tests.jobs import job


def test_it_serves_where_none_is_chosen_and_outlives_its_file(tmp_path):
    path, experiment = tmp_path / "blood.csv", Experiment().edited(property="identity")
    path.write_text("group,observed,expected\na,3000,2500\nb,7000,7500\n")
    settings = DataSettings((Source(path),))
    *_, first = job(experiment, "answer", data=settings)
    assert first.subject.protocol.reference.probabilities == (0.25, 0.75)
    saved = msgspec.json.encode(SavedData.of(replace(settings, snapshot=first.outcome.counts), None))
    path.unlink()
    *_, again = job(experiment, "answer", data=msgspec.json.decode(saved, type=SavedData).settings(tmp_path))
    assert again.subject.protocol.fingerprint() == first.subject.protocol.fingerprint()
