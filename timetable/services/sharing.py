"""Links that show a published schedule without a login."""

from django.core.exceptions import ValidationError

from scheduler.formats.printing.pages import classes
from timetable.models import Share, Term
from timetable.services.semester import semester_of


def share(term: Term, noun: str, subject: int) -> Share:
    """A subject has one link. Revoke it to get another."""
    if semester_of(term).name(noun, subject) is None:
        raise ValidationError({"subject": f"Nothing is published for {noun} {subject}."})
    return term.shares.get_or_create(noun=noun, subject=subject)[0]


def share_all(term: Term, noun: str) -> None:
    """Of groups, those that have a page in print."""
    semester = semester_of(term)
    keys = list(semester.subjects(noun))
    if noun == "group" and keys:
        keys = list(map(int, classes(semester.editions[0].schedule.index)))
    links = (Share(term=term, noun=noun, subject=key) for key in keys)
    Share.objects.bulk_create(links, ignore_conflicts=True)
