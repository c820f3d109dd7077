"""The box for bins in "What was read"."""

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
