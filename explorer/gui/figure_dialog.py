"""Asks how a figure should look, beside a picture of it, and remembers the answer."""

from collections.abc import Callable

import msgspec
from PySide6.QtCore import QSettings, QSignalBlocker, QSize, Qt, QTimer
from PySide6.QtGui import QPixmap
from PySide6.QtWidgets import (
    QCheckBox,
    QDialog,
    QDialogButtonBox,
    QDoubleSpinBox,
    QFormLayout,
    QHBoxLayout,
    QLabel,
    QPlainTextEdit,
    QWidget,
)

from explorer.charts.figure_options import LIMITS, USUAL_FIGURE, FigureOptions
from explorer.common import InputError
from explorer.gui.plots.figure import Figure
from explorer.gui.widgets import Text, describe

PREVIEW = QSize(520, 400)
PREVIEW_AFTER_MS = 150  # not at every letter of a caption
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
    def __init__(self, parent: QWidget, options: FigureOptions, draw: Draw) -> None:
        super().__init__(parent)
        self.setWindowTitle("Export figure")
        self._draw, self._soon = draw, QTimer(self, singleShot=True, interval=PREVIEW_AFTER_MS)
        self._soon.timeout.connect(self._preview)
        form, self.boxes = QFormLayout(), dict[str, QDoubleSpinBox]()
        for name, words, unit in (
            ("width", "&Width", "cm"),
            ("height", "&Height", "cm"),
            ("text_size", "&Text size", "pt"),
        ):
            self.boxes[name] = box = QDoubleSpinBox(decimals=1, suffix=f" {unit}")
            box.setRange(*LIMITS[name])
            box.valueChanged.connect(self._changed)
            form.addRow(words, box)
        self.fitted = {
            "width": QCheckBox("Width to suit the text"),
            "height": QCheckBox("Height to suit the width"),
        }
        self.own, self.parameters = QCheckBox("A &caption of my own"), QCheckBox("State the &parameters")
        self.caption = QPlainTextEdit(tabChangesFocus=True, placeholderText="Leave it empty for no caption.")
        describe(self.caption, "Caption", "It stands under the plots, in place of the page's sentences.")
        self.caption.textChanged.connect(self._changed)
        for check in (*self.fitted.values(), self.own, self.parameters):
            check.toggled.connect(self._changed)
        self.error, self.picture = Text("error"), QLabel(alignment=Qt.AlignmentFlag.AlignCenter)
        self.picture.setFixedSize(PREVIEW)
        self.picture.setAccessibleName("Preview")
        self.buttons = QDialogButtonBox(Button.Save | Button.Cancel | Button.Reset)
        self.buttons.accepted.connect(self._accept)
        self.buttons.rejected.connect(self.reject)
        self.buttons.button(Button.Reset).clicked.connect(lambda: self._fill(USUAL_FIGURE))
        for widget in (
            *self.fitted.values(),
            self.own,
            self.caption,
            self.parameters,
            self.error,
            self.buttons,
        ):
            form.addRow(widget)
        layout = QHBoxLayout(self)
        layout.addLayout(form)
        layout.addWidget(self.picture)
        for name, check in self.fitted.items():  # typing a size means that one wants it
            self.boxes[name].valueChanged.connect(lambda _, check=check: check.setChecked(False))
        self._fill(options)

    def options(self) -> FigureOptions:
        width, height = (
            None if check.isChecked() else self.boxes[name].value() for name, check in self.fitted.items()
        )
        caption = self.caption.toPlainText().strip() if self.own.isChecked() else None
        return FigureOptions(
            width, height, self.boxes["text_size"].value(), caption, self.parameters.isChecked()
        )

    def _fill(self, options: FigureOptions) -> None:
        for name, box in self.boxes.items():
            box.setValue(getattr(options, name) or box.value())
        for name, check in self.fitted.items():
            check.setChecked(getattr(options, name) is None)
        self.own.setChecked(options.caption is not None)
        self.caption.setPlainText(options.caption or "")
        self.parameters.setChecked(options.parameters)
        self._preview()

    def _changed(self) -> None:
        self._soon.start()

    def _accept(self) -> None:
        self._preview()
        if not self.error.text():
            self.accept()

    def _preview(self) -> None:
        self._soon.stop()
        self.caption.setEnabled(self.own.isChecked())
        try:
            figure = self._draw(self.options())
        except InputError as error:
            self.error.setText(str(error))
            self.picture.setEnabled(False)
            return
        self.error.setText("")
        self.picture.setEnabled(True)
        for (name, check), size in zip(self.fitted.items(), figure.centimetres, strict=True):
            if check.isChecked():
                with QSignalBlocker(self.boxes[name]):
                    self.boxes[name].setValue(size)
        ratio = self.devicePixelRatioF()
        image = figure.preview(PREVIEW * ratio)
        image.setDevicePixelRatio(ratio)
        self.picture.setPixmap(QPixmap.fromImage(image))
