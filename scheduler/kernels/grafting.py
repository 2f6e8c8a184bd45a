"""The kernel that keeps a child within the hard rules, whatever genes it is given."""

import numpy as np

from scheduler.kernels.compiling import entry, inlined
from scheduler.kernels.evicting import retract, unplace
from scheduler.kernels.inserting import insert, tied_start
from scheduler.kernels.model import LOCKED, NONE, Array, Model, listed
from scheduler.kernels.state import State


@entry
def graft(model: Model, state: State, donor: Array, leaders: Array) -> None:
    """Give these meetings the donor's places, and evict what is then in the way, unless locked."""
    state.counters[0].care = 0
    for leader in leaders:
        unplace(model, state, leader)
        for meeting in listed(model, model.meetings[leader].tied):
            state.genes[meeting] = donor[meeting]
            state.genes[meeting].start = NONE
    for leader in leaders:
        state.counters[0].inserting = leader
        for position in listed(model, model.variants[donor[leader].variant].positions):
            if _is_at(model, donor, leader, position):
                if insert(model, state, leader, position, LOCKED * 1.0) == np.inf:
                    retract(model, state, leader)
                break


@inlined
def _is_at(model: Model, genes: Array, leader: int, position: int) -> bool:
    for meeting in listed(model, model.meetings[leader].tied):
        if genes[meeting].start != tied_start(model, meeting, position):
            return False
    return True
