"""Your data › All columns, as an analyst uses it."""

import numpy as np
import pandas as pd
from PySide6.QtCore import Qt

from explorer.export.scripts import script
from explorer.workspace import resources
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
    assert settle(window).headline.startswith("1 of 2 columns changed")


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
