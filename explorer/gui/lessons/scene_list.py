"""A lesson's scenes in a list. Anyone can jump to one, and its author can reorder and remove them."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QDialog, QListWidget, QVBoxLayout

from explorer.gui.lessons.author import Author
from explorer.gui.lessons.player import Player
from explorer.gui.widgets import button, row


class SceneList(QDialog):
    def __init__(self, player: Player, author: Author) -> None:
        super().__init__(player.window())
        self.setWindowTitle("Scenes")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._player, self._author, self.scenes = player, author, QListWidget()
        self.scenes.setAccessibleName("Scenes")
        self.scenes.currentRowChanged.connect(player.go)
        self.scenes.itemActivated.connect(self.accept)
        self.up = button("Move &up", "Put this scene earlier.", partial(self._move_by, -1))
        self.down = button("Move &down", "Put this scene later.", partial(self._move_by, 1))
        self.remove = button("&Remove…", "Take this scene out.", partial(self._change, author.remove_scene))
        close = button("Close", "Stay at this scene.", self.accept)
        layout = QVBoxLayout(self)
        layout.addWidget(self.scenes)
        layout.addLayout(row(self.up, self.down, self.remove, None, close))
        close.setDefault(True)
        for each in (self.up, self.down, self.remove):
            each.setVisible(player.path is not None)
        if player.path:
            self.scenes.setDragDropMode(QListWidget.DragDropMode.InternalMove)
            # Queued, since the list cannot be filled anew in the middle of a drop.
            self.scenes.model().rowsMoved.connect(self._dropped, Qt.ConnectionType.QueuedConnection)
        self._fill()
        self.resize(460, 420)

    def _fill(self) -> None:
        assert self._player.lesson
        with QSignalBlocker(self.scenes):
            self.scenes.clear()
            self.scenes.addItems(
                [f"{i}. {scene.label}" for i, scene in enumerate(self._player.lesson.scenes, 1)]
            )
            self.scenes.setCurrentRow(self._player.index)

    def _move_by(self, step: int) -> None:
        self._change(partial(self._author.move_scene, self._player.index, self._player.index + step))

    def _dropped(self, _: object, start: int, end: int, __: object, before: int) -> None:
        self._change(partial(self._author.move_scene, start, before - (before > start)))

    def _change(self, act: Callable[[], None]) -> None:
        act()
        self._fill()
