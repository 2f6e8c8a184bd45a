"""Generates a secondary school of any size, with the standard rules and no preset."""

from collections import Counter, defaultdict
from datetime import datetime, timedelta
from itertools import product
from math import ceil
from random import Random
from string import ascii_lowercase
from typing import NamedTuple

from scheduler.demo.names import FAMILY_NAMES, GIVEN_NAMES
from scheduler.problem import (
    Course,
    Group,
    Lesson,
    Meeting,
    Problem,
    Room,
    RoomNeed,
    Teacher,
    TimeSlot,
)
from scheduler.rules import Rule, standard_rules

YEARS = range(7, 13)
DAYS = range(1, 6)
MAX_CLASS_COUNT = 100
SPECIAL_ROOM_OCCUPANCY = 0.6  # of the week's teaching periods, at most
FULL_TIME_PERIODS, PART_TIME_PERIODS = 23, 13
PART_TIME_SHARE = 0.25
LANGUAGES = ("French", "Spanish")
FIRST_LANGUAGE_SPLIT_YEAR = 11
MAIN_BUILDING, ANNEX = "Main", "Annex"


class Subject(NamedTuple):
    name: str
    meeting_options: tuple[tuple[int, ...], ...]  # each year draws one tuple of durations
    room_type: str = ""
    years: range = YEARS


SUBJECTS = (
    Subject("Maths", ((1, 1, 1, 1, 1), (2, 1, 1, 1), (1, 1, 1, 1))),
    Subject("English", ((1, 1, 1, 1, 1), (2, 1, 1), (1, 1, 1, 1))),
    Subject("French", ((1, 1, 1),), years=range(YEARS.start, FIRST_LANGUAGE_SPLIT_YEAR)),
    Subject("History", ((1, 1), (1, 1, 1))),
    Subject("Geography", ((1, 1),)),
    Subject("Ethics", ((1,), (1, 1))),
    Subject("Economics", ((1, 1), (2, 1)), years=range(10, 13)),
    Subject("Science", ((2, 2), (2, 1, 1), (2, 1)), "Lab"),
    Subject("PE", ((2, 1), (1, 1), (1, 1, 1)), "Gym"),
    Subject("Art", ((2,),), "Art studio", range(7, 11)),
    Subject("Music", ((1,), (1, 1)), "Music room", range(7, 10)),
)


def generate_school(class_count: int = 18, seed: int = 0) -> Problem:
    """Return a school of `class_count` classes. The same `seed` gives the same problem.

    The seed also decides the length of the day, whether there is an annex, whether ordinary lessons
    request a room type, and whether a rule ties the parallel halves of a class.
    """
    if not 1 <= class_count <= MAX_CLASS_COUNT:
        raise ValueError(f"class_count must be from 1 to {MAX_CLASS_COUNT}, not {class_count}.")
    return SchoolBuilder(Random(f"{class_count}/{seed}")).build_problem(class_count)


