"""The rows of the parameter panel. Each mirrors one field of the experiment."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QCheckBox, QLabel, QSlider, QStyle, QWidget

from explorer.common import InputError, checks
from explorer.common.words import when
from explorer.gui.plots.scales import round_step
from explorer.gui.store import Store
from explorer.gui.widgets import Box, Choice, Text, button, describe, row, set_look
from explorer.testers.randomness import new_seed
from explorer.workspace.experiment import Experiment
from explorer.workspace.inquiry import FIELDS, Inquiry
from explorer.workspace.settings import EVERY_RANGE, OPTIONAL

Options = Callable[["Shown"], dict[str, str]]  # the title of each value on offer
_MANTISSAS = (*range(10, 20), *range(20, 50, 2), *range(50, 100, 5))


@lru_cache(maxsize=16, typed=True)
def logarithmic(low: float, high: float) -> list[float]:
    """Round values, about evenly spaced in their logarithm; whole ones if `low` is an int."""
    values = {float(f"{mantissa}e{power}") for mantissa in _MANTISSAS for power in range(-5, 10)}
    whole = isinstance(low, int)
    return sorted(int(v) if whole else v for v in values if low <= v <= high and (v % 1 == 0 or not whole))


@lru_cache(maxsize=8)
def linear(high: float) -> list[float]:
    step = round_step(high or 1, 160)
    return [float(f"{step * k:.6g}") for k in range(int(high / step + 1e-6) + 1)]


@dataclass(frozen=True)
class Shown:
    """The fields of an experiment and of an inquiry under one roof, for the controls to read."""

    experiment: Experiment
    inquiry: Inquiry
    is_seed_open: bool = False  # on Your data, where it then comes from the question

    def __getattr__(self, name: str) -> Any:
        if name == "seed" and self.is_seed_open:
            return None
        return getattr(self.inquiry if name in FIELDS else self.experiment, name)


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

    def __init__(self, field: str, words: str, tip: str, widgets: Sequence[QWidget | None]) -> None:
        self.field, self.words, self.widgets = field, words, widgets
        self.label, self.error = QLabel(words), Text("error")
        self.label.setBuddy(widgets[-1] or self.label)
        describe(self.label, words, tip)

    def show(self, experiment: Shown, solved: dict[str, float], limits: dict[str, float]) -> None:
        raise NotImplementedError

    def forget_typing(self) -> None:
        self.error.setText("")


class ChoiceControl(Control):
    def __init__(
        self, field: str, words: str, tip: str, options: Options, chosen: Callable[[Any], None]
    ) -> None:
        self.box, self._options = Choice(words, tip, chosen), options
        super().__init__(field, words, tip, [self.box])

    def show(self, experiment: Shown, solved: dict[str, float], limits: dict[str, float]) -> None:
        self.box.offer(self._options(experiment), getattr(experiment, self.field))


class NumberControl(Control):
    """A box for typing, after a slider over `values`, a tick that leaves the value `open`, or `other`."""

    def __init__(
        self,
        store: Store,
        field: str,
        words: str,
        tip: str,
        values: Sequence[float] | Callable[["Shown"], Sequence[float]] = (),
        open: str = "",
        other: QWidget | None = None,
    ) -> None:
        self._store, self._offered = store, values
        self._values = () if callable(values) else values
        self._value: Any = None
        self.box, self.slider, self.check = NumberBox(), Slider(Qt.Orientation.Horizontal), QCheckBox(open)
        self.box.setAlignment(Qt.AlignmentFlag.AlignRight)
        describe(self.box, words, tip)
        describe(self.slider, f"{words}, slider", tip)
        describe(self.check, f"{words}: {open}", tip)
        self.slider.valueChanged.connect(self._slid)
        self.slider.sliderReleased.connect(store.commit)
        self.box.editingFinished.connect(self._typed)
        self.box.stepped.connect(self._step)
        self.check.clicked.connect(lambda checked: store.edit(**{field: None if checked else self._value}))
        beside = self.slider if values else self.check if open else other
        super().__init__(field, words, tip, [beside, self.box])

    def show(self, experiment: Shown, solved: dict[str, float], limits: dict[str, float]) -> None:
        value = getattr(experiment, self.field)
        is_open = value is None or self.field == experiment.solve_for
        self._value = value = solved.get(self.field) if is_open else value
        self.check.setChecked(is_open)
        set_look(self.box, when(is_open, "solved"))
        text = "" if value is None else self._written(value)
        if text != self.box.text() and not self.box.isModified():  # setting it would end a selection
            was_selected = self.box.hasSelectedText()
            self.box.setText(text)
            self.box.selectAll() if was_selected else self.box.setCursorPosition(0)
        if self._offered and not self.slider.isSliderDown():
            if self.field in limits:
                self._values = linear(limits[self.field])
            elif callable(self._offered):
                self._values = self._offered(experiment)
            with QSignalBlocker(self.slider):
                self.slider.setMaximum(len(self._values) - 1)
                self.slider.setValue(bisect_left(self._values, value or 0))

    def forget_typing(self) -> None:
        super().forget_typing()
        self.box.setModified(False)

    def _written(self, value: float) -> str:
        if isinstance(EVERY_RANGE[self.field][0], int):
            return str(value) if self.field == "seed" else f"{value:,}"
        return f"{value:.0f}" if 1e4 <= abs(value) < 1e9 else f"{value:.4g}"

    def _slid(self, index: int) -> None:
        change = self._store.drag if self.slider.isSliderDown() else self._store.edit
        change(**{self.field: self._values[index]})

    def _step(self, direction: int) -> None:
        """To the slider's next stop. Without one, by 1 or by a few per cent."""
        was_typed = self.box.isModified()
        self._typed()
        value = getattr(Shown(self._store.experiment, self._store.inquiry), self.field)
        value = value if was_typed else self._value
        if value is None or self.box.isModified():
            return
        (low, high), stops = EVERY_RANGE[self.field], self._values
        if stops:
            index = bisect_right(stops, value) if direction > 0 else bisect_left(stops, value) - 1
            value = stops[index] if 0 <= index < len(stops) else value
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
        try:
            if text or self.field not in OPTIONAL:
                value = checks.within(self._parsed(text), self.field, self.words, EVERY_RANGE[self.field])
        except InputError as error:
            self.error.setText(str(error))
            return
        self.forget_typing()
        self._store.edit(**{self.field: value})

    def _parsed(self, text: str) -> Any:
        """A comma separates thousands in a whole number, and is the decimal mark in any other."""
        whole = isinstance(EVERY_RANGE[self.field][0], int)
        plain = text.replace(",", "" if whole else ".").replace(" ", "").replace("−", "-")
        try:
            if plain.endswith("%"):
                return float(plain[:-1]) / 100
            return int(plain) if plain.isdecimal() else float(plain)
        except ValueError:
            return text


class SeedControl(NumberControl):
    """Simulations get a button for another. On Your data it comes from the question, unless one is typed."""

    def __init__(self, store: Store, tip: str) -> None:
        beside = QWidget()
        super().__init__(store, "seed", "Seed", tip, other=beside)
        self.new_seed = button("New seed", "Draw another seed.", lambda: store.edit(seed=new_seed()))
        self.check = QCheckBox("automatic")
        words = "The property and the columns' names give the seed, so labs that ask alike share it."
        describe(self.check, "Seed: automatic", words)
        self.check.clicked.connect(self._ticked)
        beside.setLayout(row(self.new_seed, self.check))

    def show(self, experiment: Shown, solved: dict[str, float], limits: dict[str, float]) -> None:
        self.new_seed.setVisible(experiment.page != "data")
        self.check.setVisible(experiment.page == "data")
        super().show(experiment, solved, limits)

    def _ticked(self, is_on: bool) -> None:
        chosen = new_seed() if self._value is None else self._value
        self._store.edit(seed=None if is_on else chosen)
