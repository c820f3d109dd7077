"""Steps through a lesson. The user's own work is set aside meanwhile, so nothing asks to be saved."""

from pathlib import Path

from PySide6.QtCore import QSettings, Signal
from PySide6.QtWidgets import QFrame, QVBoxLayout, QWidget

from explorer.common.markup import as_markdown
from explorer.common.words import shortened, when
from explorer.gui.documents import Documents
from explorer.gui.lessons.words import Prose, Words
from explorer.gui.widgets import Text, button, rename, row, set_look
from explorer.sections.scenes import credit_of
from explorer.workspace import resources
from explorer.workspace.experiment import FIRST_EXPERIMENT
from explorer.workspace.lessons import Lesson, Scene
from explorer.workspace.work import Work

INVITATION = "A short lesson shows why two labs disagree about the same source, and what mends it."
WAS_INVITED = "was invited"


class Player(QFrame):
    """The strip above the page that holds a scene's words."""

    staged = Signal(object)  # the Scene, or None at the end
    revealed = Signal()

    def __init__(self, documents: Documents, controls: QWidget) -> None:
        super().__init__()
        self._documents = documents
        self.lesson: Lesson | None = None
        self.path: Path | None = None  # of a lesson that the user may change
        self.index = 0
        self.title, self.text, self.answer = Text("title"), Prose(), Prose("title")
        self.reveal = button("Show the answer", "Show what the author has kept back.", self._show_answer)
        self.widen = button("All controls", "Show the controls and sections that this scene hides.")
        self.back = button("Back", "The previous scene.", lambda: self.go(self.index - 1))
        self.place = button("Scenes", "List the scenes, to jump to one or to reorder your own.")
        self.next = button("Next", "The next scene.", self._next)
        self.leave = button("Close", "Put this away.", self._close)
        top = row(self.title, self.reveal, self.widen, self.back, self.place, self.next, self.leave)
        top.setStretch(0, 1)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(10, 4, 6, 6)
        layout.setSpacing(2)
        layout.addLayout(top)
        self._words = Words(self.text, self.answer)
        layout.addWidget(self._words)
        layout.addWidget(controls)
        self.setProperty("look", "notice")
        self.hide()
        documents.opening.connect(self.end)
        documents.lesson_opened.connect(self.play)

    @property
    def scene(self) -> Scene | None:
        return self.lesson.scenes[self.index] if self.lesson else None

    def invite(self) -> None:
        """Until the user has played a lesson, or has closed this."""
        if QSettings().contains(WAS_INVITED):
            return
        self.title.setText("New here?")
        self.text.set_markdown(INVITATION)
        rename(self.next, "Take the tour")
        for unneeded in (self.reveal, self.widen, self.back, self.place):
            unneeded.hide()
        self.show()

    def play_example(self, name: str) -> None:
        """A built-in lesson, or the one that has a scene of this name, from there."""
        lesson, index = resources.examples()[name]
        self.play(resources.lesson(lesson), None, index or 0)

    def play(self, lesson: Lesson, path: Path | None, index: int = 0) -> None:
        QSettings().setValue(WAS_INVITED, True)
        self.lesson, self.path = lesson, path
        self.go(index)

    def go(self, index: int) -> None:
        if not self.lesson or not 0 <= index < len(self.lesson.scenes):
            return
        self.index, scene, count = index, self.lesson.scenes[index], len(self.lesson.scenes)
        self._documents.show_instead(scene.work or Work(FIRST_EXPERIMENT), self.lesson.title)
        self.title.setText(shortened(scene.title or self.lesson.title, 80))
        self.text.set_markdown(f"{scene.text} {as_markdown(credit_of(scene.work))}".strip())
        self.answer.set_markdown("")
        set_look(self.text, when(scene.work is None, "slide"))
        self._words.is_alone = scene.work is None
        self._words.fit()
        self.reveal.setVisible(bool(scene.answer or scene.hides_headline))
        rename(self.next, "Next")
        rename(self.place, f"{index + 1} of {count}")
        rename(self.leave, "Back to my work" if self._documents.has_work_aside else "Close")
        # If Next or Back went at an end, another button would slip under the pointer.
        self.next.setEnabled(index + 1 < count)
        self.back.setEnabled(index > 0)
        for moving in (self.back, self.place, self.next):
            moving.setVisible(count > 1)
        self.widen.setVisible(scene.controls is not None and scene.work is not None)
        self.show()
        next(each for each in (self.reveal, self.next, self.leave) if _is_ready(each)).setFocus()
        self.staged.emit(scene)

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
            self.staged.emit(None)

    def _close(self) -> None:
        QSettings().setValue(WAS_INVITED, True)
        self.end()

    def _next(self) -> None:
        if self.lesson:
            self.go(self.index + 1)
        else:
            self.play_example(resources.TOUR)

    def _show_answer(self) -> None:
        assert self.scene
        self.answer.set_markdown(self.scene.answer)
        if self.reveal.hasFocus():
            self.next.setFocus()
        self.reveal.hide()
        self.revealed.emit()


def _is_ready(widget: QWidget) -> bool:
    return widget.isEnabled() and not widget.isHidden()
