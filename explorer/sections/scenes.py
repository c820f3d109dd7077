"""What a scene keeps of the user's work: the counts that it shows, and no rows, paths or rare labels."""

from dataclasses import replace
from typing import Any

from explorer.analysis.protocol import FROM_FILE
from explorer.common import InputError
from explorer.sections.registry import in_front
from explorer.tables import Source
from explorer.tables.rare_labels import unnamed_columns, unnamed_dataset
from explorer.workspace.attempts import on_same_data
from explorer.workspace.data_reference import DataReference
from explorer.workspace.data_settings import DataSettings
from explorer.workspace.experiment import Experiment
from explorer.workspace.resources import data_credit
from explorer.workspace.work import Work


def credit_of(work: Work | None) -> str:
    if work is None:
        return ""
    return data_credit(work) if in_front(work).data else work.experiment.credit


def as_scene(work: Work, names_rare_labels: bool) -> Work:
    experiment, data = work.experiment, work.data
    if not (experiment.kind.has_reference and experiment.reference == FROM_FILE):
        reference = Experiment.reference if experiment.reference == FROM_FILE else experiment.reference
        work = replace(work, experiment=replace(experiment, reference=reference, reference_file=None))
    if in_front(work).data is None or data is None:
        return replace(work, data=None)
    work = replace(work, experiment=replace(work.experiment, credit=data_credit(work)))
    own = data.reference.without_unused_file() if experiment.kind.has_reference else DataReference()
    work = counts_only(replace(work, data=replace(data, reference=own)))
    assert work.data
    if any(source.is_readable for source in work.data.sources):
        raise InputError(
            "A scene holds the data's counts, and there are none yet. Add it once they are shown."
        )
    return work if names_rare_labels else replace(work, data=_unnamed(work.data))


def counts_only(work: Work) -> Work:
    """Work whose section has no counts stays as it is."""
    data, use = work.data, in_front(work).data
    kept = use.saved_counts(work) if use else None
    if data is None or use is None or (data.sources and kept is None):
        return work
    sources = tuple(Source(title=source.name) for source in data.sources)
    own = [attempt for attempt in data.attempts if kept and attempt.files == kept.hashes]
    emptied: dict[str, Any] = dict.fromkeys(("snapshot", "counted_columns", "protocol", "table_protocol"))
    emptied[use.protocol] = getattr(data, use.protocol)
    emptied[use.counts] = kept and replace(kept, sources=sources)
    data = replace(data, sources=sources, **emptied)
    fingerprint = data.protocol and data.protocol.fingerprint()
    data = replace(
        data,
        labs=data.labs if data.protocol else (),
        attempts=tuple(dict.fromkeys(on_same_data(data.attempts, own[-1]))) if own else (),
        looks=tuple(look for look in data.looks if look.protocol == fingerprint),
    )
    return replace(work, data=data)


def _unnamed(data: DataSettings) -> DataSettings:
    data = replace(data, options=replace(data.options, where=()))  # a filter's values may name somebody
    if kept := data.counted_columns:
        kept = replace(kept, options=replace(kept.options, where=()))
        return replace(data, counted_columns=replace(kept, tables=unnamed_columns(kept.tables)))
    if snapshot := data.snapshot:
        snapshot = replace(snapshot, options=replace(snapshot.options, where=()))
        protocol = data.protocol or snapshot.protocol
        reference = protocol.reference if protocol else data.reference.reference_file
        dataset = unnamed_dataset(snapshot.dataset, reference.labels if reference else ())
        dataset = dataset if reference == dataset.expected else replace(dataset, expected=None)
        return replace(data, snapshot=replace(snapshot, dataset=dataset, protocol=None))
    return data
