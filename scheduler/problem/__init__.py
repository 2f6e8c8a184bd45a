from scheduler.problem.index import Index
from scheduler.problem.problem import Problem
from scheduler.problem.records import (
    Course,
    CrossListing,
    Group,
    Lesson,
    Meeting,
    Placement,
    Room,
    RoomNeed,
    Teacher,
    TimeSlot,
    plain_week,
)

__all__ = [
    "Course",
    "CrossListing",
    "Group",
    "Index",
    "Lesson",
    "Meeting",
    "Placement",
    "Problem",
    "Room",
    "RoomNeed",
    "Teacher",
    "TimeSlot",
    "plain_week",
]
