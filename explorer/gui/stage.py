"""How much the window shows, and how large: the theme, a presentation, and a scene's choice of controls."""

from collections.abc import Collection

from PySide6.QtCore import QObject, QSettings, Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QMainWindow, QSplitter, QVBoxLayout, QWidget

from explorer.common.words import when
from explorer.gui import theme
from explorer.gui.lessons.player import Player
from explorer.gui.pages.stack import PageStack
from explorer.gui.panels.parameters import ParameterPanel
from explorer.gui.widgets import key
from explorer.sections.section import SCENE_TITLES
from explorer.workspace.lessons import Scene
from explorer.workspace.work import Work

TEXT_SIZES = {"small": 1.15, "medium": 1.35, "large": 1.65, "huge": 2.0}  # in a presentation
PLAIN_HEIGHT = 800  # pixels; a taller screen fills the same wall, so its type grows with it


class Stage(QObject):
    def __init__(self, window: QMainWindow, panel: ParameterPanel, pages: PageStack, player: Player) -> None:
        super().__init__(window)
        self._window, self._panel, self._pages, self._player = window, panel, pages, player
        self.text_size = size if (size := str(QSettings().value("text size"))) in TEXT_SIZES else "medium"
        self.is_presenting, self._was_full_screen = False, False
        self._fields: Collection[str] | None = None  # whose controls a scene shows
        # From the top down, since Qt restyles every widget that moves to a new parent.
        self.splitter = QSplitter(handleWidth=1, childrenCollapsible=False)
        window.setCentralWidget(self.splitter)
        self.splitter.addWidget(panel)
        self.splitter.addWidget(right := QWidget())
        self.splitter.setStretchFactor(1, 1)
        self.splitter.setSizes([1, 1])
        column = QVBoxLayout(right)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(0)
        column.addWidget(player)
        column.addWidget(pages.tabs)
        column.addWidget(pages, 1)
        self._wants_focus = False  # on the button that the scene is about, once it is ready
        for page in pages.named.values():
            page.shown.connect(self._focus_the_scene)
        player.staged.connect(self._stage)
        player.revealed.connect(lambda: pages.front.hide_headline(False))
        player.widen.clicked.connect(self._show_all_controls)
        QGuiApplication.styleHints().colorSchemeChanged.connect(self._restyle)

    def set_theme(self, choice: str) -> None:
        QSettings().setValue("theme", choice)
        self._restyle()

    def grow_text(self, step: int) -> None:
        sizes = list(TEXT_SIZES)
        self.text_size = sizes[min(max(sizes.index(self.text_size) + step, 0), len(sizes) - 1)]
        QSettings().setValue("text size", self.text_size)
        self._restyle()

    def toggle_presentation(self) -> None:
        window, page = self._window, self._pages.front
        self.is_presenting = not self.is_presenting
        if self.is_presenting:
            self._was_full_screen = window.isFullScreen()
        if not self._was_full_screen:
            window.setWindowState(window.windowState() ^ Qt.WindowState.WindowFullScreen)
        window.menuBar().setVisible(not self.is_presenting)
        self._pages.data.present(self.is_presenting)
        self._restyle()
        plot = page.grid.enlarged
        if not self._player.lesson:
            plot = (page.section.favourite if plot is None else plot) if self.is_presenting else None
        self._show_only(self._fields, plot)
        page.say(when(self.is_presenting, f"{key('PgDown')}: next.  {key('Esc')}:\N{NBSP}leave."))

    def turn_page(self, step: int) -> None:
        """To an algorithm's next step, or else the next scene, or else the next plot."""
        page, player, grid = self._pages.front, self._player, self._pages.front.grid
        if page.press("later" if step > 0 else "earlier"):
            return
        if player.lesson:
            player.onward() if step > 0 else player.go(player.index - 1)
        elif not page.button("later"):
            grid.enlarge(
                (min(step, 0) if grid.enlarged is None else grid.enlarged + step) % max(grid.count, 1)
            )

    def go_to_plots(self) -> None:
        """From a plot, it goes back to the panel."""
        plots: list[QWidget | None] = [view for view in self._pages.front.grid.views if view.isVisible()]
        controls = *self._panel.controls.values(), *self._panel.strip.controls.values()
        boxes = [control.widgets[-1] for control in controls if control.label.isVisible()]
        for widget in filter(None, boxes[:1] if self._window.focusWidget() in plots else plots[:1]):
            widget.setFocus()

    def step_back(self) -> None:
        self._panel.cancel_typing()
        self.toggle_presentation() if self.is_presenting else self._pages.front.grid.enlarge(None)

    def as_scene(self, work: Work) -> tuple[Scene, dict[str, str]]:
        """With the titles of the controls that apply to it."""
        page = self._pages.front
        buttons = {
            each.in_scenes: SCENE_TITLES[each.in_scenes] for each in page.section.buttons if each.in_scenes
        }
        fields = None if self._fields is None else tuple(self._fields)
        scene = Scene(work, plot=page.grid.enlarged, controls=fields, looks=page.grid.looks())
        return scene, self._panel.titles() | buttons

    def _stage(self, scene: Scene | None) -> None:
        for page in self._pages.named.values():
            page.grid.enlarge(None)
            page.grid.next_looks = scene.looks if scene and page.is_current else ()
        is_text = scene is not None and scene.work is None
        self._pages.setVisible(not is_text)
        self._show_only(() if is_text else scene.controls if scene else None, scene.plot if scene else None)
        self._wants_focus = scene is not None and not is_text

    def _focus_the_scene(self) -> None:
        """So that Space draws a pair or takes a step, where a scene has such a button."""
        page = self._pages.front
        wanted = page.button("later") or (page.button("step") if page.view and page.view.film else None)
        if self._wants_focus and wanted and wanted.isEnabled():
            self._wants_focus = False
            wanted.setFocus()

    def _show_all_controls(self) -> None:
        self._player.widen.hide()
        self._show_only(None, None)
        self._panel.show()  # in a presentation too

    def _show_only(self, fields: Collection[str] | None, plot: int | None) -> None:
        """These fields' controls and this plot. None stands for all."""
        self._fields, panel = fields, self._panel
        panel.restrict(fields)
        for page in self._pages.named.values():
            page.restrict(fields)
        self._pages.tabs.setVisible(fields is None and not self.is_presenting)
        panel.setVisible(not self.is_presenting if fields is None else not panel.has_strip)
        scene = self._player.scene
        self._pages.front.hide_headline(
            bool(scene and scene.hides_headline and not self._player.reveal.isHidden())
        )
        if self.is_presenting or self._player.lesson:
            self.splitter.setSizes([1, self._window.width()])
        self._pages.front.grid.enlarge(plot)

    def _restyle(self) -> None:
        scale = TEXT_SIZES[self.text_size] * max(self._window.screen().size().height() / PLAIN_HEIGHT, 1)
        theme.apply(theme.chosen(), scale if self.is_presenting else 1)
