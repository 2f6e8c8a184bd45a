"""Saving and deleting what an admin enters. Each call is all or nothing."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, TypeVar

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Model

from scheduler import standard_rules
from scheduler.basics import listing
from scheduler.rules.home_rooms import is_unedited_home_room
from timetable.models import (
    Course,
    CrossListing,
    Group,
    Lesson,
    Meeting,
    Room,
    RoomNeed,
    Rule,
    Teacher,
    Term,
    TermRecord,
    TimeSlot,
)
from timetable.services.checks import check_saved, check_week
from timetable.services.refusals import Conflict
from timetable.services.snapshots import lock_to_change
from timetable.services.storing import store_rules
from timetable.services.versions import check_unchanged, version
from timetable.services.wording import labels, rule_sentences

Saved = TypeVar("Saved", bound=Term | TermRecord)
Values = Mapping[str, Any]
USES_SHOWN = 8
USED_THROUGH: dict[type[Model], str] = {  # a lesson's fields
    Course: "course",
    Teacher: "teachers",
    Group: "groups",
    Room: "room_needs__rooms",
}


@transaction.atomic
def save(record: Saved, values: Values, seen: str | None = None) -> Saved:
    """Create or change a record. A lesson's values may hold its rows, such as `meetings`.

    `seen` is the version that the values were made from. If it is out of date, nothing is saved.
    """
    values, is_new = dict(values), record.pk is None
    term = _term_of(record, values)
    lock_to_change(term.pk, only_rules=isinstance(record, Rule))
    if not is_new:
        check_unchanged(seen, version(record))
        record.refresh_from_db()  # or the fields that are not given could undo another's change
    meetings, needs = values.pop("meetings", None), values.pop("room_needs", None)
    listings = values.pop("cross_listings", None)
    _write(record, values, term)
    if isinstance(record, Lesson):
        _write_cross_listings(record, listings)
        if meetings is not None or is_new:
            _write_meetings(record, [{}] if meetings is None else meetings)
        if needs is not None:
            record.room_needs.all().delete()
            for need in needs:
                _write(RoomNeed(lesson=record), need, term)
    if isinstance(record, Term) and is_new:
        store_rules(record, standard_rules(), {})
    check_saved(type(record)._default_manager.get(pk=record.pk))
    return record


def _term_of(record: Term | TermRecord, values: Values) -> Term:
    if isinstance(record, Term):
        return record
    term: Term = values.get("term") or record.term
    if record.pk and term.pk != record.term_id:
        raise ValidationError({"term": "A record cannot move to another term."})
    return term


def _write(record: Model, values: Values, term: Term) -> None:
    relations = {field.name for field in record._meta.many_to_many} & set(values)
    for name, value in values.items():
        for other in value if name in relations else [value]:
            if isinstance(other, TermRecord) and other.term_id != term.pk:
                raise ValidationError({name: f"{other} belongs to another term."})
        if name not in relations:
            setattr(record, name, value)
    record.full_clean()
    record.save()
    for name in relations:
        getattr(record, name).set(values[name])


def _write_cross_listings(lesson: Lesson, listings: Sequence[Values] | None) -> None:
    """With None, only those of groups that have left the lesson are removed."""
    groups = set(lesson.groups.all())
    lesson.cross_listings.exclude(group__in=groups if listings is None else ()).delete()
    for values in listings or ():
        if values.get("group") not in groups:
            raise ValidationError({"cross_listings": "Only a group of the lesson can have a code."})
        _write(CrossListing(lesson=lesson), values, lesson.term)


def _write_meetings(lesson: Lesson, meetings: Sequence[Values]) -> None:
    """Meetings keep their keys: those named by `id`, and then the others in order."""
    stored = Meeting.objects.filter(lesson=lesson).in_bulk()
    named = {}
    for key in (values["id"] for values in meetings if values.get("id") is not None):
        if key not in stored:
            raise ValidationError({"meetings": f"Meeting {key} is repeated, or not this lesson's."})
        named[key] = stored.pop(key)
    spare = iter(stored.values())
    for values in meetings:
        meeting = named.get(values.get("id")) or next(spare, None) or Meeting(lesson=lesson)
        given = {name: value for name, value in values.items() if name != "id"}
        defaults = {} if values.get("id") else {"duration": 1, "weeks": "all"}
        _write(meeting, defaults | given, lesson.term)
    removed = {meeting.pk for meeting in spare}
    if rules := _rules_naming(lesson.term, "meetings", removed):
        uses = listing(_quoted(rules), USES_SHOWN)
        raise ValidationError({"meetings": f"A meeting that would go is used by {uses}."})
    Meeting.objects.filter(pk__in=removed).delete()


@transaction.atomic
def apply_bell_schedule(term: Term, days: Iterable[int], periods: Sequence[Values]) -> None:
    """Give each of these days the same periods, in place of those that it has."""
    lock_to_change(term.pk)
    days = set(days)
    term.timeslots.filter(day__in=days).delete()
    TimeSlot.objects.bulk_create(
        TimeSlot(term=term, day=day, period=number, **period)
        for day in sorted(days)
        for number, period in enumerate(periods, 1)
    )
    check_week(term)


def why_in_use(record: Term | TermRecord) -> str:
    """What keeps a record from being deleted; empty if nothing does."""
    if isinstance(record, Term):
        return ""
    uses = []
    if field := USED_THROUGH.get(type(record)):
        uses += [f"the lesson {label}" for label in labels("lessons", **{field: record}).values()]
    if isinstance(record, Group):
        uses += [f"the subgroup {part}" for part in record.parts.all()]
    if isinstance(record, Room):
        wholes = (r for r in record.term.rooms.all() if any(record.pk in keys for keys in r.parts))
        uses += [f"the combined room {room}" for room in wholes]
    if isinstance(record, Teacher | Room):
        keys = record.term.datedchanges.values_list("date", f"{record._meta.model_name}s")
        uses += [f"a change on {day}" for day, own in keys if record.pk in (own or ())]
    uses += _quoted([rule for rule in _rules_using(record) if not _is_dispensable(rule)])
    return f"{record} is used by {listing(uses, USES_SHOWN)}." if uses else ""


def _is_dispensable(rule: Rule) -> bool:
    """A home room that a preset chose is deleted with its group or room."""
    return rule.kind == "home_room" and is_unedited_home_room(rule.as_engine_rule())


def _rules_using(record: TermRecord) -> list[Rule]:
    if isinstance(record, TimeSlot):
        naming = record.term.rules.filter(parameters__has_key="slots")
        return [r for r in naming if (record.day, record.period) in r.as_engine_rule().slots]
    rules = _rules_naming(record.term, f"{record._meta.model_name}s", {record.pk})
    if isinstance(record, Lesson):
        rules += _rules_naming(record.term, "meetings", {own.pk for own in record.meetings.all()})
    if isinstance(record, Room):
        naming = record.term.rules.filter(parameters__has_key="rooms")
        rules += [rule for rule in naming if record.pk in rule.rooms]
    return rules


def _rules_naming(term: Term, covers: str, keys: set[int]) -> list[Rule]:
    rules = term.rules.filter(covers=covers) if keys else ()
    return [rule for rule in rules if not keys.isdisjoint(rule.only + rule.exempt)]


def _quoted(rules: Sequence[Rule]) -> list[str]:
    return [f"the rule “{text[:-1]}”" for text in rule_sentences(rules)]


@transaction.atomic
def delete(record: Term | TermRecord) -> None:
    """Delete a record that nothing uses. A term takes all that it owns with it."""
    lock_to_change(_term_of(record, {}).pk, only_rules=isinstance(record, Rule))
    if reason := why_in_use(record):
        raise Conflict(reason)
    if isinstance(record, Group | Room):
        Rule.objects.filter(pk__in=[rule.pk for rule in _rules_using(record)]).delete()
    record.delete()
