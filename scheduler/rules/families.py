"""The few things that the engine measures. Every kind of rule lowers to these.

A family counts units in one week of one track: the meetings of one teacher, say. A hard rule
allows no unit, and a soft one costs its weight for each.
"""

from collections.abc import Callable
from dataclasses import dataclass
from enum import IntEnum
from typing import TYPE_CHECKING, Literal, NamedTuple

from scheduler.slots import DayMasks

if TYPE_CHECKING:
    from scheduler.problem.records import Room, RoomNeed


@dataclass(frozen=True)
class SlotCapacity:
    """A unit for each meeting in a slot beyond the first."""


@dataclass(frozen=True)
class StartTable:
    """A unit for each period that a meeting spends in the avoided slots."""

    avoided: DayMasks
    starts_only: bool = False  # count its first period alone


@dataclass(frozen=True)
class RoomTable:
    """Units for a need that is met by a room."""

    units: Callable[["RoomNeed", "Room"], int]


class Relation(IntEnum):
    DAYS = 0  # days by which the two are nearer than `least` or further than `most`
    PERIODS = 1  # likewise for the periods between two on one day
    SAME_START = 2
    SAME_DAY = 3
    SAME_PERIOD = 4
    NEXT = 5  # the second follows the first, with nothing but breaks between
    BLOCK = 6  # both lie, apart, within `most` teaching periods of one day
    BEFORE = 7  # the first ends before the second starts
    BEFORE_THAT_DAY = 8  # likewise, if they are on one day
    PAUSE = 9  # periods short of `least`, if the second comes later on the first's day
    REST = 10  # likewise overnight; days `most` apart are neighbours too, across the weekend


TYING = (Relation.SAME_START, Relation.NEXT, Relation.BLOCK)  # if hard, the pair moves as one


class Tagged(NamedTuple):
    """Pairs a track's meetings that have one tag with those that have another."""

    first: str
    second: str


class Fellows(NamedTuple):
    """Pairs a track's meetings with all that share their students or teachers."""

    through: Literal["groups", "teachers"]
    come_first: bool


@dataclass(frozen=True)
class PairRelation:
    """Units for each pair of meetings."""

    relation: Relation
    least: int = 0
    most: int | None = 0  # None: the periods of all the track's meetings
    pairs: Literal["all", "in turn"] | Tagged | Fellows = "all"


class DayMeasure(IntEnum):
    ISOLATED = 0  # single periods with no neighbour
    WORKED = 1  # minus one for a working day, so that a minimum is a negative allowance
    GAPS = 2  # free periods between the first and the last, beyond `daily`
    OVER = 3  # periods beyond `daily`
    UNDER = 4  # periods that a working day is short of `daily`
    FILLED = 5  # minus the periods up to `daily`, so that a free day falls short too
    LONG = 6  # one if there are more periods than `daily`
    OVERRUN = 7  # periods beyond `daily` in a row
    LONG_RUNS = 8  # runs of more than `daily` periods
    SPAN = 9  # periods beyond `daily` from the first to the last
    LATE = 10  # one if more than `daily` open periods pass before the first meeting
    NO_PAUSE = 11  # one if no `daily` periods in a row are free
    # No rule lowers to these two: the encoding derives them from several hard ones.
    NEEDED = 12  # the periods that would close its gaps and bring it up to `daily`
    NEEDED_EARLY = 13  # likewise, and to start it early


@dataclass(frozen=True)
class DayPattern:
    """A measure of each day's busy periods, summed over the week; a unit for each beyond `weekly`.

    The track's meetings must be such as never overlap.
    """

    measure: DayMeasure
    daily: int | None = 0  # None: the track's periods shared evenly among its open days
    weekly: int | None = 0  # None: minus `daily` for each open day


class TallyMeasure(IntEnum):
    AT_ONCE = 0  # meetings beyond `daily` in each period
    OVERLAPS = 1  # periods that two meetings share, for each pair
    OCCUPIED = 2  # periods with any meeting
    MEETINGS = 3  # meetings beyond `daily`
    CHANGES = 4  # moves from place to place beyond `daily`
    HURRIES = 5  # pairs in different places with fewer than `daily` periods between


@dataclass(frozen=True)
class Tally:
    """Like a day pattern, but of each day's list of meetings, which may overlap and have places."""

    measure: TallyMeasure
    daily: int = 0
    weekly: int = 0
    counted: DayMasks | None = None  # None: all slots
    by_building: bool = False  # a place is a building, and not a room

    @property
    def takes_places(self) -> bool:
        """Then it passes over meetings that have no place."""
        return self.measure in (TallyMeasure.CHANGES, TallyMeasure.HURRIES)

    @property
    def harmless(self) -> int:
        """So many meetings can never break it."""
        if self.measure in (TallyMeasure.AT_ONCE, TallyMeasure.MEETINGS):
            return self.daily
        return int(self.measure != TallyMeasure.OCCUPIED)


@dataclass(frozen=True)
class RoomCount:
    """A unit for each room beyond `most`. A lesson's second rooms are counted apart."""

    most: int


Family = SlotCapacity | StartTable | RoomTable | PairRelation | DayPattern | Tally | RoomCount