class SchoolBuilder:
    def __init__(self, random: Random) -> None:
        self.random = random
        self.period_count = random.choice((7, 8, 8))
        self.has_annex = random.random() < 0.4
        self.ordinary_room_type = random.choice(("", "Classroom"))
        self.ties_halves = random.random() < 0.5
        self.time_slots = build_time_slots(self.period_count)
        self.teacher_names = [" ".join(name) for name in product(GIVEN_NAMES, FAMILY_NAMES)]
        random.shuffle(self.teacher_names)
        self.teachers: list[Teacher] = []
        self.groups: list[Group] = []
        self.lessons: list[Lesson] = []
        self.rules: list[Rule] = []
        self._spare_periods: dict[str, dict[str, int]] = defaultdict(dict)  # by course and teacher

    def build_problem(self, class_count: int) -> Problem:
        class_counts = Counter(YEARS[number % len(YEARS)] for number in range(class_count))
        for year, count in class_counts.items():
            curriculum = [
                (subject, self.random.choice(subject.meeting_options))
                for subject in SUBJECTS
                if year in subject.years
            ]
            for letter in ascii_lowercase[:count]:
                self._add_class(f"{year}{letter}", year, curriculum)
        courses = dict.fromkeys(lesson.course for lesson in self.lessons)
        return Problem(
            name="Demo: Riverside School",
            time_slots=self.time_slots,
            courses=tuple(Course(name=name) for name in courses),
            teachers=tuple(self.teachers),
            groups=tuple(self.groups),
            rooms=(*self._build_classrooms(class_count), *self._build_special_rooms()),
            lessons=tuple(self.lessons),
            rules=(*standard_rules(), *self.rules),
        )

    def _add_class(
        self, name: str, year: int, curriculum: list[tuple[Subject, tuple[int, ...]]]
    ) -> None:
        size = self.random.randint(22, 30)
        self.groups.append(Group(name=name, size=size))
        for subject, durations in curriculum:
            self._add_lesson(subject.name, name, durations, subject.room_type)
        halves: tuple[tuple[str, str], ...] = ("Computing", "Computer lab"), ("Design", "Workshop")
        durations = (2,)
        if year >= FIRST_LANGUAGE_SPLIT_YEAR:
            halves, durations = tuple((language, "") for language in LANGUAGES), (2, 1)
        for (course, room_type), half_size in zip(
            halves, (size // 2, size - size // 2), strict=True
        ):
            half = Group(name=f"{name} {course}", size=half_size, parents=(name,), split="Options")
            self.groups.append(half)
            self._add_lesson(course, half.id, durations, room_type)
        if self.ties_halves:
            lesson_ids = tuple(lesson.id for lesson in self.lessons[-2:])
            self.rules.append(Rule(kind="same_time", covers="lessons", only=lesson_ids))

    def _add_lesson(
        self, course: str, group_id: str, durations: tuple[int, ...], room_type: str
    ) -> None:
        self.lessons.append(
            Lesson(
                id=f"L{len(self.lessons) + 1}",
                course=course,
                teachers=(self._assign_teacher(course, sum(durations)),),
                groups=(group_id,),
                meetings=tuple(Meeting(duration=duration) for duration in durations),
                room_needs=(RoomNeed(type=room_type or self.ordinary_room_type),),
            )
        )

    def _assign_teacher(self, course: str, periods: int) -> str:
        """The id of a teacher of `course` with `periods` to spare; a new one if there is none."""
        spare_periods = self._spare_periods[course]
        teacher_id = next((key for key, spare in spare_periods.items() if spare >= periods), None)
        if teacher_id is None:
            teacher = Teacher(name=self.teacher_names.pop())
            self.teachers.append(teacher)
            teacher_id, is_part_time = teacher.id, self.random.random() < PART_TIME_SHARE
            spare_periods[teacher_id] = PART_TIME_PERIODS if is_part_time else FULL_TIME_PERIODS
            if is_part_time:
                self._add_days_off(teacher_id)
        spare_periods[teacher_id] -= periods
        return teacher_id

    def _add_days_off(self, teacher_id: str) -> None:
        days = self.random.sample(DAYS, self.random.choice((1, 1, 2)))
        slots = [(s.day, s.period) for s in self.time_slots if s.day in days and not s.is_break]
        self.rules.append(
            Rule(
                kind="unavailable",
                covers="teachers",
                only=(teacher_id,),
                parameters={"slots": slots},
            )
        )

    def _build_classrooms(self, class_count: int) -> list[Room]:
        room_count = class_count + self.random.randint(0, ceil(class_count / 10))
        main_count = room_count - room_count // 3 * self.has_annex
        return [
            Room(
                name=f"R{101 + number}" if number < main_count else f"A{1 + number - main_count}",
                type="Classroom",
                capacity=self.random.choice((30, 30, 32, 34)),
                building=self._get_building(is_annex=number >= main_count),
            )
            for number in range(room_count)
        ]

    def _build_special_rooms(self) -> list[Room]:
        periods = Counter[str]()
        for lesson in self.lessons:
            periods[lesson.room_needs[0].type] += sum(
                meeting.duration for meeting in lesson.meetings
            )
        del periods[self.ordinary_room_type]
        periods_per_room = SPECIAL_ROOM_OCCUPANCY * self.period_count * len(DAYS)
        return [
            Room(
                name=f"{room_type} {number + 1}",
                type=room_type,
                capacity=32,
                building=self._get_building(is_annex=room_type == "Lab" and number % 3 == 1),
            )
            for room_type, total in periods.items()
            for number in range(ceil(total / periods_per_room))
        ]

    def _get_building(self, is_annex: bool) -> str:
        if not self.has_annex:
            return ""
        return ANNEX if is_annex else MAIN_BUILDING


def build_time_slots(period_count: int) -> tuple[TimeSlot, ...]:
    """Days of `period_count` 45-minute periods, with breaks after the second and the fifth."""
    break_minutes = {2: 20, 5: 45}
    lengths: list[tuple[int, bool]] = []
    for number in range(1, period_count + 1):
        lengths.append((45, False))
        if number in break_minutes:
            lengths.append((break_minutes[number], True))
    slots, start = [], datetime(1, 1, 1, 8, 15)
    for period, (minutes, is_break) in enumerate(lengths, 1):
        end = start + timedelta(minutes=minutes)
        slots += [
            TimeSlot(
                day=day,
                period=period,
                starts_at=start.time(),
                ends_at=end.time(),
                is_break=is_break,
            )
            for day in DAYS
        ]
        start = end
    return tuple(slots)
