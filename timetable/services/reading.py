"""Finding the published semester that a reader asks for."""

from django.core.exceptions import ValidationError
from django.db.models import QuerySet

from timetable.models import Publication, Term
from timetable.services.schedules import Selection
from timetable.services.semester import Semester, semester_of


def published_terms() -> QuerySet[Term]:
    return Term.objects.filter(pk__in=Publication.objects.values("term"))


def semester_for(term_id: int | None, selection: Selection) -> Semester:
    """Of a term; or else of the one that a selected teacher, group or room belongs to."""
    given = selection.subjects if term_id is None else {"term": term_id}
    if not given:
        raise ValidationError("Give a term, a teacher, a group or a room.")
    noun, key = next(iter(given.items()))
    terms = Term.objects.filter(**{"pk" if noun == "term" else f"{noun}s": key}).order_by()
    if not terms:
        raise ValidationError({noun: f"There is no {noun} {key}."})
    semester = semester_of(terms[0])
    for noun, key in selection.subjects.items():
        # One that is entered, but not yet published, has an empty schedule.
        entered = getattr(semester.term, f"{noun}s").filter(pk=key)
        if not (semester.name(noun, key) or entered.exists()):
            raise ValidationError({noun: f"The term has no {noun} {key}."})
    return semester
