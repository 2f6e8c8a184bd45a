"""Trying moves on a board: whether they are legal, which rooms they take, and what they cost."""

from collections.abc import Iterator, Mapping
from functools import cache
from itertools import islice
from typing import NamedTuple

import numpy as np

from scheduler.editing.board import Board, Breach
from scheduler.encoding.bonds import Cause
from scheduler.problem import RoomNeed
from scheduler.problem.index import Spot
from scheduler.rules.families import RoomTable

MOST_ROOM_TRIALS = 500  # sets of free rooms, for a meeting that needs several

Moves = dict[int, Spot | None]  # None: unplaced


class Wish(NamedTuple):
    """A start. What is not given stays as it is if it can, and is otherwise chosen."""

    day: int
    period: int
    weeks: int | None = None
    rooms: tuple[int, ...] | None = None


class Outcome(NamedTuple):
    moves: Moves
    breaches: list[Breach]  # empty: it is legal
    cost: float | None  # the change in soft cost, if it is legal


class Arranger:
    """The board must keep the hard rules, and is left as it is."""

    def __init__(self, board: Board) -> None:
        self.board, self.index = board, board.index
        self._present_cost = cache(board.cost)
        self._suitable = cache(self._rank_rooms)

    def arrange(self, wishes: Mapping[int, Wish | None], priced: bool = True) -> Outcome:
        board, numbers = self.board, tuple(wishes)
        were = {number: board.spots.get(number) for number in numbers}
        placed = [(number, wish) for number, wish in wishes.items() if wish]
        with board.lifted(numbers):
            for number, wish in sorted(placed, key=lambda item: item[1].rooms is None):
                if breaches := self._seat(number, wish, were[number]):
                    return Outcome({}, breaches, None)
            moves = {number: board.spots.get(number) for number in numbers}
            cost = board.cost(numbers) if priced else None
        return Outcome(moves, [], None if cost is None else cost - self._present_cost(numbers))

    def carrying(self, number: int, wish: Wish) -> dict[int, Wish | None]:
        """A meeting's wish, and those of the placed meetings that hard rules tie to it."""
        spots, wishes = self.board.spots, dict[int, Wish | None]({number: wish})
        for other in self._tied(number) if number in spots else ():
            period = spots[other].period + wish.period - spots[number].period
            if 0 <= period < self.index.periods:
                wishes[other] = Wish(wish.day, period)
        return wishes

    def starts(self, number: int, priced: bool = True) -> Iterator[tuple[tuple[int, int], Outcome]]:
        """What would come of each teaching period as the meeting's start."""
        for day, teaching in enumerate(self.index.teaching):
            for period in range(self.index.periods):
                if teaching >> period & 1:
                    wishes = self.carrying(number, Wish(day, period))
                    yield (day, period), self.arrange(wishes, priced)

    def rooms(self, number: int) -> list[dict[int, Outcome]]:
        """For each need of a placed meeting, what would come of each room that suits it."""
        spot, sitting = self.board.spots[number], self.index.sittings[number]
        needs = self.index.needs_with(sitting, spot.rooms[0]) if spot.rooms else ()

        def taking(place: int, room: int) -> Outcome:
            rest = spot.rooms[place + 1 :] if place or sitting.needs[1:] else ()
            rooms = (*spot.rooms[:place], room, *rest)
            return self.arrange({number: Wish(spot.day, spot.period, spot.weeks, rooms)})

        return [
            {room: taking(place, room) for room in self._suitable(number, need)}
            for place, need in enumerate(needs)
        ]

    def count_suitable_rooms(self, number: int) -> int:
        """The number of rooms that suit the meeting's most restrictive need; 0 with no need."""
        needs = self.index.sittings[number].needs
        return min((len(self._rank_rooms(number, need)) for need in needs), default=0)

    def swap(self, one: int, other: int) -> Outcome:
        """Two placed meetings trade their starts."""
        first, second = (Wish(*self.board.spots[number][:2]) for number in (one, other))
        return self.arrange(self.carrying(other, first) | self.carrying(one, second))

    def _tied(self, number: int) -> list[int]:
        board = self.board
        for member in (party := [number]):
            for bond in board.bonds.hard_of[member]:
                if bond.check.ties:
                    weeks = board.spots[member].weeks & bond.check.weeks
                    others = (n for n in bond.track.meetings if n in board.spots and n not in party)
                    party += [other for other in others if board.spots[other].weeks & weeks]
        return party[1:]

    def _seat(self, number: int, wish: Wish, was: Spot | None) -> list[Breach]:
        """Leave the meeting on the board, or say what bars its first choice of weeks."""
        choices = [wish.weeks] if wish.weeks else self.index.sittings[number].choices
        faults = []
        for weeks in sorted(choices, key=lambda weeks: not was or weeks != was.weeks):
            spot = Spot(wish.day, wish.period, weeks, ())
            self.board.put(number, spot)
            breaches = self.board.time_breaches(number) or self._house(number, spot, wish, was)
            if not breaches:
                return []
            faults.append(breaches)
        return faults[0]

    def _house(self, number: int, spot: Spot, wish: Wish, was: Spot | None) -> list[Breach]:
        faults = []
        sets = self._free_rooms(number, wish.rooms or (), was.rooms if was else ())
        for rooms in islice(sets, MOST_ROOM_TRIALS):
            self.board.put(number, spot._replace(rooms=rooms))
            if not (breaches := self.board.place_breaches(number)):
                return []
            faults.append(breaches)
            self.board.put(number, spot)
        return faults[0] if faults else self._want_of_rooms(number)

    def _free_rooms(
        self, number: int, chosen: tuple[int, ...], had: tuple[int, ...]
    ) -> Iterator[tuple[int, ...]]:
        """Each way to complete the chosen rooms with free ones, the best first."""
        sitting, place = self.index.sittings[number], len(chosen)
        needs = self.index.needs_with(sitting, chosen[0]) if chosen else sitting.needs
        if place == len(needs):
            yield chosen
            return
        own = had[place : place + 1]
        for room in sorted(self._suitable(number, needs[place]), key=lambda room: room not in own):
            is_new = room not in chosen or room in self.index.unbooked
            if is_new and not self.board.room_breaches(number, room):
                yield from self._free_rooms(number, (*chosen, room), had)

    def _rank_rooms(self, number: int, need: RoomNeed) -> list[int]:
        """The rooms that suit a need: the cheapest first, then its lesson's, then the smallest."""
        board, index, sitting = self.board, self.index, self.index.sittings[number]
        prices = np.zeros(len(index.rooms))
        for bond in (*board.bonds.hard_of[number], *board.bonds.soft_of[number]):
            check, table = bond.check, bond.check.families[-1]
            if isinstance(table, RoomTable) and all(check.weeks & own for own in sitting.choices):
                units = board.checks.room_units(table, need)
                prices += units * check.weight if check.weight else np.where(units, np.inf, 0)
        siblings = (board.spots.get(other) for other in index.of_lesson[sitting.lesson.id])
        usual = {room for spot in siblings if spot for room in spot.rooms}
        return sorted(
            np.flatnonzero(prices < np.inf).tolist(),
            key=lambda room: (prices[room], room not in usual, index.rooms[room].capacity or 0),
        )

    def _want_of_rooms(self, number: int) -> list[Breach]:
        sitting = self.index.sittings[number]
        suitable = [self._suitable(number, need) for need in sitting.needs]
        for only in (rooms[0] for rooms in suitable if len(rooms) == 1):
            if breaches := self.board.room_breaches(number, only):
                return breaches
        sentence = "Every room that would do is taken or closed."
        sentence = sentence if all(suitable) else "No room suits it."
        cause = Cause(rule=None, covers="lessons", subject=sitting.lesson.id, sentence=sentence)
        return [Breach(cause, sentence)]
