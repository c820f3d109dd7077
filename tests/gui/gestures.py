"""What a user does, in a word."""

from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent
from PySide6.QtTest import QTest

LEFT = Qt.MouseButton.LeftButton


def drop(window, *paths):
    content = QMimeData()
    content.setUrls([QUrl.fromLocalFile(path) for path in paths])
    window.dropEvent(
        QDropEvent(QPointF(600, 300), Qt.DropAction.CopyAction, content, LEFT, Qt.KeyboardModifier.NoModifier)
    )


def click_tab(bar, index):
    QTest.mouseClick(bar, LEFT, pos=bar.tabRect(index).center())


def choose(box, value):
    box.setCurrentIndex(box.findData(value))
    box.activated.emit(box.currentIndex())


def open_section(window, title):
    bar = window.page.sections
    click_tab(bar, [bar.tabText(index) for index in range(bar.count())].index(title))
