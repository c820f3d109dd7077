"""Steps through a lesson. The user's own work is set aside meanwhile, so nothing asks to be saved."""

from pathlib import Path

from PySide6.QtCore import QObject, Signal

from explorer.common.words import when
from explorer.gui.documents import Documents
from explorer.gui.lessons.bar import LessonBar
from explorer.workspace import resources
from explorer.workspace.lessons import Lesson

INVITATION = "A short lesson shows why two labs disagree about the same source, and what mends it."


class Player(QObject):
    staged = Signal(object, object)  # the fields whose controls to show (None: all), and the plot to enlarge

    def __init__(self, documents: Documents) -> None:
        super().__init__(documents)
        self.bar, self._documents = LessonBar(), documents
        self.lesson: Lesson | None = None
        self.path: Path | None = None  # of a lesson that the user may change
        self.index = 0
        self.bar.next.clicked.connect(
            lambda: self.go(self.index + 1) if self.lesson else self.play_example(resources.TOUR)
        )
        self.bar.back.clicked.connect(lambda: self.go(self.index - 1))
        self.bar.leave.clicked.connect(self.end)
        documents.opening.connect(self.end)
        documents.lesson_opened.connect(self.play)

    def invite(self) -> None:
        self.bar.present("New here?", INVITATION, onward="Take the tour")

    def play_example(self, name: str) -> None:
        self.play(resources.example(name), None)

    def play(self, lesson: Lesson, path: Path | None, index: int = 0) -> None:
        self.lesson, self.path = lesson, path
        self.go(index)
        (self.bar.next if self.bar.next.isEnabled() else self.bar.leave).setFocus()

    def go(self, index: int) -> None:
        if not self.lesson or not 0 <= index < len(self.lesson.scenes):
            return
        self.index, scene, count = index, self.lesson.scenes[index], len(self.lesson.scenes)
        self._documents.show_instead(scene.work, self.lesson.title)
        self.bar.present(
            self.lesson.title + when(count > 1, f"  ·  {index + 1} of {count}"),
            f"{scene.text} {scene.work.experiment.credit}".strip(),
            scene.answer,
            when(count > 1, "Next"),
            "Back to my work" if self._documents.has_work_aside else "Close",
        )
        # If Next or Back went at an end, another button would slip under the pointer.
        self.bar.next.setEnabled(index + 1 < count)
        self.bar.back.setEnabled(index > 0)
        self.bar.back.setVisible(count > 1)
        self.bar.widen.setVisible(scene.controls is not None)
        self.staged.emit(scene.controls, scene.plot)

    def onward(self) -> None:
        """As a presenter's clicker would: first the answer, and then the next scene."""
        if not self.bar.show_answer():
            self.go(self.index + 1)

    def end(self) -> None:
        self.bar.hide()
        if self.lesson:
            self.lesson = self.path = None
            self._documents.bring_back()
            self.staged.emit(None, None)
