"""Termweave's engine: describe a problem, solve it, score a timetable. It needs no Django."""

from scheduler.basics import InputError
from scheduler.fixing import find_fixes
from scheduler.formats import read_placements, read_problem, read_source, write_timetable
from scheduler.problem import (
    Course,
    Group,
    Lesson,
    Meeting,
    Placement,
    Problem,
    Room,
    RoomNeed,
    Teacher,
    TimeSlot,
    plain_week,
)
from scheduler.rules import Rule, standard_rules
from scheduler.solver import solve
from scheduler.study import diagnose
from scheduler.timetable import Score, Timetable, score

__all__ = [
    "Course",
    "Group",
    "InputError",
    "Lesson",
    "Meeting",
    "Placement",
    "Problem",
    "Room",
    "RoomNeed",
    "Rule",
    "Score",
    "Teacher",
    "TimeSlot",
    "Timetable",
    "diagnose",
    "find_fixes",
    "plain_week",
    "read_placements",
    "read_problem",
    "read_source",
    "score",
    "solve",
    "standard_rules",
    "write_timetable",
]
