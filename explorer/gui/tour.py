"""A two-minute tour that moves the real controls."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from PySide6.QtCore import QEasingCurve, QVariantAnimation
from PySide6.QtWidgets import QFrame

from explorer.gui.documents import Documents
from explorer.gui.store import Store
from explorer.gui.widgets import Text, button, row
from explorer.workspace.experiment import Experiment
from explorer.workspace.work import Work

GLIDE_MS = 2500


class Step(NamedTuple):
    text: str
    changes: dict[str, Any]
    glide: tuple[str, float] | None = None  # a field, and where it slides to


STEPS = (
    Step(
        "Two labs sample one source and both run χ². Top right, each pair of dots is a pair of labs, and "
        "the dash is their threshold. The source is exactly uniform, so they mostly agree.",
        {"method": "classical", "distance": 0.0},
    ),
    Step(
        "Now the source drifts from uniform: its distance is the share of its probability that is out of "
        "place. The statistic lands on χ²'s threshold, and the labs disagree half the time. Every fixed "
        "threshold has such a place.",
        {},
        ("distance", 0.029),
    ),
    Step(
        "A replicable test, here called Tuned, draws its threshold at random from a seed that both labs "
        "share. It rarely falls between their two statistics, so with the same rows they seldom disagree.",
        {"method": "tuned"},
    ),
    Step(
        "That holds wherever the truth lies: bottom left, the blue curve stays under the promise ρ. The "
        "thin pink spike is this one seed's blind spot. Every seed has one, but nobody knows beforehand "
        "where.",
        {},
        ("distance", 0.08),
    ),
    Step(
        "It must also reject from the tolerance ε on, and all this costs rows. Watch Rows in the panel "
        "grow as the promise tightens from 10% to 3%.",
        {},
        ("rho", 0.03),
    ),
    Step(
        "Plan shows that price, and finds any one of rows, ε and ρ from the other two.",
        {"page": "plan"},
        ("rho", 0.1),
    ),
    Step("Lower bounds shows in five steps why no test can be much cheaper.", {"page": "bounds"}),
    Step(
        "Your data gives a verdict on a file of your own, and a protocol with which another lab will very "
        "likely reach the same one. The Examples menu has more to try.",
        {"page": "data"},
    ),
)


def reached(steps: Sequence[Step]) -> Experiment:
    experiment = Experiment()
    for step in steps:
        experiment = experiment.edited(**step.changes, **dict([step.glide] if step.glide else []))
    return experiment


class Tour(QFrame):
    """Its steps are ordinary edits, so whatever the user does between them can be undone to, or saved."""

    def __init__(self, store: Store, documents: Documents) -> None:
        super().__init__()
        self.index = -1
        self._store, self._documents = store, documents
        self.text = Text()
        self.back = button("Back", "The previous step.", lambda: self.go(self.index - 1))
        self.next = button("Next", "The next step.", lambda: self.go(self.index + 1))
        self.leave = button("Close", "Leave the tour. Help has it too.", self.end)
        self._glide = QVariantAnimation(self)
        self._glide.setDuration(GLIDE_MS)
        self._glide.setEasingCurve(QEasingCurve.Type.InOutSine)
        self._glide.valueChanged.connect(self._glided)
        self._glide.finished.connect(store.commit)
        layout = row(self.text, self.back, self.next, self.leave)
        layout.setStretch(0, 1)
        layout.setContentsMargins(10, 4, 6, 4)
        self.setLayout(layout)
        self.setProperty("look", "notice")
        self.hide()
        documents.opening.connect(self.end)

    def offer(self) -> None:
        text = "New here? A two-minute tour shows why labs disagree, and what mends it."
        self._present(text, "Take the tour")

    def go(self, index: int) -> None:
        if index >= len(STEPS):
            self.end()
        elif self.index >= 0 or self._documents.replace(Work(Experiment()), None):
            self._finish_glide()
            self.index, step = index, STEPS[index]
            self._documents.take_as_saved(reached(STEPS[: index + 1]))
            self._store.set(reached(STEPS[:index]).edited(**step.changes))
            if step.glide:
                self._glide.setStartValue(float(getattr(self._store.experiment, step.glide[0])))
                self._glide.setEndValue(step.glide[1])
                self._glide.start()
            onward = "Next" if index + 1 < len(STEPS) else "Finish"
            self._present(f"{index + 1} of {len(STEPS)}.  {step.text}", onward)
            self.next.setFocus()

    def end(self) -> None:
        self._finish_glide()
        self.index = -1
        self.hide()

    def _finish_glide(self) -> None:
        if self._glide.state() == QVariantAnimation.State.Running:
            self._glide.setCurrentTime(self._glide.duration())

    def _glided(self, value: float) -> None:
        glide = STEPS[self.index].glide
        if glide and self._glide.state() == QVariantAnimation.State.Running:
            self._store.drag(**{glide[0]: round(value, 3)})

    def _present(self, text: str, onward: str) -> None:
        self.text.setText(text)
        self.next.setText(onward)
        self.next.setAccessibleName(onward)
        self.back.setVisible(self.index >= 0)
        self.back.setEnabled(self.index > 0)
        self.show()
