"""Asking for files, and telling of errors."""

import os
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from html import escape
from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import QSettings, Qt
from PySide6.QtWidgets import (
    QApplication,
    QDialog,
    QFileDialog,
    QInputDialog,
    QLabel,
    QMessageBox,
    QPlainTextEdit,
    QVBoxLayout,
    QWidget,
)

from explorer.common import InputError
from explorer.common.errors import unusable
from explorer.common.words import NAME
from explorer.gui.widgets import Text, button, row

_DATA_FILES = "*.csv *.tsv *.txt *.gz *.xlsx *.xlsm *.xls *.ods *.parquet *.sav *.zsav *.dta"
DATA = f"Data ({_DATA_FILES});;All files (*)"
ANYTHING = f"Experiments, protocols and data (*.json {_DATA_FILES});;All files (*)"
PROTOCOL = "Protocol (*.json)"
Button = QMessageBox.StandardButton


class Recent(NamedTuple):
    """Files that were used lately, as the settings keep them under `key`."""

    key: str
    most: int

    def paths(self) -> list[Path]:
        """The newest first."""
        names = QSettings().value(self.key) or []  # a list of one comes back as its text
        names = names if isinstance(names, list) else [names]
        return [Path(name) for name in names if isinstance(name, str)]

    def add(self, *paths: Path) -> None:
        known = dict.fromkeys([*(path.absolute() for path in paths), *self.paths()])
        QSettings().setValue(self.key, [str(path) for path in known][: self.most])


def choose_files(parent: QWidget, title: str, kinds: str, several: bool = True) -> list[Path]:
    start = str(QSettings().value("folder", ""))
    if several:
        names, _ = QFileDialog.getOpenFileNames(parent, title, start, kinds)
    else:
        names = [QFileDialog.getOpenFileName(parent, title, start, kinds)[0]]
    return [_remembered(name) for name in names if name]


def choose_target(parent: QWidget, title: str, suggestion: str, kinds: str) -> Path | None:
    """GTK's dialog adds no ending, and no dialog adds one to “eps 0.1”. So that is done here, and then the
    question about replacing a file too, since the dialog never saw the real name."""
    start = str(Path(str(QSettings().value("folder", ""))) / suggestion)
    name, kind = QFileDialog.getSaveFileName(parent, title, start, kinds)
    if not name:
        return None
    path, endings = _remembered(name), re.findall(r"\*(\.\w+)", f"{kind} {kinds}")
    if path.suffix.lower() in endings:
        return path
    path = Path(name.rstrip(".") + endings[0])
    if os.path.lexists(path) and not confirm(parent, f"“{path.name}” exists already. Replace it?"):
        return choose_target(parent, title, path.name, kinds)
    return path


def confirm(parent: QWidget, question: str) -> bool:
    box = message(parent, question, Button.Yes | Button.No)
    box.setDefaultButton(Button.No)
    return bool(box.exec() == Button.Yes)


def _remembered(name: str) -> Path:
    QSettings().setValue("folder", str(Path(name).parent))
    return Path(name)


def message(parent: QWidget, text: str, buttons: Button = Button.Ok) -> QMessageBox:
    icon = QMessageBox.Icon.Warning if buttons == Button.Ok else QMessageBox.Icon.Question
    box = QMessageBox(icon, NAME, text, buttons, parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    return box


def ask_for_text(parent: QWidget, title: str, prompt: str, text: str) -> str | None:
    dialog = QInputDialog(parent)
    dialog.setOption(QInputDialog.InputDialogOption.UsePlainTextEditForTextInput)
    dialog.setWindowTitle(title)
    dialog.setLabelText(f"<qt>{escape(prompt).replace(chr(10), '<br>')}</qt>")
    for label in dialog.findChildren(QLabel):
        label.setWordWrap(True)
    dialog.setTextValue(text)
    dialog.resize(480, 400)
    answer = dialog.textValue() if dialog.exec() else None
    dialog.deleteLater()
    return answer


def ask_until_right(parent: QWidget, title: str, prompt: str, text: str, use: Callable[[str], None]) -> None:
    """A text that `use` refuses is offered again for mending, with the reason."""
    error = ""
    while (typed := ask_for_text(parent, title, prompt + error, text)) is not None:
        try:
            use(typed)
            return
        except InputError as refusal:
            text, error = typed, f"\n\n{refusal}"


def ask_to_save(parent: QWidget, name: str) -> Button:
    text = f"“{name}” has changes that are not saved. Save them first?"
    return Button(message(parent, text, Button.Save | Button.Discard | Button.Cancel).exec())


@contextmanager
def reporting(parent: QWidget) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        message(parent, str(error)).open()
    except OSError as error:
        message(parent, str(unusable(error))).open()


class CrashDialog(QDialog):
    """One for the whole window, so that an error that repeats cannot bury it in dialogs."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Unexpected error")
        self.details = QPlainTextEdit(readOnly=True)
        self.details.setAccessibleName("Details")
        copy = button("Copy details", "Copy them for a bug report.", self._copy)
        text = "Something went wrong inside the program. Your experiment is unharmed, and you can go on."
        layout = QVBoxLayout(self)
        layout.addWidget(Text("", text))
        layout.addWidget(self.details)
        layout.addLayout(row(copy, None, button("Close", "Go on working.", self.close)))
        self.resize(680, 380)

    def tell(self, details: str) -> None:
        self.details.setPlainText(details)
        self.show()

    def _copy(self) -> None:
        QApplication.clipboard().setText(self.details.toPlainText())
