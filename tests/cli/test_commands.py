import csv
import gzip
import json
import os
import re
import shlex
import shutil
import subprocess
import sys
from importlib import metadata
from pathlib import Path

import pytest

import explorer
from explorer import cli

ROOT = Path(__file__).parents[2]
DOCUMENTS = [ROOT / "README.md", *sorted((ROOT / "resources" / "manual").glob("*.md"))]


@pytest.fixture
def run(capsys, tmp_path, monkeypatch):
    """Runs a command line beside the resources. Gives the status, the output and the errors."""
    shutil.copytree(ROOT / "resources", tmp_path / "resources")
    monkeypatch.chdir(tmp_path)

    def run(line):
        line = re.sub(r"@(\w+)", r"resources/data/\1.csv", line)
        return cli.main(shlex.split(line)), *capsys.readouterr()

    return run


@pytest.fixture
def result(run):
    def result(line):
        status, output, errors = run(f"{line} --json")
        assert status == 0, errors
        return json.loads(output, parse_constant=pytest.fail)

    return result


@pytest.mark.parametrize(
    ("arguments", "reject"),
    [
        ("uniformity @pi_digit_pairs --epsilon 0.05", False),
        ("uniformity @flights_scheduled_minute --epsilon 0.1", True),
        ("closeness @flights_dest_jan_jun @flights_dest_jul_dec --epsilon 0.04", True),
        ("independence @flights_carrier_dest --column carrier --column dest --epsilon 0.1", True),
        ("independence @flights_origin_month --column origin --column month --epsilon 0.2", False),
        ("identity @geonames_first_digit --reference @benford_reference --epsilon 0.05", True),
    ],
)
def test_real_data_gets_the_right_verdict_for_most_seeds(result, arguments, reject):
    found = result(f"test {arguments} --count-column count --rho 0.1 --seed 0 --save p.json")
    tester = explorer.load("p.json").tester
    assert found["reject"] == (found["statistic"] > found["threshold"]) == reject
    assert sum((found["statistic"] > tester.thresholds(seed)[0]) == reject for seed in range(100)) >= 90


def test_single_rows_in_any_order_give_the_count_tables_statistic(result, data, rng):
    with data("flights_scheduled_minute").open() as file:
        labels = [label for label, count in list(csv.reader(file))[1:] for _ in range(int(count))]
    for name, order in (("sorted", labels), ("shuffled", rng.permutation(labels))):
        Path(f"{name}.gz").write_bytes(gzip.compress("\n".join(["minute", *order]).encode(), 1))
    files = "sorted.gz", "shuffled.gz", "@flights_scheduled_minute"
    first, *others = (result(f"test uniformity {name} --epsilon 0.1 --rho 0.1 --seed 1") for name in files)
    assert others == [first, first]
    assert (first["rows_read"], first["n"]) == ([336_776], 60)


def test_a_saved_plan_is_the_test_it_planned(result):
    planned = result("plan independence --n 3 --n 12 --epsilon 0.2 --rho 0.1 --seed 5 --save p.json")
    direct = result("test independence @flights_origin_month --epsilon 0.2 --rho 0.1 --seed 5 --method tuned")
    assert result("test --protocol p.json @flights_origin_month") == direct
    assert result("test @flights_origin_month --column month --column origin --protocol p.json") == direct
    assert (planned["rows_needed"], planned["n"]) == (direct["rows_needed"], [3, 12])


def test_plan_solves_for_what_is_left_out(result):
    rows = result("plan closeness --n 50 --epsilon 0.2 --rho 0.1")["rows_needed"]
    assert result(f"plan closeness --n 50 --rows {rows} --rho 0.1")["epsilon"] == pytest.approx(0.2, rel=0.01)


def test_the_seed_is_printed_and_an_infinite_statistic_is_valid_json(result):
    Path("d.csv").write_text("digit,count\n1,30\n2,20\nx,1\n")
    found = result(
        "test identity d.csv --reference @benford_reference --epsilon 0.2 --rho 0.1 --method classical"
    )
    assert (found["reject"], found["statistic"], type(found["seed"])) == (True, sys.float_info.max, int)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("test uniformity nowhere.csv --epsilon 0.1 --rho 0.1", "Check the path"),
        ("test uniformity @pi_digit_pairs --column hue --epsilon 0.1 --rho 0.1", "no column 'hue'"),
        ("plan uniformity --n 9 --epsilon 0.1 --rho 0.1 --margin 0.02", "Only the sequential method"),
        ("test uniformity @pi_digit_pairs --epsilon 0.1", "--rho"),
        ("test uniformity @pi_digit_pairs --epsilon 0.1 --rho 0.1 --n 50", "100 labels, but n is 50"),
        ("test uniformity @pi_digit_pairs --epsilon 0.1 --rho 0.1 --seed -1", "The seed"),
        ("test uniformity @pi_digit_pairs --epsilon 0.1 --rho 0.1 --save @pi_digit_pairs", "that were read"),
        ("test uniformity --epsilon 0.1 --rho 0.1", "There is no data"),
        ("test identity @pi_digit_pairs --epsilon 0.1 --rho 0.1", "needs a reference"),
        ("test --protocol resources/lessons/1-tour.json @pi_digit_pairs", "is a lesson"),
        ("test --protocol @pi_digit_pairs @pi_digit_pairs", "looks like data"),
        ("plan uniformity --n 1 --epsilon 0.1 --rho 0.1", "from 2 to"),
        ("plan uniformity --n 9 --epsilon 0.1 --rho 0.1 --save no/folder.json", "cannot be written"),
        ("plan uniformity --n 9 --epsilon 0.1 --rho 0.1 --save resources", "is a folder"),
        ("render nothing out.png", "blind-spot"),
        ("render blind-spot out.jpg", ".png, .svg, .pdf, .html"),
        ("render tour out.html --plot 1", "none of a figure's options"),
        ("render tour nowhere/out.html", "folder is missing"),
        ("render tour out.png --animate rho", "End the name in .gif"),
        ("render tour out.gif --animate colour", "distance"),
        ("missing.csv", "no file"),
    ],
)
def test_bad_input_exits_with_2_and_its_cause(run, qapp, line, cause):
    status, output, errors = run(line)
    assert (status, output) == (2, "")
    assert cause in errors


