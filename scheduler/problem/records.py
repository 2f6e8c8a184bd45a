"""The things that a term is made of. They refer to each other by `id`."""

from collections.abc import Iterable
from datetime import datetime, time, timedelta
from itertools import pairwise
from typing import Annotated, Any, ClassVar

from pydantic import Field, model_validator

from scheduler import limits
from scheduler.basics import InputError, Name, Record, Text
from scheduler.slots import Day, Period, PeriodNumbering, describe_slots

Students = Annotated[int, Field(ge=0, le=limits.STUDENTS)]


class TimeSlot(Record):
    day: Day
    period: Period
    starts_at: time
    ends_at: time
    is_break: bool = False


def check_time_slots(slots: Iterable[TimeSlot], first_period_number: int = 1) -> None:
    """Each day's periods follow one another on the clock."""
    ordered = sorted(slots, key=lambda slot: (slot.day, slot.period))
    numbering = PeriodNumbering(ordered, first_period_number)
    for slot in ordered:
        where = describe_slots([(slot.day, slot.period)], numbering=numbering)
        if slot.starts_at.tzinfo or slot.ends_at.tzinfo:
            raise InputError(f"{where} must have plain clock times, with no time zone.")
        if slot.ends_at <= slot.starts_at:
            raise InputError(f"{where} must end after it starts.")
    for first, second in pairwise(ordered):
        where = describe_slots([(second.day, second.period)], numbering=numbering)
        if (first.day, first.period) == (second.day, second.period):
            raise InputError(f"{where} exists already.")
        if first.day == second.day and second.starts_at < first.ends_at:
            previous = numbering.describe_periods(first.day, [first.period])
            if first.is_break:
                raise InputError(f"{where} starts before the {previous} ends.")
            raise InputError(f"{where} starts before {previous} ends.")


def plain_week(days: int, periods: int) -> tuple[TimeSlot, ...]:
    """Equal days from 08:00, in hours if those end by 22:00, or else in shorter periods."""
    length = timedelta(minutes=min(60, 14 * 60 // periods // 5 * 5))
    bells = [(datetime(1, 1, 1, 8) + n * length).time() for n in range(periods + 1)]
    return tuple(
        TimeSlot(day=day, period=period, starts_at=starts_at, ends_at=ends_at)
        for day in range(1, days + 1)
        for period, (starts_at, ends_at) in enumerate(pairwise(bells), 1)
    )


class Named(Record):
    """A bare string stands for a record with that name. The id defaults to the code or name."""

    name: Name
    code: Text = ""
    id: str = Field(default_factory=lambda data: data.get("code") or data.get("name"))

    @model_validator(mode="before")
    @classmethod
    def _from_name(cls, value: Any) -> Any:
        return {"name": value} if isinstance(value, str) else value


class Course(Named):
    pass


class Teacher(Named):
    pass


class Room(Named):
    capacity: Students | None = None
    type: Text = ""
    features: tuple[Name, ...] = ()
    building: Text = ""
    # A combined room is not a place of its own: it takes one room from each of these lists.
    parts: tuple[Annotated[tuple[str, ...], Field(min_length=1)], ...] = Field(
        (), max_length=limits.ROOMS_OF_A_LESSON - 1
    )


class Group(Named):
    size: Students | None = None
    parents: tuple[str, ...] = ()  # its students belong to each of these
    split: Text = ""  # parts of one parent with the same split share no student


class RoomNeed(Record):
    type: Text = ""
    features: tuple[Name, ...] = ()
    rooms: tuple[str, ...] = ()  # empty: any room
    seats: Students | None = None  # None: the lesson's students, shared among its rooms
    optional: bool = False  # it may go without
    is_part: ClassVar[bool] = False


class Part(RoomNeed):
    """What a combined room takes from one of its lists."""

    is_part = True


class Meeting(Record):
    """A bare number stands for a meeting of that many periods."""

    id: str = ""
    code: Text = ""
    duration: Period = 1
    weeks: Text = "all"
    active: bool = True  # False: kept, but left out of every timetable

    @model_validator(mode="before")
    @classmethod
    def _from_duration(cls, value: Any) -> Any:
        return {"duration": value} if isinstance(value, int | float) else value


class CrossListing(Record):
    """The code under which one of a lesson's groups knows its course."""

    group: str
    code: Name


class Lesson(Record):
    id: str = ""
    code: Text = ""
    course: str
    kind: Text = ""
    tags: tuple[Name, ...] = ()
    teachers: tuple[str, ...] = ()
    groups: tuple[str, ...] = ()
    students: Students | None = None  # None: counted from the groups
    meetings: tuple[Meeting, ...] = Field(
        (Meeting(),), min_length=1, max_length=limits.MEETINGS_OF_A_LESSON
    )
    room_needs: tuple[RoomNeed, ...] = Field((), max_length=limits.ROOMS_OF_A_LESSON)
    cross_listings: tuple[CrossListing, ...] = ()


class Placement(Record):
    meeting: str
    day: Day
    period: Period
    weeks: str = ""  # may be left out where the meeting has no choice
    rooms: tuple[str, ...] = ()  # one for each need, "" for none; then a combined room's parts
