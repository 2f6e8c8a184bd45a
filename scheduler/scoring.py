"""Score any placements from scratch, clashing ones too, rule by rule."""

import math
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator
from typing import NamedTuple

from scheduler.basics import Record
from scheduler.encoding.checks import Check, Checks
from scheduler.encoding.tracks import Track
from scheduler.kernels.bits import run_of
from scheduler.kernels.measures import day_units, mendable, pair_units, tally_units, week_units
from scheduler.ordering import get_natural_key
from scheduler.problem import Room, RoomNeed
from scheduler.problem.index import Spots
from scheduler.rules.families import (
    DayPattern,
    Family,
    PairRelation,
    RoomCount,
    RoomTable,
    SlotCapacity,
    StartTable,
    Tally,
)
from scheduler.slots import DayMasks
from scheduler.weeks import week_classes

DIGITS = 4
SUMMED_DIGITS = 10  # of what is added up again after an edit


class Violation(Record):
    """What one teacher, group, room, course or lesson adds to a rule's cost."""

    subject: str
    label: str
    units: float  # hard: in its worst week; soft: in the mean week


class RuleCost(Record):
    rule: int | None  # its place among the problem's rules; None: always in force
    sentence: str
    unit: str
    weight: float | None
    units: float
    cost: float  # 0 for a hard rule
    violations: tuple[Violation, ...]


def rule_cost(check: Check, violations: Collection[Violation]) -> RuleCost:
    total = math.fsum(own.units for own in violations)
    return RuleCost(
        rule=check.rule,
        sentence=check.sentence,
        unit=check.unit,
        weight=check.weight,
        units=round(total, DIGITS),
        cost=round(total * (check.weight or 0), 2 * DIGITS),
        violations=tuple(
            sorted(
                violations, key=lambda own: (-own.units, get_natural_key(own.label), own.subject)
            )
        ),
    )


class BrokenPair(NamedTuple):
    meetings: tuple[int, int]
    weeks: int  # that they share
    units: int


