"""Making room for a meeting at a start that is blocked, by moving as few others as can be found."""

import time

import numpy as np

from scheduler.editing.arranging import Arranger, Outcome, Wish
from scheduler.editing.board import Board
from scheduler.problem.index import Spots
from scheduler.search.goal import Goal
from scheduler.search.homes import Homes, pinned
from scheduler.search.repairing import Repair
from scheduler.solver import load_kernels
from scheduler.study import Study

SECONDS = 1.5  # at most


def make_room(study: Study, spots: Spots, number: int, day: int, period: int) -> Outcome | None:
    """The moves, its own among them, after which nothing that was placed is left out."""
    load_kernels()
    encoding, arranger = study.encoding, Arranger(Board(study.bonds, spots))
    model = pinned(encoding.model, number, day * study.index.periods + period)
    leaders = model.meetings["leader"]
    if leaders[number] not in model.placeable:
        return None
    party = np.flatnonzero(leaders == leaders[number]).tolist()
    # What was unplaced before stays so.
    model = model._replace(placeable=np.intersect1d(model.placeable, leaders[[number, *spots]]))
    repair = Repair(
        Homes(model, encoding.genes(spots)), spots.keys() - party, Goal(study, model), 0
    )
    deadline = time.monotonic() + SECONDS
    for _ in repair.steps():
        if time.monotonic() > deadline:
            break
    found = encoding.spots(repair.genes)
    if not found.keys() >= {number, *spots}:
        return None
    moved = [number, *(other for other in found if found[other] != spots.get(other))]
    return arranger.arrange({other: Wish(*found[other]) for other in moved})
