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
        self.heading = QLineEdit(scene.title)
        self.text.setPlaceholderText(
            r"It takes Markdown and formulas: **bold**, - a list, $\rho \le 1/\sqrt{n}$."
        )
        self.hides_headline = QCheckBox("&Hide the headline until the answer")
        self.hides_headline.setChecked(scene.hides_headline)
        self.is_text = QCheckBox("Text al&one, without plots")
        self.only, self.controls = QCheckBox("Show onl&y the controls ticked below"), QListWidget()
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
        form.addRow("Sc&ene's title", self.heading)
        form.addRow("&Text", self.text)
        form.addRow("&Answer", self.answer)
        form.addRow("", self.is_text)
        form.addRow("", self.hides_headline)
        form.addRow("", self.only)
        form.addRow("", self.controls)
        form.addRow(buttons)
        for widget in (self.hides_headline, self.only, self.controls):
            self.is_text.toggled.connect(lambda is_on, widget=widget: form.setRowVisible(widget, not is_on))
        self.text.setFocus()
        self.resize(620, 600)

    def scene(self) -> Scene:
        ticked = tuple(field for field, item in self._items.items() if item.checkState() == Check.Checked)
        text, answer = (box.toPlainText().strip() for box in (self.text, self.answer))
        title = self.heading.text().strip()
        if self.is_text.isChecked():
            return Scene(None, text, answer, title=title)
        scene = replace(self._scene, text=text, answer=answer, title=title)
        controls = ticked if self.only.isChecked() else None
        return replace(scene, controls=controls, hides_headline=self.hides_headline.isChecked())
