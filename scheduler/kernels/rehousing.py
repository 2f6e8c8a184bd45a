"""Moves that change only rooms."""

from scheduler.kernels.compiling import inlined
from scheduler.kernels.model import NONE, Entry, Model, listed
from scheduler.kernels.moves import join, place_in_move
from scheduler.kernels.placing import is_active
from scheduler.kernels.rooms import need_of, room_occupant
from scheduler.kernels.state import MOST_MOVED, State, any_of, below


@inlined
def chain_rooms(model: Model, state: State, leader: int) -> int:
    """Build a move that sends a meeting, or all that should share its room, to another room.

    Whoever is there is offered the room that comes free. Returns the size of the move.
    """
    gene = state.genes[any_of(state, listed(model, model.meetings[leader].tied))]
    if model.variants[gene.variant].needs == 0:
        return 0
    number = below(state, model.variants[gene.variant].needs)
    need = need_of(model, gene, number)
    room = any_of(state, listed(model, need.candidates))
    room_sets = listed(model, need.room_sets)
    if len(room_sets) == 0:
        return _send_to_room(model, state, 0, gene, number, room)
    fellows = listed(model, model.room_sets[any_of(state, room_sets)].variants)
    fellow = any_of(state, fellows)
    if is_active(model, state, fellow) and below(state, 2):
        room = state.genes[model.variants[fellow].meeting].rooms[number]
    if below(state, 2):
        return _send_to_room(model, state, 0, gene, number, room)
    size = 0
    for variant in fellows:
        if size + 2 <= MOST_MOVED and is_active(model, state, variant):
            member = state.genes[model.variants[variant].meeting]
            size = _send_to_room(model, state, size, member, number, room)
    return size


@inlined
def _send_to_room(
    model: Model, state: State, size: int, gene: Entry, number: int, room: int
) -> int:
    meeting = model.variants[gene.variant].meeting
    if gene.rooms[number] == room or place_in_move(state, size, meeting) != NONE:
        return size
    join(state, size, meeting).rooms[number] = room
    other = room_occupant(model, state, gene, room)
    if other == NONE or place_in_move(state, size + 1, other) != NONE:
        return size + 1
    rooms = join(state, size + 1, other).rooms
    for theirs in range(model.variants[state.genes[other].variant].needs):
        if rooms[theirs] == room:
            rooms[theirs] = gene.rooms[number]
    return size + 2
