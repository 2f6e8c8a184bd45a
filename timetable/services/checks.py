"""What a record must keep beyond its own fields. The engine's own checks do the judging."""

from functools import singledispatch

from django.core.exceptions import NON_FIELD_ERRORS, ValidationError
from django.db.models import Model

from scheduler import limits
from scheduler.basics import InputError
from scheduler.dates import check_special_days
from scheduler.problem.problem import (
    check_meeting_count,
    check_needs,
    check_parts,
    check_rule,
    check_time_zone,
)
from scheduler.problem.records import check_time_slots
from scheduler.problem.students import GroupTree
from scheduler.slots import describe_slots
from scheduler.weeks import week_choices
from timetable.models import Group, Lesson, Meeting, Room, Rule, SpecialDay, Term, TimeSlot
from timetable.services.problems import groups_of, tags_of, time_slots_of
from timetable.services.refusals import refusing
from timetable.services.wording import labels, of_term, rule_sentences


@singledispatch
def check_saved(record: Model) -> None:
    """Refuse a record that was just saved, inside the transaction that can take it back."""


@check_saved.register
def _term(term: Term) -> None:
    with refusing():
        check_time_zone(term.time_zone)
        weeks = term.weeks
    with refusing(NON_FIELD_ERRORS):
        check_special_days(term.starts_on, term.ends_on, term.day_names, term.calendar_days())
    meetings = Meeting.objects.filter(lesson__term=term).order_by()
    for text in meetings.values_list("weeks", flat=True).distinct():
        user = meetings.filter(weeks=text)[0].lesson
        with refusing("ends_on", f"{user} runs in weeks {text}. "):
            week_choices(text, weeks)
    for text in term.rules.order_by().values_list("weeks", flat=True).distinct():
        with refusing("ends_on", f"A rule applies in weeks {text}. "):
            week_choices(text, weeks)


@check_saved.register
def _special_day(day: SpecialDay) -> None:
    with refusing():
        day.as_engine_day()
    if day.term.specialdays.count() > limits.SPECIAL_DAYS:
        raise ValidationError(f"A term has at most {limits.SPECIAL_DAYS} special days.")
    check_calendar(day.term)


def check_calendar(term: Term) -> None:
    """After a change to its special days. A recess takes weeks that lessons may name."""
    try:
        check_saved(term)
    except ValidationError as error:
        advice = " Move the term's end first." if "ends_on" in error.message_dict else ""
        raise ValidationError(error.messages[0] + advice) from error


@check_saved.register
def _time_slot(slot: TimeSlot) -> None:
    check_week(slot.term)


def check_week(term: Term) -> None:
    with refusing(NON_FIELD_ERRORS):
        time_slots = time_slots_of(term)
        check_time_slots(time_slots, term.first_period_number)
    slots = {(slot.day, slot.period) for slot in time_slots}
    for rule in term.rules.filter(parameters__has_key="slots"):
        if lost := set(rule.as_engine_rule().slots) - slots:
            sentence = rule_sentences([rule])[0]
            description = describe_slots(lost, term.day_names, term.get_period_numbering())
            raise ValidationError(f"{description} must stay, for this rule: {sentence}")


@check_saved.register
def _group(group: Group) -> None:
    with refusing("parents"):
        GroupTree(groups_of(group.term))


@check_saved.register
def _room(room: Room) -> None:
    if room.term.rooms.count() > limits.ROOMS:
        raise ValidationError(f"A term holds at most {limits.ROOMS:,} rooms.")
    parts = dict(room.term.rooms.values_list("id", "parts"))
    rooms, combined = set(map(str, parts)), {str(key) for key, own in parts.items() if own}
    with refusing("parts"):
        for own in filter(None, parts.values()):
            check_parts([list(map(str, keys)) for keys in own], rooms, combined)
    for lesson in Lesson.objects.filter(room_needs__rooms=room) if room.parts else ():
        with refusing("parts", f"{lesson} names this room. "):
            _check_needs(lesson)


def _check_needs(lesson: Lesson) -> None:
    named = [need.rooms.all() for need in lesson.room_needs.prefetch_related("rooms")]
    combined = {str(room.pk) for rooms in named for room in rooms if room.parts}
    check_needs([[str(room.pk) for room in rooms] for rooms in named], combined)


@check_saved.register
def _lesson(lesson: Lesson) -> None:
    meetings = list(lesson.meetings.all())
    if not 1 <= len(meetings) <= limits.MEETINGS_OF_A_LESSON:
        message = f"A lesson has from 1 to {limits.MEETINGS_OF_A_LESSON} meetings."
        raise ValidationError({"meetings": message})
    if lesson.room_needs.count() > limits.ROOMS_OF_A_LESSON:
        message = f"A lesson takes at most {limits.ROOMS_OF_A_LESSON} rooms."
        raise ValidationError({"room_needs": message})
    with refusing("room_needs"):
        _check_needs(lesson)
    for number, meeting in enumerate(meetings, 1):
        with refusing("meetings", f"Meeting {number}: "):
            week_choices(meeting.weeks, lesson.term.weeks)
    with refusing("meetings"):
        check_meeting_count(Meeting.objects.filter(lesson__term=lesson.term).count())


@check_saved.register
def _rule(rule: Rule) -> None:
    term = rule.term
    with refusing():
        stated = rule.as_engine_rule()
        if not all(type(key) is int and key < 2**63 for key in rule.rooms):
            raise InputError("Name rooms by their ids, as numbers.", "parameters", "rooms")
        named = {rule.covers: [*rule.only, *rule.exempt]}
        named["rooms"] = [*named.get("rooms", ()), *rule.rooms]
        ids = {
            covers: set(map(str, labels(covers, pk__in=keys, **of_term(covers, term))))
            for covers, keys in named.items()
        }
        check_rule(stated, ids, set(term.timeslots.values_list("day", "period")), term.weeks)
    for field, tag in {"tag": rule.tag, **stated.parameters}.items():
        if field.endswith("tag") and tag and tag not in tags_of(term):
            field = field if field == "tag" else "parameters"
            raise ValidationError({field: f"No lesson has the tag “{tag}”."})
