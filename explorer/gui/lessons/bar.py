"""The strip above the page that holds a scene's words."""

from PySide6.QtWidgets import QFrame, QVBoxLayout

from explorer.gui.widgets import Text, button, row


class LessonBar(QFrame):
    def __init__(self) -> None:
        super().__init__()
        self.title, self.text, self.answer = Text("title"), Text(), Text("title")
        self.reveal = button("Show the answer", "Show what the author has kept back.", self.show_answer)
        self.widen = button("All controls", "Show the controls and sections that this scene hides.")
        self.back = button("Back", "The previous scene.")
        self.next = button("Next", "The next scene.")
        self.leave = button("Close", "Put this away.")
        self._answer = ""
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

    def present(
        self, title: str, text: str, answer: str = "", onward: str = "", leave: str = "Close"
    ) -> None:
        """Without a text for the button that leads onward, there is none."""
        self._answer = answer
        self.title.setText(title)
        self.text.setText(text)
        self.answer.setText("")
        for widget, words in ((self.next, onward), (self.leave, leave)):
            widget.setText(words)
            widget.setAccessibleName(words)
        self.next.setVisible(bool(onward))
        self.next.setEnabled(True)
        self.reveal.setVisible(bool(answer))
        self.back.hide()
        self.widen.hide()
        self.show()

    def show_answer(self) -> bool:
        """Whether one was still hidden."""
        if self.reveal.isHidden():
            return False
        self.answer.setText(self._answer)
        if self.reveal.hasFocus():
            self.next.setFocus()
        self.reveal.hide()
        return True
