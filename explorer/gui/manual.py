"""Shows the manual's Markdown pages."""

from PySide6.QtCore import QSignalBlocker, QUrl
from PySide6.QtGui import QTextTable
from PySide6.QtWidgets import QDialog, QHBoxLayout, QListWidget, QTextBrowser, QWidget

from explorer.workspace import resources

PAGES = "idea", "window", "lessons", "own", "data", "files", "methods", "proof", "api", "upgrading"


class Manual(QDialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Manual")
        self._paths = [resources.FOLDER / "manual" / f"{name}.md" for name in PAGES]
        self.contents, self.browser = QListWidget(), QTextBrowser(openExternalLinks=True)
        for path in self._paths:
            self.contents.addItem(path.read_text("utf-8").partition("\n")[0].lstrip("# "))
        self.contents.setAccessibleName("Contents")
        self.contents.setFixedWidth(self.contents.sizeHintForColumn(0) + 24)
        self.contents.setSpacing(3)
        self.browser.setAccessibleName("Manual page")
        self.browser.document().setDocumentMargin(18)
        urls = [QUrl.fromLocalFile(path) for path in self._paths]
        self.contents.currentRowChanged.connect(lambda row: self.browser.setSource(urls[row]))
        self.browser.sourceChanged.connect(self._shown)
        layout = QHBoxLayout(self)
        layout.addWidget(self.contents)
        layout.addWidget(self.browser)
        self.resize(1040, 640)
        self.contents.setCurrentRow(0)

    def _shown(self, url: QUrl) -> None:
        names = [path.name for path in self._paths]
        if url.fileName() in names:
            with QSignalBlocker(self.contents):
                self.contents.setCurrentRow(names.index(url.fileName()))
        for table in self.browser.document().rootFrame().childFrames():
            if isinstance(table, QTextTable):
                form = table.format()
                form.setCellPadding(4)
                form.setBorderCollapse(True)
                form.setBottomMargin(10)
                table.setFormat(form)
