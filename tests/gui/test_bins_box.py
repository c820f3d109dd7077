"""The box for bins and the tick for missing answers in "What was read"."""

import numpy as np
from PySide6.QtCore import Qt

from explorer.tables import Source


def test_bins_are_adjusted_in_the_form(window, qtbot, settle):
    values = np.random.default_rng(1).normal(170, 9, 2000)
    lines = [f"{'ab'[row % 2]},{value:.2f}" for row, value in enumerate(values)]
    model, box = window.data.model, window.data.reading.inputs["bins"]
    window.store.edit(property="closeness")
    model.open([Source(text="\n".join(["arm,height", *lines]))])
    settle(window)
    assert len(model.outcome.counts.dataset.labels[0]) == 10
    for typed, n in ("4", 4), ("160, 170", 3), ("few", None), ("", 10):
        box.selectAll()
        qtbot.keyClick(box, Qt.Key.Key_Delete)
        qtbot.keyClicks(box, typed)
        qtbot.keyClick(box, Qt.Key.Key_Return)
        settle(window)
        assert box.text() == typed
        if n:
            assert len(model.outcome.counts.dataset.labels[0]) == n
        else:
            assert "bins" in model.outcome.error.note.settings


def test_missing_answers_are_counted_at_a_tick(window, settle):
    model = window.data.model
    window.store.edit(property="uniformity")
    model.open([Source(text="answer\n" + "yes\nno\nNA\n" * 50)])
    for rows in 100, 150, 100:
        settle(window)
        assert model.outcome.counts.dataset.rows == (rows,)
        window.data.reading.inputs["count_missing"].click()