def blocks(language):
    return [
        block
        for path in DOCUMENTS
        for block in re.findall(rf"```{language}\n(.*?)```", path.read_text(), re.S)
    ]


def test_the_documented_commands_run(run, qapp):
    lines = "".join(blocks("console")).splitlines()
    assert len(lines) > 5
    for line in lines:
        if typed := re.fullmatch(r"printf '(.*)' > (\S+)", line):
            Path(typed[2]).write_text(typed[1].replace(r"\n", "\n"))
            continue
        status, _, errors = run(line.removeprefix("replicable-explorer "))
        assert status == 0, errors
    assert [Path(name).read_bytes()[:4] for name in ("figure.pdf", "figure.svg", "report.html")] == [
        b"%PDF",
        b"<?xm",
        b"<!do",
    ]


@pytest.mark.parametrize("code", blocks("python"), ids=len)
def test_the_documented_scripts_run(code, capsys):
    exec(code, {})
    assert capsys.readouterr().out


def test_links_between_documents_hold():
    links = [
        (path, link) for path in DOCUMENTS for link in re.findall(r"\]\((?!http)(.*?)\)", path.read_text())
    ]
    assert links
    assert [link for path, link in links if not (path.parent / link).exists()] == []


def python(*arguments):
    bare = {key: value for key, value in os.environ.items() if "DISPLAY" not in key and "QT_" not in key}
    return subprocess.run([sys.executable, *arguments], capture_output=True, text=True, env=bare, cwd=ROOT)


def test_the_api_and_the_command_line_load_no_qt_and_no_file_library():
    loaded = set(python("-c", "import sys, explorer.cli; print(*sys.modules)").stdout.split())
    assert "explorer.tables" in loaded
    assert not loaded & {"PySide6", "pyarrow", "pandas", "fastexcel", "chardet", "scipy.sparse"}


@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a display")
def test_without_a_display_the_window_says_so_and_render_works(tmp_path):
    refused = python("-m", "explorer")
    assert (refused.returncode, "no display" in refused.stderr) == (2, True)
    assert python("-m", "explorer", "render", "too-few-rows", tmp_path / "f.png").returncode == 0
    assert (tmp_path / "f.png").read_bytes().startswith(b"\x89PNG")


def test_only_the_command_line_names_flags(run):
    Path("two.csv").write_text("a,b\nx,y\nx,z\ny,z\nx,y\n")
    assert "(--column" in run("test uniformity two.csv --epsilon 0.1 --rho 0.1")[2]
    below = [path for path in (ROOT / "explorer").rglob("*.py") if path.parent.name != "cli"]
    assert [path.name for path in below if re.search(r"(?<![-\w])--[a-z]", path.read_text("utf-8"))] == []


@pytest.mark.parametrize("method", ["tuned", "sequential"])
def test_too_few_rows_exit_with_2_but_are_described_all_the_same(run, method):
    Path("few.csv").write_text("k,count\na,30\nb,22\n")
    line = f"test uniformity few.csv --epsilon 0.1 --rho 0.1 --seed 7 --method {method}"
    status, output, errors = run(line)
    assert (status, output.splitlines()[2][:14], "These rows afford" in errors) == (2, "No verdict yet", True)
    assert ("--method sequential" in errors) == (method == "tuned")
    status, output, _ = run(f"{line} --json")
    assert (status, json.loads(output)["reject"], json.loads(output)["rows_read"]) == (2, None, [52])


def test_a_margin_reaches_the_verdict_and_the_protocol(result):
    tester = explorer.plan("independence", n=(3, 12), epsilon=0.03, rho=0.1, method="sequential")
    seed = next(seed for seed in range(99) if tester.thresholds(seed)[0] < 0.012)  # the data lies at 0.013
    line = (
        f"test independence @flights_origin_month --epsilon 0.03 --rho 0.1 --method sequential --seed {seed}"
    )
    assert (result(line)["reject"], result(f"{line} --margin 0.02 --save p.json")["reject"]) == (True, False)
    assert (
        explorer.load("p.json").tester.margin
        == result("test --protocol p.json @flights_origin_month")["margin"]
        == 0.02
    )


def test_the_version_is_the_packages():
    assert python("-m", "explorer", "--version").stdout.split() == [
        "replicable-explorer",
        metadata.version("replicable-explorer"),
    ]
