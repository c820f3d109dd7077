"""What the command line tells of the files that it reads."""

import json
import sys

import pytest

import explorer
from explorer.cli import main

ASKED = ["--epsilon", "0.2", "--rho", "0.2", "--seed", "7"]


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)

    def run(*words, **files):
        for name, text in files.items():
            (tmp_path / name).write_text(text, encoding="utf-8")
        return main(words), *capsys.readouterr()

    return run


def test_what_was_counted_comes_before_a_refusal(run):
    status, _, told = run("test", "uniformity", "data", *ASKED, data="k\na\na\nb\n")
    assert status == 2
    assert told.index("counted 3 rows: 'a' 2, 'b' 1.") < told.index("Give the number of categories")


@pytest.mark.parametrize(
    ("property", "text"),
    [
        ("identity", "k,observed,expected\na,3000,2500\nb,7000,7500\n"),
        ("uniformity", "a,b\n5000,5040\n"),
        ("independence", "arm,visitors,conversions\nA,50000,2500\nB,50000,2750\n"),
        ("closeness", "arm,visitors,conversions\nA,50000,2500\nB,50000,2750\n"),
    ],
)
def test_a_summary_reads_the_same_under_its_protocol(run, property, text):
    status, shown, told = run("test", property, "data", *ASKED, "--save", "p.json", "--json", data=text)
    assert (status, "counted" in told, "counted" in shown) == (0, True, False)
    _, again, told = run("test", "--protocol", "p.json", "data", "--json")
    assert json.loads(again)["reject"] == json.loads(shown)["reject"]
    assert "The protocol" not in told


def test_a_plan_s_reference_takes_the_reading_flags(run):
    words = "plan", "identity", "--reference", "ref", *ASKED, "--save", "p.json", "--delimiter", ":"
    assert run(*words, "--missing", "NA", ref="k:p\na:1\nb:3\nNA:4\n")[0] == 0
    assert explorer.load("p.json").reference.probabilities == (0.25, 0.75)


def test_a_protocol_with_older_spellings_still_matches(run):
    tester = explorer.plan("identity", reference={"True": 0.5, "False": 0.5}, epsilon=0.2, rho=0.2)
    protocol, counts = explorer.Protocol(tester, 7), {True: 5000, False: 5000}
    assert not protocol.test(counts).reject
    assert not explorer.analyse(counts, protocol=protocol).verdict.reject


@pytest.mark.parametrize("words", [["x" * 5000], ["absent\udcff"], ["data", "--header", "9" * 20]])
def test_odd_arguments_are_refused(run, words):
    assert run("test", "uniformity", *words, *ASKED, data="k\na\n")[0] == 2


@pytest.mark.skipif(sys.platform != "linux", reason="other systems have only Unicode names")
def test_a_name_that_is_not_utf_8(run):
    files = {"caf\udce9": "k,n\na,5000\nb,5000\n"}
    assert run("test", "uniformity", *files, *ASKED, "--json", "--save-result", "r.json", **files)[0] == 0
