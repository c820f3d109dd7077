"""Starts Qt, and says what is missing if it cannot start."""

import ctypes
import os
import sys
from pathlib import Path
from typing import Any

from explorer.common import InputError
from explorer.common.words import NAME

# Qt's own message for a missing library blames the wrong one, and then it aborts.
X11_PACKAGES = {
    "libxcb-cursor.so.0": "libxcb-cursor0",
    "libxcb-icccm.so.4": "libxcb-icccm4",
    "libxcb-keysyms.so.1": "libxcb-keysyms1",
    "libxcb-shape.so.0": "libxcb-shape0",
    "libxkbcommon-x11.so.0": "libxkbcommon-x11-0",
}
QT_PACKAGES = "libegl1 libgl1 libxkbcommon0 libdbus-1-3 libfontconfig1 libglib2.0-0"


def offscreen() -> None:
    """Lets figures be drawn without a display."""
    if sys.platform == "linux":
        os.environ["QT_QPA_PLATFORM"] = "offscreen"
        os.environ["QT_QPA_PLATFORMTHEME"] = "generic"  # GTK's would open a display, or end the process
    started()


def started() -> Any:
    try:
        from PySide6.QtWidgets import QApplication
    except ImportError as error:
        cure = f"On Debian or Ubuntu, install: {QT_PACKAGES}."
        raise InputError(f"Qt cannot be loaded ({error}). {cure}") from error
    application = QApplication.instance() or QApplication(["replicable-explorer"])
    application.setOrganizationName("replicable-explorer")
    application.setApplicationName(NAME)
    return application


def check_display() -> None:
    wayland = os.environ.get("WAYLAND_DISPLAY")
    platform = os.environ.get("QT_QPA_PLATFORM") or ("wayland" if wayland else "xcb")
    if platform.startswith("wayland"):
        if Path(os.environ.get("XDG_RUNTIME_DIR", ""), wayland or "wayland-0").is_socket():
            return
        if not os.environ.get("DISPLAY"):
            raise InputError(
                f"There is no Wayland display {wayland or 'wayland-0'}: WAYLAND_DISPLAY may be left from an "
                "earlier desktop, as under tmux or ssh. Set it anew, or start from a terminal on the desktop."
            )
        os.environ["QT_QPA_PLATFORM"] = "xcb"
    elif platform != "xcb":
        return
    missing = " ".join(package for library, package in X11_PACKAGES.items() if not _loads(library))
    if missing and os.environ.get("DISPLAY"):
        raise InputError(f"The window needs more libraries. On Debian or Ubuntu, install: {missing}.")
    if missing or not _reaches_display():
        raise InputError(
            "There is no display for the window (DISPLAY is unset or wrong). Start it from a desktop or "
            "under xvfb-run, or use the commands test, plan and render, which need none."
        )


def _reaches_display() -> bool:
    xcb = ctypes.CDLL("libxcb.so.1")
    xcb.xcb_connect.restype = ctypes.c_void_p
    # Left open: a server that loses its only client resets, and refuses the next one meanwhile.
    return not xcb.xcb_connection_has_error(ctypes.c_void_p(xcb.xcb_connect(None, None)))


def _loads(library: str) -> bool:
    try:
        ctypes.CDLL(library)
    except OSError:
        return False
    return True


def link(target: Path, name: Path) -> bool:
    """On Windows, a shortcut."""
    from PySide6.QtCore import QFile

    return QFile.link(str(target), str(name))
