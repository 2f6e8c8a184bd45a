"""Booking rooms, and what a room costs."""

from scheduler.kernels.bits import bit_length, run_of
from scheduler.kernels.compiling import inlined
from scheduler.kernels.model import BANNED, NONE, Entry, Model, listed
from scheduler.kernels.state import State


@inlined
def need_of(model: Model, gene: Entry, number: int) -> Entry:
    return model.needs[model.variants[gene.variant].first_need + number]


@inlined
def slots_of(model: Model, gene: Entry) -> range:
    return range(gene.start, gene.start + model.variants[gene.variant].duration)


@inlined
def periods_of(model: Model, gene: Entry) -> int:
    """The mask of the periods that a placed gene covers on its day."""
    return run_of(model.slots[gene.start].period, model.variants[gene.variant].duration)


@inlined
def is_free(model: Model, state: State, gene: Entry, room: int) -> bool:
    booked = 0
    for slot in slots_of(model, gene):
        booked |= state.room_layers[slot, room]
    return bool(booked & model.variants[gene.variant].layers == 0)


@inlined
def table_price(model: Model, gene: Entry, need: Entry, room: int) -> int:
    """What the room costs at the gene's time, whatever else is placed."""
    price: int = model.room_costs[need.room_table, room] + need.away * (room != need.home)
    for slot in slots_of(model, gene):
        price += model.room_hours[model.variants[gene.variant].hours_table, slot, room]
        price = min(price, BANNED)
    return price


@inlined
def room_price(model: Model, state: State, gene: Entry, need: Entry, room: int) -> int:
    """What booking the room would add to the cost."""
    price = table_price(model, gene, need, room)
    for room_set in listed(model, need.room_sets):
        if adds_room(model, state, room_set, room):
            price = min(price + model.room_sets[room_set].weight, BANNED)
    return price


@inlined
def adds_room(model: Model, state: State, room_set: int, room: int) -> bool:
    """Whether the room would be one too many for the set."""
    is_full = state.set_sizes[room_set] >= model.room_sets[room_set].most
    return bool(state.set_uses[room_set, room] == 0 and is_full and room != len(model.rooms) - 1)


@inlined
def cheapest_free_room(model: Model, state: State, gene: Entry, need: Entry) -> int:
    best, lowest = NONE, BANNED
    for room in listed(model, need.candidates):
        if model.room_costs[need.room_table, room] >= lowest:
            break
        if is_free(model, state, gene, room):
            price = room_price(model, state, gene, need, room)
            if price < lowest:
                best, lowest = room, price
    return best


@inlined
def book_room(model: Model, state: State, gene: Entry, number: int, change: int) -> None:
    """Book (+1) or release (-1) one of the gene's rooms."""
    variant, room = model.variants[gene.variant], gene.rooms[number]
    for slot in slots_of(model, gene):
        layers = variant.layers & model.rooms[room].layers
        state.room_layers[slot, room] ^= layers
        while layers:
            layer = bit_length(layers) - 1
            state.room_occupants[slot, room, layer] = variant.meeting if change > 0 else NONE
            layers ^= 1 << layer
    if room != len(model.rooms) - 1:
        for room_set in listed(model, need_of(model, gene, number).room_sets):
            uses = state.set_uses[room_set, room]
            state.set_uses[room_set, room] = uses + change
            state.set_sizes[room_set] += (uses == 0) - (uses + change == 0)


@inlined
def room_occupant(model: Model, state: State, gene: Entry, room: int) -> int:
    """One meeting that keeps the gene out of the room, or NONE."""
    for slot in slots_of(model, gene):
        shared = state.room_layers[slot, room] & model.variants[gene.variant].layers
        if shared:
            return int(state.room_occupants[slot, room, bit_length(shared) - 1])
    return NONE
