"""An analysis in words. ρ is an average over seeds, so no sentence here attaches it to one verdict."""

from explorer.analysis.analysis import Analysis
from explorer.analysis.plan_wording import promised, rows_needed
from explorer.common.words import capitalised, counted, named, number, percent, roughly, when
from explorer.simulation import Estimate

CLOSE_CALL = 0.8  # an agreement below this leaves another lab a real chance of the other verdict
MOST_SMALL_CELLS = 0.2  # Cochran's rule


def verdict_word(reject: bool | None) -> str:
    return "No verdict yet" if reject is None else "Reject" if reject else "Accept"


def headline(analysis: Analysis) -> str:
    tester, verdict = analysis.tester, analysis.verdict
    finding, epsilon = tester.kind.finding, f"ε = {number(tester.epsilon)}"
    if len(analysis.variable_names) == 2:
        finding = "dependence between " + " and ".join(map(named, analysis.variable_names))
    if verdict is None:
        return f"No verdict yet: {_rows_to_go(analysis.deciding)}."
    word = verdict_word(verdict.reject) + when(is_close_call(analysis), ", but it is a close call")
    if verdict.reject:
        if analysis.pairs:
            differing = sum(bool(pair.verdict and pair.verdict.reject) for pair in analysis.pairs.values())
            finding = f"difference in {differing} of the {len(analysis.pairs)} pairs of groups"
        above = when(tester.margin, f", above the margin of {number(tester.margin)}")
        may_be_small = when(analysis.distance.low < tester.epsilon, f", which may be below {epsilon}")
        return f"{word}: there is a {finding}{above}{may_be_small}."
    if tester.statistic.uses_every_row:
        return f"{word}: χ² found no significant {finding}."
    if tester.promised_rho is None:
        return f"Accept, but this test is not sure to find a {finding} as large as {epsilon}."
    return f"{word}: found no {finding} as large as {epsilon}."


def is_close_call(analysis: Analysis) -> bool:
    return analysis.agreement is not None and analysis.agreement < CLOSE_CALL


def _rows_to_go(analysis: Analysis) -> str:
    wanted, have = analysis.look.likely_rows or 0, analysis.dataset.rows
    is_known = analysis.look.statistic is None
    count = "{:,}".format if is_known else roughly
    more = f"{count(wanted - min(have))} more rows"
    if len(have) > 1 and wanted > max(have):
        more = f"{count(wanted)} rows in each data set"
    elif len(have) > 1:
        more += " in the smaller data set"
    return f"this method needs {more}" if is_known else f"about {more} are likely to settle it"


def span(estimate: Estimate) -> str:
    return f"{number(estimate.low, 2)} to {number(estimate.high, 2)}"


def size(analysis: Analysis) -> str:
    """How big the difference is."""
    distance, whose = analysis.distance, "The"
    if analysis.pairs:
        whose = "Among the pairs, the greatest"
    return (
        f"{analysis.crosstab.in_words()} {whose} distance is {number(distance.value, 2)} in these rows, "
        f"and in their source {span(distance)} (95% interval)."
    )


def agreement(analysis: Analysis) -> str:
    if analysis.agreement is None:
        return ""
    chance = "over 99%" if analysis.agreement > 0.99 else f"about {analysis.agreement:.0%}"
    return (
        f"Another lab with this protocol and this source reaches the same verdict with a chance of {chance}."
    )


def promise(analysis: Analysis) -> str:
    rho, pairs = promised(analysis.tester), len(analysis.pairs)
    if rho is None:
        return "This test promises no replicability."
    words = f"Averaged over all seeds, two labs disagree at most {percent(rho)} of the time"
    if not pairs:
        return f"{words}."
    return (
        f"{words} on each pair, so on at most {number(pairs * rho, 2)} of the {pairs} pairs on average. To "
        f"hold all of them together to {percent(rho)}, plan for ρ = {number(rho / pairs, 2)}."
    )


def standing(analysis: Analysis) -> str:
    """Whether the settings were chosen before the result was seen, as far as is known."""
    if analysis.settings_tried > 1:
        return (
            f"Exploratory: {analysis.settings_tried:,} settings have been tried on this data. One chosen "
            "after seeing a result voids the promise."
        )
    return when(
        analysis.is_fixed_beforehand, f"Fixed beforehand, in protocol {analysis.protocol.fingerprint()}."
    )


def reason(analysis: Analysis) -> str:
    """The statistic against its threshold."""
    tester, look, verdict = analysis.tester, analysis.look, analysis.verdict
    if look.statistic is None:
        return ""
    threshold = f"the threshold of {number(look.threshold, 4)} (seed {analysis.protocol.seed})"
    if look.low < look.high:
        ends = f"{number(max(look.low, 0))} and {number(min(look.high, 1))}"
        place = "above" if look.low > look.threshold else "below" if verdict else "on either side of"
        words = f"with the most rows, the distance would end between {ends}: {place} {threshold}."
    else:
        assert verdict
        whose = "the statistic"
        if len(verdict.stages) > 1:
            whose = f"stage {[stage.name for stage in verdict.stages].index(verdict.stage) + 1}'s statistic"
        elif tester.statistic.stops_early:
            whose = f"the distance that a lab sees in {tester.rows:,} of these rows, with its noise,"
        words = (
            f"{whose} is {number(verdict.statistic, 4)}, {when(not verdict.reject, 'not ')}above {threshold}."
        )
    pair = " against ".join(map(named, analysis.deciding.dataset.sample_names))
    return f"For {pair}, {words}" if analysis.pairs else capitalised(words)


def rows(analysis: Analysis) -> str:
    tester, have = analysis.tester, " and ".join(f"{each:,}" for each in analysis.dataset.rows)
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
