"""A scene's words. Long ones scroll, and do not crowd out the plots."""

from PySide6.QtCore import QEvent, Qt, QTimer
from PySide6.QtWidgets import QFrame, QScrollArea, QVBoxLayout, QWidget

from explorer.common.markup import from_markdown
from explorer.gui.widgets import Text

MOST_HEIGHT = 0.4  # of the window, beside plots


class Prose(Text):
    def __init__(self, look: str = "") -> None:
        super().__init__(look)
        self.setTextFormat(Qt.TextFormat.RichText)
        self.setTextInteractionFlags(
            self.textInteractionFlags() | Qt.TextInteractionFlag.LinksAccessibleByMouse
        )
        self.setOpenExternalLinks(True)

    def set_markdown(self, text: str) -> None:
        self.setText(from_markdown(text) if text else "")


class Words(QScrollArea):
    """As tall as its labels need, up to a share of the window."""

    def __init__(self, *labels: QWidget) -> None:
        super().__init__(widgetResizable=True)
        self.is_alone = False
        self._layout = QVBoxLayout(body := QWidget())
        self._layout.setContentsMargins(0, 0, 0, 0)
        self._layout.setSpacing(2)
        for label in labels:
            self._layout.addWidget(label)
        self._layout.addStretch()
        self.setWidget(body)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        for clear in (body, self.viewport()):
            clear.setAutoFillBackground(False)

    def viewportEvent(self, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.LayoutRequest, QEvent.Type.Resize, QEvent.Type.Show):
            self.fit()
            QTimer.singleShot(0, self, self.fit)  # a new type size reaches the labels later
        return super().viewportEvent(event)

    def fit(self) -> None:
        needed = min(self._layout.heightForWidth(self.width()), round(MOST_HEIGHT * self.window().height()))
        self.setMinimumHeight(max(needed, 0))
        self.setMaximumHeight(100_000 if self.is_alone else max(needed, 0))
