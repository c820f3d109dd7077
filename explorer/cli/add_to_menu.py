"""The `add-to-menu` command, for people who do not use a terminal."""

import argparse
import os
import plistlib
import re
import shlex
import shutil
import sys
import sysconfig
from collections.abc import Callable
from pathlib import Path

from explorer.cli.arguments import new_parser
from explorer.common import InputError, writing
from explorer.common.documents import PRODUCT
from explorer.common.words import NAME
from explorer.gui import qt
from explorer.workspace import resources

# Without -P, a random.py in the working folder would be imported in place of Python's own.
DESKTOP_ENTRY = """[Desktop Entry]
Type=Application
Name={name}
Comment=Hypothesis tests whose verdict another lab can repeat
Exec="{python}" -P -m explorer %f
Icon={icon}
Categories=Education;Science;Math;
"""


def arguments() -> argparse.ArgumentParser:
    parser = new_parser("add-to-menu", "Adds this installation to the desktop's menu of programs.")
    parser.add_argument("--remove", action="store_true", help="take it out again")
    return parser


def run(args: argparse.Namespace) -> None:
    entry, write = _entry()
    if args.remove:
        shutil.rmtree(entry) if entry.is_dir() else entry.unlink(missing_ok=True)
    else:
        entry.parent.mkdir(parents=True, exist_ok=True)
        write(entry)
    print(f"{'Removed' if args.remove else 'Added'} {entry}.")


def _entry() -> tuple[Path, Callable[[Path], None]]:
    if sys.platform == "win32":
        return Path(os.environ["APPDATA"], "Microsoft/Windows/Start Menu/Programs", f"{NAME}.lnk"), _shortcut
    if sys.platform == "darwin":
        return Path.home() / "Applications" / f"{NAME}.app", _bundle
    data = Path(os.environ.get("XDG_DATA_HOME") or Path.home() / ".local/share")
    return data / "applications" / f"{PRODUCT}.desktop", _desktop_entry


def _desktop_entry(entry: Path) -> None:
    # The specification escapes these within quotes, and then every backslash once more.
    python = re.sub(r'(["`$\\])', r"\\\1", sys.executable).replace("\\", "\\\\").replace("%", "%%")
    writing.write_text(
        entry, DESKTOP_ENTRY.format(name=NAME, python=python, icon=resources.FOLDER / "icon.svg")
    )


def _bundle(entry: Path) -> None:
    program = entry / "Contents" / "MacOS" / NAME
    program.parent.mkdir(parents=True, exist_ok=True)
    writing.write_text(program, f"#!/bin/sh\nexec {shlex.quote(sys.executable)} -P -m explorer\n")
    program.chmod(0o755)
    about = {
        "CFBundleExecutable": NAME,
        "CFBundleIdentifier": f"local.{PRODUCT}",
        "CFBundleName": NAME,
        "CFBundlePackageType": "APPL",
    }
    writing.write_text(entry / "Contents" / "Info.plist", plistlib.dumps(about).decode())


def _shortcut(entry: Path) -> None:
    entry.unlink(missing_ok=True)
    if not qt.link(Path(sysconfig.get_path("scripts"), f"{PRODUCT}-window.exe"), entry):
        raise InputError(f"{entry} cannot be written. Make a shortcut to {PRODUCT}-window.exe yourself.")
