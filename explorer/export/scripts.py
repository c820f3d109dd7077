"""Copy as Python: short scripts on the public API that give the numbers on screen."""

from dataclasses import replace
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np

from explorer.analysis.analysis import Analysis
from explorer.analysis.compare import READING
from explorer.analysis.comparison import Comparison
from explorer.analysis.protocol import FROM_FILE
from explorer.lower_bounds.instances import HardInstance
from explorer.sections.explore.sweep import Swept
from explorer.sections.view import Simulated, View
from explorer.simulation.calibration import CALIBRATED
from explorer.tables.source import ReadOptions
from explorer.testers import RandomThreshold, Tester
from explorer.workspace.experiment import Experiment
from explorer.workspace.truth_settings import OWN

IN_CODEBOOK = "columns", "group_column", "groups", "missing", "count_missing"


def script(view: View, saved_as: Path | None) -> str:
    """`saved_as` is the open experiment's file or, for a verdict, the protocol's."""
    match view.subject:
        case Analysis() as analysis:
            return _for_verdict(analysis, saved_as)
        case Comparison() as report:
            return _for_comparison(report)
        case (HardInstance() as instance, nearby):
            return _for_instance(instance, nearby)
        case Swept() as swept:
            return _for_sweep(view.experiment, swept)
        case Simulated() as shown:
            return _for_simulation(_planned(view.experiment, shown.calibrated), shown, saved_as)
    tester = _tester(_planned(view.experiment, view.subject), saved_as)
    return _script(tester, "print(tester.rows, tester.epsilon, tester.promised_rho)")


def _planned(experiment: Experiment, tester: Tester | None) -> Experiment:
    """A loaded statistic may not run in this process, so its plan is the one that the view came with."""
    return replace(experiment, saved_tester=tester) if experiment.procedure.calibrated else experiment


def _for_simulation(experiment: Experiment, shown: Simulated, saved_as: Path | None) -> str:
    if experiment.family == OWN:
        truth = repr([each.tolist() for each in experiment.truth])
    else:
        marginals = {"marginals": experiment.marginals} if experiment.has_marginals else {}
        arguments = repr(experiment.family), "tester", repr(experiment.true_distance)
        truth = _call("family", *arguments, **marginals)
    return _script(
        _tester(experiment, saved_as),
        f"rival = {_plan(experiment, shown.rival)}",
        f"truth = {truth}",
        f"for each, count in (tester, {shown.runs}), (rival, {shown.rival_runs}):",
        f"    runs = {_call('simulate', 'each', '*truth', 'runs=count', seed=experiment.seed)}",
        '    for name, rate in ("disagreement", runs.disagreement), ("rejection", runs.rejection):',
        '        print(f"{each.method} {name}: {rate.value:.1%} ({100 * rate.low:.1f}–{rate.high:.1%})")',
    )


def _for_sweep(experiment: Experiment, swept: Swept) -> str:
    if experiment.has_own_law or experiment.family == OWN or experiment.statistic:
        return "# A drawn law or truth, or a loaded statistic, has no script here. Save the CSV.\n"
    settings = experiment.plan_arguments() | {"n": experiment.planned.n}
    if experiment.kind.has_reference:
        own = experiment.reference_from_file
        settings["reference"] = list(own.probabilities) if own else experiment.reference
        both = {"chance": experiment.chance, "mean": experiment.mean}
        settings |= both if "reference" in swept.axes else experiment.reference_parameters
    if swept.distance is not None or "distance" in swept.axes:
        names = "family", "runs", "seed", *(["marginals"] if experiment.has_marginals else [])
        settings |= {name: getattr(experiment, name) for name in names} | {"distance": swept.distance}
    axes = dict(swept.axes)
    if (opened := experiment.reference_file) and "reference" in axes:
        shares = list(opened.probabilities)
        axes["reference"] = [shares if name == FROM_FILE else name for name in axes["reference"]]
    if experiment.solve_for in axes and experiment.solve_for != "rows":
        settings.pop("rows")
    if axes.keys() & {"n1", "n2"}:
        sizes = (axes.pop(name, [getattr(experiment, name)]) for name in ("n1", "n2"))
        axes["n"] = list(product(*sizes))
    fixed = {name: value for name, value in settings.items() if name not in axes}
    return _script(f"table = {_call('sweep', repr(experiment.property), **fixed, **axes)}", "print(table)")


def _for_comparison(report: Comparison) -> str:
    protocol, book = report.protocol, report.protocol.codebook
    settings = {name: getattr(protocol, name) for name in ("epsilon", "rho", "margin", "seed")}
    for name in (*READING, "bins"):
        value = getattr(book if name in IN_CODEBOOK else report.tables.options, name)
        if value != getattr(ReadOptions, name):
            settings[name] = value
    tables = ['"table.csv"'] if book.group_column else list(map(repr, report.tables.names))
    return _script("# Give the files' whole paths.", f"print({_call('compare', *tables, **settings)})")


