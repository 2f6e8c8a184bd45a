"""Invent a believable faculty of any size, with a timetable that proves it can be solved."""

from collections.abc import Iterator
from datetime import time
from itertools import count, cycle, islice, product
from random import Random
from typing import Any, NamedTuple

from scheduler.demo.names import BUILDINGS, FAMILY_NAMES, GIVEN_NAMES, PROGRAMMES
from scheduler.demo.planting import MOST_PERIODS_A_DAY, Planting
from scheduler.problem import (
    Course,
    Group,
    Lesson,
    Meeting,
    Placement,
    Problem,
    Room,
    RoomNeed,
    Teacher,
    TimeSlot,
)
from scheduler.rules import Rule, standard_rules

MEETINGS_OF_A_COHORT = 40
COHORTS_OF_A_CAMPUS = 2 * len(PROGRAMMES)
# With these, rooms are about 75% full.
ROOMS_OF_A_COHORT = {"Hall": 0.5, "Classroom": 0.6, "Lab": 0.5}
SEATS = {"Hall": (64, 72, 90, 120), "Classroom": (32, 36, 40), "Lab": (16, 18)}
HALL, CLASSROOM, LAB = (RoomNeed(type=name) for name in ROOMS_OF_A_COHORT)
COMPUTER_LAB = RoomNeed(type="Lab", features=("computers",))
EVERY_OTHER_WEEK = "every other week"
DAYS, LUNCH = range(1, 6), 5
WEEK = tuple(
    TimeSlot(
        day=day,
        period=period,
        starts_at=time(7 + period, 30),
        ends_at=time(8 + period, 20),
        is_break=period == LUNCH,
    )
    for day, period in product(DAYS, range(1, 10))
)
RECORDS = ("courses", "teachers", "groups", "rooms", "lessons")


class Faculty(NamedTuple):
    problem: Problem
    proof: tuple[Placement, ...]  # complete, but with no regard for the soft rules


def invent_faculty(meetings: int = 400, seed: int = 0) -> Faculty:
    """A problem of about so many meetings. The same seed gives the same problem."""
    random = Random(seed)
    cohorts = max(1, round(meetings / MEETINGS_OF_A_COHORT))
    names = [f"{given} {family}" for given, family in product(GIVEN_NAMES, FAMILY_NAMES)]
    random.shuffle(names)
    staff = (Teacher(name=name, code=f"T{n:03}") for n, name in enumerate(cycle(names), 1))
    records: dict[str, list[Any]] = {name: [] for name in RECORDS}
    days_off: dict[str, int] = {}
    proof: list[Placement] = []
    for number, first in enumerate(range(0, cohorts, COHORTS_OF_A_CAMPUS), 1):
        campus = Campus(number, min(COHORTS_OF_A_CAMPUS, cohorts - first), staff, random)
        proof += campus.plant()
        days_off |= campus.days_off
        for name in RECORDS:
            records[name] += getattr(campus, name)
    rules = (*standard_rules(), *_own_rules(days_off))
    problem = Problem.model_validate(
        {"name": "Demo: Faculty of Science", "time_slots": WEEK, "rules": rules, **records}
    )
    return Faculty(problem, tuple(proof))


def _own_rules(days_off: dict[str, int]) -> Iterator[Rule]:
    yield Rule(kind="periods_a_day", covers="teachers", parameters={"most": MOST_PERIODS_A_DAY})
    late = {"slots": [(5, 8), (5, 9)]}
    yield Rule(kind="unavailable", covers="groups", parameters=late, weight=2)
    for day in DAYS:
        if only := tuple(teacher for teacher, off in days_off.items() if off == day):
            slots = [(slot.day, slot.period) for slot in WEEK if slot.day == day]
            yield Rule(
                kind="unavailable", covers="teachers", only=only, parameters={"slots": slots}
            )


