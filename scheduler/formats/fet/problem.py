"""A .fet file of FET 5, 6 or 7, in the official mode, as an ordinary problem."""

import re
from collections import defaultdict
from collections.abc import Iterator

from scheduler import limits
from scheduler.basics import Unsupported, listing
from scheduler.formats.fet.constraints import Constraint, Draft, Unknown
from scheduler.formats.fet.lessons import Lessons
from scheduler.formats.fet.nodes import Node
from scheduler.formats.fet.rooms import RoomWishes, read_wish
from scheduler.formats.fet.rules import Rules, is_idle
from scheduler.formats.fet.school import School
from scheduler.problem import Problem, plain_week
from scheduler.slots import Slot

# FET 5 had a program of its own for each mode, which marks its files with a suffix.
CUSTOM_VERSION = re.compile(r"-(ma|morocco|algeria|bp|mathmake|terms)", re.IGNORECASE)
SECTIONS = ("Time_Constraints_List", "Space_Constraints_List")
ALWAYS_IN_FORCE = ("BasicCompulsoryTime", "BasicCompulsorySpace")

Lines = dict[str, list[int]]  # by what stands there


def read_problem(data: bytes, skip_unsupported: bool = False) -> Problem:
    root = Node.parse(data, "fet")
    school = School(root)
    found = Translation(school)
    unsupported = [*_unsupported_mode(root), *_described(found.unsupported)]
    if unsupported and not skip_unsupported:
        raise Unsupported(unsupported)
    remarks = {
        "Left out, since Termweave cannot honour them": unsupported,
        "Left out, since they are inactive and have no equivalent": _described(found.inactive),
        "These bind no activity, so they need no rule": _described(found.idle),
    }
    notes = [f"{title}: {'; '.join(items)}." for title, items in remarks.items() if items]
    week = plain_week(len(school.days), len(school.hours))
    name = " ".join(root.text("Institution_Name", "").split())[: limits.NAME_LENGTH]
    with root.blamed():
        return Problem(
            name=name or "Imported from FET",
            notes="\n".join([*notes, root.text("Comments", "")]).strip(),
            time_slots=tuple(
                slot.model_copy(update={"is_break": (slot.day, slot.period) in found.breaks})
                for slot in week
            ),
            day_names=tuple(school.days),
            period_names=tuple(school.hours),
            courses=tuple(school.courses.values()),
            teachers=tuple(school.teachers.values()),
            groups=tuple(school.groups.values()),
            rooms=tuple(school.rooms.values()),
            lessons=tuple(found.lessons.all),
            rules=found.rules.finished(),
        )


class Translation:
    """Each constraint becomes rules or breaks, or is noted with the reason why not."""

    def __init__(self, school: School) -> None:
        self.rules = Rules()
        self.breaks: set[Slot] = set()
        self.unsupported: Lines = defaultdict(list)
        self.inactive: Lines = defaultdict(list)
        self.idle: Lines = defaultdict(list)
        nodes = [node for section in SECTIONS for node in school.root.listed(section)]
        constraints = list(_without_repeats(Constraint(school, node) for node in nodes))
        wishes = {c: wish for c in constraints if (wish := read_wish(school, c.node, c.name))}
        in_force = [
            (w, c.weight is None) for c, w in wishes.items() if c.active and not c.node.unread()
        ]
        rooms = RoomWishes(school, in_force)
        self.lessons = Lessons(school, rooms.needs)
        for constraint in constraints:
            is_binding = constraint.active and constraint.weight is None
            if constraint.name == "BreakTimes" and is_binding:
                self.breaks.update(school.slots(constraint.node, "Break_Time"))
            elif constraint in wishes:
                self._keep(constraint, list(rooms.rules(wishes[constraint], self.lessons)))
            elif constraint.name not in ALWAYS_IN_FORCE:
                try:
                    self._keep(constraint, constraint.drafts(self.lessons))
                except Unknown:
                    self._refuse(constraint, constraint.name)

    def _keep(self, constraint: Constraint, drafts: list[Draft]) -> None:
        if unread := constraint.node.unread():
            self._refuse(constraint, f"{constraint.name} with {listing(unread)}")
        elif drafts := [draft for draft in drafts if not is_idle(draft)]:
            for draft in drafts:
                self.rules.add(constraint, draft)
        else:
            self.idle[constraint.name].append(constraint.node.line)

    def _refuse(self, constraint: Constraint, what: str) -> None:
        (self.unsupported if constraint.active else self.inactive)[what].append(
            constraint.node.line
        )


def _without_repeats(constraints: Iterator[Constraint]) -> Iterator[Constraint]:
    """FET reads an exact repeat of these two kinds as one, so that it costs once."""
    fields = ("Activity_Id", "MinDays", "Consecutive_If_Same_Day", "Day", "Hour")
    seen = set()
    for own in constraints:
        if own.name in ("MinDaysBetweenActivities", "ActivityPreferredStartingTime"):
            key = (own.name, own.weight, own.active, *(tuple(own.node.texts(f)) for f in fields))
            if key in seen:
                continue
            seen.add(key)
        yield own


def _unsupported_mode(root: Node) -> list[str]:
    custom = CUSTOM_VERSION.search(version := root.attribute("version"))
    mode = root.text("Mode", version if custom else "Official").strip()
    return [] if mode.lower() in ("official", "") else [f"the mode {mode}"]


def _described(lines: Lines) -> list[str]:
    return [
        f"{what} (line{'s' * (len(numbers) > 1)} {listing(list(map(str, numbers)), most=4)})"
        for what, numbers in lines.items()
    ]
