"""An analysis in words. ρ is an average over seeds, so no sentence here attaches it to one verdict."""

from collections.abc import Sequence

from explorer.analysis.analysis import Analysis
from explorer.analysis.plan_wording import basis, promised, rows_needed
from explorer.common.words import capitalised, counted, number, percent, roughly, when
from explorer.simulation import Estimate
from explorer.testers import RandomThreshold

CLOSE_CALL = 0.8  # an agreement below this leaves another lab a real chance of the other verdict
SHARING_LABS = "Averaged over all seeds, two labs that share the seed and the plan"
MOST_SMALL_CELLS = 0.2  # Cochran's rule


def verdict_word(reject: bool | None) -> str:
    return "No verdict yet" if reject is None else "Reject" if reject else "Accept"


def verdict(analysis: Analysis, rejecting_seeds: float | None, can_reach_epsilon: bool) -> str:
    tester = analysis.tester
    opening = "Replicable verdict" if tester.procedure.replicable else "Verdict of χ²"
    if tester.fitted and tester.procedure.replicable:
        opening = "Verdict"
    if first := analysis.first_verdict:
        then = f"{first.name} ({counted(sum(first.rows), 'row')})"
        return f"{opening}: {verdict_word(first.reject)}. The first verdict stands, from the look at {then}."
    if analysis.verdict is None:
        return f"No verdict yet: if you want one, {_rows_to_go(analysis)}."
    reject = analysis.verdict.reject
    words = f"{opening}: {verdict_word(reject)}" + when(is_close_call(analysis), ", but it is a close call")
    if reject and analysis.pairs:
        differing = sum(bool(pair.verdict and pair.verdict.reject) for pair in analysis.pairs.values())
        words += when(differing, f" (clear in {differing} of the {len(analysis.pairs)} pairs)")
    if not reject and tester.procedure.replicable and not can_reach_epsilon:
        return f"{words}, which is no reassurance here, since no table with these totals lies as far as ε."
    if not reject and tester.procedure.replicable and tester.promised_rho is None:
        words += f", but this test is not sure to find a {tester.kind.finding} as large as ε"
    if rejecting_seeds is None or not isinstance(tester.laws[-1], RandomThreshold):
        return f"{words}."
    return f"{words}. These rows are rejected under {_seeds(rejecting_seeds)}."


def _seeds(share: float) -> str:
    if share in (0, 1):
        return "every seed" if share else "no seed"
    if share < 0.01:
        return "fewer than 1% of seeds"
    return "more than 99% of seeds" if share > 0.99 else f"{share:.0%} of seeds"


def is_close_call(analysis: Analysis) -> bool:
    return analysis.agreement is not None and analysis.agreement < CLOSE_CALL


def _rows_to_go(analysis: Analysis) -> str:
    wanted, have = analysis.look.likely_rows or 0, analysis.dataset.rows
    is_known = analysis.look.statistic is None
    count = "{:,}".format if is_known else roughly
    more = f"{count(wanted - min(have))} more rows"
    if len(have) > 1 and wanted > max(have):
        more = f"{count(wanted)} rows in each data set"
    elif len(have) > 2:
        more = f"{count(wanted)} rows in each of the smaller data sets"
    elif len(have) == 2:
        more += " in the smaller data set"
    return f"this method needs {more}" if is_known else f"about {more} are likely to settle it"


def span(estimate: Estimate) -> str:
    return f"{number(estimate.low, 2)} to {number(estimate.high, 2)}"


def agreement(analysis: Analysis) -> str:
    if analysis.agreement is None:
        return ""
    chance = "over 99%" if analysis.agreement > 0.99 else f"about {analysis.agreement:.0%}"
    tester = analysis.tester
    each = when(len(analysis.counts) > 1, " per data set")
    if tester.statistic.uses_every_row:
        rows = "as many rows"
    elif tester.statistic.stops_early:
        rows = f"the rows that it needs (at most {tester.rows:,}{each})"
    else:
        rows = f"{tester.rows:,} rows{each}"
    lab = f"Another lab with this protocol, this source and {rows}"
    return f"{lab} reaches the same verdict with a chance of {chance}."


def has_promise(analysis: Analysis) -> bool:
    return analysis.tester.promised_rho is not None and analysis.settings_tried == 1


def promise(analysis: Analysis) -> str:
    rho = promised(analysis.tester)
    if rho is None:
        return fitting(analysis) or "This test promises no replicability."
    if not has_promise(analysis):
        return "No replicability is promised for settings that were chosen after seeing a result."
    overall = when(analysis.pairs, " on the overall verdict")
    words = f"{SHARING_LABS} disagree{overall} at most {percent(rho)} of the time ({basis(analysis.tester)})."
    return words + needs_protocol(analysis.guessed)


