"""The parameter panel that all pages share. The registries say what a property or a method needs."""

from PySide6.QtCore import Signal

from explorer.analysis.plan_wording import SEED_WARNING
from explorer.analysis.protocol import FROM_FILE
from explorer.gui.panels.control_panel import ControlPanel, When
from explorer.gui.panels.controls import linear, logarithmic
from explorer.gui.plots.chart_grid import ChartGrid
from explorer.gui.store import Store
from explorer.gui.widgets import Text, button
from explorer.simulation.truths.dependent_tables import MARGINALS
from explorer.simulation.truths.families import FAMILIES, REFERENCES
from explorer.testers import ALPHA, METHODS, OPTIONS, PROPERTIES, Option, randomness
from explorer.views.view import View
from explorer.workspace.experiment import Experiment
from explorer.workspace.settings import MOST_RUNS, OWN, SOLVE_FOR

CHOOSE = "choose a file"


def _on(*pages: str) -> When:
    return lambda experiment: experiment.page in pages


def _takes(option: Option) -> When:
    return lambda e: option in e.procedure.options and (e.page != "bounds" or option is ALPHA)


def _has_size(name: str) -> When:
    def has_size(e: Experiment) -> bool:
        if e.page == "bounds":
            return name == "n"
        if e.kind.has_reference:
            return name == "n" and e.reference != FROM_FILE
        return name in e.kind.size_names and e.page != "data"

    return has_size


def _references(e: Experiment) -> dict[str, str]:
    opened = {FROM_FILE: e.reference_file.name or "The file's"} if e.reference_file else {}
    return {name: title for name, (title, _) in REFERENCES.items()} | opened | {CHOOSE: "From a file…"}


def _families(e: Experiment) -> dict[str, str]:
    return {name: family.title for name, family in FAMILIES[e.property].items()} | (
        {OWN: e.own_name} if e.own else {}
    )


class ParameterPanel(ControlPanel):
    reference_wanted = Signal()

    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self.question, self.truth = Text("muted"), ChartGrid(store, compact=True)
        self._add_test()
        self._add_truth()
        self._add_chance()
        self._finish()

    def _add_test(self) -> None:
        self._wide(Text("heading", "The test"))
        self._choice(
            "property", "Property", "What is tested.", lambda e: {name: name.title() for name in PROPERTIES}
        )
        self._wide(self.question)
        self._wide(self.error)
        tip = " ".join({f"{method.title} {method.summary}.": None for method in METHODS})
        self._choice(
            "method", "Method", tip, lambda e: {name: each.title for name, each in e.kind.methods.items()}
        )
        tip = "The distribution that the data should fit. A file lists labels and their probabilities."
        self._choice(
            "reference",
            "Reference",
            tip,
            _references,
            lambda e: e.kind.has_reference and e.page != "bounds",
        )
        tip = "How many different labels there can be."
        self._number("n", "Categories n", tip, _has_size("n"), values=logarithmic(2, 10**6))
        for field, words in (("n1", "Categories n₁"), ("n2", "Categories n₂")):
            tip = f"How many labels variable {field[1]} can have."
            self._number(field, words, tip, _has_size(field), values=logarithmic(2, 3000))
        tip = (
            "The least distance that must be rejected, as total variation: the share of the mass that is "
            "out of place."
        )
        self._number("epsilon", "Tolerance ε", tip, values=logarithmic(0.01, 0.95))
        tip = "The most that two labs with the same seed may disagree. It also bounds both error rates."
        self._number("rho", "Replicability ρ", tip, values=logarithmic(0.01, 0.5))
        tip = (
            "Rows in each data set. Blue while the planner chooses them; move the slider to choose yourself."
        )
        self._number("rows", "Rows", tip, _on("explore", "plan"), values=logarithmic(10, 10**8))
        tip = (
            "Which of rows, ε and ρ follows from the other two. With Nothing, the promise follows from "
            "the rows."
        )
        self._choice("solve_for", "Solve for", tip, lambda e: SOLVE_FOR, _on("explore", "plan"))
        tip = "Fix the threshold, here or by dragging its line, and watch replicability break."
        self._number(
            "threshold",
            "Threshold",
            tip,
            lambda e: e.page == "explore" or (e.threshold is not None and e.page != "data"),
            open="as planned",
        )
        for name, option in OPTIONS.items():
            form = {"values": logarithmic(*option.slider)} if option.slider else {"open": "as planned"}
            self._number(name, option.title, option.tip, _takes(option), **form)

    def _add_truth(self) -> None:
        explores = _on("explore")
        self._wide(Text("heading", "The truth that the labs sample"), explores)
        self._choice(
            "family", "Family", "The shape in which the truth departs from the null.", _families, explores
        )
        tip = "The two variables' own distributions."
        self._choice(
            "marginals", "Marginals", tip, lambda e: MARGINALS, lambda e: explores(e) and e.has_marginals
        )
        tip = "The truth's total variation distance from the null. At 0 the property holds."
        self._number("distance", "Distance", tip, explores, values=linear(0.125))
        self._wide(self.truth, explores)
        self._wide(Text("heading", "The hard instance"), _on("bounds"))
        tip = "The rows that the tester gets. Empty the box for an eighth of the planned rows."
        self._number("m", "Rows m", tip, _on("bounds"), values=logarithmic(1, 10**8))
        tip = "How far each category leans. The true distance is half of it."
        self._number("xi", "Bias ξ", tip, _on("bounds"), values=linear(0.2))

    def _add_chance(self) -> None:
        self._wide(Text("heading", "Chance"))
        self.new_seed = button(
            "New seed", "Draw another seed.", lambda: self._store.edit(seed=randomness.new_seed())
        )
        self._number(
            "seed", "Seed", f"Sets the threshold that labs share. {SEED_WARNING}", other=self.new_seed
        )
        tip = "How many data sets are simulated for each point of a curve."
        self._number("runs", "Runs", tip, lambda e: e.page != "data", values=logarithmic(10, MOST_RUNS))
        self._wide(Text("muted", SEED_WARNING), _on("data"))

    def show_view(self, view: View) -> None:
        super().show_view(view)
        if view.beside:
            self.truth.set_charts(view.beside)

    def fit_to_type(self) -> None:
        super().fit_to_type()
        self.truth.setFixedHeight(9 * self.fontMetrics().height())

    def _edited(self) -> None:
        super()._edited()
        self.question.setText((self._locked or self._store.experiment).kind.question)

    def _chosen(self, field: str, value: str) -> None:
        experiment = self._store.experiment
        if (field, value) == ("reference", CHOOSE):
            self.reference_wanted.emit()
            self._mirror()
        elif field == "solve_for" and experiment.solve_for in self._solved:  # nothing should jump
            self._store.edit(solve_for=value, **{experiment.solve_for: self._solved[experiment.solve_for]})
        else:
            super()._chosen(field, value)
