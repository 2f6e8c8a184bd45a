"""A lesson as the sheets state it, before it is matched with a stored one."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from scheduler.formats.sheets.records.meetings import Load
from scheduler.formats.sheets.shapes.table import Row
from scheduler.problem import Placement


class StatedLesson(NamedTuple):
    row: Row
    fields: dict[str, Any]  # of a `Lesson`; one is absent if the sheet has no column for it
    load: Load | None = None  # if the meetings come from hours
    placements: Sequence[Placement] = ()  # of its first meetings, which have no id yet
