"""The rows of the parameter panel. Each mirrors one field of the experiment."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, NamedTuple

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QCheckBox, QLabel, QSlider, QStyle, QWidget

from explorer.analysis.finding import TwoRates
from explorer.common import InputError, checks
from explorer.common.settings import Setting
from explorer.common.sliders import round_step, stops
from explorer.common.words import when
from explorer.gui.store import Store
from explorer.gui.widgets import Box, Choice, Text, button, describe, row, set_look
from explorer.sections.registry import value_of
from explorer.testers.randomness import new_seed
from explorer.workspace.data_reference import REFERENCE_FIELDS
from explorer.workspace.plan_settings import SOLVE_FOR
from explorer.workspace.work import Work


class Shown(NamedTuple):
    """What the controls mirror."""

    work: Work
    solved: dict[str, float]  # these three are those of the last `View`
    limits: dict[str, float]
    tolerance: TwoRates | None = None
    is_for_data: bool = False
    is_seed_open: bool = False  # it then comes from the question


class Slider(QSlider):
    def mousePressEvent(self, event: QMouseEvent) -> None:
        """A click anywhere takes the handle there, and the drag goes on from there."""
        handle = self.style().pixelMetric(QStyle.PixelMetric.PM_SliderLength, None, self)
        place, span = int(event.position().x()) - handle // 2, self.width() - handle
        handle_place = QStyle.sliderPositionFromValue(0, self.maximum(), self.value(), span)
        if event.button() == Qt.MouseButton.LeftButton and abs(handle_place - place) > handle // 2:
            self.setSliderDown(True)
            self.setValue(QStyle.sliderValueFromPosition(0, self.maximum(), place, span))
        super().mousePressEvent(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        self.setSliderDown(False)


class NumberBox(Box):
    stepped = Signal(int)  # 1 for up, −1 for down

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Up, Qt.Key.Key_Down):
            self.stepped.emit(1 if event.key() == Qt.Key.Key_Up else -1)
        else:
            super().keyPressEvent(event)


class Control:
    """`widgets` fill the columns after the label."""

    def __init__(self, declared: Setting, widgets: Sequence[QWidget | None]) -> None:
        self.declared, self.field, self.widgets = declared, declared.name, widgets
        self.label, self.error = QLabel(declared.title), Text("error")
        self.label.setBuddy(widgets[-1] or self.label)
        describe(self.label, declared.title, declared.tip)

    def show(self, shown: Shown) -> None:
        raise NotImplementedError

    def forget_typing(self) -> None:
        self.error.setText("")


class ChoiceControl(Control):
    def __init__(self, declared: Setting, chosen: Callable[[str, Any], None]) -> None:
        self.box = Choice(declared.title, declared.tip, partial(chosen, declared.name))
        super().__init__(declared, [self.box])

    def show(self, shown: Shown) -> None:
        self.box.offer(self.declared.titles(shown.work.experiment), value_of(self.field, shown.work))


class TickControl(Control):
    def __init__(self, declared: Setting, chosen: Callable[[str, Any], None]) -> None:
        self.box = QCheckBox()
        describe(self.box, declared.title, declared.tip)
        self.box.clicked.connect(lambda is_on: chosen(declared.name, is_on))
        super().__init__(declared, [self.box])

    def show(self, shown: Shown) -> None:
        self.box.setChecked(value_of(self.field, shown.work))


class TextControl(Control):
    def __init__(self, declared: Setting, chosen: Callable[[str, Any], None]) -> None:
        self.box = Box(placeholderText=declared.example)
        describe(self.box, declared.title, declared.tip)
        self.box.editingFinished.connect(lambda: chosen(declared.name, self.box.text().strip()))
        super().__init__(declared, [self.box])

    def show(self, shown: Shown) -> None:
        if not self.box.isModified() and (text := value_of(self.field, shown.work)) != self.box.text():
            self.box.setText(text)

    def forget_typing(self) -> None:
        super().forget_typing()
        self.box.setModified(False)


class NumberControl(Control):
    """A box for typing, after a slider, a tick that leaves the value open, or an `other` widget."""

    def __init__(self, declared: Setting, store: Store, other: QWidget | None = None) -> None:
        assert declared.limits
        self._store, self._limits, self._values = store, declared.limits, list[float]()
        self._value: Any = None
        self.box, self.slider = NumberBox(), Slider(Qt.Orientation.Horizontal)
        self.check = QCheckBox(declared.left_open)
        self.box.setAlignment(Qt.AlignmentFlag.AlignRight)
        describe(self.box, declared.title, declared.tip)
        describe(self.slider, f"{declared.title}, slider", declared.tip)
        describe(self.check, f"{declared.title}: {declared.left_open}", declared.tip)
        self.slider.valueChanged.connect(self._slid)
        self.slider.sliderReleased.connect(store.commit)
        self.box.editingFinished.connect(self._typed)
        self.box.stepped.connect(self._step)
        self.check.clicked.connect(lambda is_on: store.edit(**{self.field: None if is_on else self._value}))
        beside = self.slider if declared.slider else self.check if declared.left_open else other
        super().__init__(declared, [beside, self.box])

    def show(self, shown: Shown) -> None:
        experiment, ends = shown.work.experiment, self.declared.slider
        value = None if self.field == "seed" and shown.is_seed_open else value_of(self.field, shown.work)
        solved = experiment.solve_for, when(experiment.worst_for, "distance")
        is_open = value is None or self.field in solved
        self._value = value = shown.solved.get(self.field) if is_open else value
        self.check.setChecked(is_open)
        set_look(self.box, when(is_open, "solved"))
        text = "" if value is None else self._written(value)
        if text != self.box.text() and not self.box.isModified():  # setting it would end a selection
            was_selected = self.box.hasSelectedText()
            self.box.setText(text)
            self.box.selectAll() if was_selected else self.box.setCursorPosition(0)
        if ends and not self.slider.isSliderDown():
            low, high = ends(experiment) if callable(ends) else ends
            self._values = stops(low, shown.limits.get(self.field, high))
            with QSignalBlocker(self.slider):
                self.slider.setMaximum(len(self._values) - 1)
                self.slider.setValue(bisect_left(self._values, value or 0))

    def forget_typing(self) -> None:
        super().forget_typing()
        self.box.setModified(False)

    def _written(self, value: float) -> str:
        if isinstance(self._limits[0], int):
            return str(value) if self.field == "seed" else f"{value:,}"
        return f"{value:.0f}" if 1e4 <= abs(value) < 1e9 else f"{value:.4g}"

    def _slid(self, index: int) -> None:
        change = self._store.drag if self.slider.isSliderDown() else self._store.edit
        change(**{self.field: self._values[index]})

    def _step(self, direction: int) -> None:
        """To the slider's next stop. Without one, by 1 or by a few per cent."""
        was_typed = self.box.isModified()
        self._typed()
        value = value_of(self.field, self._store.state)
        value = value if was_typed and self.field not in REFERENCE_FIELDS else self._value
        if value is None or self.box.isModified():
            return
        (low, high), values = self._limits, self._values
        if values:
            index = bisect_right(values, value) if direction > 0 else bisect_left(values, value) - 1
            value = values[index] if 0 <= index < len(values) else value
        elif isinstance(low, int):
            value += direction
        else:
            step = round_step(abs(value) or 1, 100)
            value = float(f"{(round(value / step) + direction) * step:.12g}")
        if low <= value <= high:
            self._store.edit(**{self.field: value})

    def _typed(self) -> None:
        if not self.box.isModified():
            return
        text, value = self.box.text().strip(), None
        has_open_value = self.declared.left_open or self.declared.default is None
        may_be_empty = has_open_value and self.field not in SOLVE_FOR
        try:
            if text or not may_be_empty:
                value = self.declared.checked(self._parsed(text))
        except InputError as error:
            self.error.setText(str(error))
            return
        self.forget_typing()
        self._store.edit(**{self.field: value})

    def _parsed(self, text: str) -> Any:
        """A comma separates thousands in a whole number, and is the decimal mark in any other."""
        whole = isinstance(self._limits[0], int)
        plain = text.replace(",", "" if whole else ".").replace(" ", "").replace("−", "-")
        try:
            if plain.endswith("%"):
                return float(plain[:-1]) / 100
            return int(plain) if plain.isdecimal() else float(checks.fraction(plain))
        except ValueError:
            return text


