"""All of a FET file but its constraints. Names are the ids of what they name."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import cache, cached_property
from typing import Any, NamedTuple, TypeVar

from scheduler import limits
from scheduler.formats.fet.nodes import Node
from scheduler.problem import Course, Group, Meeting, Room, Teacher
from scheduler.problem.problem import check_meeting_count
from scheduler.problem.records import Named
from scheduler.problem.students import GroupTree
from scheduler.slots import Slot

UNLIMITED = 30_000  # the capacity that FET gives a room by default

Entry = TypeVar("Entry", bound=Named)


class Activity(NamedTuple):
    node: Node
    meeting: Meeting
    split: int  # the id of the first activity that it was split from
    component: int  # its place among those, from 1
    subject: str
    tags: tuple[str, ...]
    teachers: tuple[str, ...]
    groups: tuple[str, ...]
    students: int

    @property
    def id(self) -> str:
        return self.meeting.id


class School:
    def __init__(self, root: Node) -> None:
        self.root = root
        self.days = _numbered(root, "Days_List", "day", limits.DAYS)
        self.hours = _numbered(root, "Hours_List", "hour", limits.PERIODS)
        self.tags = set(root.names("Activity_Tags_List"))
        self.courses = _records(Course, [(n, {}) for n in root.listed("Subjects_List", "Subject")])
        self.teachers = _records(
            Teacher, [(n, {}) for n in root.listed("Teachers_List", "Teacher")]
        )
        self.groups = _records(Group, self._students_sets())
        rooms = root.listed("Rooms_List", "Room")
        names = {room.text("Name") for room in rooms}
        self.rooms = _records(Room, [(room, _room_fields(room, names)) for room in rooms])
        self.tree = GroupTree(list(self.groups.values()))
        self.leaves_of = cache(self.tree.leaves_of)
        nodes = root.listed("Activities_List", "Activity")
        check_meeting_count(len(nodes))
        self.activities: dict[str, Activity] = {}
        for activity in map(self._activity, nodes):
            if self.activities.setdefault(activity.id, activity) is not activity:
                raise activity.node.error(f"Two activities have the id {activity.id}.")

    def _students_sets(self) -> list[tuple[Node, dict[str, Any]]]:
        """Years, groups and subgroups. One name in two places is one set, with two parents."""
        sets: dict[str, tuple[Node, dict[str, Any]]] = {}

        def enter(node: Node, parent: str | None, levels: Sequence[str]) -> None:
            name, size = node.text("Name"), node.number("Number_of_Students", 0)
            _, fields = sets.setdefault(name, (node, {"size": size or None, "parents": []}))
            if parent not in (None, name, *fields["parents"]):
                fields["parents"].append(parent)
            for part in node.nodes(levels[0]) if levels else ():
                enter(part, name, levels[1:])

        for year in self.root.listed("Students_List", "Year"):
            enter(year, None, ["Group", "Subgroup"])
        return list(sets.values())

    def _activity(self, node: Node) -> Activity:
        number, groups = node.number("Id"), node.all_known("Students", self.groups, "students set")
        split = node.number("Activity_Group_Id", 0) or number
        with node.blamed():
            meeting = Meeting(
                id=str(number),
                code=str(number),
                duration=node.number("Duration"),
                active=node.flag("Active", True),
            )
        return Activity(
            node,
            meeting,
            split,
            number - split + 1,
            node.known("Subject", self.courses, "subject"),
            node.all_known("Activity_Tag", self.tags, "activity tag"),
            node.all_known("Teacher", self.teachers, "teacher"),
            groups,
            node.number("Number_of_Students", sum(self.groups[key].size or 0 for key in groups)),
        )

    def day(self, node: Node, field: str = "Day") -> int:
        return self.days[node.known(field, self.days, "day")]

    def hour(self, node: Node, field: str = "Hour") -> int:
        return self.hours[node.known(field, self.hours, "hour")]

    def slots(self, node: Node, field: str) -> list[Slot]:
        return sorted({(self.day(time), self.hour(time)) for time in node.nodes(field)})

    def named_activities(self, node: Node, *fields: str) -> list[Activity]:
        keys = [key.strip() for field in fields or ["Activity_Id"] for key in node.texts(field)]
        for key in keys:
            if key not in self.activities:
                raise node.error(f"There is no activity “{key}”.")
        return [self.activities[key] for key in dict.fromkeys(keys)]

    @cached_property
    def of_subject(self) -> dict[str, list[Activity]]:
        return self._by(lambda activity: [activity.subject])

    @cached_property
    def of_teacher(self) -> dict[str, list[Activity]]:
        return self._by(lambda activity: activity.teachers)

    def of_students(self, group: str) -> list[Activity]:
        """The activities that share any student with a set."""
        leaves = self.leaves_of((group,))
        return [
            a for a in self.activities.values() if not leaves.isdisjoint(self.leaves_of(a.groups))
        ]

    def _by(self, keys: Callable[[Activity], Iterable[str]]) -> dict[str, list[Activity]]:
        activities = defaultdict(list)
        for activity in self.activities.values():
            for key in keys(activity):
                activities[key].append(activity)
        return activities


def _numbered(root: Node, section: str, noun: str, most: int) -> dict[str, int]:
    names, where = root.names(section), next(iter(root.nodes(section)), root)
    if not 1 <= len(names) <= most:
        raise where.error(f"A week needs from 1 to {most} {noun}s, and this has {len(names)}.")
    if len(set(names)) < len(names):
        raise where.error(f"Two {noun}s have the name “{Counter(names).most_common(1)[0][0]}”.")
    return {name: number for number, name in enumerate(names, 1)}


def _records(model: type[Entry], entries: list[tuple[Node, dict[str, Any]]]) -> dict[str, Entry]:
    codes = Counter(node.text("Code", "") for node, _ in entries)
    records: dict[str, Entry] = {}
    for node, fields in entries:
        name, code = node.text("Name"), node.text("Code", "")
        if name in records:
            raise node.error(f"Two of <{node.tag}> have the name “{name}”.")
        with node.blamed():
            # FET lets codes repeat, and a code that does tells nothing apart.
            records[name] = model(id=name, name=name, code=code * (codes[code] == 1), **fields)
    return records


def _room_fields(node: Node, rooms: set[str]) -> dict[str, Any]:
    capacity = node.number("Capacity", UNLIMITED)
    sets = node.nodes("Set_of_Real_Rooms") if node.flag("Virtual") else []
    return {
        "capacity": None if capacity >= UNLIMITED else capacity,
        "building": node.text("Building", ""),
        "parts": [choices.all_known("Real_Room", rooms, "room") for choices in sets],
    }
