"""Changes to several records at once. Each call is all or nothing."""

from collections.abc import Sequence
from itertools import product
from typing import Any

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import QuerySet

from scheduler.basics import folded
from timetable.models import CrossListing, Group, Lesson, RoomNeed, Term, TermRecord
from timetable.services import records, snapshots
from timetable.services.refusals import Conflict
from timetable.services.wording import NAMED

MOST_PARTS = 50


@transaction.atomic
def change_all(chosen: Sequence[TermRecord], values: dict[str, Any]) -> None:
    for record in chosen:
        try:
            records.save(record, values)
        except ValidationError as error:
            raise ValidationError(f"{record}: {' '.join(error.messages)}") from error


@transaction.atomic
def set_lesson_links(
    term: Term, lessons: QuerySet[Lesson], relation: str, keys: Sequence[int]
) -> int:
    """Replace the `teachers` or `groups` of the lessons, and return the lesson count.

    `lessons` is evaluated under the term's lock, so its filter still holds when they are written.
    """
    snapshots.lock_to_change(term.pk)
    if not keys:
        raise ValidationError(f"Pick one or more {relation}.")
    _check_keys(term, relation, keys)
    lesson_keys = list(lessons.values_list("id", flat=True))
    descriptor = getattr(Lesson, relation)
    descriptor.through.objects.filter(lesson__in=lesson_keys).delete()
    _create_links(descriptor, lesson_keys, keys)
    if relation == "groups":
        CrossListing.objects.filter(lesson__in=lesson_keys).exclude(group__in=keys).delete()
    return len(lesson_keys)


@transaction.atomic
def set_room_need(
    term: Term, lessons: QuerySet[Lesson], room_type: str, room_keys: Sequence[int]
) -> int:
    """Replace the room needs of the lessons with one need each, and return the lesson count."""
    snapshots.lock_to_change(term.pk)
    _check_keys(term, "rooms", room_keys)
    lesson_keys = list(lessons.values_list("id", flat=True))
    RoomNeed.objects.filter(lesson__in=lesson_keys).delete()
    needs = RoomNeed.objects.bulk_create(
        RoomNeed(lesson_id=key, type=room_type) for key in lesson_keys
    )
    _create_links(RoomNeed.rooms, [need.pk for need in needs], room_keys)
    return len(lesson_keys)


def _check_keys(term: Term, covers: str, keys: Sequence[int]) -> None:
    if NAMED[covers]._default_manager.filter(term=term, pk__in=keys).count() != len(keys):
        raise ValidationError(f"One of the picked {covers} is no longer in this term.")


def _create_links(descriptor: Any, source_keys: Sequence[int], target_keys: Sequence[int]) -> None:
    source, target = descriptor.field.m2m_column_name(), descriptor.field.m2m_reverse_name()
    descriptor.through.objects.bulk_create(
        descriptor.through(**{source: source_key, target: target_key})
        for source_key, target_key in product(source_keys, target_keys)
    )


@transaction.atomic
def delete_all(chosen: Sequence[TermRecord]) -> None:
    """One of them may be all that uses another, so those that are refused get another turn."""
    while chosen:
        refused = {}
        for record in chosen:
            try:
                records.delete(record)
            except Conflict as conflict:
                refused[record] = conflict
        if len(refused) == len(chosen):
            raise refused[chosen[0]]
        chosen = list(refused)


@transaction.atomic
def split_group(group: Group, split: str, parts: Sequence[str]) -> list[Group]:
    """Make subgroups that are named after the group, and share its students evenly."""
    snapshots.lock_to_change(group.term_id)
    if not 2 <= len(set(parts)) == len(parts) <= MOST_PARTS:
        raise ValidationError({"parts": f"Give from 2 to {MOST_PARTS} different parts."})
    if any(folded(own.split) == folded(split) for own in group.parts.all()):
        raise ValidationError({"split": f"{group} is split in this way already."})
    made = []
    for place, part in enumerate(parts):
        size = None if group.size is None else len(range(place, group.size, len(parts)))
        values = {"name": f"{group} {part}", "size": size, "split": split, "parents": [group]}
        try:
            made.append(records.save(Group(term=group.term), values))
        except ValidationError as error:
            raise ValidationError({"parts": f"{values['name']}: {error.messages[0]}"}) from error
    return made
