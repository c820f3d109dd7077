"""Runs the window. Qt is imported late, so that the worker starts first."""

import gc
import signal
import sys
from pathlib import Path

from explorer.common import InputError
from explorer.common.documents import PRODUCT
from explorer.gui import qt


def run(file: Path | None) -> int:
    if file and not file.exists():
        raise InputError(f"There is no file {file}. Check the path, or use a command: test, plan or render.")
    if sys.platform == "linux":
        qt.check_display()
    application = qt.started()
    application.setDesktopFileName(PRODUCT)
    from explorer.gui.runner import Runner

    runner = Runner()
    runner.launch()  # it loads NumPy and SciPy while this process loads pyqtgraph
    from explorer.gui.menus import window_with_menus

    signal.signal(signal.SIGINT, signal.SIG_DFL)
    window = window_with_menus(runner)
    sys.excepthook = window.show_exception
    window.show()
    gc.freeze()  # or each full collection walks over all the libraries, and a drag stutters
    if file:
        window.documents.open([file])
    return int(application.exec())