class Campus:
    """Up to ten cohorts (a year of a programme, in two groups), with their staff and rooms."""

    def __init__(self, number: int, cohorts: int, staff: Iterator[Teacher], random: Random) -> None:
        self.random, self.suffix = random, f"/{number}" if number > 1 else ""
        self.courses: list[Course] = []
        self.teachers: list[Teacher] = []
        self.groups: list[Group] = []
        self.rooms: list[Room] = []
        self.lessons: list[Lesson] = []
        self._staff = staff
        self._linguists = {language: self._hire(2) for language in ("German", "Spanish")}
        for first, (code, years) in zip(range(0, cohorts, 2), PROGRAMMES.items(), strict=False):
            lecturers, assistants = self._hire(3), self._hire(6)
            for year, titles in enumerate(years[: cohorts - first], 1):
                self._add_cohort(f"{code}{year}", titles.split(", "), lecturers, assistants)
        for kind, share in ROOMS_OF_A_COHORT.items():
            for _ in range(max(1 + (kind == "Lab"), round(cohorts * share))):
                self._add_room(kind)
        part_timers = random.sample(self.teachers, len(self.teachers) // 4)
        self.days_off = {teacher.id: random.choice(DAYS) for teacher in part_timers}

    def plant(self) -> tuple[Placement, ...]:
        """Try until a timetable is found, now and then with one more room."""
        kinds, tries = cycle(ROOMS_OF_A_COHORT), count(1)
        while True:
            records = {name: getattr(self, name) for name in RECORDS}
            problem = Problem.model_validate({"time_slots": WEEK, **records})
            if placements := Planting(problem, self.days_off, self.random).placements():
                return placements
            if next(tries) % 20 == 0:
                self._add_room(next(kinds))

    def _hire(self, number: int) -> Iterator[str]:
        """New teachers, who take lessons in turn."""
        team = list(islice(self._staff, number))
        self.teachers += team
        return cycle(teacher.id for teacher in team)

    def _add_room(self, kind: str) -> None:
        number = 1 + sum(room.type == kind for room in self.rooms)
        label = f"N{100 + number}" if kind == "Classroom" else f"{kind} {number}"
        self.rooms.append(
            Room(
                name=label + self.suffix,
                type=kind,
                capacity=self.random.choice(SEATS[kind]),
                features=("computers",) if kind == "Lab" and number % 2 == 0 else (),
                building=BUILDINGS[kind] + self.suffix,
            )
        )

    def _add_group(self, name: str) -> str:
        size = self.random.randint(22, 30)
        german = size // 2 + self.random.randint(-3, 3)
        self.groups.append(Group(name=name, size=size))
        for part, split, students in (
            ("Lab 1", "Labs", size // 2),
            ("Lab 2", "Labs", size - size // 2),
            ("German", "Languages", german),
            ("Spanish", "Languages", size - german),
        ):
            self.groups.append(
                Group(name=f"{name} {part}", size=students, parents=(name,), split=split)
            )
        return name

    def _add_cohort(
        self, code: str, titles: list[str], lecturers: Iterator[str], assistants: Iterator[str]
    ) -> None:
        both = [self._add_group(f"{code}-{letter}{self.suffix}") for letter in "AB"]
        courses = [
            Course(name=title, code=f"{code}{number:02}{self.suffix}")
            for number, title in enumerate(titles, 1)
        ]
        self.courses += courses
        core, with_labs, modules, workshop = courses[:3], courses[3:5], courses[5:7], courses[7]
        for course in core:
            self._teach(course, "Lecture", [next(lecturers)], both, [2, 1], [HALL])
            for group in both:
                self._teach(course, "Seminar", [next(assistants)], [group], [1, 1], [CLASSROOM])
        labs = (("all", LAB), (EVERY_OTHER_WEEK, COMPUTER_LAB))
        for course, (weeks, lab) in zip(with_labs, labs, strict=True):
            self._teach(course, "Lecture", [next(lecturers)], both, [2], [HALL])
            for group, half in product(both, ("Lab 1", "Lab 2")):
                self._teach(
                    course, "Lab", [next(assistants)], [f"{group} {half}"], [2], [lab], weeks
                )
        for course, weeks in zip(modules, ("1-8", "9-16"), strict=True):
            self._teach(course, "Lecture", [next(lecturers)], both, [2], [HALL], weeks)
            for group in both:
                self._teach(course, "Seminar", [next(assistants)], [group], [1], [CLASSROOM], weeks)
        for group in both:
            pair = [next(lecturers), next(assistants)]
            self._teach(workshop, "Workshop", pair, [group], [2], [LAB, LAB], EVERY_OTHER_WEEK)
        for language, linguists in self._linguists.items():
            course = Course(name=language, code=language[:3].upper() + self.suffix)
            if course not in self.courses:
                self.courses.append(course)
            learners = [f"{group} {language}" for group in both]
            self._teach(course, "Seminar", [next(linguists)], learners, [1, 1], [CLASSROOM])

    def _teach(
        self,
        course: Course,
        kind: str,
        teachers: list[str],
        groups: list[str],
        durations: list[int],
        needs: list[RoomNeed],
        weeks: str = "all",
    ) -> None:
        self.lessons.append(
            Lesson(
                id=f"L{len(self.lessons) + 1}{self.suffix.replace('/', '-')}",
                course=course.id,
                kind=kind,
                teachers=tuple(teachers),
                groups=tuple(groups),
                meetings=tuple(Meeting(duration=n, weeks=weeks) for n in durations),
                room_needs=tuple(needs),
            )
        )
