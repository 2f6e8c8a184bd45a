"""Putting meetings into a state and taking them out, and the fitness of what is there."""

import numpy as np

from scheduler.kernels.bits import run_of
from scheduler.kernels.compiling import entry, inlined, kernel
from scheduler.kernels.measures import DAYS, day_units, mendable, outside, pair_units, week_units
from scheduler.kernels.model import BANNED, NONE, Array, Entry, Model, listed, spanned, wide
from scheduler.kernels.rooms import book_room, need_of, periods_of, slots_of, table_price
from scheduler.kernels.state import LONG_CHAIN, MEMO_ZERO, State
from scheduler.kernels.tallies import EVERY_DAY, week_tally


@inlined
def day_change(model: Model, state: State, term: Entry, day: int, busy: int, flipped: int) -> int:
    """How a term's total changes when some periods of a day flip between busy and free."""
    new = _remembered_units(model, state, term, day, busy ^ flipped)
    return new - _remembered_units(model, state, term, day, busy)


@inlined
def _remembered_units(model: Model, state: State, term: Entry, day: int, busy: int) -> int:
    """A look-up is quicker than a measure, above all because it does not branch on which."""
    memo, mask = state.memos[term.pattern, day], np.uint64(busy)
    if mask < len(memo) and memo[mask]:
        return wide(memo[mask]) - MEMO_ZERO
    units = day_units(term, busy, model.day_masks[term.skipped, day])
    if mask < len(memo):
        memo[mask] = MEMO_ZERO + units
    return units


@inlined
def hard_units(state: State, term: Entry, total: int, also_waiting: int) -> int:
    """A hard term's units at this total, were a meeting of so many periods (or 0) also unplaced."""
    waiting = state.waiting[term.row]
    meetings, periods = waiting.meetings + min(also_waiting, 1), waiting.periods + also_waiting
    return week_units(total, term.weekly + mendable(term.measure, meetings, periods))


@inlined
def book_time(model: Model, state: State, gene: Entry, change: int) -> None:
    """Enter (+1) or leave (-1) the gene's rows."""
    variant = model.variants[gene.variant]
    for row in listed(model, variant.clash_rows):
        for slot in slots_of(model, gene):
            state.occupants[row, slot] = variant.meeting if change > 0 else NONE
    day, periods = model.slots[gene.start].day, periods_of(model, gene)
    for row in listed(model, variant.pattern_rows):
        for term in spanned(model.rows[row].terms):
            state.totals[term] += day_change(
                model, state, model.terms[term], day, state.busy[row, day], periods
            )
        state.busy[row, day] ^= periods
        for slot in slots_of(model, gene):
            state.occupants[row, slot] = variant.meeting if change > 0 else NONE


@inlined
def _count_waiting(model: Model, state: State, meeting: int, change: int) -> None:
    for row in listed(model, model.meetings[meeting].strict_rows):
        state.waiting[row].meetings += change
        state.waiting[row].periods += change * model.meetings[meeting].duration


@kernel
def book(model: Model, state: State, meeting: int, change: int) -> None:
    """Place (+1) or unplace (-1) a meeting as its gene says. The gene stays as it is."""
    gene = state.genes[meeting]
    book_time(model, state, gene, change)
    _count_waiting(model, state, meeting, -change)
    for number in range(model.variants[gene.variant].needs):
        if gene.rooms[number] != NONE:
            book_room(model, state, gene, number, change)


@inlined
def is_active(model: Model, state: State, variant: int) -> bool:
    gene = state.genes[model.variants[variant].meeting]
    return bool(gene.start != NONE and gene.variant == variant)


@entry
def _load(model: Model, state: State) -> None:
    for number in range(len(model.terms)):
        state.totals[number] = model.terms[number].if_free * model.day_masks.shape[1]
    for meeting in range(len(state.genes)):
        _count_waiting(model, state, meeting, 1)
        if state.genes[meeting].start != NONE:
            book(model, state, meeting, 1)


def load(model: Model, state: State, genes: Array, seed: int, chain: int = LONG_CHAIN) -> None:
    """Unpack a chromosome that keeps the hard rules. Nothing of the last one remains."""
    for counts in (state.busy, state.room_layers, state.set_uses, state.set_sizes):
        counts.fill(0)
    for records in (state.counters, state.waiting, state.exiles):
        records.view("u1").fill(0)
    state.occupants.fill(NONE)
    state.room_occupants.fill(NONE)
    state.genes[:] = genes
    state.counters["random"] = seed
    state.counters["usual_chain"] = chain
    _load(model, state)


@entry
def soft_cost(model: Model, state: State) -> int:
    """Each cost is also charged to one of the meetings that it is about."""
    for meeting in range(len(state.genes)):
        is_placed = state.genes[meeting].start != NONE
        state.charges[meeting] = own_cost(model, state, meeting, meeting) if is_placed else 0
    for number in range(len(model.terms)):
        term = model.terms[number]
        units = week_units(state.totals[number], term.weekly)
        _charge(model, state, model.rows[term.row].variants, term.weight, units)
    for number in range(len(model.room_sets)):
        rooms = model.room_sets[number]
        _charge(model, state, rooms.variants, rooms.weight, state.set_sizes[number] - rooms.most)
    for tally in model.tallies:
        if tally.weight != BANNED:
            units = week_tally(model, state, tally, EVERY_DAY)
            _charge(model, state, tally.variants, tally.weight, units)
    return int(state.charges.sum())


@inlined
def _charge(model: Model, state: State, variants: Array, weight: int, units: int) -> None:
    if units > 0 and weight != BANNED:
        state.charges[model.variants[model.lists[variants[0]]].meeting] += weight * units


@inlined
def own_cost(model: Model, state: State, meeting: int, others: int) -> int:
    """A meeting's start and rooms, and its pairs with the first so many meetings."""
    gene = state.genes[meeting]
    variant = model.variants[gene.variant]
    cost: int = model.start_costs[variant.start_table, gene.start]
    for number in range(variant.needs):
        cost += table_price(model, gene, need_of(model, gene, number), gene.rooms[number])
    for number in spanned(variant.pairs):
        pair = model.pairs[number]
        if pair.meeting < others:
            cost += pair_cost(model, pair, gene.start, variant.duration, state.genes[pair.meeting])
    return cost


@inlined
def units_added(model: Model, state: State, number: int, gene: Entry) -> int:
    """What a placed gene adds to a soft term of one of its rows."""
    term, total, day = model.terms[number], state.totals[number], model.slots[gene.start].day
    change = day_change(model, state, term, day, state.busy[term.row, day], periods_of(model, gene))
    return week_units(total, term.weekly) - week_units(total + change, term.weekly)


@inlined
def pair_cost(model: Model, pair: Entry, start: int, duration: int, other: Entry) -> int:
    """The cost between a variant at `start` and the gene of the pair's other side."""
    if other.start == NONE or other.variant != pair.variant:
        return 0
    slot, other_slot = model.slots[start], model.slots[other.start]
    days_later = wide(other_slot.day - slot.day)
    if pair.relation == DAYS:
        units = outside(pair, abs(days_later))
    else:
        first, second = run_of(slot.period, duration), periods_of(model, other)
        if pair.is_second:
            first, second, days_later = second, first, -days_later
        units = pair_units(pair, days_later, first, second, slot.teaching)
    return BANNED if units and pair.weight == BANNED else int(pair.weight * units)
