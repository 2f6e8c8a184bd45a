"""A timetable's weekly schedule, for everybody or for one."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import time
from functools import cache, cached_property, lru_cache
from typing import NamedTuple

from django.core.exceptions import ValidationError

import scheduler
from scheduler.ordering import get_natural_key
from scheduler.problem.index import Spots
from scheduler.study import Study
from scheduler.weeks import week_numbers, week_set
from timetable.models import Share, Timetable
from timetable.services.placements import read_placements
from timetable.services.recent import Recent
from timetable.services.snapshots import thaw


class Mention(NamedTuple):
    id: int
    name: str


@dataclass(frozen=True, slots=True, eq=False)
class ScheduledMeeting:
    meeting: int
    lesson: int
    course: Mention
    kind: str
    teachers: list[Mention]
    groups: list[Mention]
    rooms: list[Mention]
    day: int
    period: int
    period_number: int | None  # as displayed
    duration: int
    starts_at: time
    ends_at: time
    weeks: str
    week_numbers: list[int]

    @property
    def title(self) -> str:
        return f"{self.course.name} ({self.kind})" if self.kind else self.course.name


@dataclass(frozen=True)
class Selection:
    """Filters that all apply. A group gets whatever any of its students attends."""

    teacher: int | None = None
    group: int | None = None
    room: int | None = None
    week: int | None = None

    @property
    def subjects(self) -> dict[str, int]:
        return {noun: key for noun in Share.NOUNS if (key := getattr(self, noun)) is not None}


class Schedule:
    """Meetings go by their numbers in the index."""

    def __init__(self, study: Study, placements: Iterable[scheduler.Placement]) -> None:
        self.study, self.index = study, study.index
        ordered = sorted(placements, key=lambda own: (own.day, own.period, int(own.meeting)))
        self.placed = {self.index.meeting_numbers[own.meeting]: own for own in ordered}
        self.describe = cache(self._describe)

    def changed(self, study: Study, spots: Spots) -> "Schedule":
        """With these spots of that study. It shares the placements that stay as they are."""
        was = self.spots if study.shares_data_with(self.study) else {}
        moved = {number: spot for number, spot in spots.items() if spot != was.get(number)}
        kept = (self.placed[number] for number in spots if number not in moved)
        schedule = Schedule(study, [*kept, *study.index.placements(moved)])
        schedule.spots = spots
        return schedule

    def numbers(self, selection: Selection) -> list[int]:
        """In order of day and period. Nobody whom the timetable does not know has any."""
        chosen: Iterable[int] = self.placed
        if sets := [self.meetings_of(*own) for own in selection.subjects.items()]:
            chosen = sorted(
                set.intersection(*sets) & self._order.keys(), key=self._order.__getitem__
            )
        if selection.week is None:
            return list(chosen)
        return [number for number in chosen if self.weeks[number] >> selection.week - 1 & 1]

    def meetings_of(self, noun: str, key: int) -> set[int]:
        if noun == "room":
            return self._in_room.get(str(key), set())
        is_known = str(key) in self.index.labels[f"{noun}s"]
        return self.index.meetings_of(f"{noun}s", str(key)) if is_known else set()

    def checked(self, selection: Selection) -> Selection:
        for noun, key in selection.subjects.items():
            if str(key) not in self.index.labels[f"{noun}s"]:
                raise ValidationError({noun: f"This timetable has no {noun} {key}."})
        weeks = self.index.problem.weeks
        if selection.week is not None and not 1 <= selection.week <= weeks:
            raise ValidationError({"week": f"The term has weeks 1 to {weeks}."})
        return selection

    @cached_property
    def spots(self) -> Spots:
        return self.index.carried(self.placed.values())

    @cached_property
    def weeks(self) -> dict[int, int]:
        return {n: week_set(own.weeks, self.index.problem.weeks) for n, own in self.placed.items()}

    @cached_property
    def _cross_listed(self) -> dict[int, scheduler.Lesson]:
        lessons = self.index.problem.lessons
        return {int(lesson.id): lesson for lesson in lessons if lesson.cross_listings}

    @cached_property
    def _order(self) -> dict[int, int]:
        return {number: place for place, number in enumerate(self.placed)}

    @cached_property
    def _in_room(self) -> dict[str, set[int]]:
        rooms = defaultdict(set)
        for number, placement in self.placed.items():
            for room in placement.rooms:
                rooms[room].add(number)
        return rooms

    def describe_for(self, number: int, selection: Selection) -> ScheduledMeeting:
        return self.adapt(self.describe(number), selection)

    def adapt(self, meeting: ScheduledMeeting, selection: Selection) -> ScheduledMeeting:
        """Show a cross-listed course with the code that the selected group knows."""
        lesson = self._cross_listed.get(meeting.lesson)
        if lesson is None or selection.group is None:
            return meeting
        name = self.index.get_course_label(lesson, str(selection.group))
        return replace(meeting, course=meeting.course._replace(name=name))

    def _describe(self, number: int) -> ScheduledMeeting:
        index, placement = self.index, self.placed[number]
        meeting, lesson, *_ = index.sittings[number]
        starts_at, ends_at = index.clock(placement.day, placement.period, meeting.duration)

        def mentions(name: str, keys: tuple[str, ...]) -> list[Mention]:
            return [Mention(int(key), index.labels[name][key]) for key in keys if key]

        return ScheduledMeeting(
            meeting=int(meeting.id),
            lesson=int(lesson.id),
            course=Mention(int(lesson.course), index.get_course_label(lesson)),
            kind=lesson.kind,
            teachers=_sort_mentions(mentions("teachers", lesson.teachers)),
            groups=_sort_mentions(mentions("groups", lesson.groups)),
            rooms=mentions("rooms", placement.rooms),
            day=placement.day,
            period=placement.period,
            period_number=index.numbering.get_number(placement.day, placement.period),
            duration=meeting.duration,
            starts_at=starts_at,
            ends_at=ends_at,
            weeks=placement.weeks,
            week_numbers=_week_numbers(self.weeks[number]),
        )


def _sort_mentions(mentions: list[Mention]) -> list[Mention]:
    return sorted(mentions, key=lambda mention: get_natural_key(mention.name))


_week_numbers = lru_cache(maxsize=1024)(week_numbers)


_schedules = Recent[Schedule](4)


def schedule_of(timetable: Timetable, saved: Schedule | None = None) -> Schedule:
    """Whoever has just saved this version hands it over."""
    return _schedules.get((timetable.pk, timetable.version), lambda: saved or _read(timetable))


def _read(timetable: Timetable) -> Schedule:
    study, placements = thaw(timetable.snapshot_id), read_placements(timetable.placements.all())
    # An edit since the timetable was read may have placed a meeting that only newer data has.
    return Schedule(
        study, (own for own in placements if own.meeting in study.index.meeting_numbers)
    )
