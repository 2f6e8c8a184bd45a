"""From the database to a Problem, whose ids are the rows' keys."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from django.core.exceptions import NON_FIELD_ERRORS
from django.db.models import CharField, Model, QuerySet
from django.db.models.functions import Cast

import scheduler
from scheduler.basics import Record
from timetable.models import CrossListing, Group, Lesson, Meeting, RoomNeed, Term
from timetable.services.refusals import refusing

Row = dict[str, Any]


def plain_fields(model: type[Model], record: type[Record]) -> list[str]:
    """The fields that a table and the engine's record share as they are."""
    columns = (field.name for field in model._meta.fields if not field.is_relation)
    return [name for name in columns if name in record.model_fields and name != "id"]


def problem_of(
    term: Term, week: Sequence[scheduler.TimeSlot] | None = None, with_rules: bool = True
) -> scheduler.Problem:
    """`week` stands in for time slots that the term does not have yet."""
    with refusing(NON_FIELD_ERRORS):
        return scheduler.Problem.model_validate(
            {
                **{name: getattr(term, name) for name in plain_fields(Term, scheduler.Problem)},
                "weeks": term.weeks,
                "special_days": term.calendar_days(),
                "time_slots": week or time_slots_of(term),
                "courses": _rows(term.courses.all(), scheduler.Course),
                "teachers": _rows(term.teachers.all(), scheduler.Teacher),
                "rooms": _rooms(term),
                "groups": groups_of(term),
                "lessons": _lessons(term),
                "rules": rules_of(term) if with_rules else (),
            }
        )


def rules_of(term: Term) -> list[scheduler.Rule]:
    return [rule.as_engine_rule() for rule in term.rules.all()]


def time_slots_of(term: Term) -> list[scheduler.TimeSlot]:
    rows = term.timeslots.values(*scheduler.TimeSlot.model_fields)
    return [scheduler.TimeSlot.model_validate(row) for row in rows]


def groups_of(term: Term) -> list[scheduler.Group]:
    parents = _links(Group.objects.filter(term=term), "parents")
    rows = _rows(term.groups.all(), scheduler.Group)
    return [scheduler.Group(**row, parents=parents[row["id"]]) for row in rows]


def tags_of(term: Term) -> list[str]:
    lists = Lesson.objects.filter(term=term).order_by().values_list("tags", flat=True).distinct()
    return sorted({tag for tags in lists for tag in tags})


def _rooms(term: Term) -> list[Row]:
    rows = _rows(term.rooms.all(), scheduler.Room)
    return [row | {"parts": [sorted(map(str, keys)) for keys in row["parts"]]} for row in rows]


def _lessons(term: Term) -> list[Row]:
    lessons = Lesson.objects.filter(term=term).order_by("id")
    links = {name: _links(lessons, name) for name in ("teachers", "groups")}
    links["meetings"], links["room_needs"] = defaultdict(list), defaultdict(list)
    for row in _rows(Meeting.objects.filter(lesson__term=term), scheduler.Meeting, "lesson"):
        links["meetings"][row.pop("lesson")].append(row)
    needs = RoomNeed.objects.filter(lesson__term=term)
    rooms = _links(needs, "rooms")
    for row in _rows(needs, scheduler.RoomNeed, "lesson"):
        row["rooms"] = rooms[row.pop("id")]
        links["room_needs"][row.pop("lesson")].append(row)
    links["cross_listings"] = defaultdict(list)
    listings = CrossListing.objects.filter(lesson__term=term)
    for lesson, group, code in listings.values_list("lesson", "group", "code"):
        links["cross_listings"][str(lesson)].append({"group": str(group), "code": code})
    return [
        {**row, **{name: linked[row["id"]] for name, linked in links.items()}}
        for row in _rows(lessons, scheduler.Lesson, "course")
    ]


def _rows(records: QuerySet[Any], record: type[Record], *references: str) -> list[Row]:
    keys = ("id", *references)
    fields = plain_fields(records.model, record)
    rows = records.values_list(*(Cast(key, CharField()) for key in keys), *fields)
    return [dict(zip((*keys, *fields), row, strict=True)) for row in rows]


def _links(records: QuerySet[Any], relation: str) -> dict[str, Any]:
    links = defaultdict(list)
    for key, other in sorted(records.order_by().values_list("id", relation), key=str):
        if other is not None:
            links[str(key)].append(str(other))
    return links
