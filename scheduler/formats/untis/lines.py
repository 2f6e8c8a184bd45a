"""The lines of Untis lessons, which the GPU files and the XML both reduce to."""

from dataclasses import dataclass, field

from scheduler import limits
from scheduler.formats.assembly.time_grid import SourceSlot

UNASSIGNED = "?"  # in place of a teacher
MAX_PERIOD_COUNT = limits.DAYS * limits.PERIODS


@dataclass(eq=False)
class Line:
    """One teacher's part of a lesson. Lines with the same `number` are coupled."""

    number: int
    location: str
    classes: tuple[str, ...]
    teachers: tuple[str, ...]
    subject: str
    weeks: int  # a mask; 0 if its dates are outside the term
    period_count: int = 0
    block_lengths: tuple[int, ...] = ()  # the meetings of several periods that it asks for
    # For each room that it asks for: that room and its alternatives.
    candidate_rooms: tuple[tuple[str, ...], ...] = ()
    student_group: str = ""  # if set, only some students of its classes attend
    students: int = 0
    is_ignored: bool = False
    is_locked: bool = False
    rooms_by_slot: dict[SourceSlot, tuple[str, ...]] = field(default_factory=dict)

    def add_slot(self, slot: SourceSlot, rooms: tuple[str, ...]) -> None:
        self.rooms_by_slot[slot] = tuple(dict.fromkeys((*self.rooms_by_slot.get(slot, ()), *rooms)))
