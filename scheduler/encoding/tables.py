"""The cost tables of starts and rooms. Variants that are priced alike share one."""

from collections.abc import Hashable, Iterable
from typing import Generic, TypeVar

import numpy as np

from scheduler import limits
from scheduler.encoding.gathering import Gathered, Variant
from scheduler.kernels.model import BANNED, Array
from scheduler.problem import RoomNeed
from scheduler.rules.families import RoomTable, StartTable

Key = TypeVar("Key", bound=Hashable)
RoomWeights = tuple[tuple[tuple[RoomTable, bool], int], ...]


class Numbering(dict[Key, int], Generic[Key]):
    """Numbers its keys in the order in which they are first asked for."""

    def __missing__(self, key: Key) -> int:
        self[key] = len(self)
        return self[key]


class Tables:
    def __init__(self, gathered: Gathered) -> None:
        self._gathered, self._index = gathered, gathered.index
        self._slots = self._index.days * self._index.periods
        self._start_units = gathered.checks.start_units
        self._room_units = gathered.checks.room_units
        self._price_starts(gathered)
        self._price_rooms(gathered)
        self._price_room_hours(gathered)

    def _price_starts(self, gathered: Gathered) -> None:
        tables = Numbering[tuple[int, tuple[tuple[tuple[StartTable, bool], int], ...]]]()
        self.start_table = [
            tables[self._index.sittings[meeting].meeting.duration, tuple(weights.items())]
            for (meeting, *_), weights in zip(gathered.variants, gathered.start_tables, strict=True)
        ]
        self.start_costs = np.zeros((len(tables), self._slots), np.int64)
        for costs, (duration, weights) in zip(self.start_costs, tables, strict=True):
            _price(costs, ((self._start_units(f, duration), w) for (f, _), w in weights))
        self.starts = [tuple(np.flatnonzero(costs < BANNED).tolist()) for costs in self.start_costs]

    def _price_rooms(self, gathered: Gathered) -> None:
        rooms = self._index.rooms
        tables = Numbering[tuple[RoomNeed, int | None, RoomWeights]]()
        self.room_tables = [
            [tables[need, room, tuple(weights.items())] for need, room in self._needs(variant)]
            for variant, weights in zip(gathered.variants, gathered.room_tables, strict=True)
        ]
        self.room_costs = np.zeros((len(tables), len(rooms)), np.int64)
        seats = [limits.STUDENTS if room.capacity is None else room.capacity for room in rooms]
        is_combined = np.array([bool(room.parts) for room in rooms])
        self.candidates: list[tuple[int, ...]] = []
        for costs, (need, combined, weights) in zip(self.room_costs, tables, strict=True):
            _price(costs, ((self._room_units(f, need), w) for (f, _), w in weights))
            costs[is_combined if combined is None else np.arange(len(rooms)) != combined] = BANNED
            order = np.lexsort(np.array([seats, costs]))
            self.candidates.append(tuple(order[costs[order] < BANNED].tolist()))

    def _needs(self, variant: Variant) -> list[tuple[RoomNeed, int | None]]:
        """Each need, with the combined room that it is bound to."""
        sitting = self._index.sittings[variant.meeting]
        if variant.combined is None:
            return [(need, None) for need in sitting.needs]
        need, *parts = self._index.needs_with(sitting, variant.combined)
        return [(need, variant.combined), *((part, None) for part in parts)]

    def _price_room_hours(self, gathered: Gathered) -> None:
        tables = Numbering[tuple[int, ...]]()
        by_weeks = {
            weeks: tables[tuple(gathered.weight(check, weeks) for check, _ in gathered.room_hours)]
            for weeks in sorted({variant.weeks for variant in gathered.variants})
        }
        self.hours_table = [by_weeks[variant.weeks] for variant in gathered.variants]
        shape = (len(tables), self._slots, len(self._index.rooms))
        self.room_hours = np.zeros(shape, np.int64)
        for costs, weights in zip(self.room_hours, tables, strict=True):
            for (check, family), weight in zip(gathered.room_hours, weights, strict=True):
                for track in check.tracks:
                    room = self._index.room_numbers[track.subject]
                    _price(costs[:, room], [(self._start_units(family, 1), weight)])


def _price(costs: Array, weighted_units: Iterable[tuple[Array, int]]) -> None:
    for units, weight in weighted_units:
        costs += weight * (units > 0 if weight == BANNED else units)
        np.minimum(costs, BANNED, out=costs)
