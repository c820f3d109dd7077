"""Small widgets with this program's habits: text is never markup, and every control has a name."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from html import escape
from itertools import pairwise
from typing import Any

from PySide6.QtCore import QEvent, QSignalBlocker, Qt
from PySide6.QtGui import QFontMetrics, QKeyEvent, QKeySequence
from PySide6.QtWidgets import (
    QApplication,
    QComboBox,
    QHBoxLayout,
    QLabel,
    QLayout,
    QLineEdit,
    QPushButton,
    QTabBar,
    QWidget,
)

from explorer.common.words import when

_OWN_KEYS = QKeySequence.StandardKey.Copy, QKeySequence.StandardKey.Paste


class Text(QLabel):
    """Wraps, and takes no room while it is empty."""

    def __init__(self, look: str = "", text: str = "") -> None:
        super().__init__()
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setWordWrap(True)
        self.setProperty("look", look)
        self.setMinimumWidth(40)  # or one long label would widen the window
        self.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.setText(text)

    def setText(self, text: str) -> None:
        super().setText(text)
        if self.parent() or not text:
            self.setVisible(bool(text))


class Steady(QWidget):
    """Holds a label that changes at every frame. Put straight into a layout, it would have the whole
    window laid out anew each time, and not only when its height changes."""

    def __init__(self, label: QLabel) -> None:
        super().__init__()
        self._label = label
        label.setParent(self)

    def event(self, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.LayoutRequest, QEvent.Type.Resize, QEvent.Type.Show):
            self.setFixedHeight(self._label.heightForWidth(self.width()) if self._label.text() else 0)
            self._label.resize(self.size())
        return super().event(event)


class Box(QLineEdit):
    """While nothing is being typed, it leaves the window's shortcuts alone."""

    def fit_to(self, font: QFontMetrics) -> None:
        """Wide enough for a number."""
        self.setFixedWidth(font.horizontalAdvance("0,000,000") + font.height())

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ShortcutOverride and not self.isModified():
            assert isinstance(event, QKeyEvent)
            has_control = event.modifiers() & Qt.KeyboardModifier.ControlModifier
            if has_control and not any(map(event.matches, _OWN_KEYS)):
                return False
        return super().event(event)


class Choice(QComboBox):
    def __init__(self, name: str, tip: str, chosen: Callable[[Any], object]) -> None:
        super().__init__()
        describe(self, name, tip)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMinimumContentsLength(9)
        self.setMaxVisibleItems(20)
        self.activated.connect(lambda index: chosen(self.itemData(index)))
        self._options: dict[Any, str] = {}

    def offer(self, options: Mapping[Any, str], current: Any) -> None:
        if list(options.items()) != list(self._options.items()):
            self._options = dict(options)
            self.clear()
            for value, title in options.items():
                self.addItem(title, value)
        self.setCurrentIndex(list(options).index(current) if current in options else 0)


class Tabs(QTabBar):
    def __init__(self, name: str, chosen: Callable[[Any], object]) -> None:
        super().__init__(drawBase=False, expanding=False)
        self.setAccessibleName(name)
        self._titles: dict[Any, str] = {}
        self.currentChanged.connect(lambda index: chosen(list(self._titles)[index]))

    def set_titles(self, titles: Mapping[Any, str], current: Any) -> None:
        with QSignalBlocker(self):
            if list(titles.items()) != list(self._titles.items()):
                self._titles = dict(titles)
                while self.count():
                    self.removeTab(0)
                for title in titles.values():
                    self.addTab(title)
            self.setCurrentIndex(list(titles).index(current) if current in titles else 0)

    def offer(self, titles: Mapping[Any, str], current: Any) -> None:
        """It takes no room while there are none."""
        self.set_titles(titles, current)
        self.setVisible(bool(titles))


class More(QPushButton):
    """Folds some controls. Its `note` names those that are out of sight and not at their defaults."""

    def __init__(self, tip: str, toggled: Callable[[], object]) -> None:
        super().__init__("More")
        describe(self, "More", tip)
        self.setCheckable(True)
        self.note = Text("muted")
        self.toggled.connect(lambda: toggled())

    def name_changed(self, titles: Sequence[str]) -> None:
        rename(self, "Fewer" if self.isChecked() else "More")
        self.note.setText(when(titles and not self.isChecked(), f"Changed under More: {', '.join(titles)}."))


def describe(widget: QWidget, name: str, tip: str) -> None:
    widget.setAccessibleName(name)
    widget.setAccessibleDescription(tip)
    widget.setToolTip(f"<qt>{escape(tip)}</qt>")


def button(text: str, tip: str, clicked: Callable[[], Any] | None = None) -> QPushButton:
    made = QPushButton(text)
    describe(made, text.rstrip("…"), tip)
    if clicked:
        made.clicked.connect(lambda: clicked())
    return made


def rename(renamed: QPushButton, text: str) -> None:
    renamed.setText(text)
    renamed.setAccessibleName(text)


def row(*items: QWidget | None) -> QHBoxLayout:
    """None stands for a stretch."""
    layout = QHBoxLayout()
    layout.setContentsMargins(0, 0, 0, 0)
    for item in items:
        layout.addStretch() if item is None else layout.addWidget(item)
    return layout


def tab_as_laid_out(layout: QLayout) -> None:
    """Qt's own order for the Tab key is that in which the widgets were added."""
    for first, second in pairwise(_tab_stops(layout)):
        QWidget.setTabOrder(first, second)


def _tab_stops(layout: QLayout) -> Iterator[QWidget]:
    for item in filter(None, map(layout.itemAt, range(layout.count()))):
        if inner := item.layout():
            yield from _tab_stops(inner)
        elif widget := item.widget():
            yield from _tab_stops_in(widget)


def _tab_stops_in(widget: QWidget) -> Iterator[QWidget]:
    if widget.focusPolicy() & Qt.FocusPolicy.TabFocus:
        yield widget
    else:
        for child in widget.findChildren(QWidget, options=Qt.FindChildOption.FindDirectChildrenOnly):
            yield from _tab_stops_in(child)


def set_look(widget: QWidget, look: str) -> None:
    if (widget.property("look") or "") != look:
        widget.setProperty("look", look)
        widget.style().unpolish(widget)
        widget.style().polish(widget)
        QApplication.sendEvent(widget, QEvent(QEvent.Type.StyleChange))  # or a new padding is not applied


def key(name: str) -> str:
    """As this system names it."""
    return QKeySequence(name).toString(QKeySequence.SequenceFormat.NativeText)
