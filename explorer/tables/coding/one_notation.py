"""Settles how all samples of a variable are written: the reading under which they agree, or else it asks."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import combinations, product
from typing import NamedTuple

import numpy as np

from explorer.common import Floats, InputError
from explorer.common.words import listed, quoted
from explorer.tables.coding.overlap import Overlap, Values, overlap
from explorer.tables.notation import Tally, best_readings, fitting_forms, measured, spread, unit_of
from explorer.tables.values import DAY, MINUTES, SERIAL, Form, Quantity, values_of, written

Readings = dict[Form | None, Floats]  # of one sample; under None, no cell is a value
Forms = tuple[Form | None, ...]  # one for each sample
YEAR = 365.25 * DAY
ZONE = re.compile(r":\d\d(?:[.,]\d+)? ?(?:[AaPp][Mm])? ?([A-Z]{1,4})? ?([-+][\d:]+)?$")
FARTHEST_ZONE = 14 * 3600  # seconds from UTC
FARTHEST_SERIAL = 3 * YEAR  # old spreadsheets start four years later, and Stata sixty


class Notation(NamedTuple):
    forms: Forms
    values: list[Floats]  # of each sample's cells; NaN for a stray word
    question: InputError | None = None  # where a guess would decide


def settle(
    quantity: Quantity, tallies: Sequence[Tally], edges: Sequence[float] = (), are_labels: bool = False
) -> Notation:
    """Any `edges` of bins show the scale too. Labels agree by being equal, and measurements in range."""
    readings = _readings(quantity, tallies, edges)
    groups = _alike(tallies, readings)
    candidates = list(_candidates(groups, readings))
    sample_pairs = list(combinations(range(len(tallies)), 2))
    # Samples that are written alike agree under any one reading, so their overlap proves nothing.
    telling = [not any({*pair} <= {*group} for group in groups) for pair in sample_pairs]

    def values_under(forms: Forms) -> list[Floats]:
        return [own[form] for own, form in zip(readings, forms, strict=True)]

    def overlap_under(forms: Forms, telling: list[bool] = telling) -> Overlap:
        samples = list(map(Values, values_under(forms), (tally.rows for tally in tallies)))
        return overlap(samples, telling, edges, are_labels)

    best, rivals = candidates[0], list[Forms]()
    if len(candidates) > 1:
        overlaps = {forms: overlap_under(forms) for forms in candidates}
        closest = max(overlaps.values(), key=lambda each: each.shared)
        best = next(forms for forms in candidates if not overlaps[forms].differs_from(closest))
        rivals = [forms for forms in candidates if not overlaps[best].rules_out(overlaps[forms])]
    for forms in _deviations(best, groups, readings):
        mixed, alike = (overlap_under(each, [True] * len(telling)) for each in (forms, best))
        if mixed.is_nearly_whole and mixed.differs_from(alike) and mixed.rules_out(alike):
            rivals.append(forms)
    notation = Notation(best, values_under(best))
    question = _on_units(quantity, tallies, notation)
    if rivals and not question:
        question = _on_rival(quantity, tallies, notation, Notation(rivals[0], values_under(rivals[0])))
    if quantity == "date" and not question and _differ_in_zones(tallies):
        question = _on_zones(notation, overlap_under(best, [True] * len(telling)))
    return notation._replace(question=question)


def _readings(quantity: Quantity, tallies: Sequence[Tally], edges: Sequence[float]) -> list[Readings]:
    """For each sample. Some forms come into question only beside samples that are written otherwise."""
    forms = [fitting_forms(tally.cells, quantity, tally.habits) for tally in tallies]
    filled = [tally for tally, own in zip(tallies, forms, strict=True) if own]
    last_year = _last_year(tallies, forms, edges) if quantity == "date" else 0
    readings: list[Readings] = []
    for tally, own in zip(tallies, forms, strict=True):
        if quantity == "date":
            own = [form._replace(last_year=last_year) for form in own]
            if _zones(tally) == {"UTC"} and any(_zones(other) != {"UTC"} for other in filled):
                own = [form._replace(is_local=is_local) for form in own for is_local in (False, True)]
        elif quantity == "time" and own and any(_marks(other) != _marks(tally) for other in filled):
            own = [*own, Form(MINUTES)]
        elif unit_of(tally.cells) == "%" and (edges or any(unit_of(other.cells) != "%" for other in filled)):
            own = [form._replace(unit=unit) for form in own for unit in ("", "%")]
        unread: Readings = {None: values_of(tally.cells, quantity, None)}
        readings.append(dict(best_readings(tally.cells, quantity, own).items()) or unread)
    return readings


def _last_year(tallies: Sequence[Tally], forms: list[list[Form]], edges: Sequence[float]) -> int:
    """Years with two digits lie within fifty of the dates that have four."""
    is_short = [bool(own) and "%y" in own[0].pattern for own in forms]
    known = [np.array(edges, float)]
    for tally, own, has_short_years in zip(tallies, forms, is_short, strict=True):
        if own and any(is_short) and not has_short_years:
            known.append(values_of(spread(tally.cells), "date", own[0]))
    if not len(dates := np.concatenate(known)):
        return Form("").last_year
    return 1970 + 50 + int(np.nanquantile(dates, [0.02, 0.98]).mean() // YEAR)


def _zones(tally: Tally) -> frozenset[str]:
    """ "UTC" stands for any offset from it. Other names are not converted."""
    found = filter(None, map(ZONE.search, spread(tally.cells).to_pylist()))
    return frozenset(
        "UTC" if zone[2] or zone[1] in ("Z", "GMT") else zone[1] for zone in found if any(zone.groups())
    )


def _differ_in_zones(tallies: Sequence[Tally]) -> bool:
    return len({_zones(tally) for tally in tallies if len(tally.cells)}) > 1


def _marks(tally: Tally) -> frozenset[str]:
    return frozenset(
        re.findall(r":\d\d:|[.,/%]", re.sub(r"\d", "0", " ".join(spread(tally.cells).to_pylist())))
    )


def _alike(tallies: Sequence[Tally], readings: list[Readings]) -> list[list[int]]:
    """The samples that take one form: those of one file, and those with the same marks."""
    groups: list[list[int]] = []
    styles = [(_marks(tally), _zones(tally)) for tally in tallies]
    for index, tally in enumerate(tallies):
        for group in groups:
            is_like = any(
                tallies[other].source == tally.source or styles[other] == styles[index] for other in group
            )
            if is_like and _common_forms([*group, index], readings):
                group.append(index)
                break
        else:
            groups.append([index])
    return groups


def _common_forms(group: list[int], readings: list[Readings]) -> list[Form | None]:
    """Of those that give the same values, only the first."""
    forms: list[Form | None] = []
    for form in readings[group[0]]:
        if all(form in readings[index] for index in group) and not any(
            all(_are_equal(readings[index], form, other) for index in group) for other in forms
        ):
            forms.append(form)
    return forms


def _are_equal(readings: Readings, form: Form | None, other: Form | None) -> bool:
    return np.array_equal(readings[form], readings[other], equal_nan=True)


def _candidates(groups: list[list[int]], readings: list[Readings]) -> Iterator[Forms]:
    """The likeliest first."""
    for chosen in product(*(_common_forms(group, readings) for group in groups)):
        by_sample = {index: form for group, form in zip(groups, chosen, strict=True) for index in group}
        yield tuple(by_sample[index] for index in range(len(readings)))


def _deviations(forms: Forms, groups: list[list[int]], readings: list[Readings]) -> Iterator[Forms]:
    """With one sample read unlike those that it resembles."""
    for index in (index for group in groups if len(group) > 1 for index in group):
        for form in readings[index]:
            if not _are_equal(readings[index], form, forms[index]):
                yield *forms[:index], form, *forms[index + 1 :]


def _on_rival(quantity: Quantity, tallies: Sequence[Tally], best: Notation, rival: Notation) -> InputError:
    differing = [
        np.flatnonzero(np.isfinite(a + b) & (a != b)) for a, b in zip(best.values, rival.values, strict=True)
    ]
    index = next((index for index, places in enumerate(differing) if len(places)), 0)
    place, form, other = next(iter(differing[index]), 0), best.forms[index], rival.forms[index]
    assert form and other
    readings = " or ".join(written(each.values[index][place], quantity) for each in (best, rival))
    cause = f"{quoted(tallies[index].cells[place].as_py())} in {tallies[index].name} could be {readings}"
    cause += ", and the answer depends on it."
    if form.pattern == other.pattern or quantity == "time":
        return InputError(f"{cause} Write all samples in one notation.")
    if quantity == "date":
        return InputError(f"{cause} Choose the order of dates, or write them with the year first.", "dates")
    return InputError(f"{cause} Choose the decimal mark, or write all samples with the same one.", "decimal")


def _on_units(quantity: Quantity, tallies: Sequence[Tally], notation: Notation) -> InputError | None:
    """A bare number may have lost its unit, but two units are two scales."""
    units = {unit_of(tally.cells).strip().casefold() for tally in tallies} - {""}
    if quantity == "number" and len(units) > 1:
        return InputError(f"the samples' units differ ({listed(sorted(units))}). Convert them to one.")
    for index, (tally, form) in enumerate(zip(tallies, notation.forms, strict=True)):
        if form and form.pattern == SERIAL:
            others = [values for at, values in enumerate(notation.values) if at != index]
            is_unlike = _gap(notation.values[index], *others) > FARTHEST_SERIAL
        else:
            is_unread = form is None and any(notation.forms)
            is_unlike = is_unread and bool(measured(spread(tally.cells), tally.habits))
        if is_unlike:
            example = quoted(tally.cells[0].as_py())
            cause = f"{tally.name} has values such as {example} beside others' {quantity}s"
            return InputError(f"{cause}. Write all samples in one notation.")
    return None


def _on_zones(notation: Notation, shared: Overlap) -> InputError | None:
    if shared.is_nearly_whole or _gap(*notation.values) > FARTHEST_ZONE:
        return None
    cause = "the samples do not state their time zones alike, and differ by what a zone could explain"
    return InputError(f"{cause}. Give every time its offset from UTC, or none.")


def _gap(values: Floats, *others: Floats) -> float:
    """From the middle of these values to the nearest middle of others."""
    middle, *rest = (np.nanmedian(each) if np.isfinite(each).any() else np.nan for each in (values, *others))
    return min((abs(middle - other) for other in rest if np.isfinite(other)), default=0)
