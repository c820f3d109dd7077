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
    QGridLayout,
    QLabel,
    QLineEdit,
    QPlainTextEdit,
    QTableWidget,
    QTableWidgetItem,
    QWidget,
)

from explorer.charts.figure_options import JOURNAL_COLUMN, LIMITS, USUAL_FIGURE, FigureOptions
from explorer.common import InputError
from explorer.gui.plots.figure import Figure
from explorer.gui.widgets import Text, button, describe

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
        self.caption.setMaximumHeight(4 * self.fontMetrics().height())
        self.caption.textChanged.connect(self._changed)
        for check in (*self.fitted.values(), self.own, self.parameters):
            check.toggled.connect(self._changed)
        self._add_wording(draw(USUAL_FIGURE))
        self.error, self.picture = Text("error"), QLabel(alignment=Qt.AlignmentFlag.AlignCenter)
        self.picture.setFixedSize(PREVIEW)
        self.picture.setAccessibleName("Preview")
        self.buttons = QDialogButtonBox(Button.Save | Button.Cancel | Button.Reset)
        self.buttons.accepted.connect(self._accept)
        self.buttons.rejected.connect(self.reject)
        self.buttons.button(Button.Reset).clicked.connect(lambda: self._fill(USUAL_FIGURE))
        self.journal = button(
            "&Journal column",
            "One plot, 8.5 cm wide, with nothing around it.",
            lambda: self._fill(JOURNAL_COLUMN),
        )
        self.buttons.addButton(self.journal, QDialogButtonBox.ButtonRole.ResetRole)
        self.journal.setVisible(self._is_one_plot)
        for widget in (
            *self.fitted.values(),
            self.own,
            self.caption,
            self.parameters,
            self.cursor_,
            self.titled,
            self.title,
            self.names,
        ):
            form.addRow(widget)
        for widget in (self.titled, self.title):
            form.setRowVisible(widget, self._is_one_plot)
        layout = QGridLayout(self)
        layout.addLayout(form, 0, 0)
        layout.addWidget(self.picture, 0, 1)
        layout.addWidget(self.error, 1, 0, 1, 2)
        layout.addWidget(self.buttons, 2, 0, 1, 2)
        for name, check in self.fitted.items():  # typing a size means that one wants it
            self.boxes[name].valueChanged.connect(lambda _, check=check: check.setChecked(False))
        self._fill(options)

    def _add_wording(self, usual: Figure) -> None:
        self._is_one_plot, self._names = usual.is_one_plot, usual.names()
        self.cursor_, self.titled = QCheckBox("Mark the present &setting"), QCheckBox("A t&itle of my own")
        self.title = QLineEdit(placeholderText="Leave it empty for no title.")
        self.names = QTableWidget(len(self._names), 1)
        self.names.setTabKeyNavigation(False)
        self.names.setHorizontalHeaderLabels(["Names: double-click to change"])
        self.names.verticalHeader().hide()
        self.names.setMinimumWidth(16 * self.fontMetrics().height())
        self.names.horizontalHeader().setStretchLastSection(True)
        describe(self.title, "Title", "It stands above the plot.")
        describe(self.names, "The curves' names", "An empty name is left out.")
        for signal in (
            self.cursor_.toggled,
            self.titled.toggled,
            self.title.textChanged,
            self.names.itemChanged,
        ):
            signal.connect(self._changed)

    def options(self) -> FigureOptions:
        width, height = (
            None if check.isChecked() else self.boxes[name].value() for name, check in self.fitted.items()
        )
        caption = self.caption.toPlainText().strip() if self.own.isChecked() else None
        typed = (self.names.item(row, 0) for row in range(len(self._names)))
        names = {
            old: new.text() for old, new in zip(self._names, typed, strict=True) if new and new.text() != old
        }
        return FigureOptions(
            *(width, height, self.boxes["text_size"].value(), caption, self.parameters.isChecked()),
            plot_title=self.title.text().strip() if self.titled.isChecked() else None,
            names=tuple(names.items()),
            cursor=self.cursor_.isChecked(),
        )

    def _fill(self, options: FigureOptions) -> None:
        for name, box in self.boxes.items():
            box.setValue(getattr(options, name) or box.value())
        for name, check in self.fitted.items():
            check.setChecked(getattr(options, name) is None)
        self.own.setChecked(options.caption is not None)
        self.caption.setPlainText(options.caption or "")
        self.parameters.setChecked(options.parameters)
        self.cursor_.setChecked(options.cursor)
        self.titled.setChecked(options.plot_title is not None)
        self.title.setText(options.plot_title or "")
        for row, name in enumerate(self._names):
            self.names.setItem(row, 0, QTableWidgetItem(dict(options.names).get(name, name)))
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
        self.title.setEnabled(self.titled.isChecked())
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
