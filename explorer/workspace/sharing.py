"""What a scene keeps of the user's work: the counts that it shows, and no rows, paths or rare labels."""

from dataclasses import replace

from explorer.analysis.protocol import FROM_FILE
from explorer.common import InputError
from explorer.tables import Source
from explorer.tables.rare_labels import unnamed_columns, unnamed_dataset
from explorer.workspace.attempts import on_same_data
from explorer.workspace.data_settings import ColumnsSnapshot, DataSettings, compares_columns
from explorer.workspace.experiment import Experiment
from explorer.workspace.work import Work


def as_scene(work: Work, names_rare_labels: bool) -> Work:
    experiment, data = work.experiment, work.data
    if not (experiment.kind.has_reference and experiment.reference == FROM_FILE):
        reference = Experiment.reference if experiment.reference == FROM_FILE else experiment.reference
        work = work._replace(experiment=replace(experiment, reference=reference, reference_file=None))
    if experiment.page != "data" or data is None:
        return work._replace(data=None)
    work = counts_only(work)
    assert work.data
    if any(source.is_readable for source in work.data.sources):
        raise InputError(
            "A scene holds the data's counts, and there are none yet. Add it once they are shown."
        )
    return work if names_rare_labels else work._replace(data=_unnamed(work.data, experiment))


def counts_only(work: Work) -> Work:
    """Work whose section has no counts stays as it is."""
    data = work.data
    if data is None:
        return work
    is_comparison = compares_columns(work.experiment)
    kept = data.saved_columns(work.inquiry.bins) if is_comparison else data.saved_counts()
    if data.sources and kept is None:
        return work
    sources = tuple(Source(title=source.name) for source in data.sources)
    own = [attempt for attempt in data.attempts if kept and attempt.files == kept.hashes]
    protocol = None if is_comparison else data.protocol
    fingerprint = protocol and protocol.fingerprint()
    bare = replace(
        data,
        sources=sources,
        snapshot=None,
        counted_columns=None,
        protocol=protocol,
        labs=data.labs if protocol else (),
        table_protocol=data.table_protocol if is_comparison else None,
        attempts=tuple(dict.fromkeys(on_same_data(data.attempts, own[-1]) if own else data.attempts)),
        looks=tuple(look for look in data.looks if look.protocol == fingerprint),
    )
    if isinstance(kept, ColumnsSnapshot):
        bare = replace(bare, counted_columns=replace(kept, sources=sources))
    elif kept:
        bare = replace(bare, snapshot=replace(kept, sources=sources))
    return work._replace(data=bare)


def _unnamed(data: DataSettings, experiment: Experiment) -> DataSettings:
    if kept := data.counted_columns:
        return replace(data, counted_columns=replace(kept, tables=unnamed_columns(kept.tables)))
    if snapshot := data.snapshot:
        protocol = data.protocol or snapshot.protocol
        reference = protocol.reference if protocol else experiment.labelled_reference()
        dataset = unnamed_dataset(snapshot.dataset, reference.labels if reference else ())
        dataset = dataset if reference == dataset.expected else replace(dataset, expected=None)
        return replace(data, snapshot=replace(snapshot, dataset=dataset, protocol=None))
    return data
