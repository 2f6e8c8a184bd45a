"""A first-fit timetable for a small problem: the proof that an invented one can be solved."""

from collections import defaultdict
from collections.abc import Hashable, Iterator
from random import Random

from scheduler.problem import Index, Placement, Problem
from scheduler.problem.index import Sitting, Spot, Spots
from scheduler.slots import Slot

MOST_PERIODS_A_DAY = 6  # for a teacher


class Planting:
    """Keeps clashes, rooms, teachers' days off and `MOST_PERIODS_A_DAY`, and no other rule."""

    def __init__(self, problem: Problem, days_off: dict[str, int], random: Random) -> None:
        self.index, self.days_off, self.random = Index(problem), days_off, random
        self.busy: dict[tuple[Hashable, Slot], int] = defaultdict(int)  # a mask of weeks
        self.taught: dict[tuple[str, int], int] = defaultdict(int)

    def placements(self) -> tuple[Placement, ...] | None:
        sittings = self.index.sittings
        order = self.random.sample(range(len(sittings)), len(sittings))
        order.sort(key=lambda n: (-sittings[n].meeting.duration, -len(sittings[n].needs)))
        spots: Spots = {}
        for number in order:
            sitting = sittings[number]
            lesson = sitting.lesson
            leaves = self.index.tree.leaves_of(lesson.groups)
            options = list(self._options(sitting, [*lesson.teachers, *leaves]))
            if not options:
                return None
            self.random.shuffle(options)
            spot = spots[number] = max(options, key=lambda spot: self._snugness(sitting, spot))
            for who in (*lesson.teachers, *leaves, *(("room", room) for room in spot.rooms)):
                for period in range(spot.period, spot.period + sitting.meeting.duration):
                    self.busy[who, (spot.day, period)] |= spot.weeks
            for teacher in lesson.teachers:
                self.taught[teacher, spot.day] += sitting.meeting.duration
        return self.index.placements(spots)

    def _options(self, sitting: Sitting, people: list[Hashable]) -> Iterator[Spot]:
        duration = sitting.meeting.duration
        for day, teaching in enumerate(self.index.teaching):
            if any(
                self.days_off.get(teacher) == day + 1
                or self.taught[teacher, day] + duration > MOST_PERIODS_A_DAY
                for teacher in sitting.lesson.teachers
            ):
                continue
            for first in range(self.index.periods):
                slots = [(day, period) for period in range(first, first + duration)]
                if not all(teaching >> period & 1 for _, period in slots):
                    continue
                for weeks in sitting.choices:
                    if all(self._is_free(who, slots, weeks) for who in people):
                        rooms = self._rooms(sitting, slots, weeks)
                        if len(rooms) == len(sitting.needs):
                            yield Spot(day, first, weeks, rooms)

    def _rooms(self, sitting: Sitting, slots: list[Slot], weeks: int) -> tuple[int, ...]:
        taken: list[int] = []
        for need in sitting.needs:
            for number, room in enumerate(self.index.problem.rooms):
                fits = room.type == need.type and (room.capacity or 0) >= (need.seats or 0)
                fits = fits and set(need.features) <= set(room.features)
                if fits and number not in taken and self._is_free(("room", number), slots, weeks):
                    taken.append(number)
                    break
        return tuple(taken)

    def _is_free(self, who: Hashable, slots: list[Slot], weeks: int) -> bool:
        return not any(self.busy.get((who, slot), 0) & weeks for slot in slots)

    def _snugness(self, sitting: Sitting, spot: Spot) -> int:
        """Beside the other half of a group, and on even periods, leaves most room for the rest."""
        tree = self.index.tree
        parents = [parent for key in sitting.lesson.groups for parent in tree.groups[key].parents]
        leaves = tree.leaves_of([*parents, *sitting.lesson.groups])
        shared = any(self.busy.get((leaf, (spot.day, spot.period))) for leaf in leaves)
        earlier = self.index.teaching[spot.day] & ((1 << spot.period) - 1)
        return 2 * shared + (earlier.bit_count() % sitting.meeting.duration == 0)
