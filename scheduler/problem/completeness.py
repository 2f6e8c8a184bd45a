"""Lessons that lack a teacher, a room or a group, and so cannot clash over one."""

from typing import NamedTuple

from scheduler.problem.problem import Problem


class IncompleteLessons(NamedTuple):
    """Lesson ids. A lesson with no active meeting is in none of these."""

    without_teacher: tuple[str, ...]
    without_room: tuple[str, ...]  # empty if the problem has no rooms
    without_group: tuple[str, ...]


def find_incomplete_lessons(problem: Problem) -> IncompleteLessons:
    lessons = [x for x in problem.lessons if any(meeting.active for meeting in x.meetings)]
    return IncompleteLessons(
        without_teacher=tuple(x.id for x in lessons if not x.teachers),
        without_room=tuple(x.id for x in lessons if problem.rooms and not x.room_needs),
        without_group=tuple(x.id for x in lessons if not x.groups),
    )
