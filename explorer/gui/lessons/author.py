"""Writes a lesson. Each change goes to its file at once, so there is never anything to save."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import QSettings
from PySide6.QtWidgets import QWidget

from explorer.common import InputError
from explorer.common.words import counted
from explorer.gui import dialogs
from explorer.gui.documents import Documents
from explorer.gui.lessons.player import Player
from explorer.gui.lessons.scene_dialog import SceneDialog
from explorer.sections.scenes import as_scene, counts_only
from explorer.workspace import lesson_file, loading
from explorer.workspace.lessons import Lesson, Scene
from explorer.workspace.work import Work

RECENT = dialogs.Recent("lessons", 6)
# The work as the window shows it, and the titles of the controls that apply to it.
AsScene = Callable[[Work], tuple[Scene, dict[str, str]]]


class Author:
    def __init__(self, player: Player, documents: Documents, as_scene: AsScene, parent: QWidget) -> None:
        last = str(QSettings().value("lesson", ""))
        self.path = Path(last) if last and Path(last).is_file() else None  # the lesson that gets new scenes
        self._player, self._documents, self._as_scene, self._parent = player, documents, as_scene, parent
        self._unsaved: Scene | None = None  # so that typed words outlive a refused or cancelled save
        documents.lesson_opened.connect(lambda _, path: self._work_on(path))

    def lessons(self) -> list[Path]:
        """Those that were written or opened here, the newest first."""
        return [path for path in RECENT.paths() if path.is_file()]

    def _work_on(self, path: Path | None) -> None:
        self.path = path
        if path:
            RECENT.add(path.resolve(), *self.lessons())  # so that those that are gone drop out first
        QSettings().setValue("lesson", str(path.resolve()) if path else "")

    def begin_anew(self) -> None:
        self._work_on(None)
        self._player.end()
        self._documents.noted.emit("The next scene that you add begins a new lesson.")

    def add_scene(self) -> None:
        """After the scene on show, if that is of this lesson, and otherwise at the end."""
        with dialogs.reporting(self._parent):
            lesson = self._read() if self.path and self.path.exists() else Lesson("My lesson", ())
            is_playing = bool(self.path) and self._player.path == self.path
            index = min(self._player.index + 1, len(lesson.scenes)) if is_playing else len(lesson.scenes)
            if answer := self._ask(lesson.title, self._unsaved):
                title, scene = answer
                scenes = (*lesson.scenes[:index], scene, *lesson.scenes[index:])
                self._write(replace(lesson, title=title, scenes=scenes), index)

    def edit_scene(self) -> None:
        """It also takes the present settings."""
        with dialogs.reporting(self._parent):
            lesson, index = self._playing()
            if answer := self._ask(lesson.title, self._unsaved or lesson.scenes[index]):
                title, scene = answer
                scenes = (*lesson.scenes[:index], scene, *lesson.scenes[index + 1 :])
                self._write(replace(lesson, title=title, scenes=scenes), index)

    def move_scene(self, index: int, to: int) -> None:
        with dialogs.reporting(self._parent):
            scenes = list((lesson := self._playing()[0]).scenes)
            place = min(max(to, 0), len(scenes) - 1)
            scenes[place:place] = [scenes.pop(min(index, len(scenes) - 1))]
            self._write(replace(lesson, scenes=tuple(scenes)), place)

    def remove_scene(self) -> None:
        with dialogs.reporting(self._parent):
            lesson, index = self._playing()
            if len(lesson.scenes) == 1:
                raise InputError("A lesson needs at least one scene. Add another first.")
            if dialogs.confirm(self._parent, f"Remove scene {index + 1} from the lesson's file?"):
                scenes = lesson.scenes[:index] + lesson.scenes[index + 1 :]
                self._write(replace(lesson, scenes=scenes), max(index - 1, 0))

    def to_export(self) -> Lesson:
        """The one on show, or else the author's."""
        return self._player.lesson or self._read()

    def _read(self) -> Lesson:
        """Afresh each time, since another window may have changed it."""
        if not (self.path and isinstance(lesson := loading.load_whole(self.path), Lesson)):
            raise InputError("No lesson is open. Choose one in Lessons › Gallery, or add a scene.")
        return lesson

    def _playing(self) -> tuple[Lesson, int]:
        lesson = self._read()
        if self._player.path != self.path or self._player.index >= len(lesson.scenes):
            raise InputError("This is no scene of your lesson. Play your lesson, and go to the scene first.")
        return lesson, self._player.index

    def _ask(self, title: str, words: Scene | None) -> tuple[str, Scene] | None:
        work = as_scene(self._documents.work(), self._documents.names_rare_labels)
        scene, controls = self._as_scene(work)
        if words:
            scene = replace(words, work=work, plot=scene.plot, looks=scene.looks)
        dialog = SceneDialog(self._parent, title, scene, controls)
        dialog.is_text.setChecked(words is not None and words.work is None)
        self._unsaved = dialog.scene() if dialog.exec() else None
        dialog.deleteLater()
        return (dialog.title.text().strip() or title, self._unsaved) if self._unsaved else None

    def _write(self, lesson: Lesson, index: int) -> None:
        if path := self.path or self._documents.target("Save lesson", "lesson.json", "Lesson (*.json)"):
            bare = tuple(
                replace(scene, work=scene.work and counts_only(scene.work)) for scene in lesson.scenes
            )
            lesson_file.save(replace(lesson, scenes=bare), path)
            self._unsaved = None
            self._work_on(path)
            self._documents.recent.add(path)
            if self._player.path == path:
                self._player.play(lesson, path, index)
            self._documents.noted.emit(f"Saved {path.name}, with {counted(len(lesson.scenes), 'scene')}.")
