"""From data to a result: plans for it, or lays it on a protocol's domain."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from explorer.analysis.codebook import Codebook
from explorer.analysis.protocol import Protocol
from explorer.analysis.result import Result
from explorer.common import InputError, Note, Shape
from explorer.common.words import written
from explorer.tables import Dataset, ReadOptions, Reference
from explorer.testers import Labelled, Tester, plan, property_named

OVERPROMISE = 1.2  # a smaller excess may be only the planner's own margin


def planned_analysis(
    dataset: Dataset,
    property: str,
    *,
    seed: int,
    n: Shape = (),
    reference: Reference | None = None,
    options: ReadOptions | None = None,
    **arguments: Any,
) -> Result:
    """Plans for the declared n or, without one, for the labels seen. `arguments` go to `plan`."""
    notes = []
    if dataset.expected and property_named(property).has_reference:
        if reference and reference is not dataset.expected:
            notes.append(
                Note(f"{dataset.expected.name} was not used: the reference is another one.", ("reference",))
            )
        reference = reference or dataset.expected
    origin = (
        f"those of the reference, {reference.name}"
        if reference
        else "as declared"
        if n
        else "the labels seen"
    )
    data = Labelled(dataset.labels, dataset.counts)
    sizes = n or property_named(property).sizes_seen(data, dataset.variable_names)
    tester = plan(property, n=sizes, reference=reference and reference.probabilities, **arguments)
    codebook = Codebook.of(dataset, options or ReadOptions())
    if reference:
        codebook = replace(codebook, labels=((),))  # it has its own
    return _laid_on(dataset, Protocol(tester, seed, reference, codebook=codebook), origin, notes)


def analysis(dataset: Dataset, protocol: Protocol, options: ReadOptions | None = None) -> Result:
    """`options` are those that the user chose, beside the protocol's own."""
    notes = protocol.codebook.differences(dataset, options or ReadOptions()) if protocol.codebook else []
    notes += _unfixed_bins(dataset, protocol)
    try:
        result = _laid_on(dataset, protocol, "from the protocol", [*notes, *_overpromise(protocol.tester)])
    except InputError as error:  # the labels that the protocol lacks are its likely cause
        raise InputError(
            " ".join(note.text for note in (error.note, *notes)), *error.note.settings
        ) from error
    return replace(result, is_fixed_beforehand=True)


def read_under(
    protocol: Protocol | None, reader: Callable[[ReadOptions], Dataset], options: ReadOptions
) -> Dataset:
    if protocol is None:
        return reader(options)
    read = partial(protocol.codebook.read, reader) if protocol.codebook else reader
    dataset = read(options)
    if options.bins is None and _unfixed_bins(dataset, protocol):
        # A protocol that has no edges, and room for every value, takes the values for its categories.
        unbinned = read(replace(options, bins=0))
        sizes = zip(sorted(map(len, unbinned.labels)), sorted(protocol.tester.domain.shape), strict=True)
        if all(seen <= planned for seen, planned in sizes):
            return unbinned
    return dataset


def _laid_on(dataset: Dataset, protocol: Protocol, origin: str, notes: list[Note]) -> Result:
    tester, reference = protocol.tester, protocol.reference or Reference((), ())
    data = tester.kind.align(
        Labelled(dataset.labels, dataset.counts), tester.domain, reference.labels, origin
    )
    names = dataset.variable_names[:: 1 if data.labels[0] is dataset.labels[0] else -1]
    domain_note = Note(f"n = {written(tester.domain.shape)} categories: {origin}.", severity="routine")
    every_note = (*notes, *dataset.notes, *reference.notes, *data.notes)
    return Result(dataset, protocol, domain_note, data.labels, names, data.counts, every_note)


def _unfixed_bins(dataset: Dataset, protocol: Protocol) -> list[Note]:
    fixed = protocol.codebook.bins if protocol.codebook else ()
    if all(bins in fixed for bins in dataset.bins if bins):
        return []
    text = "The protocol does not hold these bins. Labs test the same thing only if all give the same edges."
    return [Note(text, ("bins",))]


def _overpromise(tester: Tester) -> list[Note]:
    """A saved plan is never planned again, so one that the planner would now refuse must be pointed out."""
    if not tester.promised_rho:
        return []
    afforded = tester.search().design(tester.rows, tester.epsilon).rho
    text = (
        f"This protocol promises ρ = {tester.promised_rho:.2g}, but its rows afford only {afforded:.2g}. "
        "Plan again, and share the new protocol."
    )
    return [Note(text)] if afforded > OVERPROMISE * tester.promised_rho else []
