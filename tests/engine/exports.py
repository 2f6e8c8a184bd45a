"""Helpers for the tests of the aSc and Untis readers."""

from scheduler import score
from scheduler.editing.source_placements import resolve_source_placements
from tests.paths import FILES


def load_gpu_sample():
    return {path.name: path.read_bytes() for path in sorted(FILES.glob("untis/GPU*"))}


def list_meetings(source):
    """(course name, duration, weeks, day, period) of each meeting; day and period 0 if unplaced."""
    slots = {item.meeting: (item.day, item.period) for item in source.placements}
    names = {course.id: course.name for course in source.problem.courses}
    return [
        (names[lesson.course], meeting.duration, meeting.weeks, *slots.get(meeting.id, (0, 0)))
        for lesson in source.problem.lessons
        for meeting in lesson.meetings
    ]


def list_conflicts(source):
    kept, conflicts = resolve_source_placements(source.problem, source.placements)
    assert score(source.problem, kept).hard == 0
    return [conflict.reason for conflict in conflicts]


def list_rules(source, kind):
    rules = (rule for rule in source.problem.rules if rule.kind == kind and rule.only)
    return [(rule.only, rule.weight, rule.parameters) for rule in rules]


def strip_notes(source):
    return source._replace(problem=source.problem.model_dump(exclude={"notes"}))
