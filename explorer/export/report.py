"""The report of a result."""

from explorer.analysis import sentences
from explorer.analysis.comparison import Comparison
from explorer.analysis.plan_wording import proved_errors
from explorer.analysis.result import Result
from explorer.common.table import tag
from explorer.common.words import when, written
from explorer.export.comparison_report import comparison_report
from explorer.export.html import SHOWN_CATEGORIES, Draw, image, page
from explorer.sections.data.verdict import verdict_view
from explorer.workspace.experiment import Experiment

RESIDUALS = (
    "Percentages are of each group. Residuals are adjusted: under the null, each is about standard normal."
)


def report(subject: Result | Comparison, draw: Draw) -> str:
    return comparison_report(subject, draw) if isinstance(subject, Comparison) else _of_verdict(subject, draw)


def _of_verdict(result: Result, draw: Draw) -> str:
    view = verdict_view(result, Experiment())
    standing = sentences.standing(result)
    parts = [
        tag("h1", view.headline),
        when(standing, f"<p>{tag('strong', standing)}</p>"),
        *(tag("p", text) for text in view.detail.split("\n")),
        *(tag("p", f"Note: {note.text}") for note in result.warnings()),
        *(image(chart, draw) for chart in view.charts),
        tag("h2", "The table"),
        result.counts_table().html(SHOWN_CATEGORIES),
        tag("p", f"{RESIDUALS} {sentences.chi_square(result)}"),
        tag("h2", "The test"),
        tag("p", f"{sentences.rows(result)} {sentences.reason(result)}"),
    ]
    if result.pairs:
        parts += [tag("h2", "Each pair of groups"), result.pairs_table().html(len(result.pairs))]
    if result.earlier_looks:
        looks = result.looks_table().html(len(result.earlier_looks) + 1)
        parts += [tag("h2", "The looks under this protocol"), looks]
    parts += [
        tag("h2", "What was read"),
        f"<ul>{''.join(tag('li', line) for line in sentences.what_was_read(result))}</ul>",
        tag("h2", "Methods"),
        tag("blockquote", methods_paragraph(result)),
    ]
    return page(f"Replicable test of {result.tester.property}", parts, result.protocol.text())


def methods_paragraph(result: Result) -> str:
    tester, protocol, statistic = result.tester, result.protocol, result.tester.statistic
    sizes = f"{written(tester.domain.shape)} categories, {sum(result.dataset.rows):,} observations"
    parts = [
        f"We tested {tester.property} ({sizes}) with Replicable Explorer. Distances are in total variation.",
        "All intervals are 95%: Wilson's for rates, recovered from those (MOVER) for differences and ratios"
        + when(result.found.lying_higher, ", DeLong's for the chance of lying higher")
        + ", and from random splits of the sample for the distance.",
    ]
    if statistic.stops_early:
        each = when(len(result.counts) > 1, " per data set")
        parts.append(
            "The test was sequential: its statistic was the observed distance, and it could be looked at any "
            f"number of times, up to {tester.rows:,} observations{each}, with the first verdict standing."
        )
    else:
        parts.append(f"The test had a fixed size, and its statistic was: {statistic.name}.")
    if tester.promised_rho is not None:
        margin = when(tester.margin, f", with a margin of {tester.margin:.3g}")
        parts.append(
            "Following “Replicable Distribution Testing” (arXiv:2507.02814), the threshold was drawn at "
            f"random from a shared seed ({protocol.seed}; protocol {protocol.fingerprint()}), for a "
            f"tolerance of ε = {tester.epsilon:.3g}{margin}. {sentences.promise(result)}"
        )
    if sentences.has_promise(result) and tester.bounds:
        parts.append(f"{proved_errors(tester.bounds)}. The proof covers every distribution.")
    elif sentences.has_promise(result):
        parts.append("Each error rate has the same bound.")
    return " ".join(filter(None, [*parts, sentences.fitting(result), sentences.standing(result)]))
