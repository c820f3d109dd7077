"""A grid of controls that mirrors the experiment, and shows each error under its cause."""

from collections.abc import Callable, Sequence
from typing import Any

from PySide6.QtCore import QEvent, Qt
from PySide6.QtWidgets import QFrame, QGridLayout, QScrollArea, QWidget

from explorer.common import InputError
from explorer.gui.panels.controls import ChoiceControl, Control, NumberControl
from explorer.gui.store import Store
from explorer.gui.widgets import Text
from explorer.views.view import View
from explorer.workspace.experiment import Experiment

When = Callable[[Experiment], Any]


class ControlPanel(QScrollArea):
    """A subclass fills it, and then calls `_finish`."""

    def __init__(self, store: Store) -> None:
        super().__init__()
        self.controls: dict[str, Control] = {}
        self._store, self._rows = store, list[tuple[Sequence[QWidget], When]]()
        self._solved: dict[str, float] = {}
        self._limits: dict[str, float] = {}
        self._locked: Experiment | None = None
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

    def _finish(self) -> None:
        self._grid.setRowStretch(self._grid.rowCount(), 1)
        self.fit_to_type()
        self._store.changed.connect(self._edited)
        self._edited()

    def show_view(self, view: View) -> None:
        self._solved, self._limits = view.solved, view.limits
        self._mirror()

    def show_error(self, error: InputError) -> None:
        fields = [*error.note.settings, {"n": "n1", "rows": "solve_for"}.get(error.field or "", "")]
        shown = [
            control for control in map(self.controls.get, fields) if control and not control.label.isHidden()
        ]
        label = shown[0].error if shown else self.error
        label.setText(str(error))
        self.ensureWidgetVisible(label)

    def lock(self, shown: Experiment | None) -> None:
        """Shows these settings, which cannot be edited, in place of the experiment's."""
        if shown != self._locked:
            self._locked = shown
            self.setEnabled(shown is None)
            self._edited()

    def cancel_typing(self) -> None:
        for control in self.controls.values():
            if isinstance(control, NumberControl) and control.box.isModified():
                control.forget_typing()
        self._mirror()

    def fit_to_type(self) -> None:
        line = self.fontMetrics().height()
        self.setMinimumWidth(22 * line)
        for control in self.controls.values():
            if isinstance(control, NumberControl):
                control.box.setFixedWidth(self.fontMetrics().horizontalAdvance("0,000,000") + line)

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.FontChange and vars(self).get("controls"):
            self.fit_to_type()
        super().changeEvent(event)

    def _edited(self) -> None:
        experiment = self._locked or self._store.experiment
        for widgets, when in self._rows:
            for widget in widgets:
                widget.setVisible(bool(when(experiment)))
        self.error.setText("")
        for control in self.controls.values():
            control.forget_typing()
        self._mirror()

    def _mirror(self) -> None:
        for control in self.controls.values():
            if not control.label.isHidden():
                control.show(self._locked or self._store.experiment, self._solved, self._limits)

    def _chosen(self, field: str, value: str) -> None:
        self._store.edit(**{field: value})

    def _choice(
        self,
        field: str,
        words: str,
        tip: str,
        options: Callable[[Experiment], dict[str, str]],
        when: When = bool,
    ) -> None:
        self._add(ChoiceControl(field, words, tip, options, lambda value: self._chosen(field, value)), when)

    def _number(self, field: str, words: str, tip: str, when: When = bool, **kind: Any) -> None:
        self._add(NumberControl(self._store, field, words, tip, **kind), when)

    def _add(self, control: Control, when: When) -> None:
        self.controls[control.field], line = control, self._grid.rowCount()
        self._grid.addWidget(control.label, line, 0)
        for column, widget in enumerate(control.widgets, 1):
            if widget:
                self._grid.addWidget(widget, line, column, 1, 3 - len(control.widgets))
        self._rows.append((control.parts(), when))
        self._wide(control.error)

    def _wide(self, widget: QWidget, when: When | None = None) -> None:
        self._grid.addWidget(widget, self._grid.rowCount(), 0, 1, 3)
        if when:
            self._rows.append(([widget], when))
