"""Stored lessons that lack a teacher, a room or a group."""

from django.db.models import QuerySet

from scheduler.problem.completeness import find_incomplete_lessons
from timetable.models import Lesson, Meeting, Snapshot, Term, Timetable
from timetable.services.recent import Recent
from timetable.services.snapshots import thaw

RELATIONS = {"teacher": "teachers", "room": "room_needs", "group": "groups"}

_unstaffed_counts = Recent[int](1024)  # by the digest of a basis


def filter_incomplete_lessons(term: Term, missing: str) -> QuerySet[Lesson]:
    """The query for one field of `find_incomplete_lessons`. `missing` is a key of RELATIONS."""
    if missing == "room" and not term.rooms.exists():
        return term.lessons.none()
    active = Meeting.objects.filter(lesson__term=term, active=True).values("lesson")
    return term.lessons.filter(pk__in=active, **{RELATIONS[missing]: None})


def count_incomplete_lessons(term: Term) -> dict[str, int]:
    return {missing: filter_incomplete_lessons(term, missing).count() for missing in RELATIONS}


def count_unstaffed_lessons(timetable: Timetable) -> int:
    """In the timetable's own snapshot, which later changes to the term do not alter."""
    key = timetable.snapshot_id
    return _unstaffed_counts.get(
        Snapshot.objects.values_list("basis__digest", flat=True).get(pk=key),
        lambda: len(find_incomplete_lessons(thaw(key).problem).without_teacher),
    )
