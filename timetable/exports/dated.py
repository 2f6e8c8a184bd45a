"""Dated occurrences as JSON, as CSV and as an iCalendar feed."""

import re
from collections.abc import Iterable, Sequence
from datetime import date, datetime, time, timedelta
from functools import lru_cache
from typing import Any
from zoneinfo import ZoneInfo

from django.core.exceptions import ValidationError
from django.http import HttpResponse
from icalendar import Calendar, Event, Timezone, vDuration, vText

from scheduler import limits
from scheduler.formats.table import write_csv
from timetable.services.exporting import attachment
from timetable.services.occurrences import Occurrence
from timetable.services.schedules import Mention, ScheduledMeeting, Selection
from timetable.services.semester import Semester

MEDIA_TYPES = {"ics": "text/calendar", "csv": "text/csv"}
COLUMNS = "date starts ends course kind teachers groups rooms week status note id".split()
REFRESH = timedelta(hours=1)


def as_json(occurrence: Occurrence, zone: ZoneInfo) -> dict[str, Any]:
    own, day = occurrence.meeting, occurrence.date
    return {
        "id": occurrence.id,
        "starts_at": _moment(day, own.starts_at, zone),
        "ends_at": _moment(day, own.ends_at, zone),
        "date": day,
        "week": occurrence.week,
        **_every_week(own),
        "status": occurrence.status,
        "published_on": occurrence.published_on,
        "note": occurrence.note,
    }


@lru_cache(maxsize=2**14)
def _moment(day: date, clock: time, zone: ZoneInfo) -> str:
    return datetime.combine(day, clock, zone).isoformat()


@lru_cache(maxsize=2**10)
def _every_week(own: ScheduledMeeting) -> dict[str, Any]:
    names = ("period", "period_number", "duration", "meeting", "lesson", "kind")
    plain = {name: getattr(own, name) for name in names}
    lists = {name: getattr(own, name) for name in ("teachers", "groups", "rooms")}
    named = {name: [mention._asdict() for mention in mentions] for name, mentions in lists.items()}
    return plain | {"course": own.course._asdict()} | named


def dated_file(
    semester: Semester,
    extension: str,
    selection: Selection,
    first: date = date.min,
    last: date = date.max,
) -> HttpResponse:
    names = [semester.name(noun, key) or "" for noun, key in selection.subjects.items()]
    title = " · ".join([*names, semester.term.name])
    occurrences = semester.expand(selection, first, last)
    content = _feed(semester, title, occurrences) if extension == "ics" else _table(occurrences)
    return attachment(title, extension, content, MEDIA_TYPES[extension])


def _table(occurrences: Iterable[Occurrence]) -> str:
    def line(occurrence: Occurrence) -> list[object]:
        own = occurrence.meeting
        when = [occurrence.date, *(t.isoformat("minutes") for t in (own.starts_at, own.ends_at))]
        who = [_names(mentions, "; ") for mentions in (own.teachers, own.groups, own.rooms)]
        state = [occurrence.week, occurrence.status, occurrence.note, occurrence.id]
        return [*when, own.course.name, own.kind, *who, *state]

    return write_csv(COLUMNS, map(line, occurrences))


def _feed(semester: Semester, title: str, occurrences: Sequence[Occurrence]) -> str:
    """An event for each occurrence, so that no reader has a rule of recurrence to misread."""
    if len(occurrences) > limits.CALENDAR_EVENTS:
        raise ValidationError(
            f"A calendar holds at most {limits.CALENDAR_EVENTS:,} events. "
            "Choose a teacher, a group or a room."
        )
    term, calendar = semester.term, Calendar()
    heading = {"version": "2.0", "prodid": "-//Termweave//EN", "x-wr-timezone": term.time_zone}
    for name, text in (heading | {"name": title, "x-wr-calname": title}).items():
        calendar.add(name, _text(text))
    calendar.add("refresh-interval", vDuration(REFRESH), {"VALUE": "DURATION"})
    calendar.add_component(_time_zone(term.time_zone, term.starts_on.year))
    for occurrence in occurrences:
        own, event = occurrence.meeting, Event()
        about = [_names(own.teachers), _names(own.groups), occurrence.note]
        texts = {
            "uid": f"{occurrence.id}@{term.uid}.termweave",
            "summary": own.title,
            "location": _names(own.rooms),
            "description": "\n".join(filter(None, about)),
        }
        event.update({name: _text(text) for name, text in texts.items() if text})
        event.add("dtstamp", occurrence.stamp)
        event.add("dtstart", occurrence.start.replace(tzinfo=semester.zone))
        event.add("dtend", occurrence.end.replace(tzinfo=semester.zone))
        calendar.add_component(event)
    return str(calendar.to_ical().decode())


@lru_cache(maxsize=16)
def _time_zone(name: str, year: int) -> Timezone:
    return Timezone.from_tzinfo(ZoneInfo(name), name, date(year - 1, 1, 1), date(year + 3, 1, 1))


def _text(text: str) -> vText:
    """The format has no way to write a control character but a line break."""
    return vText(re.sub(r"[\x00-\x09\x0b-\x1f\x7f]", " ", text))


def _names(mentions: Iterable[Mention], joint: str = ", ") -> str:
    return joint.join([own.name for own in mentions])
