"""Notes and refusals name their settings as values, never in their text."""

import ast
from dataclasses import fields
from pathlib import Path

import pytest

from explorer import tables
from explorer.common.errors import InputError


def nodes():
    for path in Path(tables.__file__).parent.rglob("*.py"):
        yield from ast.walk(ast.parse(path.read_text(encoding="utf-8")))


def test_no_note_or_refusal_can_hold_a_flag():
    assert not [node.value for node in nodes() if isinstance(node, ast.Constant) and "--" in str(node.value)]


def test_settings_are_named_as_the_options_are():
    calls = [node for node in nodes() if isinstance(node, ast.Call)]
    worded = [call for call in calls if ast.unparse(call.func).endswith((".note", ".refusal", "InputError"))]
    settings = {part.value for call in worded for part in call.args[1:] if isinstance(part, ast.Constant)}
    assert settings - {"data", "reference"} == {field.name for field in fields(tables.ReadOptions)}


@pytest.mark.parametrize(
    ("text", "options", "settings"),
    [
        ("k,count\na,1\nb,1.234\n", {}, ("decimal",)),
        ("k,count\na,1\nb,2.5\n", {}, ("count_column",)),
        ("k,count\na,1\nb,many\n", {}, ("count_column", "header")),
        ("k,count\na,1\nb,-2\n", {}, ()),
        ("k,count\na,1\nb\nc,3\n", {}, ("delimiter", "header")),
        ("k,a,b\nx,20,10\ny,15,25\n", {"columns": ["k"]}, ("count_column", "columns", "shape")),
        ("k,cars\nx,2\ny,3\n", {"samples": 2}, ("columns", "shape", "group_column")),
        ("a,b\nx,p\ny,q\nx,q\n", {"samples": 2}, ("group_column", "columns")),
    ],
)
def test_a_refusal_names_the_settings_that_could_mend_it(read, text, options, settings):
    with pytest.raises(InputError) as refusal:
        read(text, **options)
    assert refusal.value.note.settings == settings


def test_a_note_has_its_settings_and_severity(read):
    assert [(note.settings, note.severity) for note in read("k\na\nNA\na\n").notes] == [
        (("header",), "routine"),
        (("columns", "count_column"), "routine"),
        (("count_missing",), "warning"),
        ((), "routine"),
    ]
