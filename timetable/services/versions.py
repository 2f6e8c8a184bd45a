"""Telling whether a record has changed since somebody read it."""

import hashlib
from typing import Any

from django.db.models import Model, QuerySet

from timetable.models import CrossListing, Lesson, Meeting, RoomNeed
from timetable.services.refusals import Conflict


def digest(content: object) -> str:
    return hashlib.sha256(repr(content).encode()).hexdigest()[:16]


def version(record: Model) -> str:
    """From what is stored, so that it notices a change by any means, an import too."""
    content = _content(type(record)._default_manager.filter(pk=record.pk))
    if not content[0]:
        raise Conflict("Somebody else has deleted this in the meantime.")
    if isinstance(record, Lesson):
        content += _content(Meeting.objects.filter(lesson=record))
        content += _content(RoomNeed.objects.filter(lesson=record))
        content += _content(CrossListing.objects.filter(lesson=record))
    return digest(content)


def _content(records: QuerySet[Any]) -> list[list[Any]]:
    relations = (field.name for field in records.model._meta.many_to_many)
    links = (records.order_by("id", f"{name}__id").values_list("id", name) for name in relations)
    fields = (field.attname for field in records.model._meta.fields if field.editable)
    return [list(records.order_by("id").values_list(*fields)), *map(list, links)]


def check_unchanged(seen: str | None, current: str) -> None:
    if seen is not None and seen != current:
        raise Conflict("Somebody else has changed this since you opened it, so nothing was saved.")
