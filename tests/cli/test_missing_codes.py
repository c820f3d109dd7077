"""`--missing` takes a code as a note prints it."""

import pytest

from explorer.cli import main


@pytest.mark.parametrize("command", [["test", "closeness"], ["compare"]])
@pytest.mark.parametrize(
    ("cell", "typed"),
    [
        ("-99.0", "-99.0"),
        ("-9e9", "-9e9"),
        ("-none-", "-none-"),
        ("--", "--"),
        ("would rather not say anything about this at all", "would rather not say anything about thi…"),
        ("-99", "'-99'"),
        ("don't know", '"don\'t know"'),
        ("n\\k", "n\\\\k"),
        ("n\\t", "n\\t"),
        ("no\xadne", "no\\xadne"),
    ],
)
def test_a_code_is_left_out(tmp_path, capsys, command, cell, typed):
    path = tmp_path / "answers.csv"
    path.write_text("answer\n" + f"yes\nno\n{cell}\nyes\n" * 500, encoding="utf-8")
    words = [*command, str(path), str(path), "--missing", typed, "--epsilon", "0.3", "--rho", "0.3"]
    main(words)
    assert "left out 500 rows" in "".join(capsys.readouterr())
