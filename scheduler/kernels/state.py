"""A chromosome unpacked for the search. Whatever is placed in it keeps every hard rule."""

from typing import NamedTuple

import numpy as np

from scheduler.kernels.compiling import inlined
from scheduler.kernels.model import GENE, NONE, Array, Model, layout, wide

MOST_MOVED = 64  # meetings in one move
SHORT_CHAIN, LONG_CHAIN = 4, 24  # pushes in a Kempe swap
MEMO_ZERO = 128
MEMO_BYTES = 2**24  # where days are long, the higher masks are measured each time

COUNTERS = layout(
    random="u8",
    steps="i8",
    pooled="i8",  # leaders in the pool
    waiting="i8",  # the meetings that they stand for
    fewest_waiting="i8",
    inserting="i8",  # the leader of the insertion being tried
    evicted="i8",  # leaders noted for eviction
    gone="i8",  # those of them that have left
    burden="f8",  # their weight, and the soft cost that the insertion brings
    care="f8",  # the burden of one unit of soft cost
    debt="i8",  # what a swap pays for each unit that hard patterns are forgiven
    usual_chain="i8",  # meetings that most Kempe swaps may push
    chain="i8",  # the swap being built may push so many, and again whenever it grows
    pushes_left="i8",
    follows_rooms="?",  # it also pushes what is in a meeting's room
    mirror="i8",  # the sum of a meeting's old start and new end, if it mirrors; or else NONE
    harmed="i8",  # one of the rows in which it adds to the cost or breaks a rule; or NONE
)
WAITING = layout(meetings="i4", periods="i4")
FLIP = layout(here="i8", there="i8", mover="i8")  # the last is a place in the move
EXILE = layout(start="i8", until="i8")
OPTION = layout(bound="f8", variant="i8", position="i8", noise="f8")


class State(NamedTuple):
    genes: Array  # GENE [meeting]
    counters: Array  # COUNTERS [1]
    memos: Array  # [pattern, day, mask]: MEMO_ZERO + its units, or 0 if they are not known yet
    # What the genes imply:
    occupants: Array  # [row, slot]: the meeting there
    busy: Array  # [row, day]: a mask of periods
    totals: Array  # [term]: its measure summed over the days
    waiting: Array  # WAITING [row]: its unplaced meetings
    room_layers: Array  # [slot, room]: a mask of booked layers
    room_occupants: Array  # [slot, room, layer]
    set_uses: Array  # [room set, room]: its members in that room
    set_sizes: Array  # [room set]: the different rooms that its members have
    charges: Array  # [meeting]: its part of the soft cost, when that was last counted
    # A move:
    moved: Array  # its meetings
    moved_marks: Array  # [meeting]: its place in `moved`, if it is found there
    before: Array  # GENE for each of them
    after: Array  # GENE for each of them
    flips: Array  # FLIP [row]: the periods that change on the move's two days; else all zero
    flipped: Array  # the rows that it bears on, some more than once
    touched: Array  # its tallies
    tally_marks: Array  # [tally]: its place in `touched`, if it is found there
    day_periods: Array  # of the meetings that a tally has on one day
    day_places: Array
    # Conflict clearing:
    pool: Array  # unplaced leaders
    evicted: Array  # leaders that leave for the insertion being tried
    evicted_marks: Array  # [meeting]: its place in `evicted`, if it is found there
    exiles: Array  # EXILE [meeting]: the start that it left, and the step until which it is barred
    options: Array  # OPTION: the places of the meeting being inserted
    fullest: Array  # GENE [meeting]: the genes when the pool was last at its smallest


def new_state(model: Model) -> State:
    meetings, rows, slots = len(model.meetings), len(model.rows), len(model.slots)
    rooms, room_sets = model.room_costs.shape[1], len(model.room_sets)
    layers = int(model.variants["layers"].max(initial=1)).bit_length()
    most_variants = np.diff(model.meetings["variants"]).max(initial=1)
    most_positions = np.diff(model.variants["positions"]).max(initial=1)
    patterns, days = int(model.terms["pattern"].max(initial=0)) + 1, model.day_masks.shape[1]
    most_rows = np.diff(model.variants["pattern_rows"]).max(initial=0)
    return State(
        genes=np.zeros(meetings, GENE),
        counters=np.zeros(1, COUNTERS),
        memos=np.zeros(
            (patterns, days, min(1 << slots // days, MEMO_BYTES // patterns // days)), np.uint8
        ),
        occupants=np.full((rows, slots), NONE, np.int32),
        busy=np.zeros((rows, days), np.int64),
        totals=np.zeros(len(model.terms), np.int64),
        waiting=np.zeros(rows, WAITING),
        room_layers=np.zeros((slots, rooms), np.int64),
        room_occupants=np.full((slots, rooms, layers), NONE, np.int32),
        set_uses=np.zeros((room_sets, rooms), np.int16),
        set_sizes=np.zeros(room_sets, np.int16),
        charges=np.zeros(meetings, np.int64),
        moved=np.zeros(MOST_MOVED, np.int64),
        moved_marks=np.zeros(meetings, np.uint32),
        before=np.zeros(MOST_MOVED, GENE),
        after=np.zeros(MOST_MOVED, GENE),
        flips=np.zeros(rows, FLIP),
        flipped=np.zeros(2 * MOST_MOVED * most_rows, np.uint32),
        touched=np.zeros(len(model.tallies), np.int64),
        tally_marks=np.zeros(len(model.tallies), np.uint32),
        day_periods=np.zeros(meetings, np.int64),
        day_places=np.zeros(meetings, np.int64),
        pool=np.zeros(meetings, np.int64),
        evicted=np.zeros(meetings, np.int64),
        evicted_marks=np.zeros(meetings, np.uint32),
        exiles=np.zeros(meetings, EXILE),
        options=np.zeros(most_variants * most_positions, OPTION),
        fullest=np.zeros(meetings, GENE),
    )


@inlined
def _random_bits(state: State) -> int:
    """32 bits from SplitMix64. NumPy's generators need the runtime that kernels go without."""
    counters = state.counters[0]
    counters.random += np.uint64(0x9E3779B97F4A7C15)
    bits = (counters.random ^ counters.random >> np.uint64(30)) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ bits >> np.uint64(27)) * np.uint64(0x94D049BB133111EB)
    return wide(bits >> np.uint64(32))


@inlined
def below(state: State, bound: int) -> int:
    """A random number from 0 to `bound` - 1."""
    return _random_bits(state) * bound >> 32


@inlined
def fraction(state: State) -> float:
    """A random number above 0 and at most 1."""
    return (_random_bits(state) + 1) / 2.0**32


@inlined
def any_of(state: State, numbers: Array) -> int:
    return wide(numbers[below(state, len(numbers))])
