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

FIELD = Qt.ItemDataRole.UserRole


class SceneDialog(QDialog):
    def __init__(self, parent: QWidget, title: str, scene: Scene, controls: dict[str, str]) -> None:
        """`controls` holds the titles of those on offer, by their fields."""
        super().__init__(parent)
        self.setWindowTitle("Scene")
        self._scene, self.title = scene, QLineEdit(title)
        self.text, self.answer = (QPlainTextEdit(tabChangesFocus=True) for _ in range(2))
        self.text.setPlainText(scene.text)
        self.answer.setPlainText(scene.answer)
        self.answer.setPlaceholderText("Hidden until it is asked for. It may be left empty.")
        self.only, self.controls = QCheckBox("Show &only the controls ticked below"), QListWidget()
        for field, words in controls.items():
            item = QListWidgetItem(words, self.controls)
            item.setData(FIELD, field)
            item.setCheckState(
                Qt.CheckState.Checked if field in (scene.controls or ()) else Qt.CheckState.Unchecked
            )
        self.only.toggled.connect(self.controls.setEnabled)
        self.controls.setEnabled(False)
        self.controls.setAccessibleName("Controls")
        self.only.setChecked(scene.controls is not None)
        buttons = QDialogButtonBox(
            QDialogButtonBox.StandardButton.Save | QDialogButtonBox.StandardButton.Cancel
        )
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        form = QFormLayout(self)
        for words, widget in (
            ("&Lesson's title", self.title),
            ("&Text", self.text),
            ("&Answer", self.answer),
        ):
            form.addRow(words, widget)
        for other in (self.only, self.controls):
            form.addRow("", other)
        form.addRow(buttons)
        self.text.setFocus()
        self.resize(600, 520)

    def scene(self) -> Scene:
        items = [self.controls.item(row) for row in range(self.controls.count())]
        ticked = tuple(item.data(FIELD) for item in items if item.checkState() == Qt.CheckState.Checked)
        text, answer = (box.toPlainText().strip() for box in (self.text, self.answer))
        return replace(
            self._scene, text=text, answer=answer, controls=ticked if self.only.isChecked() else None
        )