def _for_instance(instance: HardInstance, nearby: float) -> str:
    values = {name: getattr(instance, name) for name in ("n", "m", "epsilon", "xi")}
    hard = _call("hard_instance", repr(instance.property), **values)
    return _script(f"hard = {hard}", f"print(hard.spectral_gap, hard.information({nearby!r}))")


def _for_verdict(analysis: Analysis, protocol_file: Path | None) -> str:
    protocol = analysis.protocol
    tester, first = protocol.tester, analysis.counts[0]
    arguments: dict[str, Any] = {name: getattr(tester, name) for name in ("epsilon", "rho", "method")}
    domain = {"reference": list(protocol.reference.probabilities)} if protocol.reference else {"n": tester.n}
    arguments |= domain | dict(tester.options)
    if analysis.pairs:  # they take more rows than two groups
        arguments["rows"] = tester.rows
    if tester.fitted and protocol.reference:  # which only `analyse` takes
        labels = protocol.reference.labels
        arguments["reference"] = dict(zip(labels, protocol.reference.probabilities, strict=True))
        counts = {label: int(count) for label, count in zip(analysis.labels[0], first, strict=True) if count}
        arguments |= {"rows": tester.rows, "fitted": tester.fitted, "seed": protocol.seed}
        return _script(
            f"counts = {counts!r}", f"print({_call('analyse', repr('identity'), 'counts', **arguments)})"
        )
    made = _loaded(protocol_file) if protocol_file else _call("plan", repr(tester.property), **arguments)
    if first.ndim == 2:
        cells = first.data.tolist(), (first.row.tolist(), first.col.tolist())
        data = ["from scipy.sparse import coo_array", f"counts = [coo_array({cells!r})]"]
    else:
        data = [f"counts = {[each.tolist() for each in analysis.counts]!r}"]
    return _script(
        f"tester = {made}",
        *data,
        f"print(tester.{'test' if analysis.verdict else 'look'}(*counts, seed={protocol.seed}))",
    )


def _tester(experiment: Experiment, saved_as: Path | None) -> str:
    made, law = _planned_tester(experiment, saved_as), experiment.tester.laws[-1]
    if not experiment.has_own_law:
        return made
    if not isinstance(law, RandomThreshold):
        return f"{made}\ntester = tester.with_threshold({experiment.tester.fixed_threshold!r})"
    bars = np.diff(law.levels).tolist(), list(law.knots)
    own = f"scipy.stats.rv_histogram({bars!r}, density=False)"
    return f"import scipy.stats\n\n{made}\ntester = tester.with_threshold({own})"


def _planned_tester(experiment: Experiment, saved_as: Path | None) -> str:
    saved, arguments = experiment.saved_tester, experiment.plan_arguments()
    if experiment.procedure.calibrated and experiment.statistic:
        function = f"runpy.run_path({experiment.statistic.path!r})['statistic']"
        made = _plan(experiment, arguments, "statistic=statistic")
        return f"import runpy\n\nstatistic = {function}\ntester = {made}  # {CALIBRATED}, and no others"
    if saved and saved_as and not _alike(saved, experiment.plan(**arguments)):
        return f"tester = {_loaded(saved_as)}  # as it was planned when the file was saved"
    return f"tester = {_plan(experiment, arguments)}"


def _alike(first: Tester, second: Tester) -> bool:
    return first.rows == second.rows and np.allclose(first.thresholds(0), second.thresholds(0), 1e-9)


def _loaded(path: Path) -> str:
    return f"explorer.load({str(path)!r}).tester"


def _plan(experiment: Experiment, arguments: dict[str, Any], *code: str) -> str:
    domain = f"n={experiment.tester.n!r}"
    if experiment.kind.has_reference:
        arguments_of_reference = repr(experiment.reference), repr(experiment.n)
        domain = f"reference={_call('reference', *arguments_of_reference, **experiment.reference_parameters)}"
        if experiment.reference == FROM_FILE and experiment.reference_file:
            domain = f"reference={list(experiment.reference_file.probabilities)!r}"
    return _call("plan", repr(experiment.property), domain, *code, **arguments)


def _call(function: str, *code: str, **values: Any) -> str:
    keywords = [f"{name}={value!r}" for name, value in values.items()]
    return f"explorer.{function}({', '.join([*code, *keywords])})"


def _script(*lines: str) -> str:
    return "\n".join(["import explorer", "", *lines, ""])
