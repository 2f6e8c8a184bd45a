"""A move takes a few meetings from their `before` genes to their `after` genes.

Its change of times is priced before anything is written, since most moves end there.
"""

from scheduler.kernels.compiling import inlined
from scheduler.kernels.measures import week_units
from scheduler.kernels.model import BANNED, NONE, Entry, Model, listed, spanned, wide
from scheduler.kernels.placing import book_time, day_change, hard_units, pair_cost
from scheduler.kernels.rooms import (
    book_room,
    cheapest_free_room,
    is_free,
    need_of,
    periods_of,
    room_price,
)
from scheduler.kernels.state import State, any_of
from scheduler.kernels.tallies import tally_change


@inlined
def place_in_move(state: State, size: int, meeting: int) -> int:
    place = wide(state.moved_marks[meeting])
    return place if place < size and state.moved[place] == meeting else NONE


@inlined
def join(state: State, size: int, meeting: int) -> Entry:
    """Add a meeting to the move. Returns its `after` gene, for the caller to change."""
    state.moved[size], state.moved_marks[meeting] = meeting, size
    state.before[size] = state.after[size] = state.genes[meeting]
    return state.after[size]


@inlined
def time_change(model: Model, state: State, size: int, here: int, there: int) -> int:
    """The change in cost, rooms aside, of a move between two days; or BANNED."""
    counters = state.counters[0]
    counters.harmed = NONE
    change = _starts_and_pairs_change(model, state, size)
    if change == BANNED:
        return BANNED
    count = 0
    for place in range(size):
        before, after = state.before[place], state.after[place]
        leaving, arriving = _flips(model, before, here), _flips(model, after, here)
        if before.variant == after.variant:
            both = leaving[0] ^ arriving[0], leaving[1] ^ arriving[1]
            count = _flip(model, state, count, place, before.variant, both)
        else:
            count = _flip(model, state, count, place, before.variant, leaving)
            count = _flip(model, state, count, place, after.variant, arriving)
    broken, harmed = False, 0
    for number in range(count):
        row = state.flipped[number]
        row_change = _settle_row(model, state, row, here, there)
        broken |= row_change == BANNED
        change += 0 if broken else row_change
        # The harmed rows gather at the front of the list, without a branch to mispredict.
        state.flipped[harmed] = row
        harmed += row_change > 0
    if harmed:
        counters.harmed = any_of(state, state.flipped[:harmed])
    return BANNED if broken else change


@inlined
def _starts_and_pairs_change(model: Model, state: State, size: int) -> int:
    change = 0
    for place in range(size):
        before, after = state.before[place], state.after[place]
        old, new = model.variants[before.variant], model.variants[after.variant]
        change += model.start_costs[new.start_table, after.start]
        change -= model.start_costs[old.start_table, before.start]
        # A pair inside the move is counted from its later member alone.
        for number in spanned(old.pairs):
            pair = model.pairs[number]
            if pair.weight != BANNED and place_in_move(state, size, pair.meeting) < place:
                change -= pair_cost(
                    model, pair, before.start, old.duration, state.genes[pair.meeting]
                )
        for number in spanned(new.pairs):
            pair = model.pairs[number]
            fellow = place_in_move(state, size, pair.meeting)
            if fellow < place:
                other = state.genes[pair.meeting] if fellow == NONE else state.after[fellow]
                cost = pair_cost(model, pair, after.start, new.duration, other)
                if cost == BANNED:
                    return BANNED
                change += cost
    return change


@inlined
def _flips(model: Model, gene: Entry, here: int) -> tuple[int, int]:
    """The gene's periods on the move's first day and on its second."""
    periods = periods_of(model, gene)
    on_first = periods if model.slots[gene.start].day == here else 0
    return on_first, periods ^ on_first


@inlined
def _flip(
    model: Model, state: State, count: int, place: int, variant: int, periods: tuple[int, int]
) -> int:
    """Flip periods in a variant's rows, and list those. Returns the length of the list."""
    for row in listed(model, model.variants[variant].pattern_rows):
        flips = state.flips[row]
        flips.here ^= periods[0]
        flips.there ^= periods[1]
        flips.mover, state.flipped[count] = place, row
        count += 1
    return count


@inlined
def _settle_row(model: Model, state: State, row: int, here: int, there: int) -> int:
    """Price a row's flips and wipe them, so that a row of several meetings is priced once."""
    flips, change = state.flips[row], 0
    flipped_here, flipped_there = flips.here, flips.there
    if flipped_here | flipped_there == 0:
        return 0
    flips.here = flips.there = 0
    for number in spanned(model.rows[row].terms):
        term, old = model.terms[number], state.totals[number]
        new = old + day_change(model, state, term, here, state.busy[row, here], flipped_here)
        new += day_change(model, state, term, there, state.busy[row, there], flipped_there)
        weight = term.weight
        if weight == BANNED:
            if hard_units(state, term, new, 0):
                return BANNED
            weight = state.counters[0].debt
        change += weight * (week_units(new, term.weekly) - week_units(old, term.weekly))
    return change


@inlined
def change_rooms(model: Model, state: State, size: int, budget: int) -> int:
    """Give the `after` genes rooms: those that they hold where free, or else the cheapest.

    Returns the change in their cost and the tallies'. If that passes the budget, undoes it all
    and returns BANNED.
    """
    change = 0
    for place in range(size):
        gene = state.before[place]
        for number in range(model.variants[gene.variant].needs):
            book_room(model, state, gene, number, -1)
            need = need_of(model, gene, number)
            change -= room_price(model, state, gene, need, gene.rooms[number])
    for place in range(size):
        for number in range(model.variants[state.after[place].variant].needs):
            change += _take_wished_room(model, state, state.after[place], number)
    for place in range(size):
        gene = state.after[place]
        for number in range(model.variants[gene.variant].needs):
            if gene.rooms[number] == NONE and change > budget:
                change = BANNED
            elif gene.rooms[number] == NONE:
                need = need_of(model, gene, number)
                gene.rooms[number] = cheapest_free_room(model, state, gene, need)
                change += _take_wished_room(model, state, gene, number)
                if gene.rooms[number] == NONE:
                    change = BANNED
    if len(model.tallies) and change < BANNED // 2:
        change += tally_change(model, state, size)
    if change <= budget:
        return change
    _book_rooms(model, state, state.after[:size], -1)
    _book_rooms(model, state, state.before[:size], 1)
    return BANNED


@inlined
def _take_wished_room(model: Model, state: State, gene: Entry, number: int) -> int:
    """Book the room that the gene holds and return its price, or else forget the room."""
    room = gene.rooms[number]
    if room != NONE and is_free(model, state, gene, room):
        price = room_price(model, state, gene, need_of(model, gene, number), room)
        if price != BANNED:
            book_room(model, state, gene, number, 1)
            return price
    gene.rooms[number] = NONE
    return 0


@inlined
def _book_rooms(model: Model, state: State, genes: Entry, change: int) -> None:
    for gene in genes:
        for number in range(model.variants[gene.variant].needs):
            if gene.rooms[number] != NONE:
                book_room(model, state, gene, number, change)


@inlined
def commit(model: Model, state: State, size: int, times_change: bool) -> None:
    """Finish a move whose rooms are changed already."""
    if times_change:
        for place in range(size):
            book_time(model, state, state.before[place], -1)
        for place in range(size):
            book_time(model, state, state.after[place], 1)
    for place in range(size):
        state.genes[state.moved[place]] = state.after[place]
