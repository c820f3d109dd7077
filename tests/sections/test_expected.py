"""A column of expected values is the page's reference, and is saved with the counts."""

from dataclasses import replace

import msgspec

from explorer.sections.data.answer import judge
from explorer.simulation import Cache
from explorer.tables import Source
from explorer.workspace.data_file import SavedData
from explorer.workspace.data_settings import DataSettings
from explorer.workspace.experiment import Experiment


def test_it_replaces_a_built_in_reference_and_outlives_its_file(tmp_path):
    path, experiment = tmp_path / "blood.csv", Experiment().edited(property="identity")
    path.write_text("group,observed,expected\na,3000,2500\nb,7000,7500\n")
    settings = DataSettings((Source(path),))
    *_, first = judge(settings, experiment, Cache())
    assert first.analysis.protocol.reference.probabilities == (0.25, 0.75)
    saved = msgspec.json.encode(SavedData.of(replace(settings, snapshot=first.snapshot)))
    path.unlink()
    *_, again = judge(msgspec.json.decode(saved, type=SavedData).settings(tmp_path), experiment, Cache())
    assert again.analysis.protocol.fingerprint() == first.analysis.protocol.fingerprint()
