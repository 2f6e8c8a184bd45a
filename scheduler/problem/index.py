"""A problem, numbered and cross-referenced for the code that measures and shows it."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from copy import copy
from datetime import time
from functools import cache, cached_property, lru_cache
from typing import NamedTuple

from scheduler import limits
from scheduler.basics import InputError, listing, plural
from scheduler.ordering import sort_names
from scheduler.problem.problem import NAMED, Problem
from scheduler.problem.records import Lesson, Meeting, Named, Part, Placement, Room, RoomNeed
from scheduler.problem.students import GroupTree
from scheduler.rules import Rule, Wording
from scheduler.slots import PeriodNumbering, day_masks, describe_slots
from scheduler.weeks import all_weeks, describe_weeks, week_choices, week_set


class Sitting(NamedTuple):
    """A meeting with what its lesson says about it."""

    meeting: Meeting
    lesson: Lesson
    choices: tuple[int, ...]  # sets of weeks
    needs: tuple[RoomNeed, ...]  # with their seats filled in


class Spot(NamedTuple):
    """A placement in numbers, all counted from 0."""

    day: int
    period: int
    weeks: int
    rooms: tuple[int, ...]


Spots = dict[int, Spot]  # by meeting number; an unplaced meeting is absent

NO_ROOM = Room(name="No room", id="")  # what an optional need gets when it goes without


def lesson_label(course: str, kind: str, groups: Sequence[str]) -> str:
    title = f"{course} ({kind})" if kind else course
    groups = sort_names(groups) if len(groups) > 1 else groups
    if len(groups) > 2:
        return f"{title} for {groups[0]} (+{len(groups) - 1})"
    return f"{title} for {listing(groups)}" if groups else title


def meeting_label(lesson: str, place: int, count: int) -> str:
    return lesson if count == 1 else f"{lesson} [{place}/{count}]"


class Index:
    def __init__(self, problem: Problem) -> None:
        self.problem = problem
        self.tree = GroupTree(problem.groups)
        self.all_weeks = all_weeks(problem.weeks)
        self.every_week = describe_weeks(self.all_weeks, problem.weeks)
        self.time_slots = {(slot.day, slot.period): slot for slot in problem.time_slots}
        self.numbering = PeriodNumbering(problem.time_slots, problem.first_period_number)
        self.days = max(slot.day for slot in problem.time_slots)
        self.periods = max(slot.period for slot in problem.time_slots)
        teaching = ((slot.day, slot.period) for slot in problem.time_slots if not slot.is_break)
        self.teaching = day_masks(teaching, self.days)
        self.rooms = (*problem.rooms, NO_ROOM)
        self.room_numbers = {room.id: number for number, room in enumerate(self.rooms)}
        self.no_room = len(problem.rooms)
        # Any number of meetings may be in a combined room, or in none, at once.
        self.unbooked = {n for n, room in enumerate(self.rooms) if room.parts} | {self.no_room}
        self._head_count = cache(self.tree.head_count)
        self.sittings: list[Sitting] = []
        self.of_lesson: dict[str, tuple[int, ...]] = {}
        for lesson in problem.lessons:
            first, needs = len(self.sittings), self._needs(lesson)
            self.sittings += [
                Sitting(meeting, lesson, week_choices(meeting.weeks, problem.weeks), needs)
                for meeting in lesson.meetings
                if meeting.active
            ]
            self.of_lesson[lesson.id] = tuple(range(first, len(self.sittings)))
        self.durations = [sitting.meeting.duration for sitting in self.sittings]
        self.meeting_numbers = {own.meeting.id: n for n, own in enumerate(self.sittings)}
        self.of_teacher, self.of_leaf = self._by_teacher(), self._by_leaf()
        self.labels = self._all_labels()

    def with_rules(self, rules: Iterable[Rule]) -> "Index":
        """No table depends on the rules, so all of them are shared."""
        other = copy(self)
        other.problem = self.problem.model_copy(update={"rules": tuple(rules)})
        return other

    def students(self, lesson: Lesson) -> int:
        return self._head_count(lesson.groups) if lesson.students is None else lesson.students

    def _needs(self, lesson: Lesson) -> tuple[RoomNeed, ...]:
        """Students for whom no need states seats are shared among the other needs."""
        stated = [need.seats for need in lesson.room_needs if need.seats is not None]
        if len(stated) == len(lesson.room_needs):
            return lesson.room_needs
        rest = max(0, self.students(lesson) - sum(stated))
        seats = -(-rest // (len(lesson.room_needs) - len(stated)))
        return tuple(
            _with_seats(need, seats) if need.seats is None else need for need in lesson.room_needs
        )

    def needs_with(self, sitting: Sitting, first_room: int) -> tuple[RoomNeed, ...]:
        """The meeting's needs, followed by the parts of its room if that is a combined one."""
        parts = self.rooms[first_room].parts
        return (*sitting.needs, *(Part(rooms=rooms, seats=0) for rooms in parts))

    @cached_property
    def buildings(self) -> list[int | None]:
        """A number for each room's building."""
        numbers: dict[str, int] = {}
        names = (room.building for room in self.rooms)
        return [numbers.setdefault(name, len(numbers)) if name else None for name in names]

    def _by_teacher(self) -> dict[str, tuple[int, ...]]:
        meetings: dict[str, list[int]] = {teacher.id: [] for teacher in self.problem.teachers}
        for lesson in self.problem.lessons:
            for teacher in lesson.teachers:
                meetings[teacher] += self.of_lesson[lesson.id]
        return {teacher: tuple(own) for teacher, own in meetings.items()}

    def _by_leaf(self) -> list[tuple[int, ...]]:
        meetings: dict[int, list[int]] = defaultdict(list)
        for lesson in self.problem.lessons:
            for leaf in self.tree.leaves_of(lesson.groups):
                meetings[leaf] += self.of_lesson[lesson.id]
        return [tuple(meetings[leaf]) for leaf in range(len(self.tree.leaves))]

    def _all_labels(self) -> dict[str, dict[str, str]]:
        """What to call each course, teacher, group, room, lesson and meeting, by its id."""
        labels = {name: _labels(getattr(self.problem, name)) for name in NAMED}
        labels["lessons"] = {
            lesson.id: lesson_label(
                labels["courses"][lesson.course],
                lesson.kind,
                [labels["groups"][group] for group in lesson.groups],
            )
            for lesson in self.problem.lessons
        }
        labels["meetings"] = {
            meeting.id: meeting_label(labels["lessons"][lesson.id], place, len(lesson.meetings))
            for lesson in self.problem.lessons
            for place, meeting in enumerate(lesson.meetings, 1)
        }
        return labels

    def clock(self, day: int, period: int, duration: int) -> tuple[time, time]:
        """When a meeting starts and ends. Here days and periods count from 1."""
        first, last = (self.time_slots[day, own] for own in (period, period + duration - 1))
        return first.starts_at, last.ends_at

    def label(self, meeting: int) -> str:
        return self.labels["meetings"][self.sittings[meeting].meeting.id]

    def get_course_label(self, lesson: Lesson, group: str | None = None) -> str:
        """A cross-listed lesson shows the codes that the students of `group` know, or else all."""
        if not lesson.cross_listings:
            return self.labels["courses"][lesson.course]
        leaves = self.tree.leaves_of([group] if group else lesson.groups)
        codes = [c.code for c in lesson.cross_listings if leaves & self.tree.leaves_of([c.group])]
        name = next(course.name for course in self.problem.courses if course.id == lesson.course)
        return f"{name} ({' / '.join(dict.fromkeys(codes))})" if codes else name

    def lesson_labels(self, meetings: Iterable[int]) -> list[str]:
        lessons = dict.fromkeys(self.sittings[number].lesson.id for number in sorted(meetings))
        return [self.labels["lessons"][lesson] for lesson in lessons]

    @property
    def wording(self) -> Wording:
        return Wording(self.labels, self.problem.day_names, self.numbering)

    def placements(self, spots: Spots) -> tuple[Placement, ...]:
        return tuple(
            Placement(
                meeting=self.sittings[number].meeting.id,
                day=spot.day + 1,
                period=spot.period + 1,
                weeks=describe_weeks(spot.weeks, self.problem.weeks),
                rooms=tuple(self.rooms[room].id for room in spot.rooms),
            )
            for number, spot in sorted(spots.items())
        )

    def spots(self, placements: Iterable[Placement]) -> Spots:
        """Number the placements. They may clash, but they must be of this problem."""
        spots: Spots = {}
        for place, placement in enumerate(placements):
            try:
                number = self.meeting_numbers.get(placement.meeting)
                if number is None:
                    raise InputError(f"There is no active meeting “{placement.meeting}”.")
                if number in spots:
                    raise InputError(f"The meeting “{placement.meeting}” is placed twice.")
                spots[number] = self._spot(self.sittings[number], placement)
            except InputError as error:
                raise InputError(str(error), "placements", place) from error
        return spots

    def carried(self, placements: Iterable[Placement]) -> Spots:
        """As much as still makes sense of placements that were made before the data changed.

        A spot whose rooms are gone, or are no longer as many as it needs, has none.
        """
        spots: Spots = {}
        for own in placements:
            number = self.meeting_numbers.get(own.meeting)
            if number is None or own.day > self.days or own.period > self.periods:
                continue
            sitting = self.sittings[number]
            had = week_set(own.weeks, limits.WEEKS)
            weeks = max(sitting.choices, key=lambda choice: (choice & had).bit_count())
            try:
                rooms = self.rooms_for(sitting, own.rooms)
            except InputError:
                rooms = ()
            spots[number] = Spot(own.day - 1, own.period - 1, weeks, rooms)
        return spots

    def _spot(self, sitting: Sitting, placement: Placement) -> Spot:
        if placement.day > self.days or placement.period > self.periods:
            slot = describe_slots([(placement.day, placement.period)], self.problem.day_names)
            raise InputError(f"The week has no {slot}.")
        weeks = week_set(placement.weeks or sitting.meeting.weeks, self.problem.weeks)
        if weeks not in sitting.choices:
            raise InputError(f"Its weeks are “{sitting.meeting.weeks}”, not “{placement.weeks}”.")
        rooms = self.rooms_for(sitting, placement.rooms)
        return Spot(placement.day - 1, placement.period - 1, weeks, rooms)

    def rooms_for(self, sitting: Sitting, keys: Sequence[str]) -> tuple[int, ...]:
        for room in keys:
            if room not in self.room_numbers:
                raise InputError(f"There is no room “{room}”.")
        rooms = tuple([self.room_numbers[room] for room in keys])
        needs = self.needs_with(sitting, rooms[0]) if rooms else sitting.needs
        if len(rooms) != len(needs):
            raise InputError(f"The meeting needs {plural(len(needs), 'room')}, not {len(rooms)}.")
        return rooms

    def meetings_of(self, covers: str, key: str) -> set[int]:
        """A teacher's; or whatever any of a group's students attends."""
        if covers == "teachers":
            return set(self.of_teacher[key])
        return {number for leaf in self.tree.leaves_of([key]) for number in self.of_leaf[leaf]}


@lru_cache(maxsize=4096)
def _with_seats(need: RoomNeed, seats: int) -> RoomNeed:
    return need.model_copy(update={"seats": seats})


def _labels(records: Sequence[Named]) -> dict[str, str]:
    namesakes = Counter(record.name for record in records)
    return {
        record.id: f"{record.name} ({record.code})"
        if record.code and namesakes[record.name] > 1
        else record.name
        for record in records
    }
