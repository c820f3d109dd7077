"""How tight the proofs are, and what they cost: python -m tests.benchmarks.proofs"""

import time
from itertools import product

import explorer
from explorer.sections.view import finished
from tests.benchmarks.settings import Setting, header, row
from tests.jobs import job

SIZES = 2, 10, 100, 1000, 100_000
PROMISES = list(product((0.05, 0.2, 0.5), (0.1, 0.2)))


def timed(function, *arguments, **keywords):
    start = time.perf_counter()
    return function(*arguments, **keywords), time.perf_counter() - start


def measured(setting, method, plots):
    tester = setting.plan(method)
    proof, proving = timed(tester.proof)
    proved, planning = timed(setting.plan, method, proved=True)
    error = max(proof.false_rejection, proof.false_acceptance)
    return (
        proof.disagreement / setting.rho,
        error / setting.rho,
        proved.rows / tester.rows,
        proving / plots,
        planning / plots,
    )


def main():
    explorer.plan("uniformity", n=3, epsilon=0.3, rho=0.3).proof()  # loads SciPy's parts
    finished(job(explorer.Experiment(n=99)))
    _, plots = timed(finished, job(explorer.Experiment()))
    print(f"Explore's default plots take {plots:.2f} s. Each figure is the greatest over ε and ρ.")
    header(
        "property",
        "method",
        "n",
        "disagreement ÷ ρ",
        "error ÷ ρ",
        "proved rows ÷ default",
        "proof ÷ plots",
        "proved plan ÷ plots",
    )
    for name, method, n in product(("uniformity", "identity", "closeness"), ("tuned", "paper"), SIZES):
        found = [measured(Setting(name, n, *promise), method, plots) for promise in PROMISES]
        row(name, method, f"{n:,}", *(f"{max(column):.2f}" for column in zip(*found, strict=True)))


if __name__ == "__main__":
    main()
