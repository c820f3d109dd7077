"""Paper › Results: each definition and theorem, with a live picture."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from explorer.common.settings import Part, setting
from explorer.sections.controls import FOLDED, lab_controls
from explorer.sections.paper.results import definitions, theorems
from explorer.sections.paper.results.open_questions import open_questions
from explorer.sections.paper.results.variances import variance_lemmas
from explorer.sections.section import Section, own_settings
from explorer.sections.view import Job
from explorer.simulation import Cache
from explorer.testers import PROPERTIES
from explorer.workspace.experiment import Experiment
from explorer.workspace.work import Work

# By name: the tab's title, and the job.
RESULTS: dict[str, tuple[str, Callable[[Experiment, Cache], Job]]] = {
    "1.1": ("Def. 1.1", partial(definitions.definition, definitions.replicability)),
    "1.2": ("Def. 1.2", partial(definitions.definition, definitions.replicable_testing)),
    **{name: (f"Thm {name}", partial(theorems.theorem, name)) for name in theorems.STATEMENTS},
    "high-confidence": ("High confidence", theorems.high_confidence),
    "variances": ("Lemmas", variance_lemmas),
    "open": ("Open", open_questions),
}
TITLES = {name: title for name, (title, _) in RESULTS.items()}


@dataclass(frozen=True)
class Settings(Part):
    result: str = setting("1.3", "Result", "The paper's statement.", choices=TITLES)


def job(work: Work, cache: Cache) -> Job:
    yield from RESULTS[own_settings(Settings, work).result][1](work.experiment, cache)


def _controls(work: Work) -> list[str]:
    result, experiment = own_settings(Settings, work).result, work.experiment
    if result in ("1.1", "1.2"):
        return [*lab_controls(work), "runs"]
    if result in theorems.STATEMENTS:
        sizes = PROPERTIES[theorems.STATEMENTS[result].property].size_names
        return ["method", *sizes, "epsilon", "rho", "plan_axis"]
    if result == "high-confidence":
        return ["property", *experiment.kind.size_names, "epsilon", "rho"]
    return ["n1", "n2", "epsilon", "rho", *["distance"] * (result == "variances")]


SECTION = Section(
    "results", "Results", "paper", job, _controls, Settings, tabs="result", folded=FOLDED - {"method"}
)
