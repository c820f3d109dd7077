"""The panel: a control for each setting that acts on the section in front, and each error under its cause."""

from collections.abc import Callable, Collection
from typing import Any

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtWidgets import QFrame, QGridLayout, QScrollArea, QWidget

from explorer.analysis.plan_wording import SEED_WARNING
from explorer.common import InputError
from explorer.common.words import when
from explorer.gui.panels.control_strip import MOST_CONTROLS, ControlStrip
from explorer.gui.panels.controls import Control, NumberControl, Shown, control_for
from explorer.gui.panels.tolerance import ToleranceControl
from explorer.gui.plots.chart_grid import ChartGrid
from explorer.gui.store import Store
from explorer.gui.widgets import More, Text
from explorer.sections.controls import PICTURE
from explorer.sections.registry import OWN_SETTINGS, SETTINGS, value_of
from explorer.sections.view import View
from explorer.testers import OPTIONS
from explorer.workspace.experiment import FIRST_EXPERIMENT
from explorer.workspace.plan_settings import OTHER_SOURCES
from explorer.workspace.work import Work

_REFERENCE = ("reference", "trials", "chance", "mean", "n", "fitted")
_PLAN = ("property", "method", *_REFERENCE, "n1", "n2", "epsilon", "margin", "rho", "rows", "solve_for")
# A section's own settings join the heading that they name, or else the first.
HEADINGS = {
    "The question": ("sweep",),
    "The band (planned: 0 to 1)": ("law", "band_low", "band_high"),
    "The test": tuple(dict.fromkeys((*_PLAN, "proved", "threshold", *OPTIONS))),
    "The truth that the labs sample": ("family", "marginals", "distance", PICTURE),
    "The hard instance": ("m", "xi"),
    "The plots": ("plan_axis",),
    "Chance": ("seed", "hold_seed", "runs"),
}


