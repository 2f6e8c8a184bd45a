"""Searching a term's records by what people know them by."""

import re
from typing import Any

from django.db.models import Q, QuerySet

from scheduler.basics import folded
from scheduler.rules import KINDS
from timetable.models import Lesson, Meeting, Rule, Term
from timetable.services.ordering import get_sorted_keys
from timetable.services.wording import NAMED, labels

MOST_WORDS = 8
MOST_CHOICES = 20


def matching(records: QuerySet[Any], term: Term, query: str) -> QuerySet[Any]:
    """Those in which each word of the query is found, in any letter case."""
    for word in query.split()[:MOST_WORDS]:
        records = records.filter(_finds(records.model, term, word))
    return records


def _finds(model: Any, term: Term, word: str) -> Q:
    def any_of(*fields: str) -> Q:
        # SQLite's own search knows the case of English letters only.
        return Q(*((f"{name}__iregex", re.escape(word)) for name in fields), _connector=Q.OR)

    def named(covers: str) -> QuerySet[Any]:
        return matching(NAMED[covers]._default_manager.filter(term=term), term, word).values("id")

    if model is Lesson:
        finds = any_of("kind", "code") | Q(course__in=named("courses"))
        for covers in ("teachers", "groups"):
            links = getattr(Lesson, covers).through.objects
            finds |= Q(
                pk__in=links.filter(**{f"{covers[:-1]}__in": named(covers)}).values("lesson")
            )
        return finds
    if model is Meeting:
        return Q(lesson__in=matching(term.lessons.all(), term, word).values("id"))
    if model is Rule:
        kinds = [name for name, kind in KINDS.items() if folded(word) in folded(kind.title)]
        return Q(kind__in=kinds) | any_of("covers", "tag") | Q(pk__in=_rules_naming(term, word))
    fields = {field.name for field in model._meta.fields}
    return any_of(*fields & {"name", "code", "type", "building", "split"})


def _rules_naming(term: Term, word: str) -> list[int]:
    rules = list(term.rules.values_list("id", "covers", "only", "exempt"))
    found = {
        covers: set(matching(of_kind(term, covers), term, word).values_list("id", flat=True))
        for covers in {covers for _, covers, only, exempt in rules if only or exempt}
    }
    return [
        key
        for key, covers, *lists in rules
        if any(own and not found[covers].isdisjoint(own) for own in lists)
    ]


def of_kind(term: Term, covers: str) -> QuerySet[Any]:
    records: QuerySet[Any] = (
        Meeting.objects.filter(lesson__term=term)
        if covers == "meetings"
        else getattr(term, covers).all()
    )
    return records


def choices(term: Term, covers: str, query: str) -> list[tuple[int, str]]:
    """The first few to pick from. What is named exactly comes first, however many match."""
    found = matching(of_kind(term, covers), term, query)
    keys = get_sorted_keys(found)[:MOST_CHOICES]
    if covers in NAMED and query:
        whole = f"^{re.escape(query)}$"
        exact = found.filter(Q(name__iregex=whole) | Q(code__iregex=whole))
        keys = list(dict.fromkeys([*get_sorted_keys(exact), *keys]))
    names = labels(covers, pk__in=keys)
    return [(key, names[key]) for key in keys[:MOST_CHOICES]]
