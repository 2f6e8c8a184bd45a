"""Which relaxations to try for an incomplete timetable, the likeliest first."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice, zip_longest

import numpy as np

from scheduler.diagnosis.facts import Facts, bits
from scheduler.diagnosis.relaxing import Relaxation, Relaxer, allowing_room
from scheduler.diagnosis.unplaced import LeftOut
from scheduler.editing.arranging import Arranger, Outcome
from scheduler.editing.board import Board
from scheduler.encoding.bonds import Cause
from scheduler.problem import RoomNeed
from scheduler.problem.index import Spots
from scheduler.rules.families import RoomTable

MOST_LESSONS = 12  # whose unplaced meetings are looked into
MOST_OF_A_KIND = 4  # slots to open in one rule, or rooms to allow for one lesson
RELUCTANCE = {"unavailable": 0, "lock": 2}  # to ease a rule; 1 for the other kinds


class Candidates:
    def __init__(self, facts: Facts, spots: Spots, left_out: Sequence[LeftOut]) -> None:
        self._facts, self._index = facts, facts.index
        self._board = Board(facts.bonds, spots)
        # While anything is proven impossible, only what bears on that can make everything fit.
        lessons = {own.lesson: own for own in [o for o in left_out if o.is_proven] or left_out}
        numbers, chosen = self._index.meeting_numbers, list(lessons.values())[:MOST_LESSONS]
        self._meetings = [numbers[own.meeting] for own in chosen]
        self._starts = {
            n: dict(Arranger(self._board).starts(n, priced=False)) for n in self._meetings
        }
        self._named = _stated((c, numbers[own.meeting]) for own in chosen for c in own.causes)
        felt = _stated((cause, n) for n in self._meetings for cause in self._felt_by(n))
        self._others = {cause: n for cause, n in felt.items() if cause not in self._named}
        rules = self._index.problem.rules
        ranked = sorted(self._named, key=lambda c: RELUCTANCE.get(rules[c.rule or 0].kind, 1))
        self._named = {cause: self._named[cause] for cause in ranked}

    def steps(self) -> Iterator[Relaxation]:
        named, others = (
            [self._steps(cause, number) for cause, number in causes.items()]
            for causes in (self._named, self._others)
        )
        return _distinct(
            chain(_in_turn([*named, *map(self._rooms, self._meetings)]), _in_turn(others))
        )

    def relaxers(self) -> list[Relaxer]:
        return [Relaxer(self._index, cause) for cause in (*self._named, *self._others)]

    def _felt_by(self, number: int) -> Iterator[Cause]:
        bonds = self._facts.bonds
        yield from (bonds.cause(b.check, b.track.subject) for b in bonds.hard_of[number])
        for room in (room for rooms in self._facts.rooms(number) for room in bits(rooms)):
            hard = (check for check in bonds.of_room.get(room, ()) if check.weight is None)
            yield from (bonds.cause(check, self._index.rooms[room].id) for check in hard)

    def _steps(self, cause: Cause, number: int) -> Iterator[Relaxation]:
        relaxer, length = Relaxer(self._index, cause), self._facts.duration(number)
        yield from relaxer.steps()
        starts = sorted(self._starts[number].items(), key=lambda own: _hindrance(own[1], cause))
        inside = (
            (d, p) for (d, p), _ in starts if (~self._index.teaching[d] >> p) % 2**length == 0
        )
        openings = (own for d, p in inside for own in relaxer.opening(((d + 1, p + 1), length)))
        yield from islice(_distinct(openings), MOST_OF_A_KIND)

    def _rooms(self, number: int) -> Iterator[Relaxation]:
        needs = enumerate(self._index.sittings[number].needs)
        return islice(_in_turn([self._rooms_for(number, *own) for own in needs]), MOST_OF_A_KIND)

    def _rooms_for(self, number: int, place: int, need: RoomNeed) -> Iterator[Relaxation]:
        """The rooms that come nearest to a need, and of those the emptiest."""
        facts, index, rules = self._facts, self._index, self._index.problem.rules
        units = {
            bond: facts.checks.room_units(table, need)
            for bond in facts.bonds_of(number)
            if isinstance(table := bond.check.families[-1], RoomTable)
        }
        flaws = np.count_nonzero([*units.values()], axis=0)
        total = np.sum([*units.values()], axis=0)
        fitting = [index.rooms[room] for room in np.flatnonzero(flaws == 0)]
        others = (room for room in np.flatnonzero(flaws).tolist() if room not in index.unbooked)
        use = [len(self._board.in_room[room.id]) for room in index.rooms]
        for room in sorted(others, key=lambda room: (flaws[room], total[room], use[room])):
            barring = [bond for bond, own in units.items() if own[room]]
            lists = [b for b in barring if b.check.rule is not None and rules[b.check.rule].rooms]
            if not lists:
                yield allowing_room(
                    index, index.sittings[number], place, index.rooms[room], fitting
                )
            elif len(barring) == 1:
                relaxer = Relaxer(index, facts.bonds.cause(lists[0].check, lists[0].track.subject))
                if relaxer.rule.kind in ("preferred_rooms", "home_room"):
                    yield relaxer.allowing(index.rooms[room])


def _stated(causes: Iterable[tuple[Cause, int]]) -> dict[Cause, int]:
    """Each with one unplaced meeting that it bears on; those that bear on most come first."""
    meetings: dict[Cause, list[int]] = {}
    for cause, number in causes:
        if cause.rule is not None:
            meetings.setdefault(cause, []).append(number)
    return {c: own[0] for c, own in sorted(meetings.items(), key=lambda item: -len(set(item[1])))}


def _hindrance(outcome: Outcome, cause: Cause) -> tuple[int, int]:
    """What else is in the way of a start: first what no move of other meetings would clear."""
    others = [breach for breach in outcome.breaches if breach.cause != cause]
    return sum(not breach.others for breach in others), len(others)


def _in_turn(sources: Sequence[Iterable[Relaxation]]) -> Iterator[Relaxation]:
    return filter(None, chain.from_iterable(zip_longest(*sources)))


def _distinct(relaxations: Iterable[Relaxation]) -> Iterator[Relaxation]:
    seen = set()
    for relaxation in relaxations:
        if (key := (relaxation.sentence, relaxation.rule)) not in seen:
            seen.add(key)
            yield relaxation
