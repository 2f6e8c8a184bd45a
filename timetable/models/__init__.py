from timetable.models import lookups  # noqa: F401  (it registers them)
from timetable.models.accounts import Profile, Role, Token
from timetable.models.imports import ColumnMapping, ImportOptions, Spelling
from timetable.models.lessons import CrossListing, Lesson, Meeting, RoomNeed
from timetable.models.publishing import DatedChange, Publication, Share
from timetable.models.resources import Course, Group, Named, Room, Teacher
from timetable.models.rules import Rule
from timetable.models.runs import Fix, Island, Run, Worker
from timetable.models.snapshots import Basis, CurrentSnapshot, Snapshot
from timetable.models.terms import SpecialDay, Term, TermRecord, TimeSlot
from timetable.models.timetables import Edit, Placement, Timetable

__all__ = [
    "Basis",
    "ColumnMapping",
    "Course",
    "CrossListing",
    "CurrentSnapshot",
    "DatedChange",
    "Edit",
    "Fix",
    "Group",
    "ImportOptions",
    "Island",
    "Lesson",
    "Meeting",
    "Named",
    "Placement",
    "Profile",
    "Publication",
    "Role",
    "Room",
    "RoomNeed",
    "Rule",
    "Run",
    "Share",
    "Snapshot",
    "SpecialDay",
    "Spelling",
    "Teacher",
    "Term",
    "TermRecord",
    "TimeSlot",
    "Timetable",
    "Token",
    "Worker",
]
