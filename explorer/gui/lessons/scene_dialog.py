"""Asks for a scene's words, and for the controls that it shows."""

from dataclasses import replace

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QCheckBox,
    QDialog,
    QDialogButtonBox,
    QFormLayout,
    QLineEdit,
    QListWidget,
    QListWidgetItem,
    QPlainTextEdit,
    QWidget,
)

from explorer.workspace.lessons import Scene

Button, Check = QDialogButtonBox.StandardButton, Qt.CheckState


class SceneDialog(QDialog):
    def __init__(self, parent: QWidget, title: str, scene: Scene, controls: dict[str, str]) -> None:
        """`controls` holds the titles of those on offer, by their fields."""
        super().__init__(parent)
        self.setWindowTitle("Scene")
        self._scene, self.title = scene, QLineEdit(title)
        self.text = QPlainTextEdit(scene.text, tabChangesFocus=True)
        self.answer = QPlainTextEdit(scene.answer, tabChangesFocus=True)
        self.answer.setPlaceholderText("Hidden until it is asked for. It may be left empty.")
        self.only, self.controls = QCheckBox("Show &only the controls ticked below"), QListWidget()
        self._items = {field: QListWidgetItem(words, self.controls) for field, words in controls.items()}
        for field, item in self._items.items():
            item.setCheckState(Check.Checked if field in (scene.controls or ()) else Check.Unchecked)
        self.only.toggled.connect(self.controls.setEnabled)
        self.controls.setEnabled(False)
        self.controls.setAccessibleName("Controls")
        self.only.setChecked(scene.controls is not None)
        buttons = QDialogButtonBox(Button.Save | Button.Cancel)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        form = QFormLayout(self)
        form.addRow("&Lesson's title", self.title)
        form.addRow("&Text", self.text)
        form.addRow("&Answer", self.answer)
        form.addRow("", self.only)
        form.addRow("", self.controls)
        form.addRow(buttons)
        self.text.setFocus()
        self.resize(600, 520)

    def scene(self) -> Scene:
        ticked = tuple(field for field, item in self._items.items() if item.checkState() == Check.Checked)
        text, answer = (box.toPlainText().strip() for box in (self.text, self.answer))
        return replace(
            self._scene, text=text, answer=answer, controls=ticked if self.only.isChecked() else None
        )
