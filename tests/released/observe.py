"""What a release gives through its public names alone, as plain JSON values.

To record a release, run `python -m tests.released.observe FOLDER` with that release installed. Save some
experiments from its window into the folder first, named experiment-*.json.
"""

import contextlib
import dataclasses
import inspect
import io
import json
import re
import sys
import tempfile
from pathlib import Path

import numpy as np

import explorer
from explorer.cli import main

DOMAINS = {
    "closeness": {"n": 12},
    "uniformity": {"n": 12},
    "identity": {"reference": np.arange(12, 0, -1) / 78},
    "independence": {"n": (4, 3)},
}
SHARES = np.array([9, 14, 6, 11, 5, 10, 8, 7, 12, 4, 9, 5]) / 100
SEED = 7


def names():
    """Each public name with its parameters and, for a class, its members with theirs."""

    def parameters(function):
        return [
            [each.name, each.kind.name, None if each.default is each.empty else repr(each.default)]
            for each in inspect.signature(function).parameters.values()
        ]

    described = {"InputError.field": []}
    assert explorer.InputError("text", "n").field == "n"
    for name in explorer.__all__:
        value = getattr(explorer, name)
        described[name] = parameters(value)
        members = vars(value) if inspect.isclass(value) else {}
        for member in members.keys() | getattr(value, "__dataclass_fields__", {}).keys():
            if not member.startswith("_"):
                held = getattr(value, member, None)
                described[f"{name}.{member}"] = (
                    parameters(held) if inspect.isroutine(held) and callable(held) else []
                )
    return dict(sorted(described.items()))


def printed(*arguments):
    with contextlib.redirect_stdout(io.StringIO()) as output, contextlib.suppress(SystemExit):
        main([str(each) for each in arguments])
    return output.getvalue()


def command_line():
    """Each command's flags, the keys of its JSON, and the examples' names."""
    words = {
        f"{command} flags": sorted(set(re.findall(r"--[a-z-]*[a-z]", printed(command, "--help"))))
        for command in ("plan", "test", "render")
    }
    with tempfile.TemporaryDirectory() as folder:
        data, protocol = Path(folder) / "data.csv", Path(folder) / "protocol.json"
        data.write_text("label,count\na,900\nb,700\n")
        planned = printed(
            *["plan", "uniformity", "--n", "2", "--epsilon", "0.3", "--rho", "0.2", "--json", "--save"],
            protocol,
        )
        tested = json.loads(printed("test", "--protocol", protocol, data, "--json"))
    return words | {
        "plan keys": sorted(json.loads(planned)),
        "test keys": sorted(tested),
        "chi_square keys": sorted(tested["chi_square"]),
        "stage keys": sorted(tested["stages"][0]),
        "examples": printed("render", "--list").split(),
    }


def planned(name, method):
    return explorer.plan(name, epsilon=0.3, rho=0.2, method=method, **DOMAINS[name])


def counts(tester, rows):
    """Made without chance, so that they are the same under any NumPy."""
    first = np.floor(SHARES * rows).astype(int)
    first[0] += rows - first.sum()
    if tester.property == "closeness":
        return [first, first[::-1]]
    return [first.reshape(tester.n)]


def verdicts(protocol):
    """At the planned rows, and with a surplus."""
    tester = protocol.tester
    return [
        dataclasses.asdict(protocol.test(*counts(tester, rows)))
        for rows in (tester.rows, 2 * tester.rows + 1)
    ]


def simulated(tester, truth, seed):
    runs = explorer.simulate(tester, *truth, runs=12, seed=seed)
    return {"statistics": runs.statistics.tolist(), "disagreement": runs.disagreement.value}


def method_numbers(name, method):
    tester = planned(name, method)
    truth = explorer.family("diagonal" if name == "independence" else "half", tester, 0.2)
    plan = {"rows": tester.rows, "promised_rho": tester.promised_rho, "thresholds": tester.thresholds(SEED)}
    return plan | simulated(tester, truth, SEED)


def experiment_numbers(experiment):
    tester = experiment.tester
    return {
        "rows": tester.rows,
        "promised_rho": tester.promised_rho,
        "thresholds": tester.thresholds(experiment.seed),
        "distance": experiment.true_distance,
        "pinned": [experiment_numbers(each) for each in experiment.pinned],
    } | simulated(tester, experiment.truth, experiment.seed)


def record(folder):
    protocols, methods = {}, {}
    for name in DOMAINS:
        for method in ("tuned", "paper", "classical"):
            protocol = explorer.Protocol(planned(name, method), SEED)
            protocol.save(folder / f"protocol-{name}-{method}.json")
            protocols[f"protocol-{name}-{method}.json"] = verdicts(protocol)
            methods[f"{name} {method}"] = method_numbers(name, method)
    experiments = {
        path.name: experiment_numbers(explorer.load(path))
        for path in sorted(folder.glob("experiment-*.json"))
    }
    sections = {
        "names": names(),
        "command-line": command_line(),
        "verdicts": protocols,
        "methods": methods,
        "experiments": experiments,
    }
    for title, entries in sections.items():
        lines = ",\n".join(f"  {json.dumps(key)}: {json.dumps(value)}" for key, value in entries.items())
        (folder / f"{title}.json").write_text(f"{{\n{lines}\n}}\n")


if __name__ == "__main__":
    record(Path(sys.argv[1]))
