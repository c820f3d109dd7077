"""A grid of controls that mirrors the experiment, and shows each error under its cause."""

from collections.abc import Callable, Collection, Sequence
from typing import Any

from PySide6.QtCore import QEvent, Qt
from PySide6.QtWidgets import QFrame, QGridLayout, QScrollArea, QWidget

from explorer.common import InputError
from explorer.common.words import when
from explorer.gui.panels.controls import Control, NumberControl, Shown
from explorer.gui.panels.relevance import When, compares
from explorer.gui.plots.chart_grid import ChartGrid
from explorer.gui.store import Store
from explorer.gui.widgets import Text
from explorer.sections.view import View
from explorer.workspace.data_settings import compares_columns
from explorer.workspace.experiment import Experiment

COMPARING = ("test", "epsilon", "margin", "rho", "bins", "seed", "warning")  # the rows of All columns


class Form(QScrollArea):
    """`ParameterPanel` adds the rows."""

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

    def _finish(self) -> None:
        """For when all rows have been added."""
        self._grid.setRowStretch(self._grid.rowCount(), 1)
        self._fit_to_type()
        self._store.changed.connect(self._edited)
        self._edited()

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

    def forget_solved(self) -> None:
        self._solved = {}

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
        has_questions = self._fields is None or "what_if" in self._fields  # which are long
        self.setMinimumWidth((22 if has_questions else 18) * line)
        self.truth.setFixedHeight(9 * line)
        for control in self.controls.values():
            if isinstance(control, NumberControl):
                control.box.setFixedWidth(self.fontMetrics().horizontalAdvance("0,000,000") + line)

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.FontChange and vars(self).get("controls"):
            self._fit_to_type()
        super().changeEvent(event)

    def _edited(self) -> None:
        in_force, data, fields = self._in_force(), self._store.data, self._fields
        protocol = data.table_protocol if compares_columns(in_force) else data.protocol
        is_locked = in_force.page == "data" and protocol is not None
        is_seed_open = in_force.page == "data" and not is_locked and data.seed is None
        experiment = self._shown = Shown(in_force, self._store.inquiry, is_seed_open)
        self.setEnabled(not is_locked)
        if fields is None and compares(experiment):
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
