"""Expand the checks over variants, merging all that is measured alike into one weight."""

from collections import defaultdict
from collections.abc import Hashable
from itertools import product
from typing import NamedTuple, TypeVar

from scheduler.encoding.checks import Check, Checks, Link, Pattern
from scheduler.encoding.tracks import Track
from scheduler.kernels.model import BANNED, SCALE
from scheduler.problem.index import Sitting
from scheduler.rules.families import (
    DayPattern,
    Family,
    PairRelation,
    RoomCount,
    RoomTable,
    StartTable,
    Tally,
)
from scheduler.slots import DayMasks

Row = tuple[int, ...]  # variants
Key = TypeVar("Key", bound=Hashable)
Weights = dict[tuple[Key, bool], int]  # by what is measured, and whether it is hard


class Variant(NamedTuple):
    meeting: int
    weeks: int
    combined: int | None  # the combined room that it takes


class Gathered:
    def __init__(self, checks: Checks) -> None:
        self.checks, self.index = checks, checks.index
        self.variants: list[Variant] = []
        self.variants_of: list[range] = []
        for meeting, sitting in enumerate(self.index.sittings):
            first = len(self.variants)
            choices = product(sitting.choices, self._combined_rooms(sitting))
            self.variants += [Variant(meeting, weeks, room) for weeks, room in choices]
            self.variants_of.append(range(first, len(self.variants)))
        self.rows: dict[Row, Weights[Pattern]] = defaultdict(dict)
        self.start_tables: list[Weights[StartTable]] = [{} for _ in self.variants]
        self.room_tables: list[Weights[RoomTable]] = [{} for _ in self.variants]
        self.room_hours: list[tuple[Check, StartTable]] = []
        self.pairs: Weights[tuple[int, int, Link]] = {}
        self.tallies: Weights[tuple[Row, Tally, DayMasks]] = {}
        self.room_sets: Weights[tuple[Row, int, RoomCount]] = {}  # with the number of the need
        self.singled_out: set[int] = set()  # meetings
        self._building_count = len(set(self.index.buildings) - {None})
        for check in checks.all:
            if check.singles_out:
                self.singled_out.update(*(track.meetings for track in check.tracks))
            for family in check.families if check.weight != 0 else ():
                if check.covers != "rooms":
                    for track in check.tracks:
                        self._gather(check, track, family)
                elif isinstance(family, StartTable):
                    self.room_hours.append((check, family))

    def _combined_rooms(self, sitting: Sitting) -> list[int | None]:
        """The combined rooms that a meeting names, after None if it can do without them."""
        index = self.index
        named = [index.room_numbers[room] for need in sitting.needs for room in need.rooms]
        combined: list[int | None] = [room for room in named if index.rooms[room].parts]
        is_bound = 0 < len(combined) == len(named) and not sitting.needs[0].optional
        return combined if is_bound else [None, *combined]

    def weight(self, check: Check, weeks: int, share: float = 1) -> int:
        """What a unit costs if it falls in these weeks."""
        weeks &= check.weeks
        if not weeks:
            return 0
        if check.weight is None:
            return BANNED
        part_of_term = weeks.bit_count() / self.index.problem.weeks
        return max(1, round(SCALE * check.weight * share * part_of_term))

    def _gather(self, check: Check, track: Track, family: Family) -> None:
        def add(weights: "Weights[Key]", key: Key, weeks: int) -> None:
            if weight := self.weight(check, weeks, track.share):
                entry = (key, weight == BANNED)
                weights[entry] = min(weights.get(entry, 0) + weight, BANNED)

        variants, sittings = self.variants, self.index.sittings
        own = [variant for meeting in track.meetings for variant in self.variants_of[meeting]]
        match family:
            case StartTable():
                for variant in own:
                    add(self.start_tables[variant], family, variants[variant].weeks)
            case RoomTable():
                for variant in own:
                    add(self.room_tables[variant], family, variants[variant].weeks)
            case PairRelation():
                link = self.checks.link(family, track)
                for first, second in self.checks.pairs(family, track):
                    for one, other in product(self.variants_of[first], self.variants_of[second]):
                        shared = variants[one].weeks & variants[other].weeks
                        add(self.pairs, (one, other, link), shared)
            case _ if check.keeps_apart:
                for _, row in self._rows(check, track, own):
                    self.rows.setdefault(row, {})
            case DayPattern():
                for weeks, row in self._rows(check, track, own):
                    add(self.rows[row], self.checks.pattern(check, family, track, weeks), weeks)
            case Tally(by_building=True) if self._building_count < 2:
                pass
            case Tally():
                counted = self.checks.counted(check, family)
                if family.takes_places:
                    own = [variant for variant in own if sittings[variants[variant].meeting].needs]
                for weeks, row in self._rows(check, track, own):
                    if len(row) > family.harmless:
                        add(self.tallies, (row, family, counted), weeks)
            case RoomCount(most):
                for weeks, row in self._rows(check, track, own):
                    needs = [len(sittings[variants[variant].meeting].needs) for variant in row]
                    for need in range(max(needs)):
                        members = tuple(v for v, n in zip(row, needs, strict=True) if n > need)
                        if len(members) > most:
                            add(self.room_sets, (members, need, family), weeks)

    def _rows(self, check: Check, track: Track, own: list[int]) -> list[tuple[int, Row]]:
        """The track's variants in each class of weeks that has any."""
        rows = (
            (weeks, tuple([variant for variant in own if self.variants[variant].weeks & weeks]))
            for weeks in self.checks.week_classes(check, track)
        )
        return [(weeks, row) for weeks, row in rows if row]
