"""What a release gives through the names, flags and keys that its manual shows, as plain JSON values."""

import contextlib
import dataclasses
import inspect
import io
import json
import re
from pathlib import Path

import numpy as np

import explorer
from explorer.cli import main

MANUAL = Path(__file__).parents[2] / "resources" / "manual"
MEMBERS = {
    "ColumnResult": "status distance remark new_labels",
    "Comparison": "columns protocol",
    "Estimate": "value low high",
    "Experiment": "tester seed truth edited",
    "HardInstance": "spectral_gap information",
    "Look": "verdict statistic threshold low high likely_rows",
    "Protocol": "tester seed reference test fingerprint save",
    "Rates": "disagreement rejection",
    "Result": "verdict distance agreement protocol pairs to_dict save",
    "Runs": "statistics disagreement rejection rows at_seed unanimous disagreement_with",
    "Stage": "name statistic threshold reject",
    "TableProtocol": "seed save",
    "Tester": "property method n epsilon rho margin rows promised_rho thresholds test look",
    "Verdict": "reject seed stages stage statistic threshold",
}
CALLED = [
    "analyse",
    "compare",
    "family",
    "hard_instance",
    "load",
    "plan",
    "reference",
    "simulate",
    "Protocol",
    "Experiment",
]
COMMANDS = ("plan", "test", "compare", "render", "add-to-menu")
METHODS = ("tuned", "paper", "classical", "sequential")
DOMAINS = {
    "closeness": {"n": 12},
    "uniformity": {"n": 12},
    "identity": {"reference": np.arange(12, 0, -1) / 78},
    "independence": {"n": (4, 3)},
}
SHARES = np.array([9, 14, 6, 11, 5, 10, 8, 7, 12, 4, 9, 5]) / 100
SEED = 7
ASKED = {"epsilon": 0.3, "rho": 0.2, "seed": SEED}


def is_in_manual(word):
    pattern = re.compile(rf"(?<![\w-]){re.escape(word)}(?![\w-])")
    return any(pattern.search(page.read_text("utf-8")) for page in MANUAL.glob("*.md"))


def names():
    """Each documented name, with its parameters if users call it."""

    def parameters(function):
        return [
            [each.name, each.kind.name, None if each.default is each.empty else repr(each.default)]
            for each in inspect.signature(function).parameters.values()
        ]

    described = {name: parameters(getattr(explorer, name)) for name in CALLED}
    for name, members in MEMBERS.items():
        owner = getattr(explorer, name)
        for member in members.split():
            if member in getattr(owner, "__dataclass_fields__", ()):
                described[f"{name}.{member}"] = []
            else:
                held = getattr(owner, member)
                described[f"{name}.{member}"] = parameters(held) if inspect.isfunction(held) else []
    return described


def run(*arguments):
    """What a command prints, and its exit status."""
    status = 0
    with contextlib.redirect_stdout(io.StringIO()) as output, contextlib.suppress(SystemExit):
        status = main([str(each) for each in arguments])
    return output.getvalue(), status


def command_line():
    """Each command's flags, and the examples' names."""
    words = {}
    for command in COMMANDS:
        flags = set(re.findall(r"--[a-z-]*[a-z]", run(command, "--help")[0]))
        words[f"{command} flags"] = sorted(filter(is_in_manual, flags))
    return words | {"examples": run("render", "--list")[0].split()}


def commands(folder, scratch):
    """The JSON and the exit status of each command, on the folder's data."""
    asked = ["--epsilon", 0.3, "--rho", 0.2, "--seed", SEED]
    old, new = folder / "orders-old.csv", folder / "orders-new.csv"
    lines = {
        "plan": ["plan", "closeness", "--n", 12, *asked, "--save", scratch / "protocol.json"],
        "test": ["test", "closeness", old, new, "--column", "size", "--method", "tuned", *asked],
        "test, too few rows": [
            "test",
            "uniformity",
            old,
            "--column",
            "size",
            "--method",
            "tuned",
            "--epsilon",
            0.05,
            "--rho",
            0.05,
            "--seed",
            SEED,
        ],
        "test, three groups": [
            "test",
            "closeness",
            old,
            "--column",
            "size",
            "--group-column",
            "region",
            "--method",
            "sequential",
            *asked,
        ],
        "test, under a protocol": ["test", "--protocol", folder / "protocol-with-bins.json", old, new],
        "compare": ["compare", old, new, "--margin", 0.02, *asked],
        "compare, under a protocol": ["compare", "--protocol", folder / "comparison.json", old, new],
    }
    printed = {}
    for title, line in lines.items():
        text, status = run(*line, "--json")
        values = json.loads(text)
        values.pop("notes", None)
        printed[title] = {"status": status, "json": values}
    return printed


def planned(name, method):
    return explorer.plan(name, epsilon=0.3, rho=0.2, method=method, **DOMAINS[name])


def counts(tester, rows):
    """Made without chance, so that they are the same under any NumPy."""
    first = np.floor(SHARES * rows).astype(int)
    first[0] += rows - first.sum()
    if tester.property == "closeness":
        return [first, first[::-1]]
    return [first.reshape(tester.n)]


def sizes(tester):
    """The planned rows, and a surplus."""
    return tester.rows, 2 * tester.rows + 1


def verdicts(protocol):
    return [
        dataclasses.asdict(protocol.test(*counts(protocol.tester, rows))) for rows in sizes(protocol.tester)
    ]


def looks(name):
    """Of the sequential method, on the way to its most rows."""
    tester = planned(name, "sequential")
    return [
        dataclasses.asdict(tester.look(*counts(tester, tester.rows // part), seed=SEED)) for part in (8, 2, 1)
    ]


def analysed(name, method):
    """Of labelled counts, at the planned rows."""
    tester, labels = planned(name, method), [f"label {letter}" for letter in "abcdefghijkl"]
    data, domain = counts(tester, tester.rows), {"n": tester.n}
    if name != "independence":
        data = [dict(zip(labels, each.tolist(), strict=True)) for each in data]
    if name == "identity":
        domain = {"reference": dict(zip(labels, DOMAINS[name]["reference"], strict=True))}
    return explorer.analyse(name, *data, method=method, **domain, **ASKED).to_dict()


def plan_numbers(tester, seed):
    return {"rows": tester.rows, "promised_rho": tester.promised_rho, "thresholds": tester.thresholds(seed)}


def experiment_numbers(experiment):
    pinned = [experiment_numbers(each) for each in experiment.pinned]
    return plan_numbers(experiment.tester, experiment.seed) | {"pinned": pinned}


def result_numbers(saved):
    return {
        "fingerprint": saved.protocol.fingerprint(),
        "reject": saved.reject,
        "distance": dataclasses.asdict(saved.distance),
        "agreement": saved.agreement,
        "rows": saved.rows,
    }
