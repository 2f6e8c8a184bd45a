"""The improving mutation: simulated annealing over timetables that keep every hard rule."""

import math

from scheduler.kernels.compiling import entry, inlined
from scheduler.kernels.model import BANNED, NONE, Model, listed, wide
from scheduler.kernels.moves import change_rooms, commit, time_change
from scheduler.kernels.rehousing import chain_rooms
from scheduler.kernels.state import State, any_of, below, fraction
from scheduler.kernels.swapping import make_way, open_swap, take_along

ROOM_MOVE_PERCENT = 8
TURNS = 8  # moves in a row that start from one meeting, whose rows are then in the cache
MOST_PRICINGS = 10  # of one swap
HOPELESS = 30  # temperatures over its budget, beyond which a swap grows no further


@entry
def anneal(model: Model, state: State, temperature: float, moves: int) -> int:
    """Try so many moves, and return the change in cost."""
    total, meeting, turns = 0, 0, 0
    for _ in range(moves):
        if turns == 0:
            meeting = _pick(model, state)
            turns = 1 if state.counters[0].pooled else TURNS
        turns -= 1
        if state.genes[meeting].start == NONE:
            continue
        budget = int(min(-temperature * math.log(fraction(state)), BANNED / 4))
        times_change = below(state, 100) >= ROOM_MOVE_PERCENT
        if times_change:
            size, change = _swap_within(model, state, meeting, budget, temperature)
        else:
            size, change = chain_rooms(model, state, meeting), 0
        if size == 0:
            continue
        room_change = change_rooms(model, state, size, budget - change)
        if room_change != BANNED:
            commit(model, state, size, times_change)
            total += change + room_change
    return total


@inlined
def _swap_within(
    model: Model, state: State, leader: int, budget: int, temperature: float
) -> tuple[int, int]:
    """The size and the price of a swap that the budget pays for; or a size of 0.

    A swap that costs too much often only tears a meeting from its neighbours. So it grows by a
    meeting of a row that it harms, and is priced again.
    """
    counters = state.counters[0]
    is_plain = counters.pooled > 0  # conflict clearing wants many quick swaps
    size, cleared = open_swap(model, state, leader, not is_plain), 0
    for _ in range(1 if is_plain else MOST_PRICINGS):
        size = cleared = make_way(model, state, size, cleared) if size else 0
        if size == 0:
            break
        here, there = model.slots[state.before[0].start], model.slots[state.after[0].start]
        change = time_change(model, state, size, here.day, there.day)
        if change <= budget:
            return size, change
        is_hopeless = budget + HOPELESS * temperature < change < BANNED
        if is_plain or is_hopeless or counters.harmed == NONE:
            break
        size = take_along(model, state, size, counters.harmed)
    return 0, 0


@inlined
def _pick(model: Model, state: State) -> int:
    """Any leader; or, while a pool is open, one that may stand in the way of a meeting in it."""
    pooled = state.counters[0].pooled
    if pooled:
        waiting = state.genes[state.pool[below(state, pooled)]]
        rows = listed(model, model.variants[waiting.variant].clash_rows)
        if len(rows):
            variant = any_of(state, listed(model, model.rows[any_of(state, rows)].variants))
            return wide(model.meetings[model.variants[variant].meeting].leader)
    return any_of(state, model.placeable)
