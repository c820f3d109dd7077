"""The parameter panel that all pages share. The registries say what a property or a method needs."""

from collections.abc import Callable, Collection, Sequence
from typing import Any

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtWidgets import QFrame, QGridLayout, QScrollArea, QWidget

from explorer.analysis.plan_wording import SEED_WARNING
from explorer.analysis.protocol import FROM_FILE
from explorer.common import InputError
from explorer.common.words import when
from explorer.gui.panels.controls import (
    ChoiceControl,
    Control,
    NumberControl,
    Options,
    Shown,
    linear,
    logarithmic,
)
from explorer.gui.plots.chart_grid import ChartGrid
from explorer.gui.store import Store
from explorer.gui.widgets import Text, button
from explorer.simulation.truths.dependent_tables import MARGINALS
from explorer.simulation.truths.families import FAMILIES, REFERENCES
from explorer.testers import ALPHA, METHODS, OPTIONS, PROPERTIES, Option
from explorer.testers.randomness import new_seed
from explorer.views.view import View
from explorer.workspace.experiment import Experiment
from explorer.workspace.inquiry import WHAT_IFS
from explorer.workspace.settings import (
    ALL_COLUMNS,
    ANY_TESTER,
    MAP,
    MOST_RUNS,
    OWN,
    SOLVE_FOR,
    STEP_BY_STEP,
    TWO_LABS,
    WHAT_IF,
)

CHOOSE, TYPE = "choose a file", "type it"
COMPARING = ("test", "epsilon", "margin", "rho", "bins", "seed", "warning")
OTHER_SOURCES = {TYPE: "Type or paste…", CHOOSE: "From a file…"}
When = Callable[[Shown], Any]  # whether a row is shown


def _on(*pages: str) -> When:
    return lambda experiment: experiment.page in pages


def _in(section: int) -> When:
    return lambda e: e.page == "explore" and e.section == section


def _takes(option: Option) -> When:
    return lambda e: option in e.procedure.options and (e.page != "bounds" or option is ALPHA)


def _has_reference(e: Shown) -> bool:
    return e.kind.has_reference and e.page != "bounds"


def _has_threshold(e: Shown) -> bool:
    return e.page == "explore" or (e.threshold is not None and e.page != "data")


def _has_runs(e: Shown) -> bool:
    return (
        e.page != "data"
        and not (_in(TWO_LABS)(e) or _in(STEP_BY_STEP)(e) or _is_tilted(e))
        and _has_chance(e)
    )


def _is_tilted(e: Shown) -> bool:
    return (e.page, e.section) == ("bounds", ANY_TESTER)


def _compares(e: Shown) -> bool:
    return (e.page, e.section) == ("data", ALL_COLUMNS)


def _has_chance(e: Shown) -> bool:
    return (e.page, e.section) != ("plan", MAP)


def _has_size(name: str) -> When:
    def has_size(e: Shown) -> bool:
        if e.page == "bounds":
            return name == "n"
        if e.kind.has_reference:
            return name == "n" and e.reference != FROM_FILE
        return name in e.kind.size_names and e.page != "data"

    return has_size


def _references(e: Shown) -> dict[str, str]:
    opened = {FROM_FILE: e.reference_file.name or "The file's"} if e.reference_file else {}
    return {name: title for name, (title, _) in REFERENCES.items()} | opened | OTHER_SOURCES


def _families(e: Shown) -> dict[str, str]:
    own = {OWN: e.own_name} if e.own else {}
    return {name: family.title for name, family in FAMILIES[e.property].items()} | own | OTHER_SOURCES