def fitting(analysis: Analysis) -> str:
    fitted = analysis.tester.fitted
    return when(
        fitted,
        f"With {counted(fitted, 'parameter')} fitted to these rows, χ² loses {counted(fitted, 'degree')} of "
        "freedom, and no replicability is promised: another lab would fit another reference. The intervals "
        "take the reference as fixed.",
    )


def needs_protocol(guessed: Sequence[str]) -> str:
    return when(
        guessed, f" Here {' and '.join(guessed)} came from this data, so the other lab needs this protocol."
    )


def exploratory(settings_tried: int) -> str:
    return (
        f"Exploratory: {settings_tried:,} settings have been tried on this data. One chosen after seeing a "
        "result voids the promise."
    )


def standing(analysis: Analysis) -> str:
    """Whether the settings were chosen before the result was seen, as far as is known."""
    if analysis.settings_tried > 1:
        return exploratory(analysis.settings_tried)
    condition = "whose promise holds only if it was fixed before this data was seen"
    return when(analysis.is_under_protocol, f"Under protocol {analysis.protocol.fingerprint()}, {condition}.")


def reason(analysis: Analysis) -> str:
    """The statistic against its threshold."""
    tester, look, verdict = analysis.tester, analysis.look, analysis.verdict
    if look.statistic is None:
        return ""
    threshold = f"the threshold of {number(look.threshold, 4)} (seed {analysis.protocol.seed})"
    is_greatest = analysis.pairs and not tester.statistic.uses_every_row
    the = "the pairs' greatest" if is_greatest else "the"
    if look.low < look.high:
        ends = f"{number(max(look.low, 0))} and {number(min(look.high, 1))}"
        place = "above" if look.low > look.threshold else "below" if verdict else "on either side of"
        return f"With the most rows, {the} distance would end between {ends}: {place} {threshold}."
    assert verdict
    whose = f"{the} statistic"
    if len(verdict.stages) > 1:
        whose = f"stage {[stage.name for stage in verdict.stages].index(verdict.stage) + 1}'s statistic"
    elif tester.statistic.stops_early:
        whose = f"{the} distance that a lab sees in {tester.rows:,} of these rows, with its noise,"
    above = "above" if verdict.reject else "not above"
    return f"{capitalised(whose)} is {number(verdict.statistic, 4)}, {above} {threshold}."


def rows(analysis: Analysis) -> str:
    tester, sizes = analysis.tester, analysis.dataset.rows
    have = " and ".join(f"{each:,}" for each in sizes)
    if analysis.pairs:
        have = f"{min(sizes):,}" + when(max(sizes) > min(sizes), f" to {max(sizes):,}")
        have = f"{sum(sizes):,}" if tester.statistic.uses_every_row else have
    if tester.statistic.uses_every_row:
        return f"It used all {have} rows."
    surplus = when(min(analysis.dataset.rows) > tester.rows, " The surplus steadies the statistic.")
    return f"The test needs {rows_needed(tester)}; the data has {have}.{surplus}"


def chi_square(analysis: Analysis) -> str:
    value, freedom, p = analysis.chi_square
    words = f"χ² = {number(value, 4)} on {counted(freedom, 'degree')} of freedom, "
    words += f"p = {number(p, 2)}" if p > 1e-300 else "p < 10⁻³⁰⁰"
    if analysis.cramers_v is not None:
        words += f"; Cramér's V = {number(analysis.cramers_v, 2)}"
    small = analysis.share_of_small_cells
    caution = f" That p is unreliable: {small:.0%} of the cells expect fewer than 5 rows."
    return f"{words}.{when(small > MOST_SMALL_CELLS, caution)}"


def what_was_read(analysis: Analysis) -> list[str]:
    lines = []
    for reading in analysis.dataset.readings:
        sheet = when(reading.sheet, f", sheet {reading.sheet}")
        counts = when(reading.count_column, f", counts in {reading.count_column}")
        groups = when(reading.group_column, f", split by {reading.group_column}")
        header = f"header on line {reading.header_line}" if reading.header_line else "no header"
        columns = ", ".join(reading.columns[:4]) + when(len(reading.columns) > 4, "…")
        lines.append(
            f"{reading.name} ({reading.format}{sheet}; {header}): {reading.rows:,} observations of "
            f"{columns}{counts}{groups}; {reading.left_out:,} left out."
        )
    return [*lines, analysis.domain_note.text]
