"""The first screen, the threshold's law, the worst case and the sweep, by mouse and keyboard."""

import csv

import pytest
from PySide6.QtCore import Qt

import explorer
from explorer.charts.figure_options import JOURNAL_COLUMN, USUAL_FIGURE
from explorer.export.csv_text import chart_csv
from explorer.gui.figure_dialog import FigureDialog
from explorer.gui.plots.figure import Figure
from explorer.workspace.experiment import FIRST_EXPERIMENT
from tests.gui.test_explore import drag, lines, place


def test_the_first_screen_has_six_controls_and_names_what_is_changed_under_more(window, settle):
    window.panel.more.click()
    window.store.set(FIRST_EXPERIMENT)
    view, panel = settle(window), window.panel
    shown = [name for name, control in panel.controls.items() if control.label.isVisible()]
    assert shown == ["property", "n", "epsilon", "rho", "family", "distance"]
    assert "die" in view.headline and "random" in view.headline and not panel.more.note.text()
    assert "This seed" not in lines(window.page.grid.views[2])
    window.store.edit(seed=8, hold_seed=True)
    assert panel.more.note.text() == "Changed under More: Seed, This seed only."
    settle(window)
    assert "This seed" in lines(window.page.grid.views[2])


def test_the_distance_stays_at_the_worst_case_until_it_is_set(window, settle, type_in):
    window.store.edit(runs=500)
    assert window.page.press("worst_classical")
    near = settle(window).solved["distance"]
    type_in(window.panel.controls["rows"].box, "1,000,000")
    view = settle(window)
    assert view.solved["distance"] < near / 5 and (
        "disagree 50%" in view.headline or "disagree 49" in view.headline
    )
    type_in(window.panel.controls["distance"].box, 0.05)
    window.store.edit(n=50)
    assert settle(window).solved["distance"] == 0.05


def test_squeezing_the_band_brings_chi_squares_problem_and_the_law_is_kept(window, qtbot, settle, save_as):
    window.store.edit(section="threshold", runs=300)
    settle(window)
    pile, splits = window.page.grid.views[:2]
    top = window.store.experiment.tester.laws[0].knots[-1]
    drag(qtbot, pile.viewport(), place(pile, top), place(pile, top / 2))
    view = settle(window)
    assert window.store.experiment.band_high == pytest.approx(0.5, abs=0.02) and "Proved" in view.caption
    assert lines(splits)["Your band"].y.max() > 1.3 * lines(splits)["Planned band"].y.max()
    drag(qtbot, pile.viewport(), place(pile, 0), place(pile, 0.6 * top))
    assert "one fixed threshold" in settle(window).headline and lines(splits)["Your band"].y.max() > 0.47

    window.store.edit(section="many-runs")
    settle(window)
    assert lines(window.page.grid.views[2])["Tuned, fixed threshold"].y.max() > 0.47
    path = save_as("law.json")
    window.documents.save()
    assert explorer.load(path).tester == window.store.experiment.tester != explorer.Experiment().tester


def test_a_law_is_drawn_under_the_pointer(window, qtbot, settle):
    window.store.edit(section="threshold", law="drawn")
    settle(window)
    plot, top = window.page.grid.views[2], window.store.experiment.tester.laws[0].knots[-1]
    drag(qtbot, plot.viewport(), place(plot, 0.52 * top, 0.01), place(plot, 0.99 * top, 0.01))
    settle(window)
    assert window.store.experiment.tester.laws[0].level(top / 2, 0) > 0.9
    assert window.page.press("as_planned") and window.store.experiment.tester == explorer.Experiment().tester


def test_a_sweep_takes_typed_values_and_saves_them(window, settle, type_in, save_as):
    window.store.edit(section="sweep", sweep="n", sweep_curves="", sweep_height="rows")
    values = window.panel.controls["sweep_values"]
    type_in(values.box, "10, ten")
    settle(window)
    assert "ten" in values.error.text()
    type_in(values.box, "10, 1,000")
    assert "4,771 to 16,596 rows" in settle(window).headline
    path = save_as("sweep.csv")
    window.page.press("save_sweep")
    with path.open(encoding="utf-8-sig", newline="") as file:
        assert [(row["n"], row["rho"], row["rows"]) for row in csv.DictReader(file)] == [
            ("10", "0.1", "4771"),
            ("1000", "0.1", "16596"),
        ]
    window.store.edit(sweep="rho")
    assert values.box.text() == ""


def test_a_sweep_is_cancelled_and_keeps_its_points(window, qtbot):
    window.store.edit(section="sweep", n=20_000, runs=20_000)
    qtbot.waitUntil(lambda: window.page.press("stop"), timeout=60_000)
    assert not window.page.runner.is_busy and window.page.status.text().startswith("Cancelled at")


def test_a_plans_csv_states_its_settings_and_no_cursor(window, settle):
    window.store.edit(section="costs")
    rows = list(csv.DictReader(chart_csv(settle(window).charts[0]).splitlines()))
    assert {(row["epsilon"], row["rho"]) for row in rows} == {("0.1", "0.1")}
    assert "Here" not in {row["series"] for row in rows}


def test_a_figure_for_a_journal_column(window, qtbot, settle, tmp_path):
    view = settle(window)

    def draw(options):
        return Figure.of_chart(view, view.charts[2], options)

    dialog = FigureDialog(window, USUAL_FIGURE, draw)
    qtbot.mouseClick(dialog.journal, Qt.MouseButton.LeftButton)
    assert dialog.options() == JOURNAL_COLUMN
    dialog.names.item(draw(USUAL_FIGURE).names().index("Tuned, random threshold")).setText("Ours")
    figure = draw(dialog.options())
    figure.save(tmp_path / "column.svg")
    text = (tmp_path / "column.svg").read_text("utf-8")
    assert figure.centimetres == pytest.approx((8.5, 6.5), abs=0.03) and "Ours" in text
    assert not any(words in text for words in ("Tuned", "by distance", "Distance 0.029"))


def test_numbers_of_earlier_settings_are_dimmed_while_the_first_frame_takes_long(window, qtbot, settle):
    page = window.page
    window.store.edit(property="closeness", proved=True)
    qtbot.waitUntil(lambda: not page.headline.isEnabled(), timeout=60_000)
    assert page.status.text() == "Working…" and page.progress.isVisible()
    assert "(proved)" in settle(window).detail and page.headline.isEnabled()
