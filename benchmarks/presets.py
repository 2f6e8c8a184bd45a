"""The school preset's results with default settings, counted from the placements alone.

    python -m benchmarks.presets [FILE...] [--classes 8 30 60] [--seeds 100 101] [--seconds 10]

The counts use neither the scorer nor the engine's classification of rooms. They assume that every
meeting takes place in all weeks, and that an ordinary lesson requests no room type or "Classroom".
"""

import argparse
import time
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from scheduler import Lesson, Placement, Problem, read_problem, solve
from scheduler.demo import generate_school
from scheduler.presets import apply_preset, detect_preset
from scheduler.problem.students import GroupTree
from scheduler.solver import load_kernels

MAX_LATE_SHARE, MAX_ROOM_CHANGE_SHARE, MAX_SINGLE_PERIOD_DAYS = 0.02, 0.05, 3
ORDINARY_TYPES = ("", "Classroom")
COLUMNS = (
    "School",
    "Meetings",
    "Unplaced",
    "Class gaps",
    "Late starts",
    "Room changes",
    "One-period days",
    "In special rooms",
    "Teacher gaps",
    "Building changes",
    "CPU s",
    "Targets",
)


class Booking(NamedTuple):
    period: int
    duration: int
    lesson: Lesson
    room_id: str

    @property
    def is_ordinary(self) -> bool:
        return any(need.type in ORDINARY_TYPES for need in self.lesson.room_needs)


class Figures(NamedTuple):
    class_gaps: int  # of every kind of student
    late_share: float  # of class-days; a day is late if any student of the class starts late
    room_change_share: float  # of the transitions between adjacent ordinary meetings
    single_period_days: int  # beyond those that the data forces
    special_room_meetings: int
    teacher_gaps: int
    building_changes: int  # back to back, of teachers and of each class's mean student

    @property
    def meets_targets(self) -> bool:
        return (
            self.class_gaps == 0
            and self.late_share <= MAX_LATE_SHARE
            and self.room_change_share <= MAX_ROOM_CHANGE_SHARE
            and self.single_period_days <= MAX_SINGLE_PERIOD_DAYS
        )


