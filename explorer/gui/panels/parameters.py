"""The rows of the panel that all pages share. The registries say what a property or a method needs."""

from collections.abc import Callable

from PySide6.QtCore import Signal

from explorer.analysis.plan_wording import SEED_WARNING
from explorer.analysis.protocol import FROM_FILE
from explorer.gui.panels.controls import ChoiceControl, Options, SeedControl, Shown, linear, logarithmic
from explorer.gui.panels.form import Form
from explorer.gui.panels.relevance import (
    When,
    compares,
    exploring,
    has_chance,
    has_reference,
    has_runs,
    has_size,
    has_threshold,
    is_tilted,
    on,
    takes,
)
from explorer.gui.store import Store
from explorer.gui.widgets import Text
from explorer.simulation.truths.dependent_tables import MARGINALS
from explorer.simulation.truths.families import FAMILIES, REFERENCES
from explorer.testers import METHODS, OPTIONS, PROPERTIES
from explorer.workspace.experiment import Experiment
from explorer.workspace.inquiry import WHAT_IFS
from explorer.workspace.settings import MOST_RUNS, OWN, SOLVE_FOR, WHAT_IF

CHOOSE, TYPE = "choose a file", "type it"
OTHER_SOURCES = {TYPE: "Type or paste…", CHOOSE: "From a file…"}


def _references(e: Shown) -> dict[str, str]:
    opened = {FROM_FILE: e.reference_file.name or "The file's"} if e.reference_file else {}
    return {name: title for name, (title, _) in REFERENCES.items()} | opened | OTHER_SOURCES


def _families(e: Shown) -> dict[str, str]:
    own = {OWN: e.own_name} if e.own else {}
    return {name: family.title for name, family in FAMILIES[e.property].items()} | own | OTHER_SOURCES


