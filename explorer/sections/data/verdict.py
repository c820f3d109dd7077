"""The Your data page: a verdict and its reasons."""

import numpy as np

from explorer.analysis import finding_words, sentences
from explorer.analysis.crosstab import Crosstab
from explorer.analysis.plan_wording import plan_settings
from explorer.analysis.result import Result
from explorer.charts.chart import Axis, Chart, Dots, Rule, Span, from_zero, named_axis, side_by_side, spanning
from explorer.charts.thresholds import law_ends, law_marks
from explorer.common import words
from explorer.common.labels import OR_MORE
from explorer.common.table import Table
from explorer.common.words import counted, in_a_line, shortened, when
from explorer.sections.data.distances import Row, distance_chart, judged_row
from explorer.sections.view import View
from explorer.simulation.estimates import Estimate
from explorer.testers.results import Verdict
from explorer.workspace.experiment import Experiment

SHOWN_CATEGORIES = 6
SHOWN_GROUPS = 6  # the theme has as many colours
SHOWN_PAIRS = 10
SHOWN_WARNINGS = 2
FARTHEST = 5  # in widths of the threshold's band; a statistic beyond would squeeze the band to a line


def verdict_view(result: Result, experiment: Experiment, details: bool = True) -> View:
    tester, verdict = result.tester, result.verdict
    charts = [shares_chart(result.crosstab), _distance_chart(result, details)]
    if details and verdict and not (tester.statistic.stops_early or result.pairs):
        charts.append(_stage_chart(result, verdict))
    cautions = [sentences.standing(result) if result.settings_tried > 1 else ""]
    cautions.append(when(not details, sentences.fitting(result)))  # the small print has it too
    cautions += [note.text for note in result.warnings()[:SHOWN_WARNINGS]]
    if hidden := result.warnings()[SHOWN_WARNINGS:]:
        cautions.append(f"“What was read” has {counted(len(hidden), 'more note')}.")
    small_print = (sentences.reason, sentences.promise, sentences.chi_square) if details else ()
    judged = f"{result.verdict_in_words()} {sentences.agreement(result)}"
    return View(
        experiment,
        finding_words.contrast(result.found),
        f"{finding_words.meaning(result.found)}\n{judged}".strip(),
        tuple(charts),
        caption=" ".join(filter(None, cautions)),
        table=result.counts_table(),
        second_table=_second_table(result),
        footnote=" ".join(filter(None, (part(result) for part in small_print))),
        parameters=f"{in_a_line(plan_settings(tester))}; seed: {result.protocol.seed}.",
        solved={"rows": tester.rows, "seed": result.protocol.seed} | tester.statistic.constants(),
        status=when(result.settings_tried == 1, sentences.standing(result)),
        tolerance=result.found.tolerance,
        subject=result,
    )


def _second_table(result: Result) -> Table | None:
    if result.earlier_looks:
        return result.looks_table()
    return result.pairs_table() if len(result.pairs) > SHOWN_PAIRS else None


def shares_chart(crosstab: Crosstab, is_narrow: bool = False) -> Chart:
    # Digits, codes and bins have short names, if a bin's takes two lines.
    most = 2 * SHOWN_CATEGORIES + 1
    first = [name for name in crosstab.categories[:most] if not name.startswith("(")]
    are_short = all(len(part) <= 6 for name in first for part in name.removesuffix(OR_MORE).split(" to < "))
    shown = crosstab.most_telling(most if are_short and not is_narrow else SHOWN_CATEGORIES)
    names = tuple(crosstab.categories[i] for i in shown)
    groups = np.sort(np.argsort(-crosstab.totals, kind="stable")[:SHOWN_GROUPS])
    series = []
    for place, group in enumerate(groups):
        label = shortened(crosstab.groups[group], 24) if len(crosstab.groups) > 1 else "Your data"
        series.append((label, f"group {place}" if place else "here", crosstab.shares[group, shown]))
    if len(crosstab.groups) == 1:
        series.append(("Expected", "null", crosstab.null_shares[shown]))
    marks = side_by_side(*series, first=0, names=names)
    title = crosstab.category_title + when(len(groups) > 1, f" by {crosstab.group_title or 'group'}")
    if len(groups) < np.count_nonzero(crosstab.group_rows):
        title += f" (the {len(groups)} largest)"
    some = when(len(shown) < len(crosstab.categories), f": the {len(shown)} that differ most")
    x = named_axis(crosstab.category_title + some, _tick_names(names))
    whose = "each group" if len(groups) > 1 else "the rows"
    y = from_zero(f"Share of {whose}", *(mark.heights for mark in marks), percent=True)
    return Chart(title, x, y, tuple(marks))


def _tick_names(names: tuple[str, ...]) -> list[str]:
    """A bin's takes two lines. The last bin is open and takes one, so “(missing)” has most room below it."""
    ticks = [name.replace(" to < ", "\nto ").replace(OR_MORE, "\nor more") for name in names]
    if len(ticks) > SHOWN_CATEGORIES and ticks[-1].startswith("(") and "\n" not in ticks[-2]:
        ticks[-1] = f"\n{ticks[-1]}"
    return ticks


def _distance_chart(result: Result, details: bool) -> Chart:
    look, tester = result.look, result.tester
    rows, title = [Row("Your data", result.distance)], "How big is the difference?"
    if result.pairs:
        pairs = sorted(result.pairs.items(), key=lambda item: -item[1].distance.value)[:SHOWN_PAIRS]
        rows = [
            judged_row(" – ".join(shortened(name, 14) for name in names), pair.distance, pair.reject)
            for names, pair in pairs
        ]
        title = "Each pair's distance and verdict"
        title += when(len(pairs) < len(result.pairs), f": the top {len(pairs)}")
    elif details and tester.statistic.stops_early and look.statistic is not None:
        ends = Estimate(look.statistic, max(look.low, 0), min(look.high, 1))
        label = "Where it would end" if look.low < look.high else f"As seen in {tester.rows:,} rows"
        rows.append(Row("The test", ends, label, tester.method))
    return distance_chart(title, rows, tester, result.protocol.seed)


def _stage_chart(result: Result, verdict: Verdict) -> Chart:
    index = [stage.name for stage in verdict.stages].index(verdict.stage)
    stage, law = verdict.stages[index], result.tester.laws[index]
    low, high = law_ends(law, stage.threshold)
    low = min(low, 0)
    fits = stage.statistic <= low + FARTHEST * (high - low)
    farthest = stage.statistic if fits else 1.5 * high
    x = spanning(f"Statistic: {words.subscripted(stage.name)}", low, high, farthest, pad=0.14)
    shown = stage.statistic if fits else x.high
    marks, height = law_marks(law)
    label = f"Your data: {words.number(stage.statistic, 4)}" + when(not fits, ", off the scale")
    sides = Span("", "", x.low, stage.threshold, "accept"), Span("", "", stage.threshold, x.high, "reject")
    threshold = Rule(f"This seed: {words.number(stage.threshold, 4)}", "threshold", stage.threshold)
    y = Axis("Density of thresholds", 0, 1.35 * height or 1, ticks=())
    data = Dots(label, "here", np.array([shown]), np.array([0.6 * y.high]), np.zeros(1), "big")
    title = "The test" + when(len(verdict.stages) > 1, f", stage {index + 1}")
    return Chart(title, x, y, (*marks, *sides, threshold, data))
