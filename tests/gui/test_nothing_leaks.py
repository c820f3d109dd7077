"""What is passed on holds the analysed columns' counts: no rows, no paths and no rare labels."""

import pytest
from PySide6.QtWidgets import QApplication, QMessageBox

import explorer
from explorer.cli import main
from explorer.gui.lessons.scene_dialog import SceneDialog
from tests.gui.gestures import choose, drop, open_section

SECRETS = ("Zebedee", "Quixote", "Xanadu", "Yarrow", "Wombat", "secret")


def visits(*rare_wards):
    lines = [f"{('north', 'south')[row % 2]},{'abc'[row % 3]},Wombat{row}" for row in range(900)]
    lines[5:5] = [f"{ward},a,Wombat" for ward in rare_wards]
    return "\n".join(["ward,arm,patient", *lines, "Checked by Yarrow,,"]) + "\n"


@pytest.fixture
def files(tmp_path):
    (folder := tmp_path / "secret").mkdir()
    (folder / "the '90s.csv").write_text(visits("Zebedee", "O'Quixote", "zebedee"))
    (folder / "new.csv").write_text(visits("Xanadu"))
    return folder / "the '90s.csv", folder / "new.csv"


def leaks(path):
    return [word for word in SECRETS if word.lower() in without_images(path.read_text()).lower()]


def without_images(text):
    return "".join(part.partition('">')[2] if at else part for at, part in enumerate(text.split("base64,")))


@pytest.mark.parametrize(
    "line",
    [
        "test closeness OLD NEW --column ward",
        "test uniformity OLD --column ward --n 9",
        "test independence OLD --column arm --column ward",
        "test closeness OLD --column arm --group-column ward",
        "compare OLD NEW",
    ],
)
def test_the_commands_files(qapp, files, tmp_path, line):
    words = [{"OLD": str(files[0]), "NEW": str(files[1])}.get(word, word) for word in line.split()]
    words += ["--epsilon", "0.3", "--rho", "0.3"]
    saved = {"--save": tmp_path / "p.json", "--report": tmp_path / "r.html"}
    if words[0] == "test":
        saved["--save-result"] = tmp_path / "result.json"
    main([*words, *(str(part) for pair in saved.items() for part in pair)])
    assert {flag: leaks(path) for flag, path in saved.items()} == {flag: [] for flag in saved}
    assert "north" in saved["--report"].read_text()
    main([*words, "--report", str(tmp_path / "whole.html"), "--rare-labels"])
    assert "Zebedee" in leaks(tmp_path / "whole.html")


def test_a_cross_tables_rare_column_is_not_named(tmp_path):
    (tmp_path / "t.csv").write_text("arm,well,ill,Zebedee\na,300,200,1\nb,200,300,0\n")
    result = explorer.analyse("independence", tmp_path / "t.csv", epsilon=0.3, rho=0.3)
    unnamed = result.without_rare_labels()
    assert "Zebedee" not in repr(
        [unnamed.dataset, unnamed.counts_table(), unnamed.summary(), unnamed.notes, result.protocol.text()]
    )
    assert unnamed.to_dict() | {"effects": None} == result.to_dict() | {"effects": None}


def test_a_protocol_does_not_miss_the_rare_labels_of_its_own_data(files):
    result = explorer.analyse("closeness", *files, columns="ward", epsilon=0.3, rho=0.3)
    again = explorer.analyse(*files, protocol=result.protocol)
    assert (again.verdict, "protocol lacks" in str(again)) == (result.verdict, False)


def test_labels_too_rare_to_name_do_not_make_a_column_steady():
    old, new = ({"code": [f"{side}{row % 15}" for row in range(60)] + ["usual"] * 100} for side in "ab")
    column = explorer.compare(old, new, epsilon=0.6, rho=0.5, seed=3).columns["code"]
    assert (column.result.reject, column.status) == (False, "undecided")


@pytest.mark.parametrize("way", ["pasted", "files", "all columns"])
def test_a_scene_shows_the_same_from_counts_alone(window, settle, save_as, files, monkeypatch, way):
    monkeypatch.setattr(SceneDialog, "exec", lambda self: True)
    if way == "pasted":
        window.store.edit(property="independence")
        QApplication.clipboard().setText(files[0].read_text())
        window.files.paste_data()
    else:
        drop(window, *files)
    settle(window)
    lesson = save_as("lesson.json")
    window.author.add_scene()
    assert "there are none yet" in window.findChild(QMessageBox).text()
    choose(window.data.reading.inputs["columns"], "ward")
    settle(window)
    if way == "pasted":
        choose(window.data.reading.inputs["second"], "arm")
    if way == "all columns":
        open_section(window, "All columns")
    settle(window)
    window.store.edit(epsilon=0.3)
    before = settle(window)
    window.author.add_scene()
    window.author.add_scene()  # this writes the first scene again
    assert leaks(lesson) == []
    window.model._attempts.clear()
    for path in files:
        path.unlink()
    window.documents.open([lesson])
    after = settle(window)
    assert (after.headline, after.parameters) == (before.headline, before.parameters)
    assert "Exploratory: 2 settings" in after.caption and "has gone" not in after.caption
