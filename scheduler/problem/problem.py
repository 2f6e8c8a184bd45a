"""A whole term to be timetabled, checked so that every reference in it holds."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from datetime import date
from typing import Any, Self
from zoneinfo import ZoneInfo

from pydantic import Field, field_validator, model_validator

from scheduler import limits
from scheduler.basics import InputError, Name, Record, Text
from scheduler.dates import SpecialDay, check_special_days, teaching_weeks
from scheduler.problem.records import (
    Course,
    Group,
    Lesson,
    Named,
    Room,
    Teacher,
    TimeSlot,
    check_time_slots,
)
from scheduler.problem.students import GroupTree
from scheduler.rules import Rule, standard_rules
from scheduler.slots import Slot, describe_slots
from scheduler.weeks import week_choices, week_set

NAMED = ("courses", "teachers", "groups", "rooms")


class Problem(Record):
    name: Name = "Untitled term"
    notes: str = Field("", pattern=r"^[^\x00]*$")
    starts_on: date | None = None
    ends_on: date | None = None
    time_zone: Text = ""
    weeks: int = Field(16, ge=1, le=limits.WEEKS)
    special_days: tuple[SpecialDay, ...] = Field((), max_length=limits.SPECIAL_DAYS)
    time_slots: tuple[TimeSlot, ...] = Field(min_length=1)
    day_names: tuple[Name, ...] = Field((), max_length=limits.DAYS)  # in place of Monday and so on
    period_names: tuple[Name, ...] = Field((), max_length=limits.PERIODS)
    first_period_number: int = Field(1, ge=0, le=1)  # for display: `period` always counts from 1
    courses: tuple[Course, ...] = ()
    teachers: tuple[Teacher, ...] = ()
    groups: tuple[Group, ...] = ()
    rooms: tuple[Room, ...] = Field((), max_length=limits.ROOMS)
    lessons: tuple[Lesson, ...] = Field((), max_length=limits.MEETINGS)
    rules: tuple[Rule, ...] = Field(default_factory=standard_rules)

    @field_validator("lessons", mode="before")
    @classmethod
    def _are_not_too_many(cls, lessons: Any) -> Any:
        """Before a short file has made millions of meetings."""
        given = lessons if isinstance(lessons, list | tuple) else ()
        lists = (own.get("meetings") for own in given if isinstance(own, dict))
        check_meeting_count(sum(len(own) for own in lists if isinstance(own, list | tuple)))
        return lessons

    @field_validator("lessons")
    @classmethod
    def _with_ids(cls, lessons: tuple[Lesson, ...]) -> tuple[Lesson, ...]:
        check_meeting_count(sum(len(lesson.meetings) for lesson in lessons))
        return tuple(_identified(lesson, number) for number, lesson in enumerate(lessons, 1))

    @model_validator(mode="after")
    def _holds_together(self) -> Self:
        self._check_calendar()
        ids = {name: _unique_ids(getattr(self, name), name) for name in (*NAMED, "lessons")}
        for number, group in enumerate(self.groups):
            with _at("groups", number):
                _check_known(group.parents, ids["groups"], "group", "parents")
        with _at("groups"):
            GroupTree(self.groups)
        combined = {room.id for room in self.rooms if room.parts}
        for number, room in enumerate(self.rooms):
            with _at("rooms", number):
                check_parts(room.parts, ids["rooms"], combined)
        ids["meetings"] = set()
        for number, lesson in enumerate(self.lessons):
            with _at("lessons", number):
                self._check_lesson(lesson, ids)
                check_needs([need.rooms for need in lesson.room_needs], combined)
        slots = {(slot.day, slot.period) for slot in self.time_slots}
        for number, rule in enumerate(self.rules):
            with _at("rules", number):
                check_rule(rule, ids, slots, self.weeks)
        return self

    def _check_calendar(self) -> None:
        with _at("time_slots"):
            check_time_slots(self.time_slots, self.first_period_number)
        if self.time_zone:
            check_time_zone(self.time_zone)
        if bool(self.starts_on) != bool(self.ends_on):
            raise InputError("Give both starts_on and ends_on, or neither.", "ends_on")
        if self.starts_on and self.ends_on:
            calendar = self.starts_on, self.ends_on, self.day_names, self.special_days
            weeks = len(teaching_weeks(*calendar))
            with _at("special_days"):
                check_special_days(*calendar)
            if weeks != self.weeks:
                raise InputError(f"The dates span {weeks} weeks, not {self.weeks}.", "weeks")
        elif self.special_days:
            raise InputError("Special days need the term's starts_on and ends_on.", "special_days")

    def _check_lesson(self, lesson: Lesson, ids: dict[str, set[str]]) -> None:
        _check_known([lesson.course], ids["courses"], "course", "course")
        _check_known(lesson.teachers, ids["teachers"], "teacher", "teachers")
        _check_known(lesson.groups, ids["groups"], "group", "groups")
        if lesson.cross_listings:
            listed = [listing.group for listing in lesson.cross_listings]
            _check_known(listed, lesson.groups, "group", "cross_listings")
        for number, need in enumerate(lesson.room_needs):
            _check_known(need.rooms, ids["rooms"], "room", "room_needs", number, "rooms")
        for number, meeting in enumerate(lesson.meetings):
            if meeting.id in ids["meetings"]:
                raise InputError(f"Two meetings have the id “{meeting.id}”.", "meetings", number)
            ids["meetings"].add(meeting.id)
            with _at("meetings", number, "weeks"):
                week_choices(meeting.weeks, self.weeks)


def check_meeting_count(count: int) -> None:
    if count > limits.MEETINGS:
        raise InputError(f"A term holds at most {limits.MEETINGS:,} meetings, not {count:,}.")


def check_time_zone(name: str) -> None:
    try:
        ZoneInfo(name)
    except (KeyError, ValueError, OSError) as error:
        message = f"“{name}” is not a time zone. Write it like Europe/Oslo."
        raise InputError(message, "time_zone") from error


def check_parts(
    parts: Iterable[Sequence[str]], rooms: Collection[str], combined: Collection[str]
) -> None:
    for choices in parts:
        _check_known(choices, rooms, "room", "parts")
        if any(room in combined for room in choices):
            raise InputError("A combined room cannot be a part of a combined room.", "parts")


def check_needs(named_rooms: Sequence[Iterable[str]], combined: Collection[str]) -> None:
    if named_rooms[1:] and any(room in combined for rooms in named_rooms for room in rooms):
        raise InputError("A lesson that names a combined room can need no other.", "room_needs")


def check_rule(
    rule: Rule, ids: Mapping[str, Collection[str]], slots: Collection[Slot], weeks: int
) -> None:
    """The rule speaks only of what its term has."""
    _check_known(rule.only, ids[rule.covers], rule.covers[:-1], "only")
    _check_known(rule.exempt, ids[rule.covers], rule.covers[:-1], "exempt")
    _check_known(rule.rooms, ids["rooms"], "room", "parameters", "rooms")
    if missing := [slot for slot in rule.slots if slot not in slots]:
        raise InputError(f"The week has no {describe_slots(missing)}.", "parameters", "slots")
    with _at("weeks"):
        week_set(rule.weeks, weeks)


def _identified(lesson: Lesson, number: int) -> Lesson:
    if lesson.id and all(meeting.id for meeting in lesson.meetings):
        return lesson
    key = lesson.id or lesson.code or str(number)
    meetings = tuple(
        meeting.model_copy(update={"id": meeting.id or f"{key}/{place}"})
        for place, meeting in enumerate(lesson.meetings, 1)
    )
    return lesson.model_copy(update={"id": key, "meetings": meetings})


def _unique_ids(records: Iterable[Named | Lesson], name: str) -> set[str]:
    ids: set[str] = set()
    identities: set[tuple[str, str]] = set()
    for number, record in enumerate(records):
        label = record.code or getattr(record, "name", "")
        identity = ("code" if record.code else "name", label)
        if label and identity in identities:
            message = f"Two {name} have the {identity[0]} “{label}”. Give each its own code."
            raise InputError(message, name, number)
        if record.id in ids:
            raise InputError(f"Two {name} have the id “{record.id}”.", name, number)
        ids.add(record.id)
        identities.add(identity)
    return ids


def _check_known(keys: Sequence[str], known: Collection[str], noun: str, *path: str | int) -> None:
    seen: set[str] = set()
    for key in keys:
        if key not in known:
            raise InputError(f"There is no {noun} “{key}”.", *path)
        if key in seen:
            raise InputError(f"The {noun} “{key}” is named twice.", *path)
        seen.add(key)


@contextmanager
def _at(*path: str | int) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        error.path = (*path, *error.path)
        raise
