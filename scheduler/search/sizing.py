"""How many chromosomes a search can afford.

Selection among many pays once each has the time to cool well. Before that, depth pays more: the
search keeps one chromosome for each thread, and widens only for the last part of the cooling.
"""

import math
import os

import numpy as np

from scheduler import limits
from scheduler.kernels.model import Model
from scheduler.search.settings import Settings
from scheduler.search.stages import Cooling, Stage

WORK_A_SECOND = 1600  # meetings, with their rows and pairs, that cool well in that time
SMALL, LARGE = 4, 64
LEAST_WIDE = 0.12  # of the cooling


class Sizing:
    def __init__(self, model: Model, settings: Settings) -> None:
        self.threads = settings.threads or _cores()
        # With a generation limit, neither time nor threads may matter.
        self._fixed = settings.population or (SMALL if settings.generations else None)
        rows = int(np.diff(model.variants["pattern_rows"]).sum())
        work = len(model.variants) + len(model.pairs) + rows
        self._affordable = WORK_A_SECOND * settings.seconds * self.threads / work
        self._most = min(LARGE, limits.GENES // len(model.meetings))

    def size(self, stage: Stage, progress: float) -> int:
        if self._fixed or not isinstance(stage, Cooling):
            return self._fixed or self.threads
        affordable = self._affordable * (1 - stage.begun)
        if 1 - stage.part_done(progress) > max(LEAST_WIDE, (affordable / SMALL) ** 2):
            return self.threads
        each = max(math.ceil(SMALL / self.threads), int(min(affordable, self._most) / self.threads))
        return each * self.threads


def _cores() -> int:
    usable = getattr(os, "sched_getaffinity", None)
    return len(usable(0)) if usable else os.cpu_count() or 1
