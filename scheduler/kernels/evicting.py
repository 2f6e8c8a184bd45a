"""The meetings that leave for an insertion, and the burden that this adds up to.

Tied meetings leave together, and go by their leader. Soft cost that the insertion brings counts
toward the burden too, at `care` for each unit of cost.
"""

import numpy as np

from scheduler.kernels.compiling import inlined, kernel
from scheduler.kernels.model import NONE, Model, listed
from scheduler.kernels.placing import book
from scheduler.kernels.state import State


@inlined
def weight_of(model: Model, state: State, meeting: int) -> float:
    """What evicting a meeting would add to the burden."""
    leader = model.meetings[meeting].leader
    if leader == state.counters[0].inserting:
        return np.inf
    return float(state.genes[leader].weight + model.meetings[leader].anchor)


@inlined
def note(model: Model, state: State, meeting: int) -> None:
    """List a meeting for eviction."""
    counters, leader = state.counters[0], model.meetings[meeting].leader
    mark = state.evicted_marks[leader]
    if mark >= counters.evicted or state.evicted[mark] != leader:
        state.evicted_marks[leader] = counters.evicted
        state.evicted[counters.evicted] = leader
        counters.evicted += 1
        counters.burden += weight_of(model, state, meeting)


@kernel
def evict_noted(model: Model, state: State) -> None:
    counters = state.counters[0]
    for leader in state.evicted[counters.gone : counters.evicted]:
        for meeting in listed(model, model.meetings[leader].tied):
            state.exiles[meeting].start = state.genes[meeting].start
        unplace(model, state, leader)
    counters.gone = counters.evicted


@kernel
def unplace(model: Model, state: State, leader: int) -> None:
    for meeting in listed(model, model.meetings[leader].tied):
        if state.genes[meeting].start != NONE:
            book(model, state, meeting, -1)
            state.genes[meeting].start = NONE


@inlined
def forget_noted(state: State) -> None:
    counters = state.counters[0]
    counters.evicted = counters.gone = 0
    counters.burden = 0


@kernel
def retract(model: Model, state: State, leader: int) -> None:
    """Undo an insertion, whether it was finished or not."""
    unplace(model, state, leader)
    for other in state.evicted[: state.counters[0].gone]:
        for meeting in listed(model, model.meetings[other].tied):
            state.genes[meeting].start = state.exiles[meeting].start
            book(model, state, meeting, 1)
    forget_noted(state)
