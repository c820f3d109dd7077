"""Asks how a figure should look, beside a picture of it, and remembers the answer."""

from collections.abc import Callable
from typing import Any

import msgspec
from PySide6.QtCore import QSettings, QSignalBlocker, QSize, Qt, QTimer
from PySide6.QtGui import QPixmap
from PySide6.QtWidgets import (
    QCheckBox,
    QDialog,
    QDialogButtonBox,
    QDoubleSpinBox,
    QFormLayout,
    QGridLayout,
    QLabel,
    QLineEdit,
    QListWidget,
    QListWidgetItem,
    QPlainTextEdit,
    QWidget,
)

from explorer.charts.figure_options import JOURNAL_COLUMN, USUAL_FIGURE, FigureOptions
from explorer.common import InputError
from explorer.common.settings import Setting, settings_of
from explorer.gui.plots.figure import Figure
from explorer.gui.widgets import Text, button, describe

PREVIEW = QSize(520, 400)
PREVIEW_AFTER_MS = 150  # not at every letter of a caption
ALT_KEYS = {"parameters": "p", "plot_title": "i"}  # the others go by their first letter
Draw = Callable[[FigureOptions], Figure]
Button = QDialogButtonBox.StandardButton


def ask(parent: QWidget, subject: str, draw: Draw) -> FigureOptions | None:
    """Each `subject` has its own memory: a size that suits a page does not suit one plot."""
    key = f"figure/{subject}"
    try:
        options = msgspec.json.decode(str(QSettings().value(key)), type=FigureOptions)
    except (msgspec.DecodeError, InputError):
        options = USUAL_FIGURE
    dialog = FigureDialog(parent, options, draw)
    chosen = dialog.options() if dialog.exec() else None
    dialog.deleteLater()
    if chosen:
        QSettings().setValue(key, msgspec.json.encode(chosen).decode())
    return chosen


class FigureDialog(QDialog):
    """An option that may be left open has a tick, which says that the user sets it."""

    def __init__(self, parent: QWidget, options: FigureOptions, draw: Draw) -> None:
        super().__init__(parent)
        self.setWindowTitle("Export figure")
        self._draw, self._soon = draw, QTimer(self, singleShot=True, interval=PREVIEW_AFTER_MS)
        self._soon.timeout.connect(self._preview)
        usual, form = draw(USUAL_FIGURE), QFormLayout()
        self.boxes: dict[str, Any] = {}
        self.ticks: dict[str, QCheckBox] = {}
        for declared in settings_of(FigureOptions).values():
            self._add_option(form, declared)
        form.setRowVisible(self.boxes["plot_title"], usual.is_one_plot)
        self._names, self.names = usual.names(), QListWidget()
        describe(self.names, "The curves' names", "An empty name is left out.")
        self.names.itemChanged.connect(self._changed)
        form.addRow(QLabel("Names (double-click to change)"))
        form.addRow(self.names)
        self.error, self.picture = Text("error"), QLabel(alignment=Qt.AlignmentFlag.AlignCenter)
        self.picture.setFixedSize(PREVIEW)
        self.picture.setAccessibleName("Preview")
        self.buttons = QDialogButtonBox(Button.Save | Button.Cancel | Button.Reset)
        self.buttons.accepted.connect(self._accept)
        self.buttons.rejected.connect(self.reject)
        self.buttons.button(Button.Reset).clicked.connect(lambda: self._fill(USUAL_FIGURE))
        tip = "One plot, 8.5 cm wide, with nothing around it."
        self.journal = button("&Journal column", tip, lambda: self._fill(JOURNAL_COLUMN))
        self.buttons.addButton(self.journal, QDialogButtonBox.ButtonRole.ResetRole)
        self.journal.setVisible(usual.is_one_plot)
        layout = QGridLayout(self)
        layout.addLayout(form, 0, 0)
        layout.addWidget(self.picture, 0, 1)
        layout.addWidget(self.error, 1, 0, 1, 2)
        layout.addWidget(self.buttons, 2, 0, 1, 2)
        self._fill(options)

    def _add_option(self, form: QFormLayout, declared: Setting) -> None:
        box: QWidget
        if declared.limits:
            box = QDoubleSpinBox(decimals=1, minimum=declared.limits[0], maximum=declared.limits[1])
            edited = box.valueChanged
        elif isinstance(declared.default, bool):
            box = QCheckBox()
            edited = box.toggled
        elif declared.name == "plot_title":  # a chart has room for one line
            box = QLineEdit(placeholderText="It may be empty.")
            edited = box.textChanged
        else:
            box = QPlainTextEdit(tabChangesFocus=True, placeholderText=declared.tip)
            box.setFixedSize(QSize(14, 4) * self.fontMetrics().height())
            edited = box.textChanged
        self.boxes[declared.name] = box
        describe(box, declared.title, declared.tip)
        edited.connect(self._changed)
        letter = ALT_KEYS.get(declared.name, declared.title[0])
        label = declared.title.replace(letter, f"&{letter}", 1)
        if declared.default is None:
            self.ticks[declared.name] = tick = QCheckBox(label)
            tick.toggled.connect(self._changed)
            edited.connect(lambda *_: tick.setChecked(True))  # typing a value means that one wants it
            form.addRow(tick, box)
        else:
            form.addRow(label, box)

    def options(self) -> FigureOptions:
        values = {name: box.metaObject().userProperty().read(box) for name, box in self.boxes.items()}
        values |= {name: values[name].strip() for name in ("caption", "plot_title")}
        values |= {name: None for name, tick in self.ticks.items() if not tick.isChecked()}
        typed = {old: self.names.item(row).text() for row, old in enumerate(self._names)}
        return FigureOptions(**values, names=tuple((old, new) for old, new in typed.items() if new != old))

    def _fill(self, options: FigureOptions) -> None:
        for name, box in self.boxes.items():
            box.metaObject().userProperty().write(box, getattr(options, name))
        for name, tick in self.ticks.items():
            tick.setChecked(getattr(options, name) is not None)
        self.names.clear()
        for name in self._names:
            item = QListWidgetItem(dict(options.names).get(name, name), self.names)
            item.setFlags(item.flags() | Qt.ItemFlag.ItemIsEditable)
        self._preview()

    def _changed(self) -> None:
        self._soon.start()

    def _accept(self) -> None:
        self._preview()
        if not self.error.text():
            self.accept()

    def _preview(self) -> None:
        self._soon.stop()
        try:
            figure = self._draw(self.options())
        except InputError as error:
            self.error.setText(str(error))
            self.picture.setEnabled(False)
            return
        self.error.setText("")
        self.picture.setEnabled(True)
        for name, size in zip(("width", "height"), figure.centimetres, strict=True):
            if not self.ticks[name].isChecked():
                with QSignalBlocker(self.boxes[name]):
                    self.boxes[name].setValue(size)
        ratio = self.devicePixelRatioF()
        image = figure.preview(PREVIEW * ratio)
        image.setDevicePixelRatio(ratio)
        self.picture.setPixmap(QPixmap.fromImage(image))
