"""Tallies. Few problems have them, so the state keeps nothing for them: they read the genes."""

from scheduler.kernels.compiling import inlined, kernel
from scheduler.kernels.measures import tally_units
from scheduler.kernels.model import BANNED, NONE, Entry, Model, listed, wide
from scheduler.kernels.rooms import periods_of
from scheduler.kernels.state import State

EVERY_DAY = -1


@inlined
def place_of(model: Model, tally: Entry, gene: Entry) -> int:
    """Where the tally sees a meeting; NONE if nowhere, and 0 if it takes no notice of places."""
    if not tally.takes_places:
        return 0
    room = model.rooms[gene.rooms[0]]
    return (
        NONE if gene.rooms[0] == NONE else wide(room.building if tally.by_building else room.place)
    )


@inlined
def is_counted(model: Model, tally: Entry, gene: Entry) -> bool:
    counted = model.day_masks[tally.counted, model.slots[gene.start].day]
    return bool(periods_of(model, gene) & counted) and place_of(model, tally, gene) != NONE


@inlined
def day_tally(model: Model, state: State, tally: Entry, day: int) -> int:
    periods, places, count = state.day_periods, state.day_places, 0
    for variant in listed(model, tally.variants):
        gene = state.genes[model.variants[variant].meeting]
        if gene.start == NONE or model.slots[gene.start].day != day or gene.variant != variant:
            continue
        if is_counted(model, tally, gene):
            own, at = periods_of(model, gene), count
            while tally.takes_places and at and periods[at - 1] & -periods[at - 1] > own & -own:
                periods[at], places[at] = periods[at - 1], places[at - 1]
                at -= 1
            periods[at], places[at] = own, place_of(model, tally, gene)
            count += 1
    counted = model.day_masks[tally.counted, day]
    return tally_units(tally, periods[:count], places[:count], counted)


@kernel
def week_tally(model: Model, state: State, tally: Entry, days: int) -> int:
    """The tally's units on a mask of days, or on all if it has an allowance for the week."""
    total = 0
    for day in range(model.day_masks.shape[1]):
        if (tally.weekly or days >> day & 1) and model.day_masks[tally.counted, day]:
            total += day_tally(model, state, tally, day)
    return max(0, total - wide(tally.weekly))


@kernel
def tally_change(model: Model, state: State, size: int) -> int:
    """What a move whose rooms are chosen changes in the cost of tallies; or BANNED."""
    count, days = 0, 0
    for place in range(size):
        for genes in (state.before, state.after):
            gene = genes[place]
            days |= 1 << model.slots[gene.start].day
            for number in listed(model, model.variants[gene.variant].tallies):
                mark = state.tally_marks[number]
                is_new = mark >= count or state.touched[mark] != number
                if is_new and is_counted(model, model.tallies[number], gene):
                    state.tally_marks[number], state.touched[count] = count, number
                    count += 1
    change = 0
    for number in state.touched[:count]:
        tally = model.tallies[number]
        if tally.weight != BANNED:
            change -= tally.weight * week_tally(model, state, tally, days)
    for place in range(size):
        state.genes[state.moved[place]] = state.after[place]
    for number in state.touched[:count]:
        tally = model.tallies[number]
        units = week_tally(model, state, tally, days)
        if units and tally.weight == BANNED:
            change = BANNED
            break
        change += tally.weight * units
    for place in range(size):
        state.genes[state.moved[place]] = state.before[place]
    return change
