"""From data to a result: plans for it, or lays it on a protocol's domain."""

import math
from dataclasses import replace
from typing import Any

from explorer.analysis import guessed_n
from explorer.analysis.codebook import Codebook, Reader
from explorer.analysis.defaults import usual_method, usual_n, usual_seed
from explorer.analysis.protocol import Protocol
from explorer.analysis.result import Result
from explorer.common import InputError, Note, Shape
from explorer.common.checks import MAX_CATEGORIES
from explorer.common.words import when, written
from explorer.tables import Dataset, ReadOptions, Reference
from explorer.tables.coding.coding import Coding
from explorer.testers import Labelled, Tester, plan, property_named


def planned_analysis(
    dataset: Dataset,
    property: str,
    *,
    seed: int | None = None,
    n: Shape = (),
    method: str | None = None,
    reference: Reference | None = None,
    options: ReadOptions | None = None,
    fitted: int = 0,
    **asked: Any,
) -> Result:
    """What is left out of `seed`, `n` and `method` takes its default. `asked` goes to `plan`."""
    kind, options, notes = property_named(property), options or ReadOptions(), []
    if dataset.expected and kind.has_reference:
        if reference and reference is not dataset.expected:
            notes.append(
                Note(f"{dataset.expected.name} was not used: the reference is another one.", ("reference",))
            )
        reference = reference or dataset.expected
    seed = usual_seed(kind, dataset) if seed is None else seed
    probabilities = reference.probabilities if reference else None
    is_n_guessed = not (n or kind.has_reference)
    if is_n_guessed:
        kind.check_labels_give_n(Labelled(dataset.labels, dataset.counts), dataset.variable_names)

    def judge(data: Dataset, method: str | None) -> Result:
        sizes = usual_n(kind, data) if is_n_guessed else n or None
        method = method or usual_method(math.prod(kind.domain(sizes, probabilities).shape), asked)
        groups = max(len(data.counts), 2)
        tester = plan(property, groups, n=sizes, reference=probabilities, method=method, **asked)
        tester = tester.with_fitted(fitted)
        codebook = Codebook.of(data, options, lists_labels=not reference)  # which has its own
        origin = _origin_of_n(data, tester, reference, is_n_guessed)
        return _laid_on(data, Protocol(tester, seed, reference, codebook=codebook), origin, notes)

    result = replace(judge(dataset, method), guessed=_guessed(dataset, options, is_n_guessed))
    if is_n_guessed and kind.needs_exact_n:
        guessed_n.check_rare_labels(result, judge)
    elif is_n_guessed:
        guessed_n.check_unseen_labels(result)
        if not method and usual_method(0, asked) != usual_method(MAX_CATEGORIES, asked):
            guessed_n.check_method(result, judge)
    return result


def _origin_of_n(dataset: Dataset, tester: Tester, reference: Reference | None, is_guessed: bool) -> str:
    if reference:
        return f"those of the reference, {reference.name}"
    if not is_guessed:
        return "as declared"
    is_estimated = math.prod(tester.domain.shape) > max(math.prod(map(len, dataset.labels)), 2)
    return "the labels seen" + when(is_estimated, ", and room for unseen ones")


def _guessed(dataset: Dataset, options: ReadOptions, is_n_guessed: bool) -> tuple[str, ...]:
    """In words, what another lab could get otherwise from its own data."""
    bins_given = 1 if isinstance(options.bins, str) else 0
    are_bins_guessed = sum(bool(coding.bins) for coding in dataset.codings) > bins_given
    return ("n",) * is_n_guessed + ("the bins",) * are_bins_guessed


def analysis(dataset: Dataset, protocol: Protocol, options: ReadOptions | None = None) -> Result:
    """`options` are those that the user chose, beside the protocol's own."""
    options, n = options or ReadOptions(), protocol.tester.domain.shape
    notes = protocol.codebook.differences(dataset, options, n) if protocol.codebook else []
    notes += _unfixed_bins(dataset, protocol)
    try:
        result = _laid_on(dataset, protocol, "from the protocol", notes)
    except InputError as error:  # the labels that the protocol lacks are its likely cause
        raise InputError(
            " ".join(note.text for note in (error.note, *notes)), *error.note.settings
        ) from error
    return replace(result, is_under_protocol=True)


def read_under(protocol: Protocol | None, reader: Reader, options: ReadOptions) -> Dataset:
    if protocol is None:
        return reader(options, ())
    codebook, reference = protocol.codebook, protocol.reference
    if codebook:
        codings = with_labels_of(reference, codebook.codings[0]) or codebook.codings
        return replace(codebook, codings=codings).read(reader, options)
    dataset = reader(options, with_labels_of(reference))
    if options.bins is None and _unfixed_bins(dataset, protocol):
        # A protocol that has no edges, and room for every value, takes the values for its categories.
        unbinned = reader(replace(options, bins=0), ())
        sizes = zip(sorted(map(len, unbinned.labels)), sorted(protocol.tester.domain.shape), strict=True)
        if all(seen <= planned for seen, planned in sizes):
            return unbinned
    return dataset


def with_labels_of(reference: Reference | None, coding: Coding | None = None) -> tuple[Coding, ...]:
    """What a reference settles of the reading: its labels are categories, even one such as NA."""
    return (replace(coding or Coding(""), labels=reference.labels),) if reference else ()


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
    fixed = [coding.bins for coding in protocol.codebook.codings] if protocol.codebook else []
    if all(coding.bins in fixed for coding in dataset.codings if coding.bins):
        return []
    text = "The protocol does not hold these bins. Labs test the same thing only if all give the same edges."
    return [Note(text, ("bins",))]