class ParameterPanel(Form):
    reference_wanted = Signal()
    typing_wanted = Signal()
    truth_wanted = Signal()
    truth_file_wanted = Signal()

    def __init__(self, store: Store, in_force: Callable[[], Experiment]) -> None:
        super().__init__(store, in_force)
        self._add_what_if()
        self._add_test()
        self._add_truth()
        self._add_chance()
        self._finish()

    def _add_what_if(self) -> None:
        def asks(*questions: str) -> When:
            return lambda e: exploring(WHAT_IF)(e) and e.what_if in questions

        self._wide(Text("heading", "The question"), asks(*WHAT_IFS))
        self._choice(
            "what_if",
            "What if",
            "What is different from two labs that keep to one protocol.",
            lambda e: WHAT_IFS,
            asks(*WHAT_IFS),
        )
        tip = "How many labs sample the source, all with one seed."
        self._number("labs", "Labs", tip, asks("labs"), values=logarithmic(2, 100))
        tip = "Lab B's rows, as a multiple of lab A's."
        self._number("rows_factor", "B's rows ÷ A's", tip, asks("rows"), values=logarithmic(0.125, 8.0))
        tip = "How much farther from the null lab B's source lies than lab A's."
        self._number("drift", "Drift", tip, asks("drift"), values=linear(0.1))
        tip = "How many seeds a lab tries on its one sample."
        self._number("seeds_tried", "Seeds tried", tip, asks("seeds"), values=logarithmic(1, 100))
        tip = "The share of labs that the stricter χ² lets reject at its margin."
        alphas = [float(f"{digit}e-{power}") for power in range(9, 1, -1) for digit in (1, 2, 5)]
        self._number("strict_alpha", "Stricter α", tip, asks("chi-square"), values=alphas)
        tip = "The distance, in this family, that the stricter χ² still accepts."
        self._number("strict_margin", "Its margin", tip, asks("chi-square"), values=linear(0.1))

    def _add_test(self) -> None:
        self._wide(Text("heading", "The test"), name="test")
        properties = {name: name.title() for name in PROPERTIES}
        self._choice("property", "Property", "What is tested.", lambda e: properties)
        self._wide(self.question, None)
        self._wide(self.error, None)
        tip = " ".join({f"{method.title} {method.summary}.": None for method in METHODS})
        self._choice("method", "Method", tip, lambda e: e.method_titles())
        tip = "The distribution that the data should fit. A file lists labels and their probabilities."
        self._choice("reference", "Reference", tip, _references, has_reference)
        tip = "How many different labels there can be."
        self._number("n", "Categories n", tip, has_size("n"), values=logarithmic(2, 10**6))
        for field, words in (("n1", "Categories n₁"), ("n2", "Categories n₂")):
            tip = f"How many labels variable {field[1]} can have."
            self._number(field, words, tip, has_size(field), values=logarithmic(2, 3000))
        tip = (
            "The least distance that must be rejected, as total variation: the share of the mass that is "
            "out of place."
        )
        self._number("epsilon", "Tolerance ε", tip, values=lambda e: logarithmic(e.procedure.least, 0.95))
        margin = OPTIONS["margin"]  # it belongs beside ε, and its slider ends short of it
        self._number(
            "margin", margin.title, margin.tip, takes(margin), values=lambda e: linear(0.9 * e.epsilon)
        )
        tip = "The most that two labs may disagree, on average over seeds. It also bounds both error rates."
        self._number("rho", "Replicability ρ", tip, values=lambda e: logarithmic(e.procedure.least, 0.5))
        tip = (
            "Rows in each data set. Blue while the planner chooses them; move the slider to choose yourself."
        )
        self._number("rows", "Rows", tip, on("explore", "plan"), values=logarithmic(10, 10**8))
        tip = (
            "Which of rows, ε and ρ follows from the other two. With Nothing, the promise follows from "
            "the rows."
        )
        self._choice("solve_for", "Solve for", tip, lambda e: SOLVE_FOR, on("explore", "plan"))
        tip = "Fix the threshold, here or by dragging its line, and watch replicability break."
        self._number("threshold", "Threshold", tip, has_threshold, open="as planned")
        tip = "About how many bins a column of numbers, dates or times gets."
        self._number("bins", "Bins", tip, compares, values=logarithmic(2, 50))
        for name, option in OPTIONS.items():
            if name != "margin":
                form = {"values": logarithmic(*option.slider)} if option.slider else {"open": "as planned"}
                self._number(name, option.title, option.tip, takes(option), **form)

    def _add_truth(self) -> None:
        explores = on("explore")
        self._wide(Text("heading", "The truth that the labs sample"), explores)
        tip = "The shape in which the truth departs from the null."
        self._choice("family", "Family", tip, _families, explores)
        tip = "The two variables' own distributions."
        self._choice(
            "marginals", "Marginals", tip, lambda e: MARGINALS, lambda e: explores(e) and e.has_marginals
        )
        tip = "The truth's total variation distance from the null. At 0 the property holds."
        self._number("distance", "Distance", tip, explores, values=linear(0.125))
        self._wide(self.truth, explores, "truth")
        self._wide(Text("heading", "The hard instance"), on("bounds"))
        tip = "The rows that the tester gets. Empty the box for an eighth of the planned rows."
        self._number("m", "Rows m", tip, on("bounds"), values=logarithmic(1, 10**8))
        tip = "How far each category leans. The true distance is half of it."
        self._number("xi", "Bias ξ", tip, on("bounds"), values=linear(0.2))
        tip = (
            "At 0 the tester ignores the categories' order. At 1 it asks only whether the first half holds "
            "more rows."
        )
        self._number("tilt", "Asymmetry", tip, is_tilted, values=linear(1))

    def _add_chance(self) -> None:
        self._wide(Text("heading", "Chance"), has_chance)
        seed = SeedControl(self._store, f"Sets the threshold that labs share. {SEED_WARNING}")
        self._add(seed, has_chance)
        self.new_seed = seed.new_seed
        tip = "How many data sets are simulated for each point of a curve."
        self._number("runs", "Runs", tip, has_runs, values=logarithmic(10, MOST_RUNS))
        self._wide(Text("muted", SEED_WARNING), on("data"), "warning")

    def _choice(self, field: str, words: str, tip: str, options: Options, when: When = bool) -> None:
        self._add(ChoiceControl(field, words, tip, options, lambda value: self._chosen(field, value)), when)

    def _chosen(self, field: str, value: str) -> None:
        experiment = self._store.experiment
        asking = {
            ("reference", CHOOSE): self.reference_wanted,
            ("reference", TYPE): self.typing_wanted,
            ("family", CHOOSE): self.truth_file_wanted,
            ("family", TYPE): self.truth_wanted,
        }
        if (field, value) in asking:
            asking[field, value].emit()
            self._mirror()
        elif field == "solve_for" and experiment.solve_for in self._solved:  # nothing should jump
            self._store.edit(solve_for=value, **{experiment.solve_for: self._solved[experiment.solve_for]})
        else:
            self._store.edit(**{field: value})
