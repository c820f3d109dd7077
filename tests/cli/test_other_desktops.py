"""The command line where files, devices and displays are not as they usually are."""

import configparser
import os
import plistlib
import shlex
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

import explorer
from explorer import cli

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="these devices and variables are Linux's")
PLAN = ["plan", "uniformity", "--n=4", "--epsilon=0.2", "--rho=0.2"]


def command(*arguments, stdout=subprocess.PIPE, **variables):
    bare = {key: value for key, value in os.environ.items() if "DISPLAY" not in key and "QT_" not in key}
    line, root = [sys.executable, "-m", "explorer", *arguments], Path(__file__).parents[2]
    return subprocess.run(line, stdout=stdout, stderr=subprocess.PIPE, env=bare | variables, cwd=root)


@pytest.mark.parametrize("name", ["x" * 300, "\udcff\udcfe"], ids=["long", "not UTF-8"])
def test_an_unusable_name_gets_a_message(name, capsys, data, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for line in (
        [name],
        [*PLAN, "--save", f"{name}/p.json"],
        ["test", "--protocol", f"{name}.json", str(data("pi_digit_pairs"))],
        ["test", "uniformity", name, "--epsilon=0.1", "--rho=0.1"],
        ["render", name, "f.png"],
    ):
        assert (cli.main(line), capsys.readouterr().err[:7]) == (2, "error: ")


def test_a_full_device_gets_a_message():
    with Path("/dev/full").open("w") as full:
        done = command(*PLAN, stdout=full)
    assert (done.returncode, done.stderr.count(b"\n"), b"No space" in done.stderr) == (2, 1, True)


def test_redirected_output_is_utf_8():
    assert "ε = 0.2".encode() in command(*PLAN, PYTHONIOENCODING="cp1252").stdout


def test_a_report_needs_no_display_under_gtks_theme(tmp_path, data):
    line = [
        "test",
        "uniformity",
        data("pi_digit_pairs"),
        "--epsilon=0.1",
        "--rho=0.1",
        "--report",
        tmp_path / "r.html",
    ]
    assert command(*line, QT_QPA_PLATFORMTHEME="gtk3").returncode == 0
    assert "data:image/png" in (tmp_path / "r.html").read_text()


def test_a_stale_wayland_display_is_named(tmp_path):
    done = command(WAYLAND_DISPLAY="wayland-9", XDG_RUNTIME_DIR=str(tmp_path))
    assert (done.returncode, b"WAYLAND_DISPLAY" in done.stderr) == (2, True)


def test_two_outputs_cannot_share_a_name(tmp_path, data, capsys):
    same = ["--save", str(tmp_path / "x"), "--report", str(tmp_path / "." / "x")]
    assert (
        cli.main(["test", "uniformity", str(data("pi_digit_pairs")), "--epsilon=0.1", "--rho=0.1", *same])
        == 2
    )
    assert ("named twice" in capsys.readouterr().err, list(tmp_path.iterdir())) == (True, [])


def test_load_says_what_it_was_given(data):
    for given, cause in (
        (None, "path is needed"),
        (data("titanic"), "looks like data"),
        ("x" * 300, "cannot be read"),
    ):
        with pytest.raises(explorer.InputError, match=cause):
            explorer.load(given)


def test_the_menu_entry_starts_this_installation_and_can_be_removed(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    assert cli.main(["add-to-menu"]) == 0
    (path,), entry = (tmp_path / "applications").iterdir(), configparser.ConfigParser(interpolation=None)
    entry.read(path)
    *command, file = shlex.split(entry["Desktop Entry"]["Exec"])
    assert (command[0], file) == (sys.executable, "%f")
    (tmp_path / "random.py").write_text("raise SystemExit(9)")
    assert subprocess.run([*command, "plan", "--help"], cwd=tmp_path, capture_output=True).returncode == 0
    assert Path(entry["Desktop Entry"]["Icon"]).is_file()
    assert (cli.main(["add-to-menu", "--remove"]), path.exists()) == (0, False)


def test_the_bundle_for_macos_names_its_program(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setattr("explorer.cli.add_to_menu.sys", SimpleNamespace(platform="darwin", executable="py"))
    assert cli.main(["add-to-menu"]) == 0
    (contents,) = tmp_path.glob("Applications/*.app/Contents")
    about = plistlib.loads((contents / "Info.plist").read_bytes())
    assert "py -P -m explorer" in (contents / "MacOS" / about["CFBundleExecutable"]).read_text()
