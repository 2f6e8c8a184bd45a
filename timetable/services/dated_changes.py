"""Cancelling or moving one occurrence, or giving it another room or a substitute."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any, NamedTuple

from django.core.exceptions import ValidationError
from django.db import transaction

from timetable.models import DatedChange, Term
from timetable.services.occurrences import Occurrence
from timetable.services.refusals import Conflict
from timetable.services.semester import Semester, semester_of
from timetable.services.snapshots import lock, restamp
from timetable.services.vacancies import clashes
from timetable.services.versions import check_unchanged, version

DIFFERENCES = ("new_date", "new_period", "rooms", "teachers")


class Rechecked(NamedTuple):
    change: DatedChange
    occurrence: Occurrence | None  # None: it has lost its meeting, and has no effect
    trouble: str


def recheck(semester: Semester, change: DatedChange) -> Rechecked:
    try:
        occurrence = semester.changed(change)
    except ValidationError as error:
        return Rechecked(change, None, f"It has lost its meeting. {error.messages[0]}")
    clashing = " ".join(clashes(semester, occurrence)) if occurrence.is_held else ""
    return Rechecked(change, occurrence, clashing and f"It clashes. {clashing}")


def troubles(semester: Semester) -> list[Rechecked]:
    return [own for change in semester.changes if (own := recheck(semester, change)).trouble]


@transaction.atomic
def save_change(
    change: DatedChange, values: Mapping[str, Any], seen: str | None = None
) -> DatedChange:
    term = values.get("term") or change.term
    semester = _locked(term)
    if change.pk:
        check_unchanged(seen, version(change))
        change.refresh_from_db()
        for name in ("term", "meeting", "date"):
            if values.get(name, getattr(change, name)) != getattr(change, name):
                raise ValidationError({name: "A change stays with its occurrence. Make another."})
    for name, value in values.items():
        setattr(change, name, value)
    change.full_clean(exclude=["label"])
    _check_fields(semester, change)
    others = [own for own in semester.changes if own.pk != change.pk]
    after = replace(semester, changes=[*others, change])
    occurrence = after.changed(change)
    if occurrence.is_held and (found := " ".join(clashes(after, occurrence))):
        raise Conflict(found)
    index = semester.nearest_edition(change.date).schedule.index
    change.label = index.labels["meetings"][str(change.meeting)]
    change.save()
    restamp(term.pk)
    return change


def _check_fields(semester: Semester, change: DatedChange) -> None:
    term, differs = semester.term, any(getattr(change, name) is not None for name in DIFFERENCES)
    if change.is_cancelled and differs:
        raise ValidationError({"is_cancelled": "What is cancelled can have no other change."})
    if not (change.is_cancelled or differs or change.note):
        raise ValidationError("Nothing is different. Cancel it, change something, or add a note.")
    if change.new_date and not term.starts_on <= change.new_date <= term.ends_on:
        raise ValidationError(
            {"new_date": f"The term runs from {term.starts_on} to {term.ends_on}."}
        )
    for noun in ("teacher", "room"):
        keys = getattr(change, f"{noun}s") or []
        if unknown := [key for key in keys if key not in semester.names[noun]]:
            raise ValidationError({f"{noun}s": f"The term has no {noun} {unknown[0]}."})
        if len(set(keys)) < len(keys):
            raise ValidationError({f"{noun}s": f"A {noun} is named twice."})
    for room in term.rooms.filter(pk__in=change.rooms or ()):
        if any(set(choices).isdisjoint(change.rooms or ()) for choices in room.parts):
            raise ValidationError({"rooms": f"{room} is a combined room. Name its parts too."})


@transaction.atomic
def delete_change(change: DatedChange) -> None:
    """The occurrence goes back to how it is published, unless its place has been taken."""
    semester = _locked(change.term)
    after = replace(semester, changes=[own for own in semester.changes if own.pk != change.pk])
    restored = after.published(change.meeting, change.date)
    if restored and restored.is_held and (found := " ".join(clashes(after, restored))):
        raise Conflict(f"It cannot go back. {found}")
    DatedChange.objects.filter(pk=change.pk).delete()
    restamp(change.term_id)


def _locked(term: Term) -> Semester:
    lock(term.pk)
    return semester_of(Term.objects.get(pk=term.pk))
