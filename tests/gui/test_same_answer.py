"""The window gives the answer that Python gives, and remembers what has been seen."""

import pytest

import explorer
from tests.gui.gestures import choose, drop, open_section

ASKED = {"epsilon": 0.1, "rho": 0.1}


@pytest.fixture
def trial(tmp_path):
    def trial(name, visitors, first, second):
        (tmp_path / name).write_text(
            f"variant,visitors,conversions\nA,{visitors},{first}\nB,{visitors},{second}\n"
        )
        return tmp_path / name

    return trial


@pytest.fixture
def months(tmp_path):
    for name, large in (("may.csv", 3), ("june.csv", 6)):
        lines = [
            f"{'L' if row % 10 < large else 'S'},{['north', 'south', 'west'][row % 3]}" for row in range(3000)
        ]
        (tmp_path / name).write_text("\n".join(["size,region", *lines]))
    return tmp_path / "may.csv", tmp_path / "june.csv"


def test_each_file_gets_the_seed_and_the_answer_of_python(window, settle, trial, type_in):
    window.store.edit(page="data", epsilon=0.1)
    window.store.edit(property="closeness")
    seed = window.panel.controls["seed"]
    for path in (trial("a.csv", 9000, 400, 600), trial("b.csv", 20_000, 900, 1900)):
        drop(window, path)
        expected = explorer.analyse("closeness", path, **ASKED)
        assert settle(window).subject.to_dict() == expected.to_dict()
        assert (seed.check.isChecked(), seed.box.text()) == (True, str(expected.protocol.seed))
    type_in(seed.box, "12")
    drop(window, trial("c.csv", 9000, 500, 600))
    assert (settle(window).subject.protocol.seed, seed.check.isChecked()) == (12, False)
    seed.check.click()
    assert settle(window).subject.protocol.seed == expected.protocol.seed


def test_all_columns_gets_the_answer_of_python(window, settle, months):
    drop(window, *months)
    settle(window)
    open_section(window, "All columns")
    assert settle(window).subject.to_dict() == explorer.compare(*months, margin=0.02, **ASKED).to_dict()


def test_your_data_uses_the_protocol_that_plan_saved(window, settle, save_as, trial):
    window.store.edit(page="plan", property="closeness", n=2, epsilon=0.2)
    saved = save_as("protocol.json")
    window.page.press("save_plan")
    assert window.page.name == "plan"
    drop(window, trial("a.csv", 9000, 400, 600))
    assert settle(window).status.startswith(f"Under protocol {explorer.load(saved).fingerprint()}, whose")


def test_the_first_verdict_stands(window, open_window, settle, save_as, trial, tmp_path):
    tester = explorer.plan("closeness", n=2, method="sequential", **ASKED)
    explorer.Protocol(tester, 878489).save(tmp_path / "protocol.json")
    second = trial("look2.csv", 1500, 330, 160)
    assert explorer.analyse(second, protocol=tmp_path / "protocol.json").verdict is None
    drop(window, tmp_path / "protocol.json", trial("look1.csv", 1000, 250, 100))
    assert "verdict: Reject" in settle(window).detail
    drop(window, second)
    stands = "Reject. The first verdict stands, from the look at look1.csv (2,000 rows)."
    assert stands in settle(window).detail
    assert [row[-1] for row in window.data.second_table.table.rows] == ["Reject: it stands", "No verdict yet"]

    result = save_as("result.json")
    open_section(window, "Labs")
    settle(window)
    window.data.press("save_result")
    open_section(window, "Answer")
    settle(window)
    report = save_as("report.html")
    window.data.press("save_report")
    assert (explorer.load(result).reject, stands in report.read_text()) == (True, True)
    work = save_as("work.json")
    window.documents.save()
    again = open_window()
    again.documents.open([work])
    assert stands in settle(again).detail

    window.data.press("new_study")
    assert "No verdict yet" in settle(window).detail
    drop(window, trial("elsewhere.csv", 3000, 200, 200))  # it cannot hold the first look's rows
    assert "verdict: Accept" in settle(window).detail


def test_the_exploratory_mark_follows_the_data(window, settle, save_as, months):
    drop(window, *months)
    settle(window)

    def caption_of(column):
        choose(window.data.reading.inputs["columns"], column)
        return settle(window).caption

    assert (caption_of("size"), caption_of("region")) == ("", "")
    open_section(window, "All columns")
    assert settle(window).caption == ""
    window.store.edit(epsilon=0.2)
    settle(window)
    window.store.edit(column="region")
    assert "Exploratory: 2 settings" in settle(window).caption
    report = save_as("columns.html")
    window.data.press("save_report")
    assert "Exploratory: 2 settings" in report.read_text() and "Averaged over" not in report.read_text()
    open_section(window, "Answer")
    settle(window)
    assert "Exploratory" in caption_of("size")
    window.store.edit(details=True)
    assert "No replicability is promised" in settle(window).footnote
    open_section(window, "Labs")
    settle(window)
    assert "Exploratory" in window.data.caption.text()


def test_a_saved_comparison_keeps_its_counts(window, open_window, settle, save_as, months):
    drop(window, *months)
    settle(window)
    open_section(window, "All columns")
    before, saved = settle(window), save_as("work.json")
    window.documents.save()
    months[1].write_text(months[0].read_text())
    again = open_window()
    again.documents.open([saved])
    view = settle(again)
    assert (view.table, view.caption.split(".")[1]) == (before.table, "csv has changed")
    again.data.press("read_again")
    assert settle(again).headline == "0 of 2 columns changed."
    for path in months:
        path.unlink()
    window.documents.open([saved])
    assert (settle(window).table, "may.csv has gone" in window.page.caption.text()) == (before.table, True)


def test_no_export_replaces_a_data_file_while_a_lesson_plays(window, settle, save_as, months):
    drop(window, months[0])
    settle(window)
    rows = months[0].read_text()
    window.player.play_example("real-data")
    settle(window)
    save_as(months[0].name)
    window.exporter.save_table()
    assert months[0].read_text() == rows


def test_exports_from_what_was_read(window, settle, save_as, data):
    drop(window, data("pi_digit_pairs"))
    settle(window)
    window.data.shows_reading.click()
    figure = save_as("figure.png")
    window.exporter.save_figure()
    assert figure.exists()
    numbers = save_as("numbers.csv")
    window.exporter.save_table()
    assert len(numbers.read_text().splitlines()) == 101
