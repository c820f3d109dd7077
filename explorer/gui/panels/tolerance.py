"""ε in the terms of two outcomes: “4% against 5%”."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel, QWidget

from explorer.analysis.finding import TwoRates
from explorer.analysis.finding_words import share
from explorer.gui.store import Store
from explorer.gui.widgets import Box, Text, describe, row

TIP = "The least difference that matters, as a rate beside the pooled or the expected one. It sets ε."


class ToleranceControl(QWidget):
    def __init__(self, store: Store) -> None:
        super().__init__()
        self._store, self._rates = store, TwoRates(0, 0, 1)
        self.label, self.box, self.error = QLabel(), Box(), Text("error")
        self.box.setAlignment(Qt.AlignmentFlag.AlignRight)
        describe(self.box, "The rate that matters", TIP)
        self.label.setBuddy(self.box)
        self.box.editingFinished.connect(self._typed)
        self.setLayout(row(self.label, None, self.box))
        self.hide()

    def show_rates(self, rates: TwoRates | None) -> None:
        self.setVisible(rates is not None)
        self.error.setText("")
        if rates:
            self._rates = rates
            self.label.setText(f"That is {share(rates.baseline)} against")
            self.box.fit_to(self.fontMetrics())
            if not self.box.isModified():
                self.box.setText(share(rates.matters))

    def _typed(self) -> None:
        if not self.box.isModified():
            return
        try:
            rate = float(self.box.text().replace(",", ".").strip(" %")) / 100
        except ValueError:
            rate = -1
        epsilon = float(f"{abs(rate - self._rates.baseline) / self._rates.per_distance:.4g}")
        if not 0 <= rate <= 1 or epsilon < 0.001:
            least = 0.1 * self._rates.per_distance
            self.error.setText(f"Give a percentage that lies at least {least:.2g} points from the first.")
            return
        self.box.setModified(False)
        self._store.edit(epsilon=epsilon)