class SeedControl(NumberControl):
    """Simulations get a button for another. On Your data it comes from the question, unless one is typed."""

    def __init__(self, declared: Setting, store: Store) -> None:
        beside = QWidget()
        super().__init__(declared, store, beside)
        self.new_seed = button("New seed", "Draw another seed.", lambda: store.edit(seed=new_seed()))
        self.check = QCheckBox("automatic")
        words = "The property and the columns' names give the seed, so labs that ask alike share it."
        describe(self.check, "Seed: automatic", words)
        self.check.clicked.connect(self._ticked)
        beside.setLayout(row(self.new_seed, self.check))

    def show(self, shown: Shown) -> None:
        self.new_seed.setVisible(not shown.is_for_data)
        self.check.setVisible(shown.is_for_data)
        super().show(shown)

    def _ticked(self, is_on: bool) -> None:
        chosen = new_seed() if self._value is None else self._value
        self._store.edit(seed=None if is_on else chosen)


def control_for(declared: Setting, store: Store, chosen: Callable[[str, Any], None]) -> Control | None:
    """None for text that is not typed."""
    if declared.limits:
        return (SeedControl if declared.name == "seed" else NumberControl)(declared, store)
    if declared.choices or declared.offered:
        return ChoiceControl(declared, chosen)
    if isinstance(declared.default, bool):
        return TickControl(declared, chosen)
    return TextControl(declared, chosen) if declared.example else None
