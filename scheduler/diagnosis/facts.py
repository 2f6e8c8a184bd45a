"""What the hard rules leave open to each meeting, whatever else is placed.

Sets of slots and of rooms are bit masks. A slot's bit is day * periods + period.
"""

from collections.abc import Callable, Collection, Iterable, Iterator
from functools import cache, reduce
from itertools import accumulate
from operator import and_, or_
from typing import NamedTuple

import numpy as np

from scheduler.encoding.bonds import Bond, Bonds
from scheduler.encoding.checks import Check
from scheduler.kernels.model import Array
from scheduler.problem import RoomNeed
from scheduler.rules import Covers
from scheduler.rules.families import RoomTable, StartTable
from scheduler.weeks import describe_weeks


def bits(mask: int) -> Iterator[int]:
    while mask:
        yield (mask & -mask).bit_length() - 1
        mask &= mask - 1


def union(masks: Iterable[int]) -> int:
    return reduce(or_, masks, 0)


def fewest_to_leave(sizes: Collection[int], room: int) -> int:
    """So that the rest fit."""
    return sum(kept > room for kept in accumulate(sorted(sizes)))


def _zeros(units: Array) -> int:
    return int.from_bytes(np.packbits(units == 0, bitorder="little").tobytes(), "little")


class Facts:
    def __init__(
        self, bonds: Bonds, waived: Collection[Check] = (), full: "Facts | None" = None
    ) -> None:
        self.bonds, self.checks, self.index = bonds, bonds.checks, bonds.index
        self.waived, self.slots = waived, self.index.days * self.index.periods
        self.unbooked = union(1 << room for room in self.index.unbooked)
        self._allowed: Callable[[StartTable | RoomTable, object], int]
        self._allowed = full._allowed if full else cache(self._find_allowed)
        self.rooms, self.starts = cache(self._find_rooms), cache(self._find_starts)
        self.room_starts, self.cover = cache(self._find_room_starts), cache(self._find_cover)
        self.duration = self.index.durations.__getitem__

    def without(self, waived: Collection[Check]) -> "Facts":
        return Facts(self.bonds, waived, self)

    def bonds_of(self, number: int) -> list[Bond]:
        own = self.bonds.hard_of[number]
        return [bond for bond in own if bond.check not in self.waived] if self.waived else own

    def is_certain(self, number: int, weeks: int) -> bool:
        """Whether the meeting runs in one of these weeks, whatever the search picks for it."""
        choices = self.index.sittings[number].choices
        return bool(choices[0] & weeks and choices[-1] & weeks)

    def surely_meet(self, one: int, other: int, weeks: int) -> bool:
        """Whether two meetings share one of these weeks, likewise."""
        own = self.index.sittings[one].choices
        return self.is_certain(other, weeks & own[0]) and self.is_certain(other, weeks & own[-1])

    def _find_cover(self, number: int) -> int:
        """The slots that a meeting may take."""
        starts = self.starts(number)
        return union(starts << period for period in range(self.duration(number)))

    def days(self, slots: int) -> list[int]:
        """A mask of periods for each day."""
        periods = self.index.periods
        return [slots >> first & (1 << periods) - 1 for first in range(0, self.slots, periods)]

    def when(self, weeks: int) -> str:
        if weeks == self.index.all_weeks:
            return "a week"
        return f"in weeks {describe_weeks(weeks, self.index.problem.weeks)}"

    def fitting(self, number: int, need: RoomNeed) -> int:
        tables = self._tables(number, RoomTable, -1)
        return reduce(and_, (self._allowed(table, need) for table in tables))

    def times(self, number: int) -> int:
        """Its starts, rooms aside."""
        tables, duration = self._tables(number, StartTable, 0), self.duration(number)
        return reduce(and_, (self._allowed(table, duration) for table in tables))

    def _tables(
        self, number: int, kind: type[StartTable | RoomTable], place: int
    ) -> Iterator[StartTable | RoomTable]:
        for bond in self.bonds_of(number):
            family = bond.check.families[place]
            if isinstance(family, kind) and self.is_certain(number, bond.check.weeks):
                yield family

    def _find_allowed(self, family: StartTable | RoomTable, subject: object) -> int:
        count = self.checks.start_units if type(family) is StartTable else self.checks.room_units
        return _zeros(count(family, subject))

    def _find_rooms(self, number: int) -> list[int]:
        """Those that suit each of its needs."""
        return [self.fitting(number, need) for need in self.index.sittings[number].needs]

    def _find_starts(self, number: int) -> int:
        duration, choices = self.duration(number), self.index.sittings[number].choices
        in_rooms = (self.room_starts(rooms, duration, choices) for rooms in self.rooms(number))
        return reduce(and_, in_rooms, self.times(number))

    def _find_room_starts(self, rooms: int, duration: int, choices: tuple[int, ...]) -> int:
        """The starts at which one of these rooms is open."""
        starts = 0
        for room in bits(rooms):
            closures = [
                self._allowed(family, duration)
                for check in self.bonds.of_room.get(room, ())
                if isinstance(family := check.families[0], StartTable) and check.weight is None
                if check not in self.waived and all(check.weeks & weeks for weeks in choices)
            ]
            if not closures:
                return (1 << self.slots) - 1
            starts |= reduce(and_, closures)
        return starts


class Proof(NamedTuple):
    """That some meetings cannot all be placed."""

    sentence: str
    meetings: Collection[int]
    covers: Covers
    subject: str  # whose form is the likeliest to mend it
    # The proof again, with some rules waived: how far it still is from fitting.
    shortfall: Callable[[Facts], int]
    least: int = 1  # of the meetings must stay out
    # For one that may recur in other weeks, or in other parts of a group: the meetings there.
    around: Collection[int] = ()
