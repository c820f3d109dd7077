"""The samplers, by the names that statistics declare."""

from collections.abc import Callable, Sequence
from typing import Any

from explorer.common import Floats
from explorer.simulation.samplers.cell_samplers import fastest
from explorer.simulation.samplers.dense_tables import table_sampler
from explorer.simulation.samplers.looks import LookSampler
from explorer.simulation.samplers.plain import CountSampler, OwnSampler, Sampler
from explorer.simulation.samplers.two_stage import two_stage_sampler
from explorer.testers import Tester

SAMPLERS: dict[str, Callable[[Any, Sequence[Floats]], Sampler]] = {
    "counts": CountSampler,
    "own": OwnSampler,
    "cells": lambda tester, truth: fastest(tester.statistic, truth),
    "tables": lambda tester, truth: table_sampler(tester.statistic, truth[0]),
    "two stages": lambda tester, truth: two_stage_sampler(tester.statistic, truth[0]),
    "looks": lambda tester, truth: LookSampler(tester.statistic, truth),
}


def sampler(tester: Tester, truth: Sequence[Floats]) -> Sampler:
    return SAMPLERS[tester.statistic.sampler](tester, truth)