class FigureCounter:
    def __init__(self, problem: Problem, placements: Sequence[Placement]) -> None:
        self.problem, self.rooms = problem, {room.id: room for room in problem.rooms}
        self.teaching = {(s.day, s.period) for s in problem.time_slots if not s.is_break}
        meetings = {m.id: (m, lesson) for lesson in problem.lessons for m in lesson.meetings}
        self.bookings: dict[int, list[Booking]] = defaultdict(list)
        for placement in sorted(placements, key=lambda placement: placement.period):
            meeting, lesson = meetings[placement.meeting]
            room_id = next(iter(placement.rooms), "")
            booking = Booking(placement.period, meeting.duration, lesson, room_id)
            self.bookings[placement.day].append(booking)

    def count_figures(self) -> Figures:
        counts: dict[str, float] = defaultdict(float)
        class_days: dict[tuple[str, int], bool] = defaultdict(bool)
        for class_id, share, day, bookings in self._iterate_student_days():
            first_period = min(period for slot_day, period in self.teaching if slot_day == day)
            class_days[class_id, day] |= bookings[0].period > first_period
            counts["class_gaps"] += self._count_gaps(day, bookings, set())
            counts["building_changes"] += share * self._count_building_changes(bookings)
            for first, second in pairwise(bookings):
                if first.is_ordinary and second.is_ordinary:
                    counts["transitions"] += share
                    counts["room_changes"] += share * (first.room_id != second.room_id)
        for teacher in self.problem.teachers:
            closed = self._find_closed_slots(teacher.id)
            day_lengths = []
            for day, day_bookings in self.bookings.items():
                if bookings := [
                    booking for booking in day_bookings if teacher.id in booking.lesson.teachers
                ]:
                    day_lengths.append(sum(booking.duration for booking in bookings))
                    counts["teacher_gaps"] += self._count_gaps(day, bookings, closed)
                    counts["building_changes"] += self._count_building_changes(bookings)
            if sum(day_lengths) > 1:  # only a load of one period counts as forced
                counts["single_period_days"] += day_lengths.count(1)
        return Figures(
            class_gaps=round(counts["class_gaps"]),
            late_share=sum(class_days.values()) / max(1, len(class_days)),
            room_change_share=counts["room_changes"] / max(1, counts["transitions"]),
            single_period_days=round(counts["single_period_days"]),
            special_room_meetings=sum(
                booking.is_ordinary and self.rooms[booking.room_id].type not in ORDINARY_TYPES
                for bookings in self.bookings.values()
                for booking in bookings
            ),
            teacher_gaps=round(counts["teacher_gaps"]),
            building_changes=round(counts["building_changes"]),
        )

    def _iterate_student_days(self) -> Iterator[tuple[str, float, int, list[Booking]]]:
        """Each kind of student's class id, share of the class, day and bookings on it."""
        tree = GroupTree(self.problem.groups)
        class_ids = [min(leaf.intersection(tree.roots)) for leaf in tree.leaves]
        leaf_counts = Counter(class_ids)
        for class_id, leaf in zip(class_ids, tree.leaves, strict=True):
            for day, day_bookings in self.bookings.items():
                if bookings := [
                    booking for booking in day_bookings if leaf.intersection(booking.lesson.groups)
                ]:
                    yield class_id, 1 / leaf_counts[class_id], day, bookings

    def _find_closed_slots(self, teacher_id: str) -> set[tuple[int, int]]:
        return {
            slot
            for rule in self.problem.rules
            if (rule.kind, rule.covers, rule.weight) == ("unavailable", "teachers", None)
            if teacher_id in rule.only
            for slot in rule.slots
        }

    def _count_gaps(self, day: int, bookings: list[Booking], closed: set[tuple[int, int]]) -> int:
        return sum(
            (day, period) in self.teaching and (day, period) not in closed
            for first, second in pairwise(bookings)
            for period in range(first.period + first.duration, second.period)
        )

    def _count_building_changes(self, bookings: list[Booking]) -> int:
        return sum(
            self.rooms[first.room_id].building != self.rooms[second.room_id].building
            for first, second in pairwise(bookings)
            if first.period + first.duration == second.period and first.room_id and second.room_id
        )


def measure_school(name: str, problem: Problem, seconds: float) -> list[object]:
    """Solve `problem` with its detected preset, and return a value for each of `COLUMNS`."""
    started = time.process_time()
    timetable = solve(apply_preset(problem, detect_preset(problem)), seconds=seconds)
    cpu_seconds = time.process_time() - started
    figures = FigureCounter(problem, timetable.placements).count_figures()
    return [
        name,
        timetable.score.meetings,
        timetable.score.unplaced,
        figures.class_gaps,
        f"{figures.late_share:.1%}",
        f"{figures.room_change_share:.1%}",
        figures.single_period_days,
        figures.special_room_meetings,
        figures.teacher_gaps,
        figures.building_changes,
        f"{cpu_seconds:.0f}",
        "met" if timetable.score.complete and figures.meets_targets else "missed",
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*", type=Path)
    parser.add_argument("--classes", nargs="*", type=int, default=[8, 14, 20, 30, 45, 60])
    parser.add_argument("--seeds", nargs="+", type=int, default=[100, 101, 102])
    parser.add_argument("--seconds", type=float, default=10)
    arguments = parser.parse_args()
    schools = {path.name: read_problem(path) for path in arguments.files}
    for class_count in arguments.classes:
        for seed in arguments.seeds:
            schools[f"{class_count} classes, seed {seed}"] = generate_school(class_count, seed)
    load_kernels()
    print(f"| {' | '.join(COLUMNS)} |\n{'|---' * len(COLUMNS)}|")
    for name, problem in schools.items():
        row = measure_school(name, problem, arguments.seconds)
        print(f"| {' | '.join(map(str, row))} |", flush=True)


if __name__ == "__main__":
    main()