class Scorer:
    def __init__(self, checks: Checks, spots: Spots) -> None:
        self.checks, self.index, self.spots = checks, checks.index, spots
        self.covered = {
            number: run_of(spot.period, self.index.sittings[number].meeting.duration)
            for number, spot in spots.items()
        }
        self.in_room: dict[str, list[int]] = defaultdict(list)
        for number, spot in spots.items():
            for room in spot.rooms:
                self.in_room[self.index.rooms[room].id].append(number)

    def amount(self, check: Check, track: Track) -> float:
        """A track's units: hard ones in its worst week, and its share of soft ones in the mean."""
        if self._is_plainly_kept(check, track):
            return 0
        weekly = self._weekly_units(check, track)
        if check.weight is None:
            return max((units for _, units in weekly), default=0)
        in_term = sum(units * weeks.bit_count() for weeks, units in weekly)
        return in_term * track.share / self.index.problem.weeks

    def violations(self, check: Check, tracks: Iterable[Track]) -> list[Violation]:
        """The tracks must be all that their subjects have."""
        amounts: dict[str, float] = {}
        is_hard = check.weight is None
        for track in tracks:
            if amount := self.amount(check, track):
                known = amounts.get(track.subject, 0)
                amounts[track.subject] = max(known, amount) if is_hard else known + amount
        labels = self.index.labels[check.covers]
        return [
            Violation(subject=subject, label=labels[subject], units=round(units, SUMMED_DIGITS))
            for subject, units in amounts.items()
        ]

    def rule_costs(self) -> list[RuleCost]:
        return [rule_cost(own, self.violations(own, own.tracks)) for own in self.checks.all]

    def _is_plainly_kept(self, check: Check, track: Track) -> bool:
        """Most tracks break nothing even with all their weeks as one, which is quicker to see."""
        if not check.only_adds or check.covers == "rooms":
            return False
        if check.keeps_apart and len(track.meetings) < 2:
            return True
        placed = [number for number in track.meetings if number in self.spots]
        return not any(self._units(f, check, track, check.weeks, placed) for f in check.families)

    def _weekly_units(self, check: Check, track: Track) -> Iterator[tuple[int, int]]:
        """Each class of weeks in which the track breaks the check, with its units."""
        spots = self.spots
        if isinstance(check.families[0], PairRelation):
            broken = list(self.broken_pairs(check.families[0], track))
            for weeks in week_classes(check.weeks, (pair.weeks for pair in broken)):
                if units := sum(pair.units for pair in broken if pair.weeks & weeks):
                    yield weeks, units
            return
        if check.covers == "rooms":
            placed = list(track.meetings) or self.in_room[track.subject]
            classes = week_classes(check.weeks, (spots[number].weeks for number in placed))
        else:
            placed = [number for number in track.meetings if number in spots]
            classes = self.checks.week_classes(check, track)
        for weeks in classes:
            held = [number for number in placed if spots[number].weeks & weeks]
            if units := sum(self._units(f, check, track, weeks, held) for f in check.families):
                yield weeks, units

    def broken_pairs(self, family: PairRelation, track: Track) -> Iterator[BrokenPair]:
        spots, covered, link = self.spots, self.covered, self.checks.link(family, track)
        for one, other in self.checks.pairs(family, track):
            if one in spots and other in spots:
                day, days_later = spots[one].day, spots[other].day - spots[one].day
                teaching = self.index.teaching[day]
                if units := pair_units(link, days_later, covered[one], covered[other], teaching):
                    yield BrokenPair((one, other), spots[one].weeks & spots[other].weeks, units)

    def _units(
        self, family: Family, check: Check, track: Track, weeks: int, held: list[int]
    ) -> int:
        spots, covered, sittings = self.spots, self.covered, self.index.sittings
        match family:
            case SlotCapacity():
                booked = sum(covered[number].bit_count() for number in held)
                return booked - sum(mask.bit_count() for mask in self._busy(held))
            case StartTable(avoided, starts_only):
                masks = ((1 << spots[n].period if starts_only else covered[n], n) for n in held)
                return sum((mask & avoided[spots[n].day]).bit_count() for mask, n in masks)
            case RoomTable(units):
                return sum(units(need, room) for n in held for need, room in self._rooms(n))
            case RoomCount(most):
                own = (enumerate(spots[n].rooms[: len(sittings[n].needs)]) for n in held)
                used = {place for places in own for place in places}
                counts = Counter(need for need, room in used if room != self.index.no_room)
                return sum(max(0, count - most) for count in counts.values())
            case DayPattern():
                pattern = self.checks.pattern(check, family, track, weeks)
                allowance = pattern.weekly
                if check.weight is None:
                    left_out = (sittings[n] for n in track.meetings if n not in spots)
                    waiting = [s.meeting.duration for s in left_out if sum(s.choices) & weeks]
                    allowance += mendable(pattern.measure, len(waiting), sum(waiting))
                days = zip(self._busy(held), pattern.skipped, strict=True)
                total = sum(day_units(pattern, busy, skipped) for busy, skipped in days if busy)
                return week_units(total, allowance)
            case Tally():
                return self._tally(family, self.checks.counted(check, family), held)
        raise TypeError(family)

    def _rooms(self, number: int) -> Iterable[tuple[RoomNeed, Room]]:
        index, rooms = self.index, self.spots[number].rooms
        needs = index.needs_with(index.sittings[number], rooms[0]) if rooms else ()
        return zip(needs, (index.rooms[room] for room in rooms), strict=True)

    def _tally(self, tally: Tally, counted: DayMasks, held: list[int]) -> int:
        periods: list[list[int]] = [[] for _ in counted]
        places: list[list[int]] = [[] for _ in counted]
        for number in sorted(held, key=lambda number: self.spots[number].period):
            day, place = self.spots[number].day, self._place(tally, number)
            if self.covered[number] & counted[day] and place is not None:
                periods[day].append(self.covered[number])
                places[day].append(place)
        total = sum(tally_units(tally, *day) for day in zip(periods, places, counted, strict=True))
        return max(0, total - tally.weekly)

    def _place(self, tally: Tally, number: int) -> int | None:
        if not tally.takes_places:
            return 0
        room = next(iter(self.spots[number].rooms), self.index.no_room)
        if tally.by_building:
            return self.index.buildings[room]
        return None if room == self.index.no_room else room

    def _busy(self, held: list[int]) -> list[int]:
        masks = [0] * self.index.days
        for number in held:
            masks[self.spots[number].day] |= self.covered[number]
        return masks
