"""The problem as the kernels see it. They know nothing of weeks, subgroups or file formats.

A *variant* is a meeting with one choice of weeks and of combined room. A *row* is a set of
variants that cannot overlap, such as a teacher's in odd weeks. A *layer* is a class of weeks in
which rooms are booked. A *slot* is day * periods + period. Costs are scaled integers.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from scheduler import limits
from scheduler.kernels.compiling import inlined, pasted

SCALE = 720_720  # divides by 1 to 16, so that the usual shares of a term are exact
BANNED = 1 << 60  # in place of a cost: a hard rule forbids it
NONE = -1  # no start, no room or no occupant
HEAVIEST = 1 << 16  # that a meeting gets by being hard to place
LOCKED = 16 * HEAVIEST  # a weight that only another locked meeting can evict

Array = NDArray[Any]
Entry = Any  # one record of a structured array; kernels read its fields as attributes


def layout(**fields: Any) -> np.dtype[np.void]:
    return np.dtype(list(fields.items()), align=True)


# Only indices are unsigned: Numba then skips its test for negative ones, but a difference wraps.
SPAN = ("u4", 2)  # the first index of a run in another array, and the one after its last

# A chromosome is an array of these, one a meeting. `weight` is how hard it has been to place.
GENE = layout(start="i4", variant="u4", weight="u4", rooms=("i2", limits.ROOMS_OF_A_LESSON))

SLOT = layout(day="i2", period="i2", teaching="i8")  # with its day's mask of those
MEETING = layout(
    duration="i4",
    anchor="u4",  # weight that it has from the start, if it is locked in time
    leader="u4",  # of the meetings tied to it; it may be alone, and its own leader
    tied=SPAN,  # listed: all of those, the leader first
    tied_starts="u4",  # in the lists: its start for each position of those
    variants=SPAN,
    strict_rows=SPAN,  # listed: rows of any of its variants that have a hard term
)
VARIANT = layout(
    meeting="u4",
    duration="i2",
    needs="i2",
    twins="u4",  # the same for variants that no rule tells apart; swapping them is no move
    start_table="u4",
    hours_table="u4",
    first_need="u4",
    layers="i8",  # a bit mask
    starts=SPAN,  # listed: the slots at which it may start
    positions=SPAN,  # listed, for a leader: where it and all that are tied to it may start
    clash_rows=SPAN,  # listed: enough of its rows to find every clash
    pattern_rows=SPAN,  # listed: its rows that have terms
    pairs=SPAN,
    tallies=SPAN,  # listed
)
ROW = layout(terms=SPAN, variants=SPAN)  # the variants are listed
TERM = layout(
    weight="i8",
    measure="u1",
    spare="i1",  # holes in a day that are allowed on top
    if_free="i1",  # the units of a day with no meeting
    daily="i1",
    weekly="i4",
    window="i8",  # a mask of the periods that count
    lunch="i8",  # a mask of the periods in which lunch may fall
    skipped="u4",  # day masks: periods that are passed over
    row="u4",
    pattern="u4",  # the same for terms that measure a day alike
)
PAIR = layout(
    weight="i8",
    relation="u1",
    is_second="?",  # its owner is the second of the two
    least="i1",
    most="i1",
    variant="u4",  # of the other side
    meeting="u4",
)
TALLY = layout(
    weight="i8",
    measure="u1",
    takes_places="?",
    by_building="?",
    daily="i4",
    weekly="i4",
    counted="u4",  # day masks
    variants=SPAN,  # listed
)
# "No room" and combined rooms are never booked: their mask of layers is empty.
ROOM = layout(layers="i8", place="i4", building="i4")
NEED = layout(
    room_table="u4",
    candidates=SPAN,  # listed: the allowed rooms, cheapest and then smallest first
    room_sets=SPAN,  # listed
    home="i4",  # in a repair: the room that it had,
    away="i8",  # and what any other costs on top
)
ROOM_SET = layout(weight="i8", most="i8", variants=SPAN)  # listed: they should share few rooms


class Model(NamedTuple):
    slots: Array  # SLOT
    meetings: Array  # MEETING
    variants: Array  # VARIANT
    rows: Array  # ROW
    terms: Array  # TERM: a day pattern of one row
    pairs: Array  # PAIR: seen from each side
    tallies: Array  # TALLY
    rooms: Array  # ROOM: the last is "no room"
    needs: Array  # NEED: of each variant in turn
    room_sets: Array  # ROOM_SET
    lists: Array  # every list of numbers that a span marks as listed
    start_costs: Array  # [start table, slot]
    room_costs: Array  # [room table, room]
    room_hours: Array  # [hours table, slot, room]: the cost of using the room then
    day_masks: Array  # [table, day]: masks of periods
    placeable: Array  # leaders that have a start and rooms at all, the hardest last


@pasted
def listed(model: Model, span: Array) -> Array:
    return model.lists[span[0] : span[1]]


@inlined
def wide(number: Any) -> int:
    """As a plain 64-bit integer. Mixed with an unsigned one, a signed one would become a float."""
    return np.int64(number)  # type: ignore[return-value]


@inlined
def spanned(span: Array) -> range:
    return range(wide(span[0]), wide(span[1]))


def blank_chromosome(model: Model) -> Array:
    genes = np.zeros(len(model.meetings), GENE)
    genes["start"] = genes["rooms"] = NONE
    genes["variant"] = model.meetings["variants"][:, 0]
    genes["weight"] = 1
    return genes
