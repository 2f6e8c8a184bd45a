"""Kempe swaps: a meeting goes to another start, what is in its way goes back, and so on.

A swap is between two stretches of time. It either slides one onto the other, or mirrors them,
so that meetings which follow each other arrive in the opposite order.
Each function returns the new size of the move, or 0 to give it up.
"""

from scheduler.kernels.bits import bit_length
from scheduler.kernels.compiling import inlined
from scheduler.kernels.measures import DAYS
from scheduler.kernels.model import BANNED, NONE, Entry, Model, listed, spanned, wide
from scheduler.kernels.moves import join, place_in_move
from scheduler.kernels.placing import pair_cost
from scheduler.kernels.rooms import periods_of, room_occupant, slots_of
from scheduler.kernels.state import LONG_CHAIN, MOST_MOVED, State, any_of, below


@inlined
def open_swap(model: Model, state: State, leader: int, may_mirror: bool) -> int:
    """Send a meeting to a random start."""
    counters, variants = state.counters[0], model.meetings[leader].variants
    first, before = join(state, 0, leader), state.before[0]
    if variants[1] - variants[0] > 1:
        first.variant = variants[0] + below(state, variants[1] - variants[0])
    starts = listed(model, model.variants[first.variant].starts)
    if len(starts) == 0:
        return 0
    first.start = any_of(state, starts)
    if first.start == before.start and first.variant == before.variant:
        return 0
    # One draw for three choices: half follow rooms, three in four mirror, one in eight is long.
    style = below(state, 64)
    counters.chain = counters.usual_chain if style >> 3 else LONG_CHAIN
    counters.follows_rooms, counters.mirror = style & 1, NONE
    if _is_tied(model, leader):
        day = model.slots[first.start].day
        return _shift_tied(model, state, 1, leader, first.start - before.start, day)
    if may_mirror and style & 6:
        counters.mirror = first.start + before.start + model.meetings[leader].duration
    return 1


@inlined
def make_way(model: Model, state: State, size: int, place: int) -> int:
    """Push back whatever is in the way of the move's meetings from this place on."""
    counters = state.counters[0]
    counters.pushes_left = counters.chain - 1
    while place < size:
        gene = state.after[place]
        variant = model.variants[gene.variant]
        if _is_on_a_wrong_day(model, state, size, gene):
            return 0
        for row in listed(model, variant.clash_rows):
            for slot in slots_of(model, gene):
                size = _push(model, state, size, place, state.occupants[row, slot])
                if size == 0:
                    return 0
        for number in range(variant.needs if counters.follows_rooms else 0):
            if gene.rooms[number] != NONE:
                rival = room_occupant(model, state, gene, gene.rooms[number])
                size = _push(model, state, size, place, rival)
                if size == 0:
                    return 0
        place += 1
    first, before = state.after[0], state.before[0]
    same_day = model.slots[first.start].day == model.slots[before.start].day
    may_collide = (same_day and counters.mirror == NONE) or first.variant != before.variant
    return 0 if may_collide and _collides(model, state, size) else size


@inlined
def take_along(model: Model, state: State, size: int, row: int) -> int:
    """Add a meeting that the move would leave behind in a row; a direct neighbour if it can."""
    place = state.flips[row].mover
    left, arrived = state.before[place], state.after[place]
    slot, periods = model.slots[left.start], periods_of(model, left)
    others = state.busy[row, slot.day] & ~periods
    beside = others & (periods << 1 | periods >> 1)
    others, side = beside if beside else others, below(state, 2)
    for turn in range(2 if others else 0):
        period = bit_length(others if turn == side else others & -others) - 1
        meeting = wide(state.occupants[row, left.start - slot.period + period])
        if place_in_move(state, size, meeting) == NONE:
            return _send(model, state, size, meeting, left.start, arrived.start)
    return 0


@inlined
def _is_on_a_wrong_day(model: Model, state: State, size: int, gene: Entry) -> bool:
    """For a hard rule of days with a meeting that stays. Many chains can be given up here."""
    variant = model.variants[gene.variant]
    for number in spanned(variant.pairs):
        pair = model.pairs[number]
        if pair.relation != DAYS:  # those come first
            break
        other = state.genes[pair.meeting]
        if pair.weight == BANNED and pair_cost(model, pair, gene.start, variant.duration, other):
            other_end = other.start + model.meetings[pair.meeting].duration
            is_in_the_way = other.start < gene.start + variant.duration and gene.start < other_end
            if not is_in_the_way and place_in_move(state, size, pair.meeting) == NONE:
                return True
    return False


@inlined
def _push(model: Model, state: State, size: int, pusher: int, meeting: int) -> int:
    """Send an occupant, if there is one, the way that its pusher came."""
    if meeting == NONE or place_in_move(state, size, meeting) != NONE:
        return size
    counters, origin = state.counters[0], state.before[pusher]
    twins = model.variants[state.genes[meeting].variant].twins
    counters.pushes_left -= 1
    if counters.pushes_left < 0 or (pusher == 0 and twins == model.variants[origin.variant].twins):
        return 0
    return _send(model, state, size, meeting, state.after[pusher].start, origin.start)


@inlined
def _send(model: Model, state: State, size: int, meeting: int, origin: int, goal: int) -> int:
    """Add a meeting, with those tied to it, that is on the side of `origin`."""
    mirror, distance, day = state.counters[0].mirror, goal - origin, model.slots[goal].day
    if mirror != NONE:
        distance = mirror - 2 * state.genes[meeting].start - model.meetings[meeting].duration
    size = _shift(model, state, size, meeting, distance, day)
    if size and _is_tied(model, meeting):
        return _shift_tied(model, state, size, meeting, distance, day) if mirror == NONE else 0
    return size


@inlined
def _shift(model: Model, state: State, size: int, meeting: int, distance: int, day: int) -> int:
    gene = state.genes[meeting]
    start = gene.start + distance
    if (
        size == MOST_MOVED
        or not 0 <= start < len(model.slots)
        or model.start_costs[model.variants[gene.variant].start_table, start] == BANNED
        or model.slots[start].day != day
    ):
        return 0
    join(state, size, meeting).start = start
    return size + 1


@inlined
def _is_tied(model: Model, meeting: int) -> bool:
    tied = model.meetings[meeting].tied
    return bool(tied[0] + 1 != tied[1])


@inlined
def _shift_tied(
    model: Model, state: State, size: int, meeting: int, distance: int, day: int
) -> int:
    for member in listed(model, model.meetings[meeting].tied):
        if size and member != meeting:
            size = _shift(model, state, size, member, distance, day)
    return size


@inlined
def _collides(model: Model, state: State, size: int) -> bool:
    """Meetings that go the same way in the same weeks stay clear of each other. Others may not."""
    for place in range(size):
        for earlier in range(place):
            one, other = state.after[place], state.after[earlier]
            shift = one.start - state.before[place].start
            was = state.before[earlier]
            if other.variant != was.variant or shift != other.start - was.start:
                mine, theirs = slots_of(model, one), slots_of(model, other)
                if mine.start < theirs.stop and theirs.start < mine.stop:
                    return True
    return False
