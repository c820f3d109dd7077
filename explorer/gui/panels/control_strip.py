"""A scene's few controls in one line under its text, which leaves the window's whole width to the plots."""

from collections.abc import Callable, Sequence
from typing import Any

from PySide6.QtWidgets import QGridLayout, QWidget

from explorer.gui.panels.controls import Control, NumberControl, control_for
from explorer.gui.store import Store
from explorer.gui.widgets import Text
from explorer.sections.registry import SETTINGS

MOST_CONTROLS = 3


class ControlStrip(QWidget):
    def __init__(self, store: Store, chosen: Callable[[str, Any], None]) -> None:
        super().__init__()
        self._store, self._chosen, self._grid = store, chosen, QGridLayout(self)
        self._grid.setContentsMargins(0, 2, 0, 0)
        self.controls: dict[str, Control] = {}
        self.error = Text("error")
        self._grid.addWidget(self.error, 1, 0, 1, 3 * MOST_CONTROLS + 1)
        self._grid.setColumnStretch(3 * MOST_CONTROLS, 1)
        self.hide()

    def offer(self, names: Sequence[str]) -> None:
        """A control that stays on offer is kept, since it may be the one in use."""
        self.error.setText("")
        for name in self.controls.keys() - set(names):
            control = self.controls.pop(name)
            for widget in filter(None, [control.label, *control.widgets]):
                widget.hide()
                widget.deleteLater()
        for place, name in enumerate(names):
            made = self.controls.get(name) or control_for(SETTINGS[name], self._store, self._chosen)
            assert made
            self.controls[name], made.error = made, self.error
            made.forget_typing()
            for column, part in enumerate([made.label, *made.widgets], 3 * place):
                if part:
                    self._grid.addWidget(part, 0, column)
        for place in range(MOST_CONTROLS):
            is_wide = place < len(names) and not isinstance(SETTINGS[names[place]].default, bool)
            self._grid.setColumnStretch(3 * place + 1, 2 * is_wide)
        self.fit_to_type()
        self.setVisible(bool(names))

    def fit_to_type(self) -> None:
        for control in self.controls.values():
            if isinstance(control, NumberControl):
                control.box.fit_to(self.fontMetrics())
