"""Asks for n wherever the guess at it would decide the verdict."""

import math
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from explorer.analysis.defaults import MOST_SEQUENTIAL_CELLS, labels_seen, usual_n
from explorer.analysis.result import Result
from explorer.common import InputError
from explorer.common.checks import MAX_CATEGORIES
from explorer.common.words import counted, listed, percent, quoted
from explorer.tables import Dataset

MISSABLE = 10  # rows; two labs of one size, one with as many and one with none, are rarer than 1 in 2,000
RARER = 4  # times than the label of a typical row
LUCK = 2  # standard deviations each way, so that of two labs on either side of a limit, one sees it near

Judge = Callable[[Dataset, str], Result]  # the same question, on other data or by another method


def check_rare_labels(result: Result, judge: Judge) -> None:
    """For a property that needs the exact n."""
    dataset, tester = result.dataset, result.tester
    (counts,), (labels,), (rows,) = dataset.counts, dataset.labels, dataset.rows
    in_another_lab = counts * min(tester.rows / rows, 1)
    typical = counts @ (counts / rows)
    is_rare = (counts > 0) & (in_another_lab < MISSABLE) & (counts * RARER < typical)
    (coding,) = dataset.codings
    if coding.bins:  # only an open end depends on the data
        is_rare &= [label.startswith(("<", "≥")) for label in labels]
    if not is_rare.any() or np.count_nonzero(~is_rare) < 2:
        return
    kept = replace(coding, labels=tuple(labels[index] for index in np.flatnonzero(~is_rare)))
    try:
        without = judge(replace(dataset, codings=(kept,), counts=(counts[~is_rare],)), tester.method)
    except InputError:  # no other lab gets a verdict from so few labels
        return
    if without.reject != result.reject:
        rare = [labels[index] for index in np.flatnonzero(is_rare)]
        raise InputError(
            f"The verdict hangs on {listed(rare, 5)}, with only {int(counts[is_rare].sum()):,} of "
            f"{counted(rows, 'row')}, which another lab could miss. Name what is no category as missing, or "
            f"give the number of categories n: {len(labels):,} if all count.",
            "missing",
            "n",
        )


def check_unseen_labels(result: Result) -> None:
    """Labels that never repeat are no evidence of a difference, nor against one. A distance counts them."""
    tester = result.tester
    if result.reject is not False or tester.statistic.stops_early or not tester.promised_rho:
        return
    for name, seen in zip(result.dataset.variable_names, labels_seen(result.dataset), strict=True):
        if seen.size() > 2 * MAX_CATEGORIES or seen.countless_share() > tester.epsilon / 2:
            share = percent(seen.times[1] * seen.share_per_single)
            raise InputError(
                f"Labels of {quoted(name)} that were seen only once hold {share} of the rows. They could "
                f"hide a {tester.kind.finding}, unless there are few enough others. Give the number of "
                "categories n, seen or not.",
                "n",
            )


def check_method(result: Result, judge: Judge) -> None:
    """For a method that followed from n. Another lab's labels could lie on the other side of the limit."""
    tester, dataset = result.tester, result.dataset
    fewest, most = (math.prod(usual_n(tester.kind, dataset, luck)) for luck in (-LUCK, LUCK))
    if result.reject is None or not fewest <= MOST_SEQUENTIAL_CELLS < most:
        return
    other = judge(dataset, "tuned" if tester.statistic.stops_early else "sequential")
    if other.reject is (not result.reject):
        raise InputError(
            f"With its rare labels, this data lies at the limit of {MOST_SEQUENTIAL_CELLS} cells between the "
            "Sequential and the Tuned method, and they give it different verdicts. Choose the method, or "
            "give the number of categories n.",
            "method",
            "n",
        )
