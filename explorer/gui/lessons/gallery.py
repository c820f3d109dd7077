"""The built-in lessons and the author's own, each as a card."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QDialog, QGridLayout, QPushButton, QToolButton, QVBoxLayout, QWidget

from explorer.common.words import counted, shortened
from explorer.gui.widgets import Text, button, describe, row
from explorer.workspace import resources

COLUMNS, THUMBNAIL = 3, QSize(270, 150)


class Gallery(QDialog):
    def __init__(
        self,
        parent: QWidget,
        play: Callable[[str], None],
        own: Sequence[Path],
        open_own: Callable[[Path], None],
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle("Lessons")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.cards: dict[str | Path, QToolButton | QPushButton] = {}
        grid, layout = QGridLayout(), QVBoxLayout(self)
        grid.setHorizontalSpacing(14)
        for index, (name, path) in enumerate(resources.lessons().items()):
            outline, line, column = resources.outline(name), 2 * (index // COLUMNS), index % COLUMNS
            summary = f"{outline['summary']} {counted(len(outline['scenes']), 'scene')}."
            self.cards[name] = card = QToolButton()
            card.setText(outline["title"])
            card.setIconSize(THUMBNAIL)
            card.setIcon(QIcon(str(path.with_suffix(".png"))))
            card.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextUnderIcon)
            card.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
            describe(card, outline["title"], summary)
            card.clicked.connect(partial(self._choose, partial(play, name)))
            grid.addWidget(card, line, column)
            grid.addWidget(Text("muted", summary), line + 1, column, Qt.AlignmentFlag.AlignTop)
        layout.addLayout(grid)
        for path in own:
            choose = partial(self._choose, partial(open_own, path))
            self.cards[path] = button(shortened(path.stem, 18).replace("&", "&&"), str(path), choose)
        yours = [self.cards[path] for path in own]
        words = (
            Text("title", "Yours")
            if yours
            else Text("muted", "To write one, choose Lessons › Add this as a scene.")
        )
        words.setWordWrap(False)
        layout.addLayout(row(words, *yours, None, close := button("Close", "Choose none.", self.reject)))
        for each in (*yours, close):
            each.setProperty("autoDefault", False)

    def _choose(self, act: Callable[[], None], *ignored: object) -> None:
        self.accept()
        act()
