"""Forcing a meeting in, with those tied to it: whatever would break a hard rule is evicted."""

import numpy as np

from scheduler.kernels.compiling import inlined, kernel
from scheduler.kernels.evicting import evict_noted, forget_noted, note, weight_of
from scheduler.kernels.mending import mend
from scheduler.kernels.model import BANNED, NONE, Entry, Model, listed, wide
from scheduler.kernels.placing import book, is_active, pair_cost
from scheduler.kernels.rooms import adds_room, book_room, need_of, room_price, slots_of, table_price
from scheduler.kernels.state import State, below
from scheduler.kernels.tallies import is_counted, week_tally


@kernel
def insert(model: Model, state: State, leader: int, position: int, limit: float) -> float:
    """Place meetings in the variants that their genes hold, and in those rooms if they can.

    Returns the burden, or infinity if it would reach the limit. Either way `retract` undoes it.
    """
    counters, tied = state.counters[0], listed(model, model.meetings[leader].tied)
    forget_noted(state)
    for meeting in tied:
        gene, own_start = state.genes[meeting], tied_start(model, meeting, position)
        note_clashes(model, state, meeting, own_start, len(model.pairs))
        if counters.burden >= limit:
            return np.inf
        evict_noted(model, state)
        wishes, needs = state.before[0], model.variants[gene.variant].needs
        state.before[0] = gene
        gene.start, gene.rooms[:] = own_start, NONE
        book(model, state, meeting, 1)
        for turn in range(needs):
            # The needs take turns to choose first, or one could always take another's only room.
            number = (turn + counters.steps) % needs
            if not _seize_room(model, state, gene, number, wishes.rooms[number], limit):
                return np.inf
    for meeting in tied:
        if not mend(model, state, meeting, limit):
            return np.inf
    return float(counters.burden)


@inlined
def tied_start(model: Model, meeting: int, position: int) -> int:
    return wide(model.lists[model.meetings[meeting].tied_starts + position])


@inlined
def note_clashes(model: Model, state: State, meeting: int, start: int, most_pairs: int) -> None:
    """Note what clashes with a meeting at a start, or breaks a rule between the two."""
    counters, variant = state.counters[0], model.variants[state.genes[meeting].variant]
    for row in listed(model, variant.clash_rows):
        for slot in range(start, start + variant.duration):
            if state.occupants[row, slot] != NONE:
                note(model, state, state.occupants[row, slot])
    counters.burden += counters.care * model.start_costs[variant.start_table, start]
    for pair in model.pairs[variant.pairs[0] : variant.pairs[1]][:most_pairs]:
        if pair.weight != BANNED and not counters.care:
            continue
        cost = pair_cost(model, pair, start, variant.duration, state.genes[pair.meeting])
        if cost == BANNED or counters.care * cost > weight_of(model, state, pair.meeting):
            note(model, state, pair.meeting)
        else:
            counters.burden += counters.care * cost


@inlined
def _seize_room(
    model: Model, state: State, gene: Entry, number: int, wish: int, limit: float
) -> bool:
    """Take the room with the least burden; of those the wished one, or the cheapest."""
    counters, need = state.counters[0], need_of(model, gene, number)
    first, burden = counters.evicted, counters.burden
    is_plain = len(listed(model, need.room_sets)) == 0 and wish == NONE
    best, lightest, lowest, ties = NONE, limit, -BANNED, 0
    for room in listed(model, need.candidates):
        least_price = model.room_costs[need.room_table, room]
        if is_plain and lightest <= burden + counters.care * least_price and lowest <= least_price:
            break
        price = table_price(model, gene, need, room)
        if price == BANNED or _holds(model, gene, room):
            continue
        _note_room_rivals(model, state, gene, number, room)
        weight = counters.burden + counters.care * price
        counters.evicted, counters.burden = first, burden
        if weight <= lightest and number == 0:
            weight += _upset_tallies(model, state, gene, room)
        if weight <= lightest:
            price = -1 if room == wish else room_price(model, state, gene, need, room)
            if weight < lightest or price < lowest:
                best, lightest, lowest, ties = room, weight, price, 1
            elif price == lowest and _is_binding(model, need):
                ties += 1
                best = room if below(state, ties) == 0 else best
    if best == NONE:
        return False
    _note_room_rivals(model, state, gene, number, best)
    counters.burden += counters.care * table_price(model, gene, need, best)
    evict_noted(model, state)
    gene.rooms[number] = best
    book_room(model, state, gene, number, 1)
    return True


@inlined
def _is_binding(model: Model, need: Entry) -> bool:
    """Then one room decides for many meetings, and always taking the smallest would overfill it."""
    for room_set in listed(model, need.room_sets):
        if model.room_sets[room_set].weight == BANNED:
            return True
    return False


@inlined
def _holds(model: Model, gene: Entry, room: int) -> bool:
    for number in range(model.variants[gene.variant].needs):
        if gene.rooms[number] == room:
            return bool(model.rooms[room].layers)
    return False


@inlined
def _upset_tallies(model: Model, state: State, gene: Entry, room: int) -> float:
    """Half a meeting's least weight if a tally would have to be mended with the gene there."""
    gene.rooms[0], upset, day = room, 0.0, 1 << model.slots[gene.start].day
    for number in listed(model, model.variants[gene.variant].tallies):
        tally = model.tallies[number]
        is_concerned = tally.takes_places and is_counted(model, tally, gene)
        if is_concerned and week_tally(model, state, tally, day):
            upset = 0.5
            break
    gene.rooms[0] = NONE
    return upset


@inlined
def _note_room_rivals(model: Model, state: State, gene: Entry, number: int, room: int) -> None:
    """Note who is in the room, and who holds a room too many if this one is added to a set."""
    layers = model.variants[gene.variant].layers
    for slot in slots_of(model, gene):
        shared = state.room_layers[slot, room] & layers
        layer = 0
        while shared >> layer:
            if shared >> layer & 1:
                note(model, state, state.room_occupants[slot, room, layer])
            layer += 1
    for room_set in listed(model, need_of(model, gene, number).room_sets):
        if model.room_sets[room_set].weight == BANNED and adds_room(model, state, room_set, room):
            given_up = _least_used(state, room_set)
            for variant in listed(model, model.room_sets[room_set].variants):
                meeting = model.variants[variant].meeting
                if (
                    is_active(model, state, variant)
                    and state.genes[meeting].rooms[number] == given_up
                ):
                    note(model, state, meeting)


@inlined
def _least_used(state: State, room_set: int) -> int:
    uses, rooms = state.set_uses[room_set], state.set_uses.shape[1]
    least = NONE
    for turn in range(rooms):
        room = (turn + state.counters[0].steps) % rooms  # so that ties do not always fall alike
        if uses[room] and (least == NONE or uses[room] < uses[least]):
            least = room
    return least
