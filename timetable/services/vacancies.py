"""Who and what is free at a time on a date."""

from collections.abc import Iterator
from datetime import date, datetime
from typing import NamedTuple

from scheduler.diagnosis.facts import Facts
from scheduler.encoding.tracks import Track
from scheduler.kernels.bits import run_of
from scheduler.ordering import get_natural_key, sort_labels
from timetable.models import Room
from timetable.services.occurrences import Occurrence
from timetable.services.schedules import Mention, Selection
from timetable.services.semester import Plan, Semester


class When(NamedTuple):
    day: date
    period: int
    duration: int
    like: date | None = None  # whose bells to borrow, if the date has none


class Vacancies:
    """Free means neither booked by an occurrence nor closed by a hard rule."""

    def __init__(self, semester: Semester, when: When, ignoring: str = "") -> None:
        """`ignoring` is the id of an occurrence that is about to move."""
        self._semester, self._when, self._plan = semester, when, semester.plan(when.day)
        self.start, self.end = (datetime.combine(when.day, own) for own in semester.clock(*when))
        held = _overlapping(semester, Selection(), self.start, self.end)
        self._held = [own.meeting for own in held if own.id != ignoring]

    def rooms(self, seats: int = 0) -> list[Room]:
        """The smallest first."""
        busy = {own.id for meeting in self._held for own in meeting.rooms} | self._closed_rooms()
        rooms = (room for room in self._semester.term.rooms.all() if not room.parts)
        free = [
            r for r in rooms if r.pk not in busy and (r.capacity is None or r.capacity >= seats)
        ]
        free.sort(key=lambda room: get_natural_key(str(room)))
        return sorted(free, key=lambda room: (room.capacity is None, room.capacity or 0))

    def teachers(self) -> list[Mention]:
        busy = {own.id for meeting in self._held for own in meeting.teachers}
        named = sort_labels(self._semester.names["teacher"]).items()
        return [Mention(key, name) for key, name in named if key not in busy and self._is_open(key)]

    def _is_open(self, teacher: int) -> bool:
        if (plan := self._taught_plan()) is None:
            return True
        checks = plan.edition.schedule.study.checks
        run = run_of(self._when.period - 1, self._when.duration)
        opened = checks.open_periods(Track("", (), person=str(teacher)), 1 << plan.week - 1)
        return opened[plan.day - 1] & run == run

    def _closed_rooms(self) -> set[int]:
        if (plan := self._taught_plan()) is None:
            return set()
        study = plan.edition.schedule.study
        facts, weeks = Facts(study.bonds), (1 << plan.week - 1,)
        start = 1 << (plan.day - 1) * study.index.periods + self._when.period - 1
        return {
            int(room.id)
            for number, room in enumerate(study.problem.rooms)
            if not facts.room_starts(1 << number, self._when.duration, weeks) & start
        }

    def _taught_plan(self) -> Plan | None:
        """Rules say nothing of a day without time slots."""
        if (plan := self._plan) is None:
            return None
        is_taught = (plan.day, self._when.period) in plan.edition.schedule.index.time_slots
        return plan if is_taught else None


def clashes(semester: Semester, occurrence: Occurrence) -> Iterator[str]:
    meeting = occurrence.meeting
    for noun in ("teacher", "group", "room"):
        for who in getattr(meeting, f"{noun}s"):
            selection = Selection(**{noun: who.id})
            for other in _overlapping(semester, selection, occurrence.start, occurrence.end):
                if other.id != occurrence.id:
                    when = f"at {other.start:%H:%M} on {other.date}"
                    yield f"{who.name} has {other.meeting.title} {when}."


def _overlapping(
    semester: Semester, selection: Selection, start: datetime, end: datetime
) -> list[Occurrence]:
    of_day = semester.expand(selection, start.date(), start.date())
    return [own for own in of_day if own.start < end and start < own.end]
