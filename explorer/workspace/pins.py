"""Edits of an experiment's pins."""

from dataclasses import replace

from explorer.common.words import shortened
from explorer.workspace.experiment import MOST_PINS, Experiment

LONGEST_NAME = 40


def renamed(experiment: Experiment, index: int, name: str) -> Experiment:
    """An empty name gives a pin its automatic one back."""
    pinned = list(experiment.pinned)
    pinned[index] = replace(pinned[index], title=shortened(" ".join(name.split()), LONGEST_NAME))
    return replace(experiment, pinned=tuple(pinned))


def with_every_method(experiment: Experiment, solved: dict[str, float]) -> Experiment:
    """Pins the methods that are not on show and can plan for the ε and ρ in `solved`."""
    goal = {name: solved[name] for name in ("epsilon", "rho")}
    on_show = experiment.method, "classical" if experiment.procedure.replicable else "tuned"
    others = [
        experiment.edited(**goal, method=name, solve_for="rows", pinned=()).pin().pinned[0]
        for name, method in experiment.methods.items()
        if name not in on_show and method.least <= min(goal.values())
    ]
    added = [each for each in others if each not in experiment.pinned]
    return replace(experiment, pinned=(*experiment.pinned, *added)[-MOST_PINS:])
