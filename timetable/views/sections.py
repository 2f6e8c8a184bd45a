"""The kinds of record in a term, as their pages show them."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from django.db.models import QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils import timezone

from scheduler.ordering import sort_names
from scheduler.slots import PeriodNumbering, day_name
from timetable import models
from timetable.forms import records as forms
from timetable.forms.base import RecordForm
from timetable.forms.lessons import LessonForm
from timetable.forms.rules import RuleForm
from timetable.services.availability import HAVE_AVAILABILITY
from timetable.services.wording import rule_sentences

Rows = Callable[[Sequence[Any]], Iterable[Sequence[Any]]]
NAME_AND_CODE = {"Name": "name", "Code": "code"}


@dataclass(frozen=True)
class Section:
    noun: str
    form: type[RecordForm]
    columns: dict[str, str]  # each heading, and the field that it sorts by
    rows: Rows  # the cells of a page of records
    about: str
    bulk: tuple[str, ...] = ()  # fields that can be set for many at once
    prefetch: tuple[str, ...] = ()

    @property
    def has_availability(self) -> bool:
        return self.slug in HAVE_AVAILABILITY

    @property
    def slug(self) -> str:
        return f"{self.noun}s".replace(" ", "-")

    @property
    def title(self) -> str:
        return f"{self.noun}s".capitalize()

    def records(self, term: models.Term) -> QuerySet[Any]:
        records: QuerySet[Any] = getattr(term, self.slug.replace("-", "")).all()
        return records


def each(cells: Callable[[Any], Sequence[Any]]) -> Rows:
    return lambda records: map(cells, records)


def _names(related: Any) -> str:
    return ", ".join(sort_names(record.name for record in related.all()))


def _get_slot_rows(slots: Sequence[models.TimeSlot]) -> Iterable[list[str]]:
    numbering = slots[0].term.get_period_numbering() if slots else PeriodNumbering()
    for slot in slots:
        clock = [f"{slot.starts_at:%H:%M}", f"{slot.ends_at:%H:%M}"]
        yield [slot.get_label(numbering), *clock, "Break" * slot.is_break]


def _room_cells(room: models.Room) -> list[Any]:
    kind = f"{room.type} (combines {len(room.parts)} rooms)" if room.parts else room.type
    return [room.name, room.code, room.capacity, kind, ", ".join(room.features), room.building]


def _lesson_cells(lesson: models.Lesson) -> list[Any]:
    meetings = " + ".join(map(str, lesson.meetings.all()))
    rooms = " + ".join(map(str, lesson.room_needs.all())) or "No room"
    people = [_names(lesson.teachers), _names(lesson.groups)]
    return [lesson.course.name, lesson.kind, *people, meetings, rooms]


def _special_cells(day: models.SpecialDay) -> list[Any]:
    effect = day.get_kind_display()
    if day.follows_day:
        week = f" of week {day.follows_week}" if day.follows_week else ""
        effect = f"Follows {day_name(day.follows_day, day.term.day_names)}{week}"
    return [day, day.first_day, day.last_day, effect]


def _rule_rows(rules: Sequence[models.Rule]) -> Iterable[list[str]]:
    for rule, sentence in zip(rules, rule_sentences(rules), strict=True):
        unit = rule.as_engine_rule().terms.unit
        cost = "Hard" if rule.weight is None else f"{rule.weight:g} for each {unit}"
        yield [sentence, cost if rule.active else f"Inactive ({cost.lower()})"]


SECTIONS = (
    Section(
        "time slot",
        forms.TimeSlotForm,
        {"Time slot": "day", "Starts": "starts_at", "Ends": "ends_at", "Break": "is_break"},
        _get_slot_rows,
        "The periods of the week. One bell schedule fills in all the days.",
        bulk=("is_break",),
    ),
    Section(
        "course",
        forms.CourseForm,
        NAME_AND_CODE,
        each(lambda course: [course.name, course.code]),
        "The subjects that are taught, such as Calculus.",
    ),
    Section(
        "teacher",
        forms.TeacherForm,
        NAME_AND_CODE,
        each(lambda teacher: [teacher.name, teacher.code]),
        "Who teaches. A load is the periods of the busiest week, beside those that are open.",
    ),
    Section(
        "group",
        forms.GroupForm,
        NAME_AND_CODE | {"Students": "size", "Part of": "", "Split": "split"},
        each(lambda g: [g.name, g.code, g.size, _names(g.parents), g.split]),
        "Students who attend together, and the parts that they split into.",
        bulk=("size", "split"),
        prefetch=("parents",),
    ),
    Section(
        "room",
        forms.RoomForm,
        NAME_AND_CODE
        | {"Seats": "capacity", "Type": "type", "Features": "", "Building": "building"},
        each(_room_cells),
        "Where lessons take place. "
        "A load is the room's even share of the lessons that name it or its type.",
        bulk=("type", "building", "capacity", "features"),
    ),
    Section(
        "lesson",
        LessonForm,
        {
            "Course": "course__name",
            "Kind": "kind",
            "Teachers": "teachers__name",
            "Groups": "groups__name",
            "Periods of each meeting": "",
            "Rooms": "",
        },
        each(_lesson_cells),
        "What must be taught: a course, by whom, to whom and how often.",
        bulk=("kind", "tags", "students"),
        prefetch=("course", "teachers", "groups", "meetings", "room_needs__rooms"),
    ),
    Section(
        "rule",
        RuleForm,
        {"Rule": "kind", "Cost when broken": "weight"},
        _rule_rows,
        "What a timetable must keep, and what it should. Nobody is ever booked twice.",
        bulk=("active", "weight", "weeks"),
    ),
    Section(
        "special day",
        forms.SpecialDayForm,
        {"Name": "name", "From": "first_day", "To": "last_day", "Effect": "kind"},
        each(_special_cells),
        "Holidays, recess weeks, and make-up days that follow another day's timetable.",
    ),
)


def section_or_404(slug: str) -> Section:
    for section in SECTIONS:
        if section.slug == slug:
            return section
    raise Http404


def render_in_term(
    request: HttpRequest, term: models.Term, template: str, **context: Any
) -> HttpResponse:
    """A page with the term's navigation, and times in its zone."""
    latest = term.timetables.values_list("id", flat=True).first()
    context |= {"term": term, "sections": SECTIONS, "latest_timetable": latest}
    with timezone.override(term.time_zone):
        return render(request, template, context)
