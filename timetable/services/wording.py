"""Stored records in plain words."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from scheduler.problem.index import lesson_label, meeting_label
from scheduler.rules import Wording
from timetable.models import Course, Group, Lesson, Meeting, Named, Room, Rule, Teacher, Term

NAMED: dict[str, type[Named]] = {
    "courses": Course,
    "teachers": Teacher,
    "groups": Group,
    "rooms": Room,
}


def labels(covers: str, **filters: Any) -> dict[int, str]:
    """What to call the teachers, lessons and so on that pass the filters, by their keys."""
    if covers in NAMED:
        return {row.pk: str(row) for row in NAMED[covers]._default_manager.filter(**filters)}
    if covers == "meetings":
        return _meeting_labels(**filters)
    lessons, groups = Lesson.objects.filter(**filters), defaultdict(list)
    links = Lesson.groups.through.objects.filter(lesson__in=lessons)
    for key, name in links.values_list("lesson", "group__name"):
        groups[key].append(name)
    rows = lessons.values_list("id", "course__name", "kind")
    return {key: lesson_label(course, kind, groups[key]) for key, course, kind in rows}


def _meeting_labels(**filters: Any) -> dict[int, str]:
    chosen = Meeting.objects.filter(**filters)
    lessons = labels("lessons", pk__in=chosen.values("lesson"))
    siblings = defaultdict(list)
    rows = Meeting.objects.filter(lesson__in=chosen.values("lesson")).values_list("id", "lesson")
    for key, lesson in rows:
        siblings[lesson].append(key)
    wanted = set(chosen.values_list("id", flat=True))
    return {
        key: meeting_label(label, place, len(siblings[lesson]))
        for lesson, label in lessons.items()
        for place, key in enumerate(siblings[lesson], 1)
        if key in wanted
    }


def of_term(covers: str, term: Term) -> dict[str, Term]:
    """The filter for a term's teachers, meetings and so on."""
    return {"lesson__term" if covers == "meetings" else "term": term}


def rule_sentences(rules: Sequence[Rule]) -> list[str]:
    named: dict[str, set[int]] = defaultdict(set)
    for rule in rules:
        named[rule.covers].update(rule.only, rule.exempt)
        named["rooms"].update(rule.rooms)
    known = {
        covers: {str(key): label for key, label in labels(covers, pk__in=keys).items()}
        for covers, keys in named.items()
    }
    terms = Term.objects.filter(pk__in={rule.term_id for rule in rules})
    words = {
        term.pk: Wording(known, term.day_names, term.get_period_numbering())
        for term in terms.prefetch_related("timeslots")
    }
    return [rule.as_engine_rule().sentence(words[rule.term_id]) for rule in rules]
