"""When to give up on the unplaced meetings, so that no time goes on what is proven impossible."""

from functools import cached_property

import numpy as np

from scheduler.kernels.model import NONE, Array, Model
from scheduler.study import Study

PATIENCE = 5  # rounds without a gain, where the proofs do not say just how many must stay out


def count_unplaced(genes: Array) -> int:
    return int(np.count_nonzero(genes["start"] == NONE))


def set_aside(model: Model, genes: Array) -> Model:
    """The model in which nothing tries to place what these genes leave out."""
    return model._replace(placeable=model.placeable[genes["start"][model.placeable] != NONE])


class Goal:
    def __init__(self, study: Study, model: Model) -> None:
        self._study, self._leaders = study, model.meetings["leader"]
        self._is_placeable = np.isin(self._leaders, model.placeable)

    def is_reached(self, genes: Array, stalled: int) -> bool:
        """`stalled` counts the rounds without a gain. Only then are the proofs worked out."""
        waiting = self._leaders[self._is_placeable & (genes["start"] == NONE)]
        if not (len(waiting) and stalled):
            return not len(waiting)
        if len(waiting) <= self._least:
            return True
        return stalled >= PATIENCE and bool(np.isin(waiting, self._doomed).all())

    @cached_property
    def _doomed(self) -> Array:
        proofs = self._study.proofs.all
        return self._leaders[[number for own in proofs for number in (*own.meetings, *own.around)]]

    @cached_property
    def _least(self) -> int:
        return self._study.proofs.least_unplaced(set(np.flatnonzero(self._is_placeable).tolist()))
