"""FET's activities as lessons, and sets of them as what a rule covers."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

from scheduler.formats.fet.school import Activity, School
from scheduler.problem import Lesson, RoomNeed

Scope = dict[str, Any]  # a rule's `covers`, `only` and perhaps `tag`


class Lessons:
    """The parts of a split activity are one lesson, unless they differ in more than length."""

    def __init__(self, school: School, needs: Mapping[str, RoomNeed]) -> None:
        alike: dict[object, list[Activity]] = defaultdict(list)
        for a in school.activities.values():
            # With nobody to clash over, the parts may overlap, which a lesson's meetings may not.
            split = a.split if a.teachers or a.groups else a.id
            key = (split, a.subject, a.tags, a.teachers, a.groups, a.students, needs.get(a.id))
            alike[key].append(a)
        self.all: list[Lesson] = []
        self._of_activity: dict[str, Lesson] = {}
        for activities in alike.values():
            first = activities[0]
            is_counted = first.students == school.tree.head_count(first.groups)
            with first.node.blamed():
                lesson = Lesson(
                    id=first.id,
                    course=first.subject,
                    tags=first.tags,
                    teachers=first.teachers,
                    groups=first.groups,
                    students=None if is_counted else first.students,
                    meetings=tuple(activity.meeting for activity in activities),
                    room_needs=(needs[first.id],) if first.id in needs else (),
                )
            self.all.append(lesson)
            self._of_activity |= {activity.id: lesson for activity in activities}

    def scope(self, activities: Sequence[Activity], most_lessons: int | None = None) -> Scope:
        """As lessons if they are whole ones, and not too many; else as meetings."""
        lessons = {self._of_activity[a.id].id: self._of_activity[a.id] for a in activities}
        are_whole = sum(len(lesson.meetings) for lesson in lessons.values()) == len(activities)
        if are_whole and (most_lessons is None or len(lessons) <= most_lessons):
            return {"covers": "lessons", "only": list(lessons)}
        return as_meetings(activities)


def as_meetings(activities: Sequence[Activity]) -> Scope:
    return {"covers": "meetings", "only": [activity.id for activity in activities]}


def of_course(subject: str, tag: str) -> Scope:
    """The lessons of a course, or of all, with a tag or with any."""
    return {"covers": "courses", "only": [subject] if subject else None, "tag": tag}
