"""Steps through a lesson. The user's own work is set aside meanwhile, so nothing asks to be saved."""

from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame, QVBoxLayout

from explorer.common.words import when
from explorer.gui.documents import Documents
from explorer.gui.widgets import Text, button, rename, row
from explorer.workspace import resources
from explorer.workspace.lessons import Lesson

INVITATION = "A short lesson shows why two labs disagree about the same source, and what mends it."


class Player(QFrame):
    """The strip above the page that holds a scene's words."""

    staged = Signal(object, object)  # the fields whose controls to show (None: all), and the plot to enlarge

    def __init__(self, documents: Documents) -> None:
        super().__init__()
        self._documents = documents
        self.lesson: Lesson | None = None
        self.path: Path | None = None  # of a lesson that the user may change
        self.index = 0
        self.title, self.text, self.answer = Text("title"), Text(), Text("title")
        self.reveal = button("Show the answer", "Show what the author has kept back.", self._show_answer)
        self.widen = button("All controls", "Show the controls and sections that this scene hides.")
        self.back = button("Back", "The previous scene.", lambda: self.go(self.index - 1))
        self.next = button("Next", "The next scene.", self._next)
        self.leave = button("Close", "Put this away.", self.end)
        top = row(self.title, self.reveal, self.widen, self.back, self.next, self.leave)
        top.setStretch(0, 1)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(10, 4, 6, 6)
        layout.setSpacing(2)
        layout.addLayout(top)
        layout.addWidget(self.text)
        layout.addWidget(self.answer)
        self.setProperty("look", "notice")
        self.hide()
        documents.opening.connect(self.end)
        documents.lesson_opened.connect(self.play)

    def invite(self) -> None:
        """At the first start, before any lesson."""
        self.title.setText("New here?")
        self.text.setText(INVITATION)
        rename(self.next, "Take the tour")
        for unneeded in (self.reveal, self.widen, self.back):
            unneeded.hide()
        self.show()

    def play_example(self, name: str) -> None:
        self.play(resources.example(name), None)

    def play(self, lesson: Lesson, path: Path | None, index: int = 0) -> None:
        self.lesson, self.path = lesson, path
        self.go(index)
        (self.next if self.next.isEnabled() else self.leave).setFocus()

    def go(self, index: int) -> None:
        if not self.lesson or not 0 <= index < len(self.lesson.scenes):
            return
        self.index, scene, count = index, self.lesson.scenes[index], len(self.lesson.scenes)
        self._documents.show_instead(scene.work, self.lesson.title)
        self.title.setText(self.lesson.title + when(count > 1, f"  ·  {index + 1} of {count}"))
        self.text.setText(f"{scene.text} {scene.work.experiment.credit}".strip())
        self.answer.setText("")
        self.reveal.setVisible(bool(scene.answer))
        rename(self.next, "Next")
        rename(self.leave, "Back to my work" if self._documents.has_work_aside else "Close")
        # If Next or Back went at an end, another button would slip under the pointer.
        self.next.setEnabled(index + 1 < count)
        self.back.setEnabled(index > 0)
        self.next.setVisible(count > 1)
        self.back.setVisible(count > 1)
        self.widen.setVisible(scene.controls is not None)
        self.show()
        self.staged.emit(scene.controls, scene.plot)

    def onward(self) -> None:
        """As a presenter's clicker would: first the answer, and then the next scene."""
        if self.reveal.isHidden():
            self.go(self.index + 1)
        else:
            self._show_answer()

    def end(self) -> None:
        self.hide()
        if self.lesson:
            self.lesson = self.path = None
            self._documents.bring_back()
            self.staged.emit(None, None)

    def _next(self) -> None:
        if self.lesson:
            self.go(self.index + 1)
        else:
            self.play_example(resources.TOUR)

    def _show_answer(self) -> None:
        assert self.lesson
        self.answer.setText(self.lesson.scenes[self.index].answer)
        if self.reveal.hasFocus():
            self.next.setFocus()
        self.reveal.hide()