class ParameterPanel(QScrollArea):
    source_wanted = Signal(str, str)  # a setting, and one of `OTHER_SOURCES`

    def __init__(self, store: Store, in_force: Callable[[], Work]) -> None:
        """`in_force` gives the settings to show, which on Your data are not all the experiment's."""
        super().__init__()
        self.controls: dict[str, Control] = {}
        self._store, self._in_force, self._shown = store, in_force, Shown(store.state, {}, {})
        self._fields: Collection[str] | None = None
        self._headings: dict[Text, list[str]] = {}
        self._grid = QGridLayout(body := QWidget())
        self._grid.setVerticalSpacing(4)
        self._grid.setColumnStretch(1, 1)
        self.setWidget(body)
        self.setWidgetResizable(True)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setAccessibleName("Parameters")
        self.error = Text("error")  # for whatever belongs to no control in view
        self.question, self.warning, self.truth = Text("muted"), Text("muted"), ChartGrid(store, compact=True)
        self.tolerance, self.strip = ToleranceControl(store), ControlStrip(store, self._chosen)
        for heading, names in HEADINGS.items():
            own = [name for name, each in OWN_SETTINGS.items() if (each.heading or "The question") == heading]
            self._add_group(heading, [*names, *own])
        self.more = More("Show or fold the other controls.", self._edited)
        self._grid.addWidget(self.more, self._grid.rowCount(), 0)
        self._wide(self.more.note)
        self._wide(self.warning)
        self._grid.setRowStretch(self._grid.rowCount(), 1)
        store.changed.connect(self._edited)
        self.restrict(None)

    def _add_group(self, heading: str, names: list[str]) -> None:
        self._headings[title := Text("heading", heading)] = names
        self._wide(title)
        for name in names:
            if name == PICTURE:
                self._wide(self.truth)
            elif control := control_for(SETTINGS[name], self._store, self._chosen):
                self.controls[name], line = control, self._grid.rowCount()
                self._grid.addWidget(control.label, line, 0)
                for column, widget in enumerate(control.widgets, 1):
                    if widget:
                        self._grid.addWidget(widget, line, column, 1, 3 - len(control.widgets))
                self._wide(control.error)
            if name == "epsilon":
                self._wide(self.tolerance)
                self._wide(self.tolerance.error)
            if name == "property":
                self._wide(self.question)
                self._wide(self.error)

    def _wide(self, widget: QWidget) -> None:
        self._grid.addWidget(widget, self._grid.rowCount(), 0, 1, 3)

    def restrict(self, fields: Collection[str] | None) -> None:
        """Shows only these settings' controls, or all with None."""
        self._fields = fields
        self._fit_to_type()
        self._grid.setContentsMargins(10, 2 if fields is None else 12, 10, 8)
        self._edited()

    @property
    def has_strip(self) -> bool:
        """Whether the scene's controls are so few that the strip shows them."""
        wanted = [name for name in self.titles() if name in (self._fields or ())]
        return self._fields is not None and len(wanted) <= MOST_CONTROLS and PICTURE not in wanted

    def titles(self) -> dict[str, str]:
        """Of the controls that apply now, by the names that `restrict` takes."""
        applying = self._store.section.controls(self._shown.work)
        titles = {name: SETTINGS[name].title for name in self.controls} | {PICTURE: "Picture of the truth"}
        return {name: title for name, title in titles.items() if name in applying}

    def show_view(self, view: View) -> None:
        self._shown = self._shown._replace(solved=view.solved, limits=view.limits, tolerance=view.tolerance)
        if self._in_force() != self._shown.work:  # the data may have brought another method
            self._edited()
        self._mirror()
        if view.beside:
            self.truth.set_charts(view.beside)

    def show_error(self, error: InputError) -> None:
        fields = [*error.note.settings, {"n": "n1", "rows": "solve_for"}.get(error.field or "", "")]
        controls = [self.controls[field] for field in fields if field in self.controls]
        label = next((control.error for control in controls if not control.label.isHidden()), self.error)
        label = self.strip.error if self.strip.controls else label
        label.setText(str(error))
        self.ensureWidgetVisible(label)

    def cancel_typing(self) -> None:
        for control in (*self.controls.values(), *self.strip.controls.values()):
            if isinstance(control, NumberControl) and control.box.isModified():
                control.forget_typing()
        self._mirror()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.FontChange and vars(self).get("controls"):
            self._fit_to_type()
        super().changeEvent(event)

    def _fit_to_type(self) -> None:
        line = self.fontMetrics().height()
        has_questions = self._fields is None or "what_if" in self._fields  # which are long
        self.setMinimumWidth((22 if has_questions else 18) * line)
        self.truth.setFixedHeight(9 * line)
        for control in self.controls.values():
            if isinstance(control, NumberControl):
                control.box.fit_to(self.fontMetrics())

    def _chosen(self, name: str, value: Any) -> None:
        solved_for, solved = self._store.experiment.solve_for, self._shown.solved
        if value in OTHER_SOURCES:
            self.source_wanted.emit(name, value)
            self._mirror()
        elif name == "solve_for" and solved_for in solved:  # nothing should jump
            self._store.edit(solve_for=value, **{solved_for: solved[solved_for]})
        else:
            self._store.edit(**{name: value})

    def _edited(self) -> None:
        work, use, data = self._in_force(), self._store.section.data, self._store.data
        is_locked = use is not None and getattr(data, use.protocol) is not None
        is_seed_open = use is not None and not is_locked and data.seed is None
        self._shown = self._shown._replace(work=work, is_for_data=use is not None, is_seed_open=is_seed_open)
        self.setEnabled(not is_locked)
        is_whole = self._fields is None
        names = {name for name in self.titles() if self._fields is None or name in self._fields}
        names -= self._fold(names if is_whole else set(), work)
        self.strip.offer([name for name in self.controls if name in names] if self.has_strip else [])
        self.strip.setEnabled(not is_locked)
        self.error.setText("")
        self.question.setText(when(is_whole and "property" in names, work.experiment.kind.question))
        self.warning.setText(when(is_whole and use, SEED_WARNING))
        self.truth.setVisible(PICTURE in names)
        for title, members in self._headings.items():
            title.setVisible(is_whole and not names.isdisjoint(members))
        for name, control in self.controls.items():
            for widget in filter(None, [control.label, *control.widgets]):
                widget.setVisible(name in names)
            control.forget_typing()
        self._mirror()

    def _fold(self, names: set[str], work: Work) -> set[str]:
        """Gives those that wait under More."""
        foldable, usual = names & set(self._store.section.folded), Work(FIRST_EXPERIMENT)
        given = [name for name in self.controls if name in foldable and name != work.experiment.solve_for]
        changed = [name for name in given if value_of(name, work) != value_of(name, usual)]
        self.more.setVisible(bool(foldable))
        self.more.name_changed([SETTINGS[name].title for name in changed])
        return set() if self.more.isChecked() else foldable

    def _mirror(self) -> None:
        has_rates = self._shown.is_for_data and not self.controls["epsilon"].label.isHidden()
        self.tolerance.show_rates(self._shown.tolerance if has_rates else None)
        for control in self.controls.values():
            if not control.label.isHidden():
                control.show(self._shown)
        for control in self.strip.controls.values():
            control.show(self._shown)
