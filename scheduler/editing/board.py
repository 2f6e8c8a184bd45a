"""A timetable whose meetings can be moved, and what each of them breaks and costs.

It measures with the scorer, but only the tracks of the meetings in question.
"""

from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

from scheduler.basics import listing
from scheduler.encoding.bonds import Bond, Bonds, Cause
from scheduler.encoding.checks import Check
from scheduler.encoding.tracks import Track
from scheduler.kernels.bits import run_of
from scheduler.problem.index import Spot, Spots
from scheduler.rules.families import PairRelation
from scheduler.scoring import Scorer


class Breach(NamedTuple):
    """A hard rule that a meeting breaks."""

    cause: Cause
    sentence: str
    others: tuple[int, ...] = ()  # the meetings that it breaks the rule with


class Board(Scorer):
    def __init__(self, bonds: Bonds, spots: Spots) -> None:
        super().__init__(bonds.checks, dict(spots))
        self.bonds = bonds

    def put(self, number: int, spot: Spot | None) -> None:
        """A spot without its rooms is measured by its time alone."""
        if old := self.spots.pop(number, None):
            del self.covered[number]
            for room in old.rooms:
                self.in_room[self.index.rooms[room].id].remove(number)
        if spot:
            self.spots[number] = spot
            self.covered[number] = run_of(spot.period, self.index.durations[number])
            for room in spot.rooms:
                self.in_room[self.index.rooms[room].id].append(number)

    @contextmanager
    def lifted(self, numbers: Iterable[int]) -> Iterator[None]:
        """Unplace meetings. Wherever they are put meanwhile, they end where they were."""
        were = {number: self.spots.get(number) for number in numbers}
        for number in were:
            self.put(number, None)
        try:
            yield
        finally:
            for number, spot in were.items():
                self.put(number, spot)

    def time_breaches(self, number: int) -> list[Breach]:
        """Closed times and clashes; or, if there are none, the rules that are dearer to measure."""
        bonds = self.bonds.hard_of[number]
        plain = [bond for bond in bonds if bond.check.is_table or bond.check.keeps_apart]
        return self._breaches(number, plain) or self._breaches(
            number, [bond for bond in bonds if not (bond in plain or bond.check.takes_rooms)]
        )

    def place_breaches(self, number: int) -> list[Breach]:
        """The rules that the choice of its rooms bears on."""
        taken = [b for room in self.spots[number].rooms for b in self.room_breaches(number, room)]
        bonds = [bond for bond in self.bonds.hard_of[number] if bond.check.takes_rooms]
        return taken + self._breaches(number, bonds)

    def room_breaches(self, number: int, room: int) -> list[Breach]:
        """Why a room is closed or taken at the meeting's time."""
        track = Track(self.index.rooms[room].id, (number,))
        hard = (check for check in self.bonds.of_room.get(room, ()) if check.weight is None)
        return self._breaches(number, [Bond(check, track) for check in hard])

    def cost(self, numbers: Collection[int]) -> float:
        """All the soft cost that these meetings bear on."""
        shared = dict.fromkeys(bond for number in numbers for bond in self.bonds.soft_of[number])
        parts = [(b.check, b.track) for b in shared if not b.check.is_table]
        for number in (number for number in numbers if number in self.spots):
            parts += [
                (bond.check, bond.track._replace(meetings=(number,)))
                for bond in self.bonds.soft_of[number]
                if bond.check.is_table
            ]
            parts += [
                (check, Track(self.index.rooms[room].id, (number,)))
                for room in self.spots[number].rooms
                for check in self.bonds.of_room.get(room, ())
                if check.weight
            ]
        return sum((check.weight or 0) * self.amount(check, track) for check, track in parts)

    def _breaches(self, number: int, bonds: Iterable[Bond]) -> list[Breach]:
        found = (self.breach(number, bond.check, bond.track) for bond in bonds)
        return list(dict.fromkeys(filter(None, found)))

    def breach(self, number: int, check: Check, track: Track) -> Breach | None:
        family, others = check.families[0], []
        if check.keeps_apart:
            others = self._overlapping(number, check, track)
        elif isinstance(family, PairRelation):
            pairs = (p for p in self.broken_pairs(family, track) if p.weeks & check.weeks)
            others = [sum(pair.meetings) - number for pair in pairs if number in pair.meetings]
        elif check.is_table:
            if self.amount(check, track._replace(meetings=(number,))):
                cause = self.bonds.cause(check, track.subject)
                return Breach(cause, cause.sentence)
        elif self.amount(check, track):
            others = [other for other in track.meetings if other in self.spots]
        return self._worded(number, check, track, others) if others else None

    def _overlapping(self, number: int, check: Check, track: Track) -> list[int]:
        spots, covered, spot = self.spots, self.covered, self.spots[number]
        fellows = self.in_room[track.subject] if check.covers == "rooms" else track.meetings
        day, periods, weeks = spot.day, covered[number], spot.weeks & check.weeks
        found = [
            other
            for other in fellows
            if covered.get(other, 0) & periods
            and spots[other].day == day
            and spots[other].weeks & weeks
        ]
        if number in found:
            found.remove(number)  # once: it clashes with itself if it takes one room twice
        return found

    def _worded(self, number: int, check: Check, track: Track, others: list[int]) -> Breach:
        cause = self.bonds.cause(check, track.subject)
        sentence = cause.sentence
        if check.keeps_apart and check.rule is None:
            who = self.index.labels[check.covers][track.subject]
            what = listing(self.index.lesson_labels(others))
            sentence = f"{who} has {'another meeting' if check.covers == 'lessons' else what} then."
        return Breach(cause, sentence, tuple(other for other in others if other != number))
