"""FET's preferred and home rooms.

FET gives an activity a room only if such a constraint offers one, and home rooms give way to
preferred ones. Here that decides each lesson's need, and the constraints become preferred rooms.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Any, NamedTuple

from scheduler.formats.fet.lessons import Lessons, Scope, as_meetings, of_course
from scheduler.formats.fet.nodes import Node
from scheduler.formats.fet.school import Activity, School
from scheduler.problem import RoomNeed

WISH = re.compile(
    r"(Activity|Subject|ActivityTag|SubjectActivityTag)PreferredRooms?|(Teacher|StudentsSet)HomeRooms?"
)


class Wish(NamedTuple):
    activities: list[Activity]
    rooms: tuple[str, ...]
    scope: Scope | None  # None: just its activities
    is_home: bool
    is_lock: bool = False
    parts: tuple[str, ...] = ()  # the real rooms that a virtual one is locked to


def read_wish(school: School, node: Node, name: str) -> Wish | None:
    if not (match := WISH.fullmatch(name)):
        return None
    rooms = node.all_known("Room", school.rooms, "room")
    if match[1] == "Activity":
        parts = node.all_known("Real_Room", school.rooms, "room")
        is_lock = node.flag("Permanently_Locked") and not any(school.rooms[r].parts for r in rooms)
        activities = school.named_activities(node)
        return Wish(activities, rooms, None, False, is_lock or bool(parts), parts)
    if match[2] == "Teacher":
        teacher = node.known("Teacher", school.teachers, "teacher")
        alone = [a for a in school.of_teacher[teacher] if a.teachers == (teacher,)]
        return Wish(alone, rooms, {"covers": "teachers", "only": [teacher]}, True)
    if match[2]:
        group = node.known("Students", school.groups, "students set")
        alone = [a for a in school.activities.values() if a.groups == (group,)]
        return Wish(alone, rooms, {"covers": "groups", "only": [group]}, True)
    subject = node.known("Subject", school.courses, "subject") if "Subject" in name else ""
    tag = node.known("Activity_Tag", school.tags, "activity tag") if "Tag" in name else ""
    activities = school.of_subject[subject] if subject else list(school.activities.values())
    tagged = [activity for activity in activities if not tag or tag in activity.tags]
    return Wish(tagged, rooms, of_course(subject, tag), False)


class RoomWishes:
    def __init__(self, school: School, active: list[tuple[Wish, bool]]) -> None:
        """Each wish comes with whether it is hard."""
        self.school = school
        self._of_activity: dict[str, list[tuple[Wish, bool]]] = defaultdict(list)
        for wish, is_hard in active:
            for activity in wish.activities:
                self._of_activity[activity.id].append((wish, is_hard))
        self.needs = {key: self._need(wishes) for key, wishes in self._of_activity.items()}

    def _need(self, wishes: list[tuple[Wish, bool]]) -> RoomNeed:
        musts = [wish for wish, is_hard in wishes if is_hard and not wish.is_home]
        offered = _in_all(musts) if musts else _in_all([wish for wish, _ in wishes if wish.is_home])
        if not musts:
            offered += [room for wish, _ in wishes if not wish.is_home for room in wish.rooms]
        rules_suffice = musts or all(is_hard for _, is_hard in wishes)
        if rules_suffice and not any(self.school.rooms[room].parts for room in offered):
            return RoomNeed()
        return RoomNeed(rooms=tuple(sorted({*offered})), optional=not any(h for _, h in wishes))

    def rules(self, wish: Wish, lessons: Lessons) -> Iterator[dict[str, Any]]:
        if wish.is_lock:
            yield {"kind": "lock", **as_meetings(wish.activities), "rooms": wish.rooms + wish.parts}
        elif not wish.is_home:
            scope = wish.scope or lessons.scope(wish.activities)
            yield {"kind": "preferred_rooms", **scope, "rooms": wish.rooms}
        else:
            for rooms, activities in self._homes(wish).items():
                is_whole = len(activities) == self._count_with_needs(wish)
                scope = wish.scope if wish.scope and is_whole else lessons.scope(activities)
                yield {"kind": "preferred_rooms", **scope, "rooms": rooms}

    def _homes(self, home: Wish) -> dict[tuple[str, ...], list[Activity]]:
        """A home's activities by the rooms that satisfy it: its own, and softly preferred ones."""
        homes = defaultdict(list)
        for activity in home.activities:
            preferred = [(w, hard) for w, hard in self._of_activity[activity.id] if not w.is_home]
            if not any(is_hard for _, is_hard in preferred):
                rooms = [*home.rooms, *(room for wish, _ in preferred for room in wish.rooms)]
                homes[tuple(dict.fromkeys(rooms))].append(activity)
        return homes

    def _count_with_needs(self, home: Wish) -> int:
        """Of all the activities of the home's teacher or students, shared ones too."""
        assert home.scope
        [key] = home.scope["only"]
        is_teacher = home.scope["covers"] == "teachers"
        activities = self.school.of_teacher[key] if is_teacher else self.school.of_students(key)
        own = {activity.id for activity in home.activities}
        return sum(activity.id in self.needs or activity.id in own for activity in activities)


def _in_all(wishes: list[Wish]) -> list[str]:
    rooms = wishes[0].rooms if wishes else ()
    return [room for room in rooms if all(room in wish.rooms for wish in wishes)]
