"""Shows the manual's Markdown pages."""

from PySide6.QtCore import QUrl
from PySide6.QtGui import QTextTable
from PySide6.QtWidgets import QDialog, QHBoxLayout, QListWidget, QTextBrowser, QWidget

from explorer.workspace import resources

PAGES = ("idea", "window", "files", "methods", "api", "measurements", "architecture")


class Manual(QDialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Manual")
        self._paths = [resources.FOLDER / "manual" / f"{name}.md" for name in PAGES]
        self.contents, self.browser = QListWidget(), QTextBrowser(openExternalLinks=True)
        self.contents.addItems(
            [path.read_text("utf-8").partition("\n")[0].lstrip("# ") for path in self._paths]
        )
        self.contents.setAccessibleName("Contents")
        self.contents.setFixedWidth(self.contents.sizeHintForColumn(0) + 24)
        self.contents.setSpacing(3)
        self.browser.setAccessibleName("Manual page")
        self.browser.document().setDocumentMargin(18)
        self.contents.currentRowChanged.connect(
            lambda row: self.browser.setSource(QUrl.fromLocalFile(self._paths[row]))
        )
        self.browser.sourceChanged.connect(self._shown)
        layout = QHBoxLayout(self)
        layout.addWidget(self.contents)
        layout.addWidget(self.browser)
        self.resize(1040, 640)
        self.contents.setCurrentRow(0)

    def _shown(self, url: QUrl) -> None:
        names = [path.name for path in self._paths]
        if url.fileName() in names:
            self.contents.blockSignals(True)
            self.contents.setCurrentRow(names.index(url.fileName()))
            self.contents.blockSignals(False)
        for table in self.browser.document().rootFrame().childFrames():
            if isinstance(table, QTextTable):
                form = table.format()
                form.setCellPadding(4)
                form.setBorderCollapse(True)
                form.setBottomMargin(10)
                table.setFormat(form)