class ParameterPanel(QScrollArea):
    """A grid of controls that mirrors the experiment, and shows each error under its cause."""

    reference_wanted = Signal()
    typing_wanted = Signal()
    truth_wanted = Signal()
    truth_file_wanted = Signal()

    def __init__(self, store: Store, in_force: Callable[[], Experiment]) -> None:
        """`in_force` gives the settings to show, which on the Your data page are not all the experiment's."""
        super().__init__()
        self.controls: dict[str, Control] = {}
        self._store, self._rows = store, list[tuple[str, Sequence[QWidget], When]]()
        self._fields: Collection[str] | None = None
        self._solved: dict[str, float] = {}
        self._limits: dict[str, float] = {}
        self._in_force, self._shown = in_force, Shown(store.experiment, store.inquiry)
        self._grid = QGridLayout(body := QWidget())
        self._grid.setContentsMargins(10, 2, 10, 8)
        self._grid.setVerticalSpacing(4)
        self._grid.setColumnStretch(1, 1)
        self.error = Text("error")  # for whatever belongs to no control in view
        self.setWidget(body)
        self.setWidgetResizable(True)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setAccessibleName("Parameters")
        self.question, self.truth = Text("muted"), ChartGrid(store, compact=True)
        self._add_what_if()
        self._add_test()
        self._add_truth()
        self._add_chance()
        self._grid.setRowStretch(self._grid.rowCount(), 1)
        self._fit_to_type()
        self._store.changed.connect(self._edited)
        self._edited()

    def _add_what_if(self) -> None:
        def asks(*questions: str) -> When:
            return lambda e: _in(WHAT_IF)(e) and e.what_if in questions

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
        self._choice("reference", "Reference", tip, _references, _has_reference)
        tip = "How many different labels there can be."
        self._number("n", "Categories n", tip, _has_size("n"), values=logarithmic(2, 10**6))
        for field, words in (("n1", "Categories n₁"), ("n2", "Categories n₂")):
            tip = f"How many labels variable {field[1]} can have."
            self._number(field, words, tip, _has_size(field), values=logarithmic(2, 3000))
        tip = (
            "The least distance that must be rejected, as total variation: the share of the mass that is "
            "out of place."
        )
        self._number("epsilon", "Tolerance ε", tip, values=lambda e: logarithmic(e.procedure.least, 0.95))
        margin = OPTIONS["margin"]  # it belongs beside ε, and its slider ends short of it
        self._number(
            "margin", margin.title, margin.tip, _takes(margin), values=lambda e: linear(0.9 * e.epsilon)
        )
        tip = "The most that two labs may disagree, on average over seeds. It also bounds both error rates."
        self._number("rho", "Replicability ρ", tip, values=lambda e: logarithmic(e.procedure.least, 0.5))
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
        self._number("threshold", "Threshold", tip, _has_threshold, open="as planned")
        tip = "About how many bins a column of numbers, dates or times gets."
        self._number("bins", "Bins", tip, _compares, values=logarithmic(2, 50))
        for name, option in OPTIONS.items():
            if name != "margin":
                form = {"values": logarithmic(*option.slider)} if option.slider else {"open": "as planned"}
                self._number(name, option.title, option.tip, _takes(option), **form)

    def _add_truth(self) -> None:
        explores = _on("explore")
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
        self._wide(Text("heading", "The hard instance"), _on("bounds"))
        tip = "The rows that the tester gets. Empty the box for an eighth of the planned rows."
        self._number("m", "Rows m", tip, _on("bounds"), values=logarithmic(1, 10**8))
        tip = "How far each category leans. The true distance is half of it."
        self._number("xi", "Bias ξ", tip, _on("bounds"), values=linear(0.2))
        tip = (
            "At 0 the tester ignores the categories' order. At 1 it asks only whether the first half holds "
            "more rows."
        )
        self._number("tilt", "Asymmetry", tip, _is_tilted, values=linear(1))

    def _add_chance(self) -> None:
        self._wide(Text("heading", "Chance"), _has_chance)
        self.new_seed = button("New seed", "Draw another seed.", lambda: self._store.edit(seed=new_seed()))
        tip = f"Sets the threshold that labs share. {SEED_WARNING}"
        self._number("seed", "Seed", tip, _has_chance, other=self.new_seed)
        tip = "How many data sets are simulated for each point of a curve."
        self._number("runs", "Runs", tip, _has_runs, values=logarithmic(10, MOST_RUNS))
        self._wide(Text("muted", SEED_WARNING), _on("data"), "warning")

    def _choice(self, field: str, words: str, tip: str, options: Options, when: When = bool) -> None:
        self._add(ChoiceControl(field, words, tip, options, lambda value: self._chosen(field, value)), when)

    def _number(self, field: str, words: str, tip: str, when: When = bool, **form: Any) -> None:
        self._add(NumberControl(self._store, field, words, tip, **form), when)

    def _add(self, control: Control, when: When) -> None:
        self.controls[control.field], line = control, self._grid.rowCount()
        self._grid.addWidget(control.label, line, 0)
        for column, widget in enumerate(control.widgets, 1):
            if widget:
                self._grid.addWidget(widget, line, column, 1, 3 - len(control.widgets))
        self._rows.append((control.field, [control.label, *filter(None, control.widgets)], when))
        self._wide(control.error, None)

    def _wide(self, widget: QWidget, when: When | None = bool, name: str = "") -> None:
        """Without `when`, it shows and hides itself."""
        self._grid.addWidget(widget, self._grid.rowCount(), 0, 1, 3)
        if when:
            self._rows.append((name, [widget], when))

    def restrict(self, fields: Collection[str] | None) -> None:
        """Shows only these fields' controls, or all with None. The picture of the truth is "truth"."""
        self._fields = fields
        self._fit_to_type()
        self._grid.setContentsMargins(10, 2 if fields is None else 12, 10, 8)
        self._edited()

    def titles(self) -> dict[str, str]:
        """Of the controls that apply now, by the names that `restrict` takes."""
        names = [
            name
            for name, _, applies in self._rows
            if (name in self.controls or name == "truth") and applies(self._shown)
        ]
        return {
            name: self.controls[name].words if name in self.controls else "Picture of the truth"
            for name in names
        }

    def show_view(self, view: View) -> None:
        self._solved, self._limits = view.solved, view.limits
        self._mirror()
        if view.beside:
            self.truth.set_charts(view.beside)

    def show_error(self, error: InputError) -> None:
        fields = [*error.note.settings, {"n": "n1", "rows": "solve_for"}.get(error.field or "", "")]
        controls = [self.controls[field] for field in fields if field in self.controls]
        label = next((control.error for control in controls if not control.label.isHidden()), self.error)
        label.setText(str(error))
        self.ensureWidgetVisible(label)

    def follow_settings(self) -> None:
        """For when the settings in force may have changed without an edit."""
        if self._in_force() != self._shown.experiment:
            self._edited()

    def cancel_typing(self) -> None:
        for control in self.controls.values():
            if isinstance(control, NumberControl) and control.box.isModified():
                control.forget_typing()
        self._mirror()

    def _fit_to_type(self) -> None:
        line = self.fontMetrics().height()
        self.setMinimumWidth((22 if self._fields is None else 18) * line)
        self.truth.setFixedHeight(9 * line)
        for control in self.controls.values():
            if isinstance(control, NumberControl):
                control.box.setFixedWidth(self.fontMetrics().horizontalAdvance("0,000,000") + line)

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.FontChange and vars(self).get("controls"):
            self._fit_to_type()
        super().changeEvent(event)

    def _edited(self) -> None:
        experiment = self._shown = Shown(self._in_force(), self._store.inquiry)
        data, fields = self._store.data, self._fields
        self.setEnabled(
            not (
                experiment.page == "data"
                and (data.table_protocol if _compares(experiment) else data.protocol)
            )
        )
        if fields is None and _compares(experiment):
            fields = COMPARING
        self.error.setText("")
        self.question.setText(when(fields is None, experiment.kind.question))
        for name, widgets, applies in self._rows:
            for widget in widgets:
                widget.setVisible(bool(applies(experiment)) and (fields is None or name in fields))
        for control in self.controls.values():
            control.forget_typing()
        self._mirror()

    def _mirror(self) -> None:
        for control in self.controls.values():
            if not control.label.isHidden():
                control.show(self._shown, self._solved, self._limits)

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
