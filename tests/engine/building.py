"""Short ways to write small problems and timetables."""

from scheduler import Lesson, Placement, Problem, plain_week, score


def lesson(course, **fields):
    return Lesson(id=fields.pop("id", course), course=course, **fields)


def problem(*lessons, days=5, periods=6, breaks=(), **fields):
    """Courses, teachers and groups that the lessons name are created. There is no rule."""
    week = [
        s.model_copy(update={"is_break": s.period in breaks}) for s in plain_week(days, periods)
    ]
    named = {
        "courses": sorted({lesson.course for lesson in lessons}),
        "teachers": sorted({teacher for lesson in lessons for teacher in lesson.teachers}),
        "groups": sorted({group for lesson in lessons for group in lesson.groups}),
    }
    return Problem(**{"time_slots": week, "lessons": lessons, "rules": [], **named, **fields})


def rule(kind, covers, *only, weight=None, **parameters):
    return {
        "kind": kind,
        "covers": covers,
        "only": only,
        "weight": weight,
        "parameters": parameters,
    }


def lock(meeting, day, period, *rooms):
    return rule("lock", "meetings", meeting, slots=[(day, period)], rooms=rooms)


def at(meeting, day, period, *rooms, weeks=""):
    meeting = meeting if "/" in meeting else f"{meeting}/1"
    return Placement(meeting=meeting, day=day, period=period, rooms=rooms, weeks=weeks)


def hard(term, *placements):
    return score(term, placements).hard
