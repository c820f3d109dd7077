"""Your data › All columns, as an analyst uses it."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
from PySide6.QtCore import QPoint, Qt

from explorer.charts.readout import readout
from explorer.export.scripts import script
from explorer.sections.data import all_columns
from explorer.workspace import experiment_file, resources
from tests.gui.gestures import choose, open_section

FLIGHTS = [resources.FOLDER / "data" / f"flights_{month}_sample.csv.gz" for month in ("january", "july")]


def test_from_two_dropped_files_to_a_column_a_report_and_a_protocol(window, qtbot, settle, save_as):
    window.documents.open(FLIGHTS)
    settle(window)
    open_section(window, "All columns")
    page, view = window.page, settle(window)
    assert "of 9 columns changed" in view.headline
    assert (
        not window.panel.controls["method"].label.isVisible()
        and window.panel.controls["bins"].label.isVisible()
    )
    plot, third = page.grid.views[0], list(view.subject.columns)[2]
    place = plot.item.frame.center()
    place.setY(float(plot.item.scale_.y(-2)))
    qtbot.mouseClick(plot.viewport(), Qt.MouseButton.LeftButton, pos=place.toPoint())
    assert settle(window).charts[1].title.startswith(third) and third in page.footnote.text()

    report = save_as("report.html")
    page.press("save_report")
    assert report.read_text("utf-8").count("<details>") == 9
    protocol = save_as("columns.json")
    page.press("save_protocol")
    window.store.edit(epsilon=0.3)
    window.documents.open([protocol])
    assert settle(window).status == view.status and not window.panel.isEnabled()
    work = save_as("work.json")
    window.documents.save()
    window.start_afresh()
    window.documents.open([work])
    assert settle(window).status == view.status
    window.data.shows_reading.click()
    assert window.page is window.data and window.data.reading.isVisible()


def test_one_table_is_split_by_a_column(window, settle, tmp_path):
    arm = np.repeat(["<a>", "b"], 500)
    pd.DataFrame({"arm": arm, "dose": (arm == "b") * 5, "sex": ["f", "m"] * 500}).to_csv(
        tmp_path / "t.csv", index=False
    )
    window.store.edit(section="all-columns", margin=0.02)
    window.documents.open([tmp_path / "t.csv"])
    assert "the column that splits it" in settle(window).detail
    choose(window.data.reading.inputs["group_column"], "arm")
    assert settle(window).headline.startswith("1 of 2 columns differs")


def test_the_copied_script_repeats_the_comparison(window, settle, monkeypatch, capsys):
    window.player.play_example("which-columns-changed")
    view = settle(window)
    monkeypatch.chdir(FLIGHTS[0].parent)
    exec(script(view, None))
    assert capsys.readouterr().out.strip() == repr(view.subject)


def test_names_are_whole_and_apart_on_a_small_screen_and_in_a_presentation(window, settle):
    window.player.play_example("which-columns-changed")
    settle(window)
    page = window.page
    ranking, shares = (view.item for view in page.grid.views[:2])
    (ticks,) = shares.axes["bottom"]._tickLevels
    assert ticks[-1][1].strip() == "(missing)" and not any("…" in text for _, text in ticks)
    window.stage.toggle_presentation()
    window.showNormal()
    window.resize(1280, 720)
    window.store.edit(column="dest")
    settle(window)
    assert not page.table.isVisible()
    assert ranking.scale_.y(-1) - ranking.scale_.y(0) >= ranking.type_.line
    window.stage.toggle_presentation()
    assert page.table.isVisible()


def test_a_click_in_the_grid_shows_that_column_in_that_table(window, qtbot, settle, save_as, tmp_path):
    paths = [tmp_path / f"{number}.csv" for number in range(1, 5)]
    for number, path in enumerate(paths, 1):
        pd.DataFrame({"dose": [0, 5 * (number > 2)] * 3000, "sex": ["f", "m"] * 3000}).to_csv(
            path, index=False
        )
    window.documents.open(paths)
    settle(window)
    open_section(window, "All columns")
    view, plot = settle(window), window.page.grid.views[0]
    assert view.headline == "1 of 2 columns changed since “1.csv”: “dose” in “3.csv” and “4.csv”."
    heat = view.charts[0].marks[0]
    assert [heat.kinds[kind][0] for kind in heat.values[-1]] == ["Steady", "Changed", "Changed"]
    assert readout(view.charts[0], 1.4, 0) == [("", "3.csv"), ("ink", "Status: Changed")]
    place = QPoint(int(plot.item.scale_.x(2)), int(plot.item.scale_.y(-1)))
    qtbot.mouseClick(plot.viewport(), Qt.MouseButton.LeftButton, pos=place)
    shares = settle(window).charts[1]
    assert shares.title.startswith("sex") and [bars.label for bars in shares.marks] == ["1.csv", "4.csv"]

    work = save_as("work.json")
    window.documents.save()
    window.start_afresh()
    for path in paths:
        path.unlink()
    window.documents.open([work])
    assert settle(window).subject.table().equals(view.subject.table())


def test_it_starts_with_a_margin_and_keeps_the_small_print_for_details(window, settle):
    window.documents.open(FLIGHTS)
    settle(window)
    open_section(window, "All columns")
    view = settle(window)
    assert (view.subject.protocol.margin, view.subject.settings_tried) == (0.02, 1)
    assert window.store.experiment.margin == 0 and "whole report" not in view.detail
    window.page.press("details")
    assert "whole report" in settle(window).detail
    for change, margin in ({"epsilon": 0.05}, 0.01), ({"margin": 0.03}, 0.03), ({"column_margin": 0.0}, 0):
        window.store.edit(**change)
        assert settle(window).subject.protocol.margin == margin


def test_a_file_saved_without_a_margin_by_an_earlier_release_gets_none(tmp_path):
    saved = json.loads(
        (Path(__file__).parents[1] / "released/0.3.0/experiment-all-columns.json").read_text("utf-8")
    )
    work = experiment_file.restored(saved | {"margin": 0.0}, tmp_path)
    assert all_columns.SECTION.data.in_force(work, None).margin == 0
